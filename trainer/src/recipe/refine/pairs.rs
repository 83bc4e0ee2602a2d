//! A real sentence and its best rewrite, and which of them are worth learning from.

use rand::Rng;
use restyle_core::detect::StyleId;
use restyle_core::rank::{Candidate, Judge};
use restyle_core::text::align;
use serde::{Deserialize, Serialize};

use crate::critics::Words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// The stage that proposed it.
    pub stage: usize,
    /// Its family, which numbers its styles.
    #[serde(default)]
    pub course: usize,
    pub from: StyleId,
    pub to: StyleId,
    pub real: Words,
    pub rewrite: Words,
    /// How little it loses in meaning and fluency for each change. Only its order among a stage's pairs matters.
    pub quality: f32,
}

impl Pair {
    /// `None` if the rewrite is half done: learning from those teaches the generator to stop early.
    pub fn new(
        (stage, course): (usize, usize),
        from: StyleId,
        judge: &Judge,
        best: Candidate,
        log_prob: f32,
    ) -> Option<Pair> {
        if !best.is_whole() {
            return None;
        }
        let weights = &judge.critics.weights;
        let changes = align(judge.source, &best.words).len() as f32;
        let kept = weights.fluency * best.fluency.min(0.0) + 0.5 * weights.generator * log_prob
            - best.cost;
        let quality = kept / changes.sqrt() + 2.0 * judge.need();
        Some(Pair {
            stage,
            course,
            from,
            to: judge.to,
            real: judge.source.to_vec(),
            rewrite: best.words,
            quality,
        })
    }
}

/// How often a pair is drawn from the generator's own, which are better than the swaps' but fewer.
const PROPOSED: f64 = 0.55;

/// One family's pairs, by stage.
pub struct Stock<'a>(Vec<&'a Pair>);

impl<'a> Stock<'a> {
    pub fn new(pairs: &'a [Pair], course: usize) -> Self {
        Self(pairs.iter().filter(|pair| pair.course == course).collect())
    }

    pub fn has_proposals(&self) -> bool {
        self.0.last().is_some_and(|pair| pair.stage > 0)
    }

    /// The pairs to draw one example from: the generator's own, or all.
    pub fn choose(&self, random: &mut impl Rng) -> &[&'a Pair] {
        let skips_swaps = random.random_bool(PROPOSED) && self.has_proposals();
        &self.0[self
            .0
            .partition_point(|pair| skips_swaps && pair.stage == 0)..]
    }
}

/// Keeps the best `share` of the pairs that `stage` made in each direction, best first.
pub fn keep_best(pairs: &mut Vec<Pair>, stage: usize, share: f32) {
    let mut made = pairs.split_off(pairs.partition_point(|pair| pair.stage < stage));
    made.sort_by(|a, b| {
        (a.course, a.from, a.to)
            .cmp(&(b.course, b.from, b.to))
            .then(b.quality.total_cmp(&a.quality))
    });
    for direction in made.chunk_by(|a, b| (a.course, a.from, a.to) == (b.course, b.from, b.to)) {
        pairs.extend_from_slice(&direction[..(share * direction.len() as f32).ceil() as usize]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_direction_keeps_its_own_best_and_earlier_stages_stay() {
        let pair = |(stage, from, quality)| Pair {
            stage,
            course: 0,
            from,
            to: 1 - from,
            real: vec![],
            rewrite: vec![],
            quality,
        };
        let mut pairs = [
            (0, 0, -9.0),
            (2, 0, 1.0),
            (2, 1, -5.0),
            (2, 0, 3.0),
            (2, 1, -7.0),
        ]
        .map(pair)
        .to_vec();
        keep_best(&mut pairs, 2, 0.5);
        assert_eq!(pairs, [(0, 0, -9.0), (2, 0, 3.0), (2, 1, -5.0)].map(pair));
    }
}
