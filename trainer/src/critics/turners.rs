//! Finds the words that turn another style's markers around, as "don't" does in "don't recommend".
//! Such a word is a marker even though both piles use it in much the same places.

use restyle_core::detect::{Key, ramp};
use rustc_hash::FxHashMap;

/// How many words before a marker can turn it.
const REACH: usize = 2;
/// The strength of the surest turner.
const STRONGEST: f32 = 0.7;

/// Each turner's strength. `opposite` tells the markers of the style of `piles[1]`.
pub fn turners(piles: [&[Vec<Key>]; 2], opposite: impl Fn(Key) -> bool) -> FxHashMap<Key, f32> {
    let mut before: FxHashMap<Key, [f32; 2]> = FxHashMap::default();
    for (side, pile) in piles.into_iter().enumerate() {
        for words in pile {
            for place in (0..words.len()).filter(|&place| opposite(words[place])) {
                for &word in &words[place.saturating_sub(REACH)..place] {
                    before.entry(word).or_default()[side] += 1.0;
                }
            }
        }
    }
    // Such markers stand mostly in their own pile. After a turner, they stand mostly in the other.
    let balance = piles[1].len() as f32 / piles[0].len() as f32;
    let strength =
        |[here, there]: [f32; 2]| STRONGEST * ramp((balance * here / (there + 4.0)).ln(), 0.2, 1.2);
    before
        .into_iter()
        .map(|(word, counts)| (word, strength(counts)))
        .filter(|&(_, strength)| strength > 0.0)
        .collect()
}
