//! Mends a sentence's spelling before the generator reads it, since a small one garbles a word that it has never seen.

use super::confined;
use crate::detect::Key;
use crate::rank::Judge;
use crate::text::{Dictionary, is_placeholder, is_punctuation, meant};

/// A word that the target style uses this often is right, listed or not.
const SETTLED: u32 = 2;
/// With more than one unreadable word, and more than one in this many, a sentence is in another language or in jargon.
const FOREIGN: usize = 4;

/// The judge's sentence with each misspelling mended, outside quotations. Markers are left to the generator.
/// `None` if the dictionary is not of the sentence's language.
pub(super) fn respelled(judge: &Judge, dictionary: &Dictionary) -> Option<Vec<String>> {
    if dictionary.is_empty() {
        return None;
    }
    let mut words = judge.source.to_vec();
    let critics = judge.critics;
    let uses = |word: &str| critics.lexicon.count_in(Key::word(word), judge.to);
    let is_known = |word: &str| {
        is_placeholder(word)
            || is_punctuation(word)
            || word.contains(['\'', '-'])
            || uses(word) >= SETTLED
            || dictionary.has(word)
            || critics.markers.carries(Key::word(word), judge.from) > 0.0
    };
    let mut unreadable = 0;
    for word in words.iter_mut().filter(|word| !is_known(word)) {
        match meant(word, dictionary, uses) {
            Some(meant) => *word = meant,
            None => unreadable += 1,
        }
    }
    let is_foreign = unreadable > 1 && unreadable * FOREIGN > words.len();
    (!is_foreign).then(|| confined(judge.source, &words, true))
}
