//! Which style each sentence of a text is in, and which of its words say so.

use std::ops::Range;

use serde::Serialize;

use super::knowledge::Knowledge;
use super::masks::can_hide;
use super::{Family, Guide, Pack};
use crate::detect::{Detector, Key, Scored, StyleId, keys, likeliest, probabilities, rival};
use crate::rank::Critics;
use crate::text::{self, MAX_WORDS, Sentence};

/// A marker that speaks more softly than this is not shown.
const AUDIBLE: f32 = 0.1;

/// One sentence. Offsets count UTF-8 bytes of the whole text.
#[derive(Clone, Debug, Serialize)]
pub struct Detection {
    pub start: usize,
    pub end: usize,
    /// How strongly it reads as each of the card's styles; sums to 1.
    pub scores: Vec<f32>,
    /// The style with the highest score.
    pub style: StyleId,
    pub markers: Vec<Evidence>,
}

/// Words that carry their sentence's style.
#[derive(Clone, Debug, Serialize)]
pub struct Evidence {
    pub start: usize,
    pub end: usize,
    /// The detector's own measure; higher is surer.
    pub score: f32,
    /// The log of how much more often the style uses them.
    pub salience: f32,
    /// Their share of the sentence's attention, if the detector has any.
    pub attention: Option<f32>,
}

fn evidence(
    sentence: &Sentence,
    words: Range<usize>,
    score: f32,
    salience: f32,
    attention: Option<f32>,
) -> Evidence {
    let Range { start, end } = sentence.span_of(words);
    Evidence {
        start,
        end,
        score,
        salience,
        attention,
    }
}

/// One for each run of marked words, as each becomes one mask.
pub(super) fn by_detector(
    detector: &Detector,
    sentence: &Sentence,
    style: StyleId,
) -> Vec<Evidence> {
    let scored: Vec<(usize, Scored)> = detector
        .score(&keys(&sentence.words), style)
        .into_iter()
        .enumerate()
        .filter(|(place, word)| word.is_marker && can_hide(&sentence.words[*place]))
        .collect();
    let of_run = |run: &[(usize, Scored)]| {
        let highest = |of: fn(&Scored) -> f32| {
            run.iter()
                .map(|(_, word)| of(word))
                .fold(f32::MIN, f32::max)
        };
        let attention = run.iter().map(|(_, word)| word.attention).sum();
        let words = run[0].0..run[0].0 + run.len();
        evidence(
            sentence,
            words,
            highest(|word| word.score),
            highest(|word| word.salience),
            Some(attention),
        )
    };
    scored.chunk_by(|a, b| a.0 + 1 == b.0).map(of_run).collect()
}

/// The markers of `style` that its strongest rival says differently, without overlaps.
fn by_markers(
    critics: &Critics,
    sentence: &Sentence,
    style: StyleId,
    rival: StyleId,
) -> Vec<Evidence> {
    let mut found: Vec<Evidence> = Vec::new();
    for marker in critics.active_markers(&sentence.words, &keys(&sentence.words), rival) {
        let entry = marker.found.entry;
        let new = evidence(
            sentence,
            marker.found.words,
            marker.voice,
            entry.salience,
            None,
        );
        if entry.from == style
            && marker.voice >= AUDIBLE
            && found.last().is_none_or(|last| last.end <= new.start)
        {
            found.push(new);
        }
    }
    found
}

/// The family whose piles a sentence's words are likeliest to come from.
fn nearest<'a>(families: &'a [Family], sentence: &[Key]) -> &'a Family {
    let likelihood = |family: &Family| {
        let in_style = |style| {
            let words = sentence.iter();
            words
                .map(|&word| family.critics.lexicon.log_frequency(word, style))
                .sum()
        };
        (0..family.styles.len())
            .map(in_style)
            .fold(f32::MIN, f32::max)
    };
    &families[likeliest(&families.iter().map(likelihood).collect::<Vec<_>>())]
}

impl Pack {
    #[doc(hidden)]
    pub fn detect(&self, text: &str) -> Vec<Detection> {
        let detect = |sentence: Sentence| {
            let keys = keys(&sentence.words);
            let (scores, markers) = match &self.0.guide {
                Guide::Unranked(unranked) => {
                    let logits = unranked.classifier.logits(&keys);
                    let markers = by_detector(&unranked.detector, &sentence, likeliest(&logits));
                    (probabilities(&logits), markers)
                }
                Guide::Ranked(families) => {
                    let family = nearest(families, &keys);
                    let logits = family.critics.classifier.logits(&keys);
                    let style = likeliest(&logits);
                    let markers = match &family.critics.detector {
                        Some(detector) => by_detector(detector, &sentence, style),
                        None => {
                            by_markers(&family.critics, &sentence, style, rival(&logits, style))
                        }
                    };
                    (family.reads_as(&keys, self.card().styles.len()), markers)
                }
            };
            let Range { start, end } = sentence.span;
            Detection {
                start,
                end,
                style: likeliest(&scores),
                scores,
                markers,
            }
        };
        let knowledge = Knowledge {
            pack: &self.0,
            to: None,
        };
        text::sentences(text, &knowledge, MAX_WORDS)
            .into_iter()
            .map(detect)
            .collect()
    }
}
