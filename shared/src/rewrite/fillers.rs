//! A sentence that has nothing but phrases to delete, such as "Haha.", goes as a whole.

use super::chooser::MOST_ALTERNATIVES;
use crate::detect::StyleId;
use crate::text::{Sentence, ends_line};
use crate::{Alternative, Edit, Outcome, SentenceRewrite};

/// How many fillers in a row may go.
const LONGEST_RUN: usize = 4;

/// The edit that deletes the sentence at `place` with one gap, if it is a filler. That takes a sentence that stays
/// beside it, with only spaces and fillers between, so that no line, link or emphasis is left empty.
pub(super) fn deletion(
    text: &str,
    sentences: &[Sentence],
    place: usize,
    is_emptied: impl Fn(&[String]) -> bool,
) -> Option<Edit> {
    let is_filler = |sentence: &Sentence| {
        let is_plain = |c: char| c.is_alphanumeric() || " .,!?…'’-".contains(c);
        sentence.opens
            && sentence.closes
            && is_emptied(&sentence.words)
            && text[sentence.span.clone()].chars().all(is_plain)
    };
    let sentence = Some(&sentences[place]).filter(|sentence| is_filler(sentence))?;
    let adjoin = |pair: &&[Sentence]| {
        let gap = text.get(pair[0].span.end..pair[1].span.start);
        gap.is_some_and(|gap| gap.bytes().all(|byte| byte == b' '))
    };
    let onward = sentences[place..].windows(2).take(LONGEST_RUN);
    let back = sentences[..=place].windows(2).rev().take(LONGEST_RUN);
    let (start, end) = if onward.take_while(adjoin).any(|pair| !is_filler(&pair[1])) {
        (sentence.span.start, sentences[place + 1].span.start)
    } else if back.take_while(adjoin).any(|pair| !is_filler(&pair[0])) {
        (sentences[place - 1].span.end, sentence.span.end)
    } else {
        return None;
    };
    let edit = Edit {
        start,
        end,
        replacement: String::new(),
    };
    edit.keeps_graphemes(text).then_some(edit)
}

/// `text`, cut after the sentence at `place` if a filler is run onto that and ends the line. So no space is put between them.
pub(super) fn without_last<'a>(
    text: &'a str,
    sentences: &[Sentence],
    place: usize,
    is_emptied: impl Fn(&[String]) -> bool,
) -> &'a str {
    let end = sentences[place].span.end;
    let is_last = |next: &Sentence| {
        next.span.start == end
            && ends_line(text, next.span.end)
            && deletion(text, sentences, place + 1, is_emptied).is_some()
    };
    match sentences.get(place + 1).is_some_and(is_last) {
        true => &text[..end],
        false => text,
    }
}

/// Makes `deletion` the best rewrite of its sentence, which grows to cover it. Any rewording becomes an alternative.
/// With nothing left of another style, it reads as the style `to`.
pub(super) fn delete(result: &mut SentenceRewrite, deletion: Edit, to: StyleId) {
    (result.start, result.end) = (deletion.start, deletion.end);
    result.outcome = Outcome::Rewritten;
    let edits = std::mem::replace(&mut result.edits, vec![deletion]);
    if !edits.is_empty() {
        let after = result.after.clone();
        result.alternatives.insert(0, Alternative { edits, after });
        result.alternatives.truncate(MOST_ALTERNATIVES);
    }
    for (style, share) in result.after.iter_mut().enumerate() {
        *share = f32::from(style == to);
    }
}
