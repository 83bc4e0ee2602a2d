//! Masks for training: the words that carry a sentence's style, widened at random.

use rand::Rng;
use restyle_core::rank::Judge;
use restyle_core::rewrite::masks::{carriers, hide};

use crate::critics::Words;

/// How often a mask also takes the word before and after it, so that the generator can negate and rephrase.
const WIDER: (f64, f64) = (0.3, 0.12);

/// The sentence with one mask for each run of hidden words. Where none carries style, it hides a word at random.
pub fn masked(judge: &Judge, random: &mut impl Rng) -> Words {
    let words = judge.source;
    let carriers = carriers(judge);
    let mut hidden = carriers.clone();
    for place in (0..words.len()).filter(|&place| !carriers[place]) {
        let is_before = carriers.get(place + 1) == Some(&true);
        let is_after = place > 0 && carriers[place - 1];
        hidden[place] =
            is_before && random.random_bool(WIDER.0) || is_after && random.random_bool(WIDER.1);
    }
    if !hidden.contains(&true) && !words.is_empty() {
        hidden[random.random_range(0..words.len())] = true;
    }
    hide(words, &hidden)
}
