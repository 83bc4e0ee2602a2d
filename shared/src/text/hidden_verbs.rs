//! The verb in `Anna's been` or `Ben'll go`. It is protected with its name, so the model misses it and writes another.

use super::english::{is_auxiliary, is_conjunction, is_modal, is_small};
use super::sentence::Sentence;
use super::token::{Kind, Shape, Token};

/// A name without what follows its last apostrophe, and that.
fn parted(name: &str) -> Option<(&str, &str)> {
    let is_plain = name
        .chars()
        .all(|c| c.is_alphabetic() || " .-'’".contains(c));
    let parts = name.rsplit_once(['\'', '’']);
    parts.filter(|(_, ending)| is_plain && matches!(*ending, "s" | "d" | "ll"))
}

/// Whether it is a name such as `Anna's`. Initials do not count, as `CEO's` may well lack its article.
pub(super) fn has_ending(text: &str, token: &Token) -> bool {
    let is_named = |(stem, _)| Shape::of(stem) == Shape::Title;
    token.kind == Kind::Name && parted(token.written(text)).is_some_and(is_named)
}

/// The verb that a name's ending surely stands for, given the word after it.
fn sure_verb(ending: &str, next: &str) -> Option<&'static str> {
    match (ending, next) {
        ("ll", _) => Some("will"),
        ("s", "been" | "got" | "gotta") => Some("has"),
        ("s", "gonna" | "not") => Some("is"),
        ("d", "been" | "better") => Some("had"),
        ("d", "be" | "have" | "like" | "love" | "rather") => Some("would"),
        _ => None,
    }
}

/// A verb as it follows one person.
fn singular(verb: &str) -> &str {
    match verb {
        "are" => "is",
        "were" => "was",
        "have" => "has",
        _ => verb,
    }
}

/// Writes out each such verb that is sure, or lets the model's own stand for it. Quotations stay.
pub(super) fn write_hidden_verbs(
    sentence: &Sentence,
    target: &[String],
    origins: &[Option<usize>],
    written: &mut [String],
) {
    for (place, origin) in origins.iter().enumerate() {
        let Some([name, old, ..]) = origin.map(|origin| &sentence.tokens[origin..]) else {
            continue;
        };
        if name.kind != Kind::Name || old.kind != Kind::Word {
            continue;
        }
        let (Some((stem, ending)), Some(next)) = (parted(&written[place]), target.get(place + 1))
        else {
            continue;
        };
        let quotes = target[..place].iter().filter(|word| *word == "\"").count();
        // In `at Wendy's not Tom's` and `it is Anna's not mine`, it is no subject.
        let governs = |word: &String| is_small(word) && !is_conjunction(word) || is_auxiliary(word);
        if quotes % 2 == 1 || target[..place].last().is_some_and(governs) {
            continue;
        }
        let verb = sure_verb(ending, &old.word);
        let is_supplied = origins[place + 1].is_none() && (is_auxiliary(next) || is_modal(next));
        // `Tom's covering` may be a possessive, unless the model too has found a verb to be missing.
        let is_missed = target.get(place + 2) == Some(&old.word);
        if is_supplied && (verb.is_some() || is_missed) {
            written[place] = stem.to_owned();
            written[place + 1] = singular(next).to_owned();
        } else if let Some(verb) = verb {
            written[place] = format!("{stem} {verb}");
        }
    }
}
