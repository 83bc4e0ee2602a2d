//! Describes each word and short phrase by the contexts it stands in, so that two piles can be compared.

use rayon::prelude::*;
use restyle_core::detect::{EDGE, Key, ngrams};
use rustc_hash::FxHashMap;

/// More uses than this tell nothing new about a phrase.
const MOST_USES: u32 = 6000;
/// A context counts only if both piles have it this often: one that a single pile has says nothing about the other.
const FEWEST_USES: u32 = 2;
const UNIT_BITS: u32 = 20;

/// A phrase's weight in each context, as a sparse vector of length 1.
pub type Profile = Vec<(u32, f32)>;

/// The profiles of the same phrases in two piles.
pub struct Profiles {
    /// By pile, then phrase.
    pub sides: [Vec<Profile>; 2],
    contexts: usize,
}

/// Each use of a phrase in each of five kinds of context, as `context << UNIT_BITS | phrase`, sorted.
fn uses(pile: &[Vec<Key>], phrases: &FxHashMap<Key, u32>) -> Vec<u64> {
    let mut counts = vec![0; phrases.len()];
    let mut uses = Vec::new();
    for sentence in pile {
        let words = [&[EDGE; 2], &sentence[..], &[EDGE; 2]].concat();
        for (start, length, key) in ngrams(sentence) {
            let Some(&phrase) = phrases.get(&key) else {
                continue;
            };
            counts[phrase as usize] += 1;
            if counts[phrase as usize] > MOST_USES {
                continue;
            }
            let (far_left, left) = (words[start], words[start + 1]);
            let (right, far_right) = (words[start + length + 2], words[start + length + 3]);
            let none = Key::EMPTY;
            let contexts = [
                [none, left],
                [none, right],
                [left, right],
                [far_left, left],
                [right, far_right],
            ];
            for (kind, [a, b]) in (1..).zip(contexts) {
                uses.push(
                    Key(kind).then(a).then(b).0 >> UNIT_BITS << UNIT_BITS | u64::from(phrase),
                );
            }
        }
    }
    uses.par_sort_unstable();
    uses
}

impl Profiles {
    /// `phrases` numbers the phrases from 0; there are fewer than 2^20.
    pub fn new(piles: [&[Vec<Key>]; 2], phrases: &FxHashMap<Key, u32>) -> Profiles {
        let uses = piles.map(|pile| uses(pile, phrases));
        let same_context = |a: &u64, b: &u64| a >> UNIT_BITS == b >> UNIT_BITS;
        let mut sides = [0, 1].map(|_| vec![Profile::new(); phrases.len()]);
        let mut contexts = 0;

        let mut seconds = uses[1].chunk_by(same_context).peekable();
        for first in uses[0].chunk_by(same_context) {
            while seconds
                .next_if(|second| second[0] >> UNIT_BITS < first[0] >> UNIT_BITS)
                .is_some()
            {}
            let Some(second) = seconds.next_if(|second| same_context(&second[0], &first[0])) else {
                continue;
            };
            if first.len().min(second.len()) < FEWEST_USES as usize {
                continue;
            }
            let (a, b) = (first.len() as f32, second.len() as f32);
            for (side, group) in sides.iter_mut().zip([first, second]) {
                // Evens out a context that one pile favours, and damps those that fit any word.
                let weight =
                    ((a * b).sqrt() / group.len() as f32).sqrt() * (a + b + 20.0).powf(-0.15);
                for same in group.chunk_by(|a, b| a == b) {
                    let phrase = same[0] as usize & ((1 << UNIT_BITS) - 1);
                    side[phrase].push((contexts as u32, weight * (same.len() as f32).sqrt()));
                }
            }
            contexts += 1;
        }

        for profile in sides.iter_mut().flatten() {
            let length = profile
                .iter()
                .map(|(_, weight)| weight * weight)
                .sum::<f32>()
                .sqrt();
            profile.iter_mut().for_each(|(_, weight)| *weight /= length);
        }
        Profiles { sides, contexts }
    }

    /// Prepares to compare any profile with all of one pile's.
    pub fn index(&self, side: usize) -> Index {
        let mut by_context = vec![Vec::new(); self.contexts];
        for (phrase, profile) in (0..).zip(&self.sides[side]) {
            for &(context, weight) in profile {
                by_context[context as usize].push((phrase, weight));
            }
        }
        Index {
            by_context,
            phrases: self.sides[side].len(),
        }
    }

    /// How alike the two piles use one phrase, from 0 to 1.
    pub fn constancy(&self, phrase: usize) -> f32 {
        let (a, b) = (&self.sides[0][phrase], &self.sides[1][phrase]);
        let in_b = |context| {
            b.binary_search_by_key(&context, |&(context, _)| context)
                .ok()
        };
        a.iter()
            .filter_map(|&(context, weight)| Some(weight * b[in_b(context)?].1))
            .sum()
    }
}

/// One pile's profiles, by context.
pub struct Index {
    by_context: Vec<Vec<(u32, f32)>>,
    phrases: usize,
}

impl Index {
    /// The cosine of `profile` with each phrase's.
    pub fn similarities(&self, profile: &Profile) -> Vec<f32> {
        let mut similarities = vec![0.0; self.phrases];
        for &(context, weight) in profile {
            for &(phrase, other) in &self.by_context[context as usize] {
                similarities[phrase as usize] += weight * other;
            }
        }
        similarities
    }
}
