//! Finds which style a sentence is in, and which of its words say so.

mod classifier;
mod detector;
mod key;
mod lexicon;
mod markers;
mod table;

pub use classifier::{Classifier, WEIGHT_STEP, likeliest, log_odds, probabilities, rival};
pub use detector::{Criterion, Detector, LONGEST_GRAM, Method, SCORE_STEP, Scored, salience};
pub use key::{EDGE, Key, keys, ngrams, padded, runs};
pub use lexicon::{Lexicon, WordEntry};
pub use markers::{Found, LONGEST_PHRASE, MarkerEntry, Markers, Swap, differing_core};
pub use table::Table;

/// A style's place in the card's list of styles.
pub type StyleId = usize;

/// 0 up to `low`, 1 from `high`, and a straight line between: a threshold without a cliff.
pub fn ramp(value: f32, low: f32, high: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}
