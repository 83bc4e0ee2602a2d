//! Finds the markers that still speak in a sentence: "good" does in "very good", but not in "not good".

use std::ops::Range;

use super::Critics;
use crate::detect::{Found, Key, StyleId, ramp};
use crate::text::is_punctuation;

/// How many words before and after a marker can turn it around.
const REACH: (usize, usize) = (3, 2);
/// How much a marker counts even when its neighbours turn it around.
const ECHO: f32 = 0.15;

/// A marker in a sentence, and how loudly it speaks there, from 0 to 1.
#[derive(Clone, Debug)]
pub struct Active<'a> {
    pub found: Found<'a>,
    pub voice: f32,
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
    /// The markers in a sentence that `to` says differently.
    pub fn active_markers(&self, words: &[String], keys: &[Key], to: StyleId) -> Vec<Active<'_>> {
        let weigh = |found: &Found| {
            let entry = found.entry;
            let logits = self
                .classifier
                .evidence(&keys[neighbourhood(words, &found.words)]);
            let in_context = ramp(logits[entry.from] - logits[to], -0.5, 2.0);
            // The target style next to never uses such a word, whatever stands beside it.
            let exclusive = ramp(entry.salience, 3.5, 4.5);
            entry.strength * in_context.max(exclusive).max(ECHO)
        };
        let found = self.markers.find(keys, to).into_iter();
        found
            .map(|found| Active {
                voice: weigh(&found),
                found,
            })
            .collect()
    }
}

/// The summed voice of markers, where those that overlap count as the loudest of them.
pub fn total_voice(markers: &[Active]) -> f32 {
    let (mut total, mut loudest, mut end) = (0.0, 0.0f32, 0);
    for marker in markers {
        if marker.found.words.start >= end {
            total += std::mem::take(&mut loudest);
        }
        loudest = loudest.max(marker.voice);
        end = end.max(marker.found.words.end);
    }
    total + loudest
}
