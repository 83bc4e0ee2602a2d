//! One module a subcommand, each with its `Args` and its `run`.

pub mod completions;
pub mod info;
pub mod serve;
pub mod site;
pub mod train;
pub mod transfer;
