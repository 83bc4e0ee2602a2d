//! One module a subcommand, each with its `Args` and its `run`.

pub mod completions;
pub mod detect;
pub mod eval;
pub mod export;
pub mod info;
pub mod pack;
pub mod phrases;
pub mod serve;
pub mod site;
pub mod train;
pub mod transfer;
