//! Two changes that cancel each other, as in "never had a bad meal" for "always had a good meal".
//! Each turns the clause by itself, and a classifier, which adds them up, likes both together best.

use crate::detect::Key;
use crate::rank::Judge;
use crate::text::{Hunk, align, is_function_word, is_negation, parts_clauses, with_hunks};

/// How many words after it a negation is taken to govern. Further on, a run-on sentence may have begun.
const REACH: usize = 5;

/// The place in `words` of a negation that the hunk brings in.
fn negation(source: &[String], hunk: &Hunk, words: &[String]) -> Option<usize> {
    let had_one = source[hunk.source.clone()].iter().any(|w| is_negation(w));
    let place = hunk.target.clone().find(|&at| is_negation(&words[at]));
    place.filter(|_| !had_one)
}

/// Whether the hunk gives up a marker for a word of the target style, which stands within reach of the negation at `place`.
fn turns_again(judge: &Judge, hunk: &Hunk, words: &[String], place: usize) -> bool {
    let markers = &judge.critics.markers;
    let carries = |word: &str| {
        markers.carries(Key::word(word), judge.to) > 0.0
            && (is_negation(word) || !is_function_word(word))
    };
    let after = words.iter().enumerate().skip(place + 1).take(REACH);
    let mut governed = after.take_while(|(_, word)| !parts_clauses(word));
    hunk.source.clone().any(|at| judge.is_marked(at))
        && governed.any(|(at, word)| hunk.target.contains(&at) && carries(word))
}

/// If two changes in `words` cancel each other, the rewrites that have only one of them.
pub(super) fn turned_once(judge: &Judge, words: &[String]) -> Option<[Vec<String>; 2]> {
    let hunks = align(judge.source, words);
    let cancelling = hunks.iter().enumerate().find_map(|(index, first)| {
        let place = negation(judge.source, first, words)?;
        let mut later = hunks[index + 1..].iter();
        let second = later.find(|hunk| turns_again(judge, hunk, words, place))?;
        Some([first, second])
    })?;
    Some(cancelling.map(|undone| with_hunks(judge.source, words, |hunk| hunk != undone)))
}
