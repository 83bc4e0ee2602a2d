//! Finds the words that turn another style's markers around, as "don't" does in "don't recommend".
//! Such a word is a marker even though both piles use it in much the same places.

use restyle_core::detect::{Key, ramp};
use rustc_hash::FxHashMap;

/// How many words before a marker can turn it.
const REACH: usize = 2;
/// The share of its uses in which a word must stand there. "Worst" does too, but only by chance.
const HABIT: (f32, f32) = (0.004, 0.012);
/// A word that ends sentences in this share of its uses is a verdict of its own, as in "mediocre at best".
const LAST: (f32, f32) = (0.03, 0.08);

/// How surely each word is a turner, from 0 to 1. `opposite` tells the markers of the style of `piles[1]`.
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
    let mut uses: FxHashMap<Key, [f32; 2]> = FxHashMap::default();
    for words in piles[0] {
        for (place, &word) in words.iter().enumerate() {
            let [all, last] = uses.entry(word).or_default();
            *all += 1.0;
            *last += f32::from(place + 2 >= words.len());
        }
    }
    // Such markers stand mostly in their own pile. After a turner, they stand mostly in the other.
    let balance = piles[1].len() as f32 / piles[0].len() as f32;
    let sureness = |(word, [all, last]): (Key, [f32; 2])| {
        let [here, there] = *before.get(&word)?;
        let turning = ramp((balance * here / (there + 4.0)).ln(), 0.2, 1.2);
        let is_habit = ramp(here / all, HABIT.0, HABIT.1);
        let is_verdict = ramp(last / all, LAST.0, LAST.1);
        Some((word, turning * is_habit * (1.0 - is_verdict)))
    };
    uses.into_iter().filter_map(sureness).collect()
}
