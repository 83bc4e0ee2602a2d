//! Mends a sentence's spelling before the generator reads it, since a small one garbles a word that it has never seen.

use super::Draft;
use crate::detect::Key;
use crate::rank::Judge;
use crate::text::{Dictionary, is_placeholder, is_punctuation, is_quoted, meant};

/// A word that the target style uses this often is right, listed or not.
const SETTLED: u32 = 2;
/// With more than one unreadable word, and more than one in this many, a sentence is in another language or in jargon.
const FOREIGN: usize = 4;

/// Mends each misspelling in the draft, outside quotations. Markers are left to the generator.
/// If the dictionary is not of the sentence's language, it mends none and returns `false`.
pub(super) fn respell(draft: &mut Draft, judge: &Judge, dictionary: &Dictionary) -> bool {
    if dictionary.is_empty() {
        return false;
    }
    let mut words = draft.words.clone();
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
    for (place, word) in words.iter_mut().enumerate() {
        if draft.settled[place] || is_known(word) {
            continue;
        }
        match meant(word, dictionary, uses) {
            Some(_) if is_quoted(&draft.words, place) => {}
            Some(meant) => *word = meant,
            None => unreadable += 1,
        }
    }
    let is_foreign = unreadable > 1 && unreadable * FOREIGN > words.len();
    if !is_foreign {
        draft.words = words;
    }
    !is_foreign
}
