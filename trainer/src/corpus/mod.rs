//! Reads piles of examples from the files that people have, and surveys them before training.

mod delimited;
mod file;
mod json_lines;
mod markdown;
mod piles;
mod plain;
mod records;
mod sources;
mod survey;
mod table;

pub use piles::Pile;
pub use sources::Sources;
pub use survey::{Survey, survey};
