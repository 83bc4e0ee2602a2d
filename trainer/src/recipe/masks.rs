//! Hides a sentence's markers, for the generator to fill in.

use rand::Rng;
use restyle_core::rank::Judge;
use restyle_core::text::{is_placeholder, is_punctuation};
use restyle_core::vocabulary::MASK;

use crate::critics::Words;

/// A marker with less voice than this stays in view.
const QUIET: f32 = 0.25;
/// How often a mask also takes the word before and after it, so that the generator can negate and rephrase.
const WIDER: (f64, f64) = (0.3, 0.12);

/// The sentence with one mask for each run of hidden words. Without a marker, it hides a word at random.
pub fn masked(judge: &Judge, random: &mut impl Rng) -> Words {
    let words = judge.source;
    let mut hidden = vec![false; words.len()];
    for marker in judge.markers.iter().filter(|marker| marker.voice >= QUIET) {
        let span = &marker.found.words;
        let start = span
            .start
            .saturating_sub(random.random_bool(WIDER.0).into());
        let end = (span.end + usize::from(random.random_bool(WIDER.1))).min(words.len());
        hidden[start..end].fill(true);
    }
    if !hidden.contains(&true) && !words.is_empty() {
        hidden[random.random_range(0..words.len())] = true;
    }

    let mut masked = Words::new();
    for (word, hidden) in words.iter().zip(hidden) {
        if !hidden || is_punctuation(word) || is_placeholder(word) {
            masked.push(word.clone());
        } else if masked.last().is_none_or(|last| last != MASK) {
            masked.push(MASK.to_owned());
        }
    }
    masked
}
