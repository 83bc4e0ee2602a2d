//! Rewrites a text toward one style, sentence by sentence.

use std::sync::Arc;

use super::detection::by_detector;
use super::memory::Memory;
use super::{Guide, Pack, Ranked, Unranked};
use crate::detect::{StyleId, keys, probabilities, rival};
use crate::rank::{Critics, Judge, RankWeights};
use crate::text::{self, MAX_WORDS, Sentence};
use crate::{Alternative, Edit, Marker, Outcome, Rewrite, SentenceRewrite};

const MOST_ALTERNATIVES: usize = 3;
/// How far below the best an alternative may score.
const ALTERNATIVE_GAP: f32 = 4.0;
/// How far the score that a candidate needs moves between the default strength and either end.
const ACCEPT_SPAN: f32 = 12.0;
/// Even at no strength, a pack that does not rank rewrites what reads as the target less than this.
const LEAST_STRENGTH: f32 = 0.01;

/// Rewrites toward one of a pack's styles.
///
/// It remembers recent sentences, so rewriting a text again after a small change redoes only what changed.
#[derive(Debug)]
pub struct Rewriter {
    pack: Pack,
    to: StyleId,
    strength: f32,
    candidates: Memory<Arc<[Ranked]>>,
    answers: Memory<Option<Vec<String>>>,
}

impl Rewriter {
    pub(super) fn new(pack: Pack, to: StyleId) -> Rewriter {
        Rewriter {
            pack,
            to,
            strength: 0.5,
            candidates: Memory::default(),
            answers: Memory::default(),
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
    fn thresholds(&self, weights: &RankWeights) -> (f32, f32) {
        let boldness = 2.0 * self.strength - 1.0;
        let gate = if boldness < 0.0 {
            weights.gate - boldness * (0.9 - weights.gate)
        } else {
            weights.gate * (1.0 - 0.6 * boldness)
        };
        // Even a gate of 0 leaves a sentence with no need alone.
        (
            gate.max(f32::MIN_POSITIVE),
            weights.accept - boldness * ACCEPT_SPAN,
        )
    }

    /// The edits that make a sentence read as `words`, if there are any and all are allowed.
    fn edits(&self, text: &str, sentence: &Sentence, words: &[String]) -> Option<Vec<Edit>> {
        text::project(text, sentence, words, &self.pack.0.conventions[self.to])
            .filter(|edits| !edits.is_empty())
    }

    fn reads_as(&self, words: &[String]) -> Vec<f32> {
        probabilities(&self.pack.0.guide.classifier().logits(&keys(words)))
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
        match &self.pack.0.guide {
            Guide::Ranked(critics) => self.rank(critics, text, sentence, &mut result),
            Guide::Unranked(unranked) => self.answer(unranked, text, sentence, &mut result),
        }
        result
    }

    /// Takes the generator's answer, unless the sentence reads as the target style more than the strength.
    fn answer(
        &self,
        unranked: &Unranked,
        text: &str,
        sentence: &Sentence,
        result: &mut SentenceRewrite,
    ) {
        if result.before[self.to] > self.strength.max(LEAST_STRENGTH) {
            return;
        }
        let (pack, from) = (&self.pack.0, rival(&result.before, self.to));
        let markers = by_detector(&unranked.detector, sentence, from)
            .into_iter()
            .map(|found| Marker {
                start: found.start,
                end: found.end,
                style: pack.card.styles[from].clone(),
                score: 1.0 - libm::expf(-found.score),
            });
        (result.outcome, result.markers) = (Outcome::NoGoodCandidate, markers.collect());
        let answer = || {
            unranked.answer(
                &pack.vocabulary,
                &pack.generators,
                &sentence.words,
                (from, self.to),
            )
        };
        if let Some(words) = self.answers.recall(&sentence.words, answer)
            && let Some(edits) = self.edits(text, sentence, &words)
        {
            (result.outcome, result.edits, result.after) =
                (Outcome::Rewritten, edits, self.reads_as(&words));
        }
    }

    /// Takes the best candidates, if the sentence needs changing and they are good enough.
    fn rank(
        &self,
        critics: &Critics,
        text: &str,
        sentence: &Sentence,
        result: &mut SentenceRewrite,
    ) {
        let (gate, accept) = self.thresholds(&critics.weights);
        let judge = Judge::new(critics, &sentence.words, self.to);
        if judge.need() < gate {
            return;
        }

        result.markers = self.markers(&judge, sentence, gate);
        result.outcome = Outcome::NoGoodCandidate;
        let mut floor = accept;
        let propose = || self.pack.0.proposer(critics).propose(&judge).into();
        for Ranked { candidate, .. } in self.candidates.recall(judge.source, propose).iter() {
            if candidate.score < floor || result.alternatives.len() == MOST_ALTERNATIVES {
                break;
            }
            let edits = self.edits(text, sentence, &candidate.words);
            let Some(edits) = edits.filter(|edits| *edits != result.edits) else {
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
    }
}
