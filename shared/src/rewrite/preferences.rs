//! Which wordings a larger model prefers, as a weight for each run of words. The generator learns next to none
//! of that from the same rewrites, and a table picks it up in seconds.

use super::Ranked;
use crate::Error;
use crate::detect::{Key, Table, keys, ngrams, padded};
use crate::pack::{Reader, Writer};
use crate::text::align;

const PART: (&str, &str) = ("preferences", "ngram-linear");
/// The nats in one unit of a stored weight.
const STEP: f32 = 1.0 / 12.0;
/// Lost for each word that is removed or added, as a reader prefers a cliché to what the writer said.
const EDIT: f32 = 0.3;

/// One signed byte for each n-gram.
#[derive(Clone, Debug)]
pub struct Preferences(Table);

impl Preferences {
    /// The keys whose weights add up to a sentence's score.
    pub fn features(words: &[impl AsRef<str>]) -> Vec<Key> {
        let words = padded(&keys(words));
        ngrams(&words).map(|(_, _, key)| key).collect()
    }

    /// From weights in nats.
    pub fn new(weights: impl IntoIterator<Item = (Key, f32)>) -> Self {
        let stored = |(key, weight): (Key, f32)| {
            let units = (weight / STEP).round() as i8;
            (units != 0).then(|| (key, vec![units.cast_unsigned()]))
        };
        Preferences(Table::new(1, weights.into_iter().filter_map(stored)))
    }

    pub fn score(&self, words: &[impl AsRef<str>]) -> f32 {
        let features = Self::features(words).into_iter();
        let rows = features.filter_map(|key| self.0.get(key));
        STEP * rows.map(|row| f32::from(row[0].cast_signed())).sum::<f32>()
    }

    /// Ranks the candidates anew. The best score stays as it was, so whether a sentence is rewritten does too.
    pub(super) fn reorder(&self, source: &[String], ranked: &mut [Ranked]) {
        let Some(best) = ranked.first().map(|first| first.candidate.score) else {
            return;
        };
        for Ranked { candidate, .. } in ranked.iter_mut() {
            let hunks = align(source, &candidate.words).into_iter();
            let edited: usize = hunks
                .map(|hunk| hunk.source.len() + hunk.target.len())
                .sum();
            candidate.score += self.score(&candidate.words) - EDIT * edited as f32;
        }
        ranked.sort_by(|a, b| b.candidate.score.total_cmp(&a.candidate.score));
        let top = ranked[0].candidate.score;
        for Ranked { candidate, .. } in ranked {
            candidate.score = best - (top - candidate.score);
        }
    }

    pub(super) fn write(&self, pack: &mut Writer) {
        pack.bytes(PART.0, PART.1, self.0.to_bytes());
    }

    pub(super) fn read(pack: &Reader) -> Result<Option<Self>, Error> {
        let read = |_| Table::from_bytes(pack.bytes(PART.0, PART.1)?, 1).map(Preferences);
        pack.kind(PART.0).map(read).transpose()
    }
}
