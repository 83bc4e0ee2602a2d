//! Fits a rewrite toward a careful style to the kind of line that it stands in.

use super::align::with_hunks;
use super::captions::is_caption;
use super::cells::{is_in_cell, line_head};
use super::english::{is_coordinator, is_inverted, is_personal_subject, may_open_question};
use super::fit::Fitter;
use super::headings::as_heading;
use super::layout::is_item_marker;
use super::names::Casing;
use super::project::project_with;
use super::sentence::Sentence;
use super::split::is_terminal;
use super::token::{Gap, Setting};
use super::{Conventions, Dictionary, ends_line, is_placeholder, is_punctuation};
use crate::Edit;

/// With fewer words and no pronoun for a subject, a line without a last mark may be a label or a signature.
const SHORTEST_STATEMENT: usize = 4;
/// With more words, a line is a statement even if it has its capital.
const LONGEST_HEADLINE: usize = 12;

/// As [`project`](super::project()), and also mends the letter case, the repeated marks and the spaces at marks of the words that stay.
/// A statement or a plain question typed with neither capital nor last mark gets both. A heading, a table cell, a link, a list item
/// with a capital, a letter's header or signature, or a sentence that is cut off or ends in a smiley gets no full stop. A salutation or a sign-off gets a comma.
pub fn project_tidily(
    text: &str,
    sentence: &Sentence,
    target: &[String],
    conventions: &Conventions,
    dictionary: &Dictionary,
) -> Option<Vec<Edit>> {
    let head = line_head(text, sentence.span.start);
    let opening = head.chars().next();
    let is_hasty = text[sentence.span.start..].starts_with(char::is_lowercase);
    let is_open = !sentence.words.last().is_some_and(|last| is_terminal(last));
    let end = sentence
        .tokens
        .last()
        .map_or(sentence.span.end, |last| last.span.end);
    let setting = (sentence.tokens.first()).map_or(Setting::Prose, |first| first.setting);
    let is_set_apart = || {
        setting != Setting::Prose
            || is_in_cell(text, &sentence.tokens)
            || sentence.closes && is_caption(text, sentence.span.start..end)
    };
    let is_label = matches!(opening, Some('#' | '|'))
        || sentence.closes && !is_hasty && opens_item(head)
        || is_open && is_set_apart();
    let is_heading = is_label || sentence.habits.casing == Casing::Title;
    let smiles = text[end..].starts_with([':', ';', '=']);
    let is_item = opening.is_some_and(|c| matches!(c, '-' | '*' | '+' | '0'..='9'));
    let ends_line = ends_line(text, end);
    let is_long =
        sentence.habits.casing == Casing::Plain && sentence.words.len() > LONGEST_HEADLINE;
    let is_whole = sentence.opens && sentence.closes && ends_line && !is_heading && !is_item;
    let is_signed = match &sentence.tokens[..] {
        [.., comma, name] => comma.word == "," && name.gap == Gap::LineEnd,
        _ => false,
    };
    // `Choose one of` leads on to a list, and `none that i know of` is whole.
    let is_cut_off =
        |last: &String| is_coordinator(last) || last == "the" || last == "of" && !is_hasty;
    let takes_no_stop = is_open
        && (is_heading || smiles || is_signed || sentence.words.last().is_some_and(is_cut_off));
    let is_courtesy = setting == Setting::Courtesy && is_open && ends_line;
    // The mark with which it leads on to what follows.
    let pause = match sentence.words.last().map(String::as_str) {
        Some(mark @ ("," | ":")) if sentence.closes => Some(mark),
        _ => is_courtesy.then_some(","),
    };
    let target = &match is_heading {
        true => as_heading(&sentence.words, target)?,
        false => with_open_list(text, sentence, target),
    };
    let (words, mark) = match &target[..] {
        [words @ .., stop] if stop == "." && (pause.is_some() || takes_no_stop) => (words, pause),
        words @ [.., last] if is_courtesy && is_hasty && !is_punctuation(last) => (words, pause),
        words if (is_hasty || is_long) && is_whole && !takes_no_stop => {
            (words, missing_mark(words))
        }
        words => (words, None),
    };
    let target = &[words, mark.map(String::from).as_slice()].concat();
    project_with(
        &Fitter {
            text,
            sentence,
            conventions,
            tidies: Some(dictionary),
        },
        target,
    )
}

/// Whether the start of a line is only a list item's marker, and perhaps a link's bracket.
fn opens_item(head: &str) -> bool {
    let marker = head.trim_end_matches('[').strip_suffix(' ');
    marker.is_some_and(|marker| is_item_marker(marker.trim()))
}

/// `target` without an "and" that it adds to a list with "etc.". That is protected, so a generator takes it for the last item.
fn with_open_list(text: &str, sentence: &Sentence, target: &[String]) -> Vec<String> {
    let mut written = sentence.tokens.iter().map(|token| token.written(text));
    if !written.any(|word| word.eq_ignore_ascii_case("etc.")) {
        return target.to_vec();
    }
    with_hunks(&sentence.words, target, |hunk| {
        !(hunk.source.is_empty() && target[hunk.target.clone()] == ["and"])
    })
}

/// The last mark for a sure statement or question that ends on a plain word. A stop would become part of an address.
fn missing_mark(words: &[String]) -> Option<&'static str> {
    let is_plain = |word: &String| !is_punctuation(word) && !is_placeholder(word);
    let has_pause = words.iter().any(|word| is_punctuation(word));
    match words {
        _ if !words.last().is_some_and(is_plain) => None,
        [subject, _, ..] if is_personal_subject(subject) => Some("."),
        _ if words.len() < SHORTEST_STATEMENT => None,
        [first, ..] if !may_open_question(first) => Some("."),
        [verb, subject, ..] if is_inverted(verb, subject) && !has_pause => Some("?"),
        _ => None,
    }
}
