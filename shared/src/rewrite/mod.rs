//! From a sentence's words to ranked rewrites, and from those to edits on the user's text.

mod censored;
mod detection;
mod family;
mod guide;
pub mod masks;
mod memory;
mod negation;
mod pack;
mod paired;
mod precedents;
mod proposer;
mod questions;
mod rewording;
mod rewriter;
mod slips;
mod spelling;
mod swaps;
mod unranked;

pub use detection::{Detection, Evidence};
pub use family::{Family, Route};
pub use guide::Guide;
pub use pack::{MAX_STYLES, Pack, Parts};
pub use paired::confined;
pub use precedents::Precedents;
pub use proposer::{Proposer, Ranked};
pub use rewriter::Rewriter;
pub use slips::without_slips;
pub use swaps::swap_candidates;
pub use unranked::{Input, Unranked, generator_index};
