//! Hides the words that hold a sentence in its style, for the generator to fill in.

use crate::detect::{Key, keys, log_odds};
use crate::rank::Judge;
use crate::text::{is_placeholder, is_punctuation};
use crate::vocabulary::MASK;

/// A marker that clashes less than this stays in view.
pub const QUIET: f32 = 0.25;
/// The most words other than markers that are hidden.
const MOST_BLAMED: usize = 3;
/// Log-odds for the target from which one good word can carry the sentence over.
const WITHIN_REACH: f32 = -2.0;

pub fn can_hide(word: &str) -> bool {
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

/// Which words to hide: those that the pack's detector marks, if it has one. Else the markers, and the
/// words that the classifier blames most for the rest.
pub fn carriers(judge: &Judge) -> Vec<bool> {
    let mut left = keys(judge.source);
    if let Some(detector) = &judge.critics.detector {
        return detector.marks(&left, judge.from);
    }
    for marker in judge.markers.iter().filter(|marker| marker.clash >= QUIET) {
        left[marker.found.words.clone()].fill(Key::EMPTY);
    }
    for _ in 0..MOST_BLAMED {
        let reads = log_odds(&judge.critics.classifier.logits(&left), judge.to);
        if reads >= WITHIN_REACH && left.contains(&Key::EMPTY) {
            break;
        }
        let places = (0..left.len())
            .filter(|&place| left[place] != Key::EMPTY && can_hide(&judge.source[place]));
        let suspects = places.filter(|&place| judge.suspicions[place] > 0.0);
        match suspects.max_by(|&a, &b| judge.suspicions[a].total_cmp(&judge.suspicions[b])) {
            Some(place) => left[place] = Key::EMPTY,
            None => break,
        }
    }
    left.iter().map(|&word| word == Key::EMPTY).collect()
}

/// `hidden`, and the word before each run of it, so that the generator can negate and rephrase.
pub fn widened(hidden: &[bool]) -> Vec<bool> {
    (0..hidden.len())
        .map(|place| hidden[place] || hidden.get(place + 1) == Some(&true))
        .collect()
}
