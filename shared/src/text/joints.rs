//! Mends the marks and conjunctions that a rewrite leaves out of place, mostly at a deletion or at a sentence's ends.

use super::align::{Hunk, align, with_hunks};
use super::english::{is_auxiliary, is_conjunction, is_coordinator, is_negation, opens_subject};
use super::fit::{self, clings};
use super::sentence::Sentence;
use super::split::is_terminal;
use super::token::{AMPERSAND, Token};
use super::{NAME, NUMBER, has_content, is_punctuation};

/// `text` is what the sentence was read from.
pub(super) fn mended(text: &str, sentence: &Sentence, target: &[String]) -> Vec<String> {
    let target = without_intrusions(text, sentence, &keep_link(sentence, target));
    let target = without_stranded_links(text, sentence, &target);
    without_doubled_stops(text, sentence, &mend_punctuation(sentence, &target))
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

/// `target` without what it puts where the writer had nothing: words that make a subject or an object of an opening handle,
/// which is as often spoken to, a comma where an emoji makes the pause, or a word between `16` and `MB`.
fn without_intrusions(text: &str, sentence: &Sentence, target: &[String]) -> Vec<String> {
    let Sentence { tokens, words, .. } = sentence;
    let is_addressed = tokens[0].is_handle(text);
    let intrudes = |hunk: &Hunk| {
        let (at, added) = (hunk.source.start, &target[hunk.target.clone()]);
        let is_in_measure = words[..at].last().is_some_and(|last| last == NUMBER)
            && words.get(at).is_some_and(|next| next == NAME);
        let links = |first: &String| {
            (is_auxiliary(first) || is_punctuation(first))
                && !added.iter().any(|word| is_negation(word))
        };
        hunk.source.is_empty()
            && (is_addressed && (at == 0 || at == 1 && added.first().is_some_and(links))
                || added == [","] && tokens.get(at).is_some_and(Token::follows_emoji)
                || is_in_measure && added.iter().all(|word| has_content(word)))
    };
    let mut kept = with_hunks(words, target, |hunk| !intrudes(hunk));
    // A handle is no sentence, though all the words after it have gone.
    let stops = |words: &[String]| words.get(1).is_some_and(|second| is_terminal(second));
    if is_addressed && stops(&kept) && !stops(words) {
        kept.remove(1);
    }
    kept
}

fn is_pause(word: &str) -> bool {
    matches!(word, "," | ";" | ":" | "-" | "--")
}

/// `target` without an "and" or the like that deleted words leave at either end of the sentence: `crooks and.`
fn without_stranded_links(text: &str, sentence: &Sentence, target: &[String]) -> Vec<String> {
    let spelled = |place: usize| {
        let origins = fit::origins(&align(&sentence.words, target), target.len());
        origins[place].filter(|&old| sentence.tokens[old].written(text) != AMPERSAND)
    };
    let is_word = |word: &String| !is_punctuation(word);
    let mut mended = target.to_vec();
    if sentence.closes
        && let Some(last) = target.iter().rposition(is_word)
        && is_coordinator(&target[last])
        && spelled(last).is_some_and(|old| sentence.words[old + 1..].iter().any(is_word))
    {
        let pause = usize::from(target[..last].last().is_some_and(|word| is_pause(word)));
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
        let has_pause = mended.last().is_some_and(|word| is_pause(word));
        mended.extend(last.filter(|&last| is_pause(last) && !has_pause).cloned());
    }
    if let Some(mark) = mended.last_mut().filter(|mark| *mark == ",")
        && let Some(stop) =
            last.filter(|last| is_terminal(last) || *last == "..." && sentence.closes)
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
