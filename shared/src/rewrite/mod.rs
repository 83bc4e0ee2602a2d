//! From a sentence's words to ranked rewrites, and from those to edits on the user's text.

mod censored;
mod detection;
mod draft;
mod family;
mod fillers;
mod guide;
mod knowledge;
pub mod masks;
mod memory;
mod negation;
mod pack;
mod paired;
mod phrases;
mod precedents;
mod proposer;
mod questions;
mod rewording;
mod rewriter;
mod slips;
mod spelling;
mod stand_ins;
mod swaps;
mod unranked;

pub use detection::{Detection, Evidence};
pub use draft::Draft;
pub use family::{Family, Route};
pub use guide::Guide;
pub use pack::{MAX_STYLES, Pack, Parts};
pub use paired::confined;
pub use phrases::{ANCHORS, MOST_PHRASE_WORDS, MOST_PHRASES, PhraseRows, Phrasebook};
pub use precedents::Precedents;
pub use proposer::{Proposer, Ranked};
pub use rewriter::Rewriter;
pub use slips::without_slips;
pub use swaps::swap_candidates;
pub use unranked::{Input, Unranked, generator_index};
