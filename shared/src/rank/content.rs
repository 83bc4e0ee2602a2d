//! What a change costs in meaning. Trading a marker for its counterpart is nearly free.

use super::{Critics, Judge};
use crate::detect::Key;
use crate::text::Hunk;

/// The share of a content word's cost that a function word has.
const FUNCTION_WORD: f32 = 0.35;
/// The share of its cost that a word keeps when it is part of the least and of the most trusted swap.
const KNOWN_SWAP: (f32, f32) = (0.55, 0.05);

/// How many words apart a word still echoes itself.
const ECHO_REACH: usize = 4;

impl Judge<'_> {
    /// What it costs that two of the sentence's words have become one, as in "bland and bland".
    pub(super) fn repetition_cost(&self, target: &[Key]) -> f32 {
        let repeats = |words: &[Key]| {
            let is_repeat = |&place: &usize| {
                words[place.saturating_sub(ECHO_REACH)..place].contains(&words[place])
            };
            (0..words.len()).filter(is_repeat).count()
        };
        self.critics.weights.mismatch * repeats(target).saturating_sub(repeats(&self.keys)) as f32
    }
    fn meaning(&self, word: Key) -> f32 {
        if self.critics.lexicon.is_function_word(word) {
            FUNCTION_WORD
        } else {
            1.0
        }
    }

    /// The cost of one hunk between the sentence and `target`.
    pub(super) fn change_cost(&self, hunk: &Hunk, target: &[Key]) -> f32 {
        let Critics { weights, .. } = self.critics;
        let (source, markers, to) = (&self.keys, &self.markers, self.to);
        let (removed, added) = (&source[hunk.source.clone()], &target[hunk.target.clone()]);
        let mut cost = weights.edit * (removed.len() + added.len()) as f32;
        let mut charge = |word: Key, strength: f32, affinity: Option<f32>| {
            let known = |affinity| KNOWN_SWAP.0 + affinity * (KNOWN_SWAP.1 - KNOWN_SWAP.0);
            let unexplained = (1.0 - strength).min(affinity.map_or(1.0, known));
            cost += weights.content * self.meaning(word) * unexplained;
        };

        let mut mismatch = 0.0;
        for (place, &word) in hunk.source.clone().zip(removed) {
            let alone = markers
                .iter()
                .find(|marker| marker.found.words == (place..place + 1));
            let strength = alone.map_or(0.0, |marker| marker.found.entry.strength);
            let affinity = self.critics.markers.affinity(&[word], added, to);
            charge(word, strength.max(self.suspicions[place]), affinity);
            mismatch += (1.0 - affinity.unwrap_or_default()) / removed.len() as f32;
        }
        for &word in added {
            charge(
                word,
                self.critics.markers.carries(word, to),
                self.critics.markers.affinity(removed, &[word], to),
            );
        }
        if removed.is_empty() {
            mismatch = 1.0
                - 0.5
                    * self
                        .critics
                        .markers
                        .affinity(removed, added, to)
                        .unwrap_or_default();
        }

        // A marker says something too: "cold and bland" has two complaints, and "tasty" answers one.
        let said = |words: &[Key]| {
            words
                .iter()
                .filter(|&&word| !self.critics.lexicon.is_function_word(word))
                .count()
        };
        let unanswered = said(removed).saturating_sub(added.len());
        let misfit = |place| {
            self.critics
                .misfits
                .at(target, place, &self.critics.lexicon)
        };
        cost + weights.mismatch * (mismatch + unanswered as f32)
            + weights.misfit * hunk.target.clone().map(misfit).sum::<f32>()
    }
}
