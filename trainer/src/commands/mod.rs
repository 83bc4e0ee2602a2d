//! One module a subcommand, each with its `Args` and its `run`.

pub mod completions;
pub mod info;
pub mod train;
pub mod transfer;
