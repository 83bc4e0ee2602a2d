//! Gathers candidates for one sentence from the generator and the swap table, and ranks them.

use super::masks::{carriers, hide, widened};
use super::swap_candidates;
use crate::detect::StyleId;
use crate::generator::{Generator, Hypothesis, Reading, limit};
use crate::rank::{Candidate, Critics, Judge};
use crate::text::{Hunk, with_hunks};
use crate::vocabulary::Vocabulary;

pub(super) const BEAM_WIDTH: usize = 4;
/// How many ways of filling in masks are tried.
const FILLS: usize = 6;
/// A whole rewrite with this score is not worth trying to beat by filling in masks.
const GOOD: f32 = 8.0;
/// What a fill's log-probability loses because the generator did not see the words that it replaces.
const BLIND: f32 = 3.0;
/// A candidate that the generator gives this log-probability, and that leaves no marker, ends the search.
const SURE: f32 = -2.5;
/// The most that the generator's doubt can cost a candidate, in nats.
const MOST_DOUBT: f32 = 24.0;
/// How unlikely, in nats, the generator may find a copy just because the sentence needs changing.
const RELUCTANCE: f32 = 10.0;
/// How far a candidate may trail the best by the critics and still be worth the generator's time.
const WORTH_SCORING: f32 = 6.0;
/// How many words from a marker a change may lie and still belong to it, as "not" does in "not very good".
const NEAR: usize = 2;

/// A candidate whose score includes the generator's opinion.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranked {
    pub candidate: Candidate,
    /// The generator's log-probability of it, given the source.
    pub log_prob: f32,
}

impl Ranked {
    /// Puts the best first.
    pub(super) fn sort(ranked: &mut [Ranked]) {
        ranked.sort_by(|a, b| b.candidate.score.total_cmp(&a.candidate.score));
    }
}

/// A candidate, and the least log-probability that it can have: a fill has earned one from the masked sentence.
type Proposal = (Candidate, f32);

fn unproven(candidate: Candidate) -> Proposal {
    (candidate, f32::NEG_INFINITY)
}

fn swaps(judge: &Judge) -> Vec<Proposal> {
    swap_candidates(judge).into_iter().map(unproven).collect()
}

/// The generator and its critics.
#[derive(Clone, Copy)]
pub struct Proposer<'a> {
    pub vocabulary: &'a Vocabulary,
    pub critics: &'a Critics,
    pub generator: &'a dyn Generator,
}

/// `words` with only those of its changes that are allowed and lie by a marker.
fn trimmed(judge: &Judge, words: &[String]) -> Vec<String> {
    let by_marker = |hunk: &Hunk| {
        let suspects = (0..judge.source.len()).filter(|&place| judge.suspicions[place] > 0.0);
        let markers = judge
            .markers
            .iter()
            .map(|marker| marker.found.words.clone());
        let mut spans = markers.chain(suspects.map(|place| place..place + 1));
        spans.any(|span| {
            hunk.source.start <= span.end + NEAR && span.start <= hunk.source.end + NEAR
        })
    };
    with_hunks(judge.source, words, |hunk| {
        judge.allows(hunk, words) && by_marker(hunk)
    })
}

impl Proposer<'_> {
    /// Candidates, best first. The beam is searched only if the first answers leave something to wish
    /// for, and masks are filled in only if the best is still half done or poor.
    pub fn propose(&self, judge: &Judge) -> Vec<Ranked> {
        let source = self.vocabulary.source(judge.source, judge.to);
        let mut reading = self.generator.read(&source);
        let mut ranked = Vec::new();
        let first = reading.greedy(&source[1..], limit(source.len()));
        let pool = [self.candidates(judge, &[first]), swaps(judge)].concat();
        self.rank(judge, pool, reading.as_mut(), &mut ranked);

        let is_sure = |best: &Ranked| {
            best.log_prob > SURE && best.candidate.leftover < 0.3 && best.candidate.log_odds > 1.0
        };
        if !ranked.first().is_some_and(is_sure) {
            let beam = reading.beam(BEAM_WIDTH, limit(source.len()));
            self.rank(
                judge,
                self.candidates(judge, &beam),
                reading.as_mut(),
                &mut ranked,
            );
        }
        let hidden = carriers(judge);
        for hidden in [&hidden, &widened(&hidden)] {
            let is_good = |best: &Ranked| best.candidate.is_whole() && best.candidate.score >= GOOD;
            if !hidden.contains(&true) || ranked.first().is_some_and(is_good) {
                break;
            }
            let masked = self
                .vocabulary
                .source(&hide(judge.source, hidden), judge.to);
            let fills = self
                .generator
                .read(&masked)
                .beam(FILLS, limit(source.len()));
            self.rank(
                judge,
                self.filled(judge, &fills),
                reading.as_mut(),
                &mut ranked,
            );
        }
        ranked
    }

    /// Candidates for training to learn from, best first: also `fills`, the generator's
    /// guesses at the sentence with its markers hidden, which bring in words that no swap lists.
    pub fn explore(
        &self,
        judge: &Judge,
        masked: &[String],
        fills: usize,
        seed: u64,
    ) -> Vec<Ranked> {
        let source = self.vocabulary.source(judge.source, judge.to);
        let limit = limit(source.len());
        let masked = self.vocabulary.source(masked, judge.to);
        let fills = self.generator.read(&masked).sample(fills, 0.8, seed, limit);
        let mut reading = self.generator.read(&source);
        let beam = reading.beam(BEAM_WIDTH - 1, limit);
        let pool = [
            self.filled(judge, &fills),
            self.candidates(judge, &beam),
            swaps(judge),
        ]
        .concat();
        let mut ranked = Vec::new();
        self.rank(judge, pool, reading.as_mut(), &mut ranked);
        ranked
    }

    /// The generator's own answer, unranked; `None` if that is no sentence.
    pub fn first_answer(&self, words: &[String], to: StyleId) -> Option<Vec<String>> {
        let source = self.vocabulary.source(words, to);
        self.vocabulary.words(
            &self
                .generator
                .read(&source)
                .greedy(&source[1..], limit(source.len()))
                .tokens,
        )
    }

    fn candidates(&self, judge: &Judge, hypotheses: &[Hypothesis]) -> Vec<Proposal> {
        let sentences = hypotheses
            .iter()
            .filter_map(|hypothesis| self.vocabulary.words(&hypothesis.tokens));
        sentences
            .filter_map(|words| judge.score(trimmed(judge, &words)))
            .map(unproven)
            .collect()
    }

    fn filled(&self, judge: &Judge, fills: &[Hypothesis]) -> Vec<Proposal> {
        let proposal = |fill: &Hypothesis| {
            Some((
                judge.score(self.vocabulary.words(&fill.tokens)?)?,
                fill.log_prob - BLIND,
            ))
        };
        fills.iter().filter_map(proposal).collect()
    }

    /// Adds the new candidates in `pool` to `ranked`, with the generator's opinion of each.
    fn rank(
        &self,
        judge: &Judge,
        mut pool: Vec<Proposal>,
        reading: &mut dyn Reading,
        ranked: &mut Vec<Ranked>,
    ) {
        let weight = self.critics.weights.generator;
        let best = pool
            .iter()
            .map(|(candidate, _)| candidate.score)
            .fold(f32::MIN, f32::max);
        pool.retain(|(candidate, _)| {
            judge.advances(candidate)
                && candidate.score >= best - WORTH_SCORING
                && ranked
                    .iter()
                    .all(|other| other.candidate.words != candidate.words)
        });
        pool.sort_by(|a, b| a.0.words.cmp(&b.0.words).then(b.1.total_cmp(&a.1)));
        pool.dedup_by(|a, b| a.0.words == b.0.words);
        if pool.is_empty() {
            return;
        }

        let sentences = pool
            .iter()
            .map(|(candidate, _)| &candidate.words[..])
            .chain([judge.source]);
        let targets: Vec<_> = sentences
            .map(|words| self.vocabulary.target(words))
            .collect();
        let log_probs = reading.score(&targets);
        // A generator that stumbles over a rare word does so in every candidate, and in a plain copy too.
        let excused = (log_probs[pool.len()] + RELUCTANCE).min(0.0);
        for ((mut candidate, least), log_prob) in pool.into_iter().zip(log_probs) {
            let log_prob = log_prob.max(least);
            candidate.score += weight * (log_prob - excused).clamp(-MOST_DOUBT, 0.0);
            ranked.push(Ranked {
                candidate,
                log_prob,
            });
        }
        Ranked::sort(ranked);
    }
}
