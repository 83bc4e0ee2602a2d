//! A real sentence and its best rewrite, and which of them are worth learning from.

use restyle_core::detect::StyleId;
use restyle_core::rank::{Candidate, Judge, RankWeights};
use restyle_core::text::align;
use serde::{Deserialize, Serialize};

use crate::critics::Words;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// The stage that proposed it.
    pub stage: usize,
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
        stage: usize,
        from: StyleId,
        judge: &Judge,
        best: Candidate,
        log_prob: f32,
        weights: &RankWeights,
    ) -> Option<Pair> {
        if !best.is_whole() {
            return None;
        }
        let changes = align(judge.source, &best.words).len() as f32;
        let kept = weights.fluency * best.fluency.min(0.0) + 0.5 * weights.generator * log_prob
            - best.cost;
        let quality = kept / changes.sqrt() + 2.0 * judge.need();
        Some(Pair {
            stage,
            from,
            to: judge.to,
            real: judge.source.to_vec(),
            rewrite: best.words,
            quality,
        })
    }
}

/// Keeps the best `share` of the pairs that `stage` made in each direction, best first.
pub fn keep_best(pairs: &mut Vec<Pair>, stage: usize, share: f32) {
    let mut made = pairs.split_off(pairs.partition_point(|pair| pair.stage < stage));
    made.sort_by(|a, b| {
        (a.from, a.to)
            .cmp(&(b.from, b.to))
            .then(b.quality.total_cmp(&a.quality))
    });
    for direction in made.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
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
