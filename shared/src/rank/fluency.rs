//! Each style's trigram language model, as a judge of how well words fit together.

use std::ops::Range;

use crate::detect::{Key, Lexicon, StyleId, Table, padded};

/// What one unit of a stored negative log-probability stands for.
pub const NATS_PER_UNIT: f32 = 1.0 / 12.0;
/// The log-probability of a word that the piles never use.
const UNKNOWN: f32 = -14.0;
/// How much of a word's own rarity is forgiven, so that short and bland sentences do not always win.
const RARITY_FORGIVEN: f32 = 0.7;

/// For each n-gram and style, two bytes: the cost of its last word after the others,
/// and the cost of backing off from it as a context.
#[derive(Clone, Debug)]
pub struct LanguageModel(pub Table);

impl LanguageModel {
    /// The log-probability of the last of `words` after the others.
    pub fn log_prob(&self, words: &[Key], style: StyleId) -> f32 {
        let cost = |run: &[Key], column: usize| {
            let row = self.0.get(Key::run(run))?;
            Some(f32::from(row[2 * style + column]) * NATS_PER_UNIT)
        };
        let mut backed_off = 0.0;
        for start in 0..words.len() {
            if let Some(cost) = cost(&words[start..], 0) {
                return -cost - backed_off;
            }
            backed_off += cost(&words[start..words.len() - 1], 1).unwrap_or_default();
        }
        UNKNOWN - backed_off
    }

    /// How naturally the `changed` runs of `sentence` read in `style`, with the words that they lead
    /// into, in nats. Only differences between like sentences mean anything.
    pub fn fluency(
        &self,
        sentence: &[Key],
        changed: impl Iterator<Item = Range<usize>> + Clone,
        style: StyleId,
        lexicon: &Lexicon,
    ) -> f32 {
        let words = padded(sentence);
        let is_affected = |place: &usize| {
            changed
                .clone()
                .any(|run| (run.start..run.end + 2).contains(place))
        };
        let predicted = |place: usize| {
            let rarity = sentence
                .get(place)
                .map_or(0.0, |&word| lexicon.log_frequency(word, style));
            self.log_prob(&words[place.saturating_sub(1)..=place + 1], style)
                - RARITY_FORGIVEN * rarity
        };
        (0..=sentence.len())
            .filter(is_affected)
            .map(predicted)
            .sum()
    }
}
