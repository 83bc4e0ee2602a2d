//! Style that no marker accounts for: a sentence that reads surely as another style, and the words to blame.

use serde::{Deserialize, Serialize};

use super::Critics;
use crate::detect::{Key, StyleId, log_odds, ramp};

/// How far, in nats, a sentence must lean beyond a plain one to count as styled at all, and surely.
const BEYOND_PLAIN: (f32, f32) = (2.5, 5.5);
/// The blame, in nats, from which a word is suspected at all, and as much as any can be.
const BLAME: (f32, f32) = (0.7, 3.0);
/// A suspect never counts for as much as a sure marker, and a noun is more often topic than style.
const MOST_SUSPICION: f32 = 0.75;
const NOUN_SHARE: f32 = 0.4;

/// What sentences without markers are like, for one target style.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unmarked {
    /// Their median log-odds for the style. It is seldom 0: a plain fact reads more as a complaint than as praise.
    pub log_odds: f32,
    /// How likely it is that markers go unlisted, from 0 for a house style's few terms to 1 for opinions.
    pub openness: f32,
}

impl Critics {
    /// The log-odds for `to` of a sentence without its nouns, which mostly tell its topic.
    pub fn log_odds_apart_from_topic(&self, keys: &[Key], to: StyleId) -> f32 {
        log_odds(
            &self.classifier.logits(&self.lexicon.without_nouns(keys)),
            to,
        )
    }

    /// How surely a sentence is in another style than `to`, markers or none, from 0 to 1.
    pub(super) fn leaning(&self, keys: &[Key], to: StyleId) -> f32 {
        let plain = &self.unmarked[to];
        let beyond = plain.log_odds - self.log_odds_apart_from_topic(keys, to);
        plain.openness * ramp(beyond, BEYOND_PLAIN.0, BEYOND_PLAIN.1)
    }

    /// For each word, how likely it is to carry `from` here although it may be no marker, from 0 to 1.
    pub(super) fn suspicions(&self, keys: &[Key], from: StyleId, to: StyleId) -> Vec<f32> {
        let suspicion = |(&word, blame)| {
            let share = if self.lexicon.is_noun(word) {
                NOUN_SHARE
            } else {
                1.0
            };
            self.unmarked[to].openness * MOST_SUSPICION * share * ramp(blame, BLAME.0, BLAME.1)
        };
        keys.iter()
            .zip(self.classifier.blame(keys, from, to))
            .map(suspicion)
            .collect()
    }
}
