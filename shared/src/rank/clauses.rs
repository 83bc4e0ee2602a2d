//! Style judged clause by clause, so that one strong word cannot hide a clause that is left as it was.

use super::Critics;
use crate::detect::{StyleId, keys, log_odds};
use crate::text::parts_clauses;

/// Log-odds for the target style beyond these earn and lose nothing more: for a sentence, and for a clause.
const OF_SENTENCE: (f32, f32) = (-2.0, 2.0);
const OF_CLAUSE: (f32, f32) = (-3.0, 0.0);

/// A sentence with less wholeness is half done.
pub const WHOLE: f32 = 0.5;

impl Critics {
    /// How well a sentence reads as `to`, in nats: as a whole, less what its worst clause falls short.
    pub fn wholeness(&self, words: &[String], to: StyleId) -> f32 {
        let reads = |words: &[String], (least, most): (f32, f32)| {
            log_odds(&self.classifier.logits(&keys(words)), to).clamp(least, most)
        };
        let clauses = words.split(|word| parts_clauses(word));
        let clauses = clauses.filter(|clause| !clause.is_empty());
        let worst = clauses.map(|clause| reads(clause, OF_CLAUSE));
        reads(words, OF_SENTENCE) + worst.fold(0.0, f32::min)
    }
}
