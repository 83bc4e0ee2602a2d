//! From a sentence's words to ranked rewrites, and from those to edits on the user's text.

pub mod masks;
mod pack;
mod proposer;
mod rewriter;
mod swaps;

pub use pack::{MAX_STYLES, Pack, Parts};
pub use proposer::{Proposer, Ranked};
pub use rewriter::Rewriter;
pub use swaps::swap_candidates;
