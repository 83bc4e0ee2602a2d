//! Rewrites a text toward one style, sentence by sentence.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Pack, Ranked};
use crate::detect::{StyleId, keys, probabilities};
use crate::rank::Judge;
use crate::text::{self, MAX_WORDS, Sentence};
use crate::{Alternative, Marker, Outcome, Rewrite, SentenceRewrite};

/// How many sentences' candidates are remembered before starting afresh.
const REMEMBERED: usize = 2048;
const MOST_ALTERNATIVES: usize = 3;
/// How far below the best an alternative may score.
const ALTERNATIVE_GAP: f32 = 4.0;
/// How far the score that a candidate needs moves between the default strength and either end.
const ACCEPT_SPAN: f32 = 12.0;

/// Rewrites toward one of a pack's styles.
///
/// It remembers recent sentences, so rewriting a text again after a small change redoes only what changed.
#[derive(Debug)]
pub struct Rewriter {
    pack: Pack,
    to: StyleId,
    strength: f32,
    seen: Mutex<FxHashMap<Vec<String>, Arc<[Ranked]>>>,
}

impl Rewriter {
    pub(super) fn new(pack: Pack, to: StyleId) -> Rewriter {
        Rewriter {
            pack,
            to,
            strength: 0.5,
            seen: Mutex::default(),
        }
    }

    /// Sets how readily it changes a sentence, from 0 (only the surest changes) to 1 (any that
    /// helps). The default is 0.5, and values outside the range count as its nearer end.
    #[must_use]
    pub fn with_strength(self, strength: f32) -> Rewriter {
        let strength = if strength.is_nan() {
            self.strength
        } else {
            strength.clamp(0.0, 1.0)
        };
        Rewriter { strength, ..self }
    }

    /// Rewrites a whole text, which may be plain, Markdown or hold HTML.
    pub fn rewrite(&self, text: &str) -> Rewrite {
        Rewrite {
            sentences: self.sentences(text).collect(),
        }
    }

    /// Rewrites each sentence as it is asked for. Drop the iterator to cancel.
    pub fn sentences<'a>(&'a self, text: &'a str) -> impl Iterator<Item = SentenceRewrite> + 'a {
        let sentences = text::sentences(text, &*self.pack.0, MAX_WORDS).into_iter();
        sentences.map(move |sentence| self.sentence(text, &sentence))
    }

    /// The need that a sentence must have to be touched, and the score that its rewrite must reach.
    fn thresholds(&self) -> (f32, f32) {
        let weights = &self.pack.0.critics.weights;
        let boldness = 2.0 * self.strength - 1.0;
        let gate = if boldness < 0.0 {
            weights.gate - boldness * (0.9 - weights.gate)
        } else {
            weights.gate * (1.0 - 0.6 * boldness)
        };
        (gate, weights.accept - boldness * ACCEPT_SPAN)
    }

    fn candidates(&self, judge: &Judge) -> Arc<[Ranked]> {
        let seen = || self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(ranked) = seen().get(judge.source) {
            return ranked.clone();
        }
        let ranked: Arc<[Ranked]> = self.pack.proposer().propose(judge).into();
        let mut seen = seen();
        if seen.len() >= REMEMBERED {
            seen.clear();
        }
        seen.insert(judge.source.to_vec(), ranked.clone());
        ranked
    }

    fn reads_as(&self, words: &[String]) -> Vec<f32> {
        probabilities(&self.pack.0.critics.classifier.logits(&keys(words)))
    }

    /// The markers loud enough to matter, without those that overlap an earlier one.
    fn markers(&self, judge: &Judge, sentence: &Sentence, gate: f32) -> Vec<Marker> {
        let mut markers: Vec<Marker> = Vec::new();
        for active in judge.markers.iter().filter(|active| active.voice >= gate) {
            let span = sentence.span_of(active.found.words.clone());
            if markers.last().is_none_or(|last| last.end <= span.start) {
                let style = self.pack.card().styles[active.found.entry.from].clone();
                markers.push(Marker {
                    start: span.start,
                    end: span.end,
                    style,
                    score: active.voice,
                });
            }
        }
        markers
    }

    fn sentence(&self, text: &str, sentence: &Sentence) -> SentenceRewrite {
        let before = self.reads_as(&sentence.words);
        let mut result = SentenceRewrite {
            start: sentence.span.start,
            end: sentence.span.end,
            outcome: Outcome::NothingToChange,
            edits: Vec::new(),
            alternatives: Vec::new(),
            markers: Vec::new(),
            after: before.clone(),
            before,
        };
        let (gate, accept) = self.thresholds();
        let judge = Judge::new(&self.pack.0.critics, &sentence.words, self.to);
        if judge.need() < gate.max(f32::MIN_POSITIVE) {
            return result;
        }

        result.markers = self.markers(&judge, sentence, gate);
        result.outcome = Outcome::NoGoodCandidate;
        let mut floor = accept;
        for Ranked { candidate, .. } in self.candidates(&judge).iter() {
            if candidate.score < floor || result.alternatives.len() == MOST_ALTERNATIVES {
                break;
            }
            let edits = text::project(
                text,
                sentence,
                &candidate.words,
                &self.pack.0.conventions[self.to],
            );
            let Some(edits) = edits.filter(|edits| !edits.is_empty() && *edits != result.edits)
            else {
                continue;
            };
            let after = self.reads_as(&candidate.words);
            if result.outcome == Outcome::Rewritten {
                result.alternatives.push(Alternative { edits, after });
            } else {
                (result.outcome, result.edits, result.after) = (Outcome::Rewritten, edits, after);
                floor = floor.max(candidate.score - ALTERNATIVE_GAP);
            }
        }
        result
    }
}
