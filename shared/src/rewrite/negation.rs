//! A negation and a marker that cancel each other, as in "never had a bad meal". The critics add the two up,
//! so they misread a sentence that has both, and like a rewrite that brings in both best.

use crate::detect::{Key, StyleId};
use crate::rank::Judge;
use crate::text::{
    Hunk, align, is_denial, is_function_word, is_negation, parts_clauses, with_hunks,
};

/// How many words after it a negation is taken to govern. Further on, a run-on sentence may have begun.
const REACH: usize = 5;

/// The words that a negation at `place` governs, with their places.
fn governed(words: &[String], place: usize) -> impl Iterator<Item = (usize, &String)> {
    let after = words.iter().enumerate().skip(place + 1).take(REACH);
    after.take_while(|(_, word)| !parts_clauses(word))
}

/// Whether "not" itself carries the style. That is the style of complaints, which most plain facts read as too.
pub(super) fn is_style_of_not(judge: &Judge, style: StyleId) -> bool {
    judge.critics.markers.carries(Key::word("not"), style) > 0.0
}

/// Whether the sentence denies a marker of the style that "not" itself carries.
pub(super) fn is_misread(judge: &Judge) -> bool {
    let (source, markers) = (judge.source, &judge.critics.markers);
    let carries = |word: &str, style| markers.carries(Key::word(word), style) > 0.0;
    let is_alike = |word: &str| {
        let agrees = |&style: &_| is_style_of_not(judge, style) && carries(word, style);
        !is_denial(word) && !is_function_word(word) && [judge.from, judge.to].iter().any(agrees)
    };
    let mut denials = (0..source.len()).filter(|&place| is_denial(&source[place]));
    denials.any(|place| governed(source, place).any(|(_, word)| is_alike(word)))
}

/// Whether the sentence has a denial, and "not" itself carries the target style.
/// Then it reads as that style whatever it says, as "I couldn't be happier" reads as a complaint.
pub(super) fn is_swayed(judge: &Judge) -> bool {
    is_style_of_not(judge, judge.to) && judge.source.iter().any(|word| is_denial(word))
}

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
    hunk.source.clone().any(|at| judge.is_marked(at))
        && governed(words, place).any(|(at, word)| hunk.target.contains(&at) && carries(word))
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
