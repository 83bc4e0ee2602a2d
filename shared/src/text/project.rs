//! Turns a rewrite of a sentence's words into edits on the user's own text.

use super::align::{Hunk, align, with_hunks};
use super::editor::Editor;
use super::english::{is_conjunction, is_coordinator, opens_subject};
use super::fit::{self, Fitter, clings};
use super::holes::{refilled, with_marks_held};
use super::sentence::{Sentence, corpus_words};
use super::split::is_terminal;
use super::token::AMPERSAND;
use super::{Conventions, clitics, elisions, is_fixed, is_placeholder, is_punctuation};
use crate::Edit;

/// The ordered, disjoint edits that make `sentence` read as `target`. `text` is what the sentence was read from.
///
/// Returns `None` if that would change or invent protected content, let a corpus artefact through, or leave a
/// line, link or emphasis empty. Only plain spaces are ever removed from between words.
pub fn project(
    text: &str,
    sentence: &Sentence,
    target: &[String],
    conventions: &Conventions,
) -> Option<Vec<Edit>> {
    project_with(
        &Fitter {
            text,
            sentence,
            conventions,
            tidies: None,
        },
        target,
    )
}

pub(super) fn project_with(fitter: &Fitter, target: &[String]) -> Option<Vec<Edit>> {
    let Fitter { text, sentence, .. } = *fitter;
    let target = with_hunks(&sentence.words, target, |hunk| {
        let mut changed = sentence.tokens[hunk.source.clone()].iter();
        !changed.any(|token| token.written(text) == AMPERSAND)
    });
    let target = without_stranded_links(text, sentence, &keep_link(sentence, &target));
    let target = mend_punctuation(sentence, &target);
    let target = &without_doubled_stops(text, sentence, &target);
    let tokenized = fitter.is_tokenized();
    let hunks = align(&sentence.words, target);
    let is_allowed = |hunk: &Hunk| {
        let drops_owner =
            hunk.target.is_empty() && elisions::is_possessive(&sentence.tokens, hunk.source.end);
        !drops_owner
            && sentence.words[hunk.source.clone()]
                .iter()
                .all(|word| can_remove(word, tokenized))
            && target[hunk.target.clone()]
                .iter()
                .all(|word| can_write(word, tokenized))
    };
    if target.iter().all(|word| is_punctuation(word)) || !hunks.iter().all(is_allowed) {
        return None;
    }
    let written = fitter.write(target, &hunks);
    let editor = || Editor {
        text,
        tokens: &sentence.tokens,
        target,
        written: &written,
        tokenized,
        tidies: fitter.tidies.is_some(),
        edits: Vec::new(),
    };
    let edits = editor().place(&hunks).or_else(|| {
        let hunks = with_marks_held(&sentence.tokens, target, &hunks);
        let has_place = |hunk: &Hunk| editor().hunk(hunk).is_some();
        editor().place(&refilled(&sentence.tokens, &hunks, has_place))
    })?;
    let is_sound = edits.iter().all(|edit| edit.keeps_graphemes(text));
    is_sound.then_some(edits)
}

/// `target` joined to the last part of its sentence as before. The model takes a part for a sentence,
/// so it drops a conjunction as a needless opener, and puts "it is" before what seems a fragment.
fn keep_link(sentence: &Sentence, target: &[String]) -> Vec<String> {
    if sentence.opens {
        return target.to_vec();
    }
    let breaks_link = |hunk: &Hunk| match (hunk.source.start, hunk.source.end) {
        (0, 0) => opens_subject(&target[0]),
        (0, 1) => is_conjunction(&sentence.words[0]),
        _ => false,
    };
    with_hunks(&sentence.words, target, |hunk| !breaks_link(hunk))
}

fn is_pause(word: &String) -> bool {
    matches!(word.as_str(), "," | ";" | ":" | "-" | "--")
}

/// `target` without an "and" or the like that deleted words leave at either end of the sentence: `crooks and.`
fn without_stranded_links(text: &str, sentence: &Sentence, target: &[String]) -> Vec<String> {
    let origins = fit::origins(&align(&sentence.words, target), target.len());
    let spelled = |place: usize| {
        origins[place].filter(|&old| sentence.tokens[old].written(text) != AMPERSAND)
    };
    let is_word = |word: &String| !is_punctuation(word);
    let mut mended = target.to_vec();
    if sentence.closes
        && let Some(last) = target.iter().rposition(is_word)
        && is_coordinator(&target[last])
        && spelled(last).is_some_and(|old| sentence.words[old + 1..].iter().any(is_word))
    {
        let pause = usize::from(target[..last].last().is_some_and(is_pause));
        mended.drain(last - pause..=last);
    }
    if sentence.opens
        && mended.first().is_some_and(|first| first == "and")
        && spelled(0).is_some_and(|old| sentence.words[..old].last().is_some_and(is_word))
    {
        mended.remove(0);
    }
    mended
}

/// `target` without the commas and dashes that deleted words leave stranded, a stop in mid-sentence or a comma at its end.
fn mend_punctuation(sentence: &Sentence, target: &[String]) -> Vec<String> {
    let mut mended = target.to_vec();
    // The model ends what it takes for a sentence, but this part's sentence goes on.
    let last = sentence.words.last();
    if !sentence.closes
        && mended
            .pop_if(|word| is_terminal(word) && last != Some(word))
            .is_some()
    {
        let has_pause = mended.last().is_some_and(is_pause);
        mended.extend(last.filter(|&last| is_pause(last) && !has_pause).cloned());
    }
    if let Some(mark) = mended.last_mut().filter(|mark| *mark == ",")
        && let Some(stop) = last.filter(|last| is_terminal(last))
    {
        mark.clone_from(stop);
    }
    let hunks = align(&sentence.words, &mended);
    for hole in hunks
        .iter()
        .rev()
        .filter(|hunk| hunk.target.is_empty())
        .map(|hunk| hunk.target.start)
    {
        let stranded = match (mended[..hole].last(), mended.get(hole)) {
            (None, Some(after)) if is_pause(after) => hole,
            (Some(before), Some(after)) if is_coordinator(before) && after == "," => hole,
            (Some(before), Some(after))
                if is_pause(before) && (clings(after) || is_pause(after)) =>
            {
                hole - 1
            }
            (Some(before), None) if is_pause(before) && sentence.closes => hole - 1,
            _ => continue,
        };
        mended.remove(stranded);
    }
    mended
}

/// `target` without a stop that has come to follow an abbreviation, whose own dot ends the sentence.
fn without_doubled_stops(text: &str, sentence: &Sentence, target: &[String]) -> Vec<String> {
    let origins = fit::origins(&align(&sentence.words, target), target.len());
    let is_doubled = |index: usize| match (origins[index - 1], origins[index]) {
        (Some(before), Some(stop)) if before + 1 == stop => false,
        (Some(before), _) => sentence.tokens[before].written(text).ends_with('.'),
        (None, _) => target[index - 1].ends_with('.'),
    };
    (0..target.len())
        .filter(|&index| index == 0 || target[index] != "." || !is_doubled(index))
        .map(|index| target[index].clone())
        .collect()
}

/// Quotes and brackets come in pairs that may span sentences, so in ordinary prose they stay as they are.
fn can_remove(word: &str, tokenized: bool) -> bool {
    !is_fixed(word) || tokenized && !is_placeholder(word)
}

fn can_write(word: &str, tokenized: bool) -> bool {
    let is_safe_mark = || clings(word) || matches!(word, "-" | "--" | "&" | "/" | "\"" | "'" | "(");
    // Anything that would be protected on the way in, such as a number or a sentinel, does not read back as itself.
    let is_plain_word =
        || !clitics::is_detached(word) && !word.contains(' ') && corpus_words(word) == [word];
    can_remove(word, tokenized)
        && if is_punctuation(word) {
            is_safe_mark()
        } else {
            is_plain_word()
        }
}
