//! Hides the words that hold a sentence in its style, for the generator to fill in.

use crate::detect::{Classifier, Key, keys, log_odds};
use crate::rank::Judge;
use crate::text::{is_placeholder, is_punctuation};
use crate::vocabulary::MASK;

/// A marker with less voice than this stays in view.
pub const QUIET: f32 = 0.25;
/// The most words other than markers that are hidden.
const MOST_BLAMED: usize = 3;
/// Log-odds for the target from which one good word can carry the sentence over.
const WITHIN_REACH: f32 = -2.0;

fn can_hide(word: &str) -> bool {
    !is_punctuation(word) && !is_placeholder(word)
}

/// `words` with one mask for each run of `hidden` ones. Marks and placeholders stay.
pub fn hide(words: &[String], hidden: &[bool]) -> Vec<String> {
    let mut masked: Vec<String> = Vec::new();
    for (word, &hidden) in words.iter().zip(hidden) {
        if !hidden || !can_hide(word) {
            masked.push(word.clone());
        } else if masked.last().is_none_or(|last| last != MASK) {
            masked.push(MASK.to_owned());
        }
    }
    masked
}

/// The sentence without its markers, and without the words that the classifier blames most for the rest.
pub fn without_style(judge: &Judge, classifier: &Classifier) -> Vec<String> {
    let mut left = keys(judge.source);
    for marker in judge.markers.iter().filter(|marker| marker.voice >= QUIET) {
        left[marker.found.words.clone()].fill(Key::EMPTY);
    }
    let reads = |words: &[Key]| log_odds(&classifier.logits(words), judge.to);
    for _ in 0..MOST_BLAMED {
        if reads(&left) >= WITHIN_REACH && left.contains(&Key::EMPTY) {
            break;
        }
        let without = |place: usize| [&left[..place], &[Key::EMPTY], &left[place + 1..]].concat();
        let places = (0..left.len()).filter(|&place| can_hide(&judge.source[place]));
        let tried = places.map(without).map(|words| (reads(&words), words));
        let Some((_, best)) = tried.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        left = best;
    }
    let hidden: Vec<bool> = left.iter().map(|&word| word == Key::EMPTY).collect();
    hide(judge.source, &hidden)
}
