//! The `restyle` command as a library, for its own tests and benchmarks.
//!
//! Nothing here is a stable API. Programs that rewrite text should use `restyle-core`.
#![doc(hidden)]

pub mod cli;
pub mod commands;
pub mod config;
pub mod corpus;
pub mod critics;
pub mod eval;
pub mod exchange;
pub mod html;
pub mod model;
pub mod packs;
pub mod ranks;
pub mod recipe;
pub mod run;
pub mod site;
