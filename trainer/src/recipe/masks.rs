//! Masks for training: a sentence's markers, widened at random.

use rand::Rng;
use restyle_core::rank::Judge;
use restyle_core::rewrite::masks::{QUIET, hide};

use crate::critics::Words;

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
    hide(words, &hidden)
}
