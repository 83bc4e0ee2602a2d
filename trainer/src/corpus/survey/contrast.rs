//! How the piles' samples differ, by the same markers and classifier that training fits.

use restyle_core::detect::{Key, MarkerEntry, StyleId, keys};
use restyle_core::rank::Critics;
use restyle_core::text::{is_placeholder, is_punctuation};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::measure::Sample;
use super::percent;
use crate::critics::{self, Aids, Words};

/// One sentence in this many is held out.
const HELD_OUT: u64 = 5;
const MARKERS_SHOWN: usize = 12;
/// A word is a pile's own if the log of how much more it uses it reaches this.
const OWN: f32 = 1.0;
/// The number of standard errors that chance seldom reaches.
const SIGNIFICANT: f32 = 2.8;
/// The share of all words that chance alone may make one pile's own.
const NEGLIGIBLE: f32 = 0.002;

pub struct Contrast {
    critics: Critics,
    held_out: Vec<Vec<Words>>,
}

/// Two styles compared.
#[derive(Debug, Serialize)]
pub struct Pair {
    pub styles: [String; 2],
    /// On held-out sentences, with both styles weighed equally. `None` if a style has none.
    pub accuracy_percent: Option<f64>,
    #[serde(skip)]
    pub ids: [StyleId; 2],
    #[serde(skip)]
    pub own: OwnWords,
}

/// The words that one pile of a pair uses far more than the other.
#[derive(Debug)]
pub struct OwnWords {
    /// Their share of all uses of words.
    pub share: f32,
    /// Each pile's nouns among them, most used first.
    pub nouns: [Vec<String>; 2],
    /// The share of those in all uses of nouns.
    pub share_of_nouns: f32,
}

impl OwnWords {
    pub fn are_negligible(&self) -> bool {
        self.share < NEGLIGIBLE
    }
}

impl Contrast {
    pub fn new(samples: Vec<Sample>) -> Contrast {
        // By hash, so that a sentence found in two piles is held out of both.
        let is_held_out = |words: &Words| Key::run(&keys(words)).0.is_multiple_of(HELD_OUT);
        let split = |sample: Sample| sample.into_values().partition::<Vec<Words>, _>(is_held_out);
        let (held_out, fitted): (Vec<_>, Vec<_>) = samples.into_iter().map(split).unzip();
        let critics = critics::fit(&fitted, Aids::default())
            .expect("only critics read from a pack can be inconsistent");
        Contrast { critics, held_out }
    }

    /// The markers that are surest and used most, each for other words than those before it.
    pub fn strongest_markers(&self, style: StyleId, pairs: &[Pair]) -> Vec<String> {
        let lexicon = &self.critics.lexicon;
        let worth = |marker: &MarkerEntry| {
            let uses = keys(&marker.words)
                .into_iter()
                .map(|word| lexicon.count(word))
                .min();
            let uses = uses.unwrap_or_default() as f32;
            marker.strength * marker.salience * uses.ln_1p() / marker.words.len() as f32
        };
        let differing = pairs
            .iter()
            .filter(|pair| pair.ids.contains(&style) && !pair.own.are_negligible());
        let rivals: Vec<StyleId> = differing.flat_map(|pair| pair.ids).collect();
        let all = self.critics.markers.entries().iter();
        let mut markers: Vec<&MarkerEntry> = all
            .filter(|marker| marker.from == style && rivals.contains(&marker.to))
            .collect();
        markers.sort_by(|a, b| worth(b).total_cmp(&worth(a)));

        let mut shown = FxHashSet::default();
        markers.retain(|marker| {
            let words = keys(&marker.words);
            let salience = |word: Key| lexicon.salience(word, style, marker.to);
            let head = words
                .into_iter()
                .max_by(|&a, &b| salience(a).total_cmp(&salience(b)));
            shown.insert(head)
        });
        markers
            .iter()
            .take(MARKERS_SHOWN)
            .map(|marker| marker.words.join(" "))
            .collect()
    }

    pub fn pair(&self, ids: [StyleId; 2], styles: [String; 2]) -> Pair {
        let [first, second] = ids;
        let recalls = self.recall(first, second).zip(self.recall(second, first));
        Pair {
            styles,
            accuracy_percent: recalls.map(|(a, b)| percent(a + b, 2.0)),
            ids,
            own: self.own_words(ids),
        }
    }

    /// The share of `style`'s held-out sentences that read more like it than like `other`. A tie counts half.
    fn recall(&self, style: StyleId, other: StyleId) -> Option<f64> {
        let sentences = &self.held_out[style];
        let halves = |sentence: &Words| {
            let logits = self.critics.classifier.logits(&keys(sentence));
            usize::from(logits[style] > logits[other]) + usize::from(logits[style] >= logits[other])
        };
        let halves: usize = sentences.iter().map(halves).sum();
        (!sentences.is_empty()).then(|| halves as f64 / (2 * sentences.len()) as f64)
    }

    fn own_words(&self, ids: [StyleId; 2]) -> OwnWords {
        let lexicon = &self.critics.lexicon;
        let totals = ids.map(|style| {
            lexicon
                .entries()
                .map(|entry| entry.1[style] as f32)
                .sum::<f32>()
                .max(1.0)
        });
        let mut nouns = [Vec::new(), Vec::new()];
        let (mut own_words, mut own_nouns, mut all_nouns) = (0.0f32, 0.0f32, 0.0f32);
        for entry in lexicon
            .entries()
            .filter(|entry| !is_punctuation(entry.0) && !is_placeholder(entry.0))
        {
            let (word, counts) = (Key::word(entry.0), ids.map(|style| entry.1[style] as f32));
            let rates = [counts[0] / totals[0], counts[1] / totals[1]];
            let gap = (rates[0] - rates[1]).abs();
            let chance = SIGNIFICANT * ((counts[0] + counts[1]) / (totals[0] * totals[1])).sqrt();
            let (is_noun, salience) = (
                lexicon.is_noun(word),
                lexicon.salience(word, ids[0], ids[1]),
            );
            // A noun too rare to be shown one pile's own says nothing either way.
            if is_noun && rates[0] + rates[1] > chance {
                all_nouns += rates[0] + rates[1];
            }
            if salience.abs() >= OWN && gap > chance {
                own_words += gap;
                if is_noun {
                    own_nouns += gap;
                    nouns[usize::from(salience < 0.0)].push(entry.0.to_owned());
                }
            }
        }
        // Each pile's rates sum to 1.
        OwnWords {
            share: own_words / 2.0,
            nouns,
            share_of_nouns: own_nouns / all_nouns.max(f32::MIN_POSITIVE),
        }
    }
}
