//! Keeps a heading, a cell or a list item from growing into the sentence or the question that a generator makes of it.

use super::align::{Hunk, align, with_hunks};
use super::english::{is_negation, is_personal_subject, is_question_word, opens_subject};
use super::is_punctuation;

fn asks(words: &[String]) -> bool {
    words.last().is_some_and(|last| last == "?")
}

/// `target` as a heading, if it can be one. A question needs all its words, and `How it works` is none.
pub(super) fn as_heading(source: &[String], target: &[String]) -> Option<Vec<String>> {
    if !asks(target) {
        return Some(without_subject(source, without_additions(source, target)));
    }
    // The "the" of "what the heck" goes with its oath.
    let is_its_subject = |word: &String| {
        is_subject(word) || word == "u" || opens_subject(word) && target.contains(word)
    };
    match source {
        _ if asks(source) => Some(target.to_vec()),
        [how, to, ..] if how == "how" && to == "to" => None,
        [first, next, ..] if is_question_word(first) && is_its_subject(next) => {
            unasked(&target[..target.len() - 1])
        }
        _ => Some(target.to_vec()),
    }
}

/// A question's words with its subject first. That cannot be done where "does" has taken the verb's ending, or the subject is long.
fn unasked(question: &[String]) -> Option<Vec<String>> {
    let mut words = question.to_vec();
    match question {
        [_, subject, ..] if opens_subject(subject) => {}
        [_, verb, _, next, ..] if matches!(&verb[..], "do" | "does" | "did") && next != "not" => {
            return None;
        }
        [_, _, subject, ..] if is_personal_subject(subject) || subject == "it" => words.swap(1, 2),
        _ => return None,
    }
    Some(words)
}

/// Whether a word is or holds a subject: "we", "that's".
fn is_subject(word: &str) -> bool {
    is_personal_subject(word) || word.contains('\'') && opens_subject(word)
}

/// `target` without the words that it only adds. Where it also drops some, they may have moved: "me and Sam", "dont do".
/// And a sentence with a subject needs those within it: "he not going".
fn without_additions(source: &[String], target: &[String]) -> Vec<String> {
    let are_marks = |words: &[String]| words.iter().all(|word| is_punctuation(word));
    let drops = |hunk: &Hunk| hunk.target.is_empty() && !are_marks(&source[hunk.source.clone()]);
    let has_moved = align(source, target).iter().any(drops);
    with_hunks(source, target, |hunk| {
        let (added, (before, after)) = (
            &target[hunk.target.clone()],
            source.split_at(hunk.source.start),
        );
        let is_within = before.iter().any(|word| is_subject(word)) && !are_marks(after);
        let denies = added.iter().any(|word| is_negation(word));
        !hunk.source.is_empty() || are_marks(added) || has_moved || is_within || denies
    })
}

/// `kept` without a subject that `source` leaves out.
fn without_subject(source: &[String], mut kept: Vec<String>) -> Vec<String> {
    // "im", "its" and "idk" have one.
    let has_subject =
        |first: &String| first.starts_with('i') || opens_subject(first) || first == "me";
    let is_supplied =
        |verb: &String| verb == "am" || verb == "is" || verb == "will" && !source.contains(verb);
    let added = match &kept[..] {
        _ if source.first().is_none_or(has_subject)
            || source.iter().take(3).any(|word| is_subject(word)) =>
        {
            0
        }
        [subject, ..] if subject != "i" && subject != "it" => 0,
        [_, verb, next, ..] if is_supplied(verb) && !is_punctuation(next) => 2,
        [_, next, ..] if !is_punctuation(next) => 1,
        _ => 0,
    };
    kept.split_off(added)
}
