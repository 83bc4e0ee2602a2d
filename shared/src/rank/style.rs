//! Finds the markers that still speak in a sentence: "good" does in "very good", but not in "not good".

use std::ops::Range;

use super::Critics;
use crate::detect::{Found, Key, StyleId, ramp};
use crate::text::is_punctuation;

/// How many words before and after a marker can turn it around.
const REACH: (usize, usize) = (3, 2);
/// How much a marker counts even when its neighbours turn it around.
const ECHO: f32 = 0.15;
/// How much of its strength a marker keeps as a fault in a rewrite, unless it is turned around.
const JARRING: f32 = 0.75;

/// A marker in a sentence.
#[derive(Clone, Debug)]
pub struct Active<'a> {
    pub found: Found<'a>,
    /// How loudly it says that the sentence is in its style, from 0 to 1.
    pub voice: f32,
    /// How much it would jar if it stayed while the rest changed, from 0 to 1. "Polite" says little
    /// alone, and "rude and polite" is still wrong.
    pub clash: f32,
}

fn ends_clause(word: &str) -> bool {
    is_punctuation(word) || matches!(word, "and" | "but")
}

/// The words around `marker` that share its clause.
fn neighbourhood(words: &[String], marker: &Range<usize>) -> Range<usize> {
    let before = words[..marker.start].iter().rev().take(REACH.0);
    let after = words[marker.end..].iter().take(REACH.1);
    let start = marker.start - before.take_while(|word| !ends_clause(word)).count();
    start..marker.end + after.take_while(|word| !ends_clause(word)).count()
}

impl Critics {
    /// How surely a word of `to` turns around what stands at `place`.
    fn turned(&self, words: &[String], keys: &[Key], place: usize, to: StyleId) -> f32 {
        let before = &keys[neighbourhood(words, &(place..place)).start..place];
        before
            .iter()
            .map(|&word| self.markers.turns(word, to))
            .fold(0.0, f32::max)
    }

    /// The markers in a sentence that `to` says differently.
    pub fn active_markers(&self, words: &[String], keys: &[Key], to: StyleId) -> Vec<Active<'_>> {
        let weigh = |found: &Found| {
            let (entry, span) = (found.entry, &found.words);
            let lead = |words: &[Key]| {
                let logits = self.classifier.evidence(words);
                logits[entry.from] - logits[to]
            };
            let around = neighbourhood(words, span);
            let together = lead(&keys[around.clone()]);
            let own = together
                - lead(&keys[around.start..span.start])
                - lead(&keys[span.end..around.end]);
            let unturned = 1.0 - self.turned(words, keys, span.start, to);
            // The target style next to never uses such a word, whatever stands beside it.
            let exclusive = ramp(entry.salience, 3.5, 4.5);
            let voice = ramp(together, -0.5, 2.0).max(exclusive);
            let clash = JARRING * ramp(own + entry.salience, 0.0, 2.0);
            [voice, voice.max(clash)].map(|share| entry.strength * (unturned * share).max(ECHO))
        };
        let found = self.markers.find(keys, to).into_iter();
        found
            .map(|found| {
                let [voice, clash] = weigh(&found);
                Active {
                    found,
                    voice,
                    clash,
                }
            })
            .collect()
    }

    /// How much of `to` the sentence takes back by turning its own markers around, as "never hate" does.
    pub(super) fn taken_back(&self, words: &[String], keys: &[Key], to: StyleId) -> f32 {
        let at = |place: usize| {
            let (word, markers) = (keys[place], &self.markers);
            markers.carries(word, to)
                * (1.0 - markers.turns(word, to))
                * self.turned(words, keys, place, to)
        };
        (0..keys.len()).map(at).sum()
    }
}

/// The summed clash of markers, where those that overlap count as the worst of them.
pub fn total_clash(markers: &[Active]) -> f32 {
    let (mut total, mut worst, mut end) = (0.0, 0.0f32, 0);
    for marker in markers {
        if marker.found.words.start >= end {
            total += std::mem::take(&mut worst);
        }
        worst = worst.max(marker.clash);
        end = end.max(marker.found.words.end);
    }
    total + worst
}
