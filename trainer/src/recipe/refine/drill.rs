//! The pairs of `--drill`, which come up the more often the worse the generator knows them.
//!
//! A rewrite that follows no rule, as of an idiom, takes many readings to learn. Among many pairs a short run gives it one.

use std::collections::BTreeSet;

use anyhow::Result;
use rand::Rng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use super::course::Course;
use crate::model::{Example, Learner};
use crate::ranks::Ranks;

/// Bounds on a pair's loss as its weight, in nats. A learned pair may be forgotten, and a hopeless one must not fill the batch.
const LEAST: f32 = 0.1;
const MOST: f32 = 10.0;
/// How many pairs are tried before each step, until all have a loss.
const TRIED: usize = 128;

pub struct Drill {
    pub examples: Vec<Example>,
}

impl Drill {
    pub fn new(courses: &[Course]) -> Drill {
        let mut examples = Vec::new();
        for course in courses {
            for pairs in &course.sentences.pairs {
                let distinct: BTreeSet<_> = pairs.rows[..pairs.drilled].iter().collect();
                examples.extend(distinct.into_iter().map(|[source, target]| Example {
                    source: course.vocabulary.source(source, pairs.to),
                    target: course.vocabulary.target(target),
                }));
            }
        }
        Drill { examples }
    }

    /// Adds to `losses` those of the next few pairs that have none.
    pub fn try_more(&self, losses: &mut Vec<f32>, learner: &Learner, ranks: &Ranks) -> Result<()> {
        let untried = self.examples.get(losses.len()..).unwrap_or_default();
        if !untried.is_empty() {
            let mine = &untried[ranks.share(untried.len().min(TRIED))];
            let mine = learner.losses(mine)?.into_iter().map(|loss| loss.min(MOST));
            losses.extend(ranks.gather(mine.collect::<Vec<_>>())?.concat());
        }
        Ok(())
    }
}

/// The pairs for a batch, by their last `losses`: up to `most`, and fewer as less is left to learn.
pub fn draw(losses: &[f32], most: usize, random: &mut impl Rng) -> Vec<usize> {
    let weights = losses.iter().map(|loss| loss.clamp(LEAST, MOST));
    let Ok(index) = WeightedIndex::new(weights) else {
        return Vec::new();
    };
    let count = (index.total_weight() / MOST).ceil() as usize;
    index.sample_iter(random).take(count.min(most)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::random;

    #[test]
    fn the_share_of_a_batch_follows_what_is_left_to_learn() {
        let count = |losses: &[f32]| draw(losses, 16, &mut random(0, 0, 0)).len();
        assert_eq!(count(&[]), 0);
        assert_eq!(count(&[0.0; 50]), 1);
        assert_eq!(count(&[80.0; 3]), 3);
        assert_eq!(count(&[5.0; 1000]), 16);
    }

    #[test]
    fn pairs_come_up_by_their_loss_within_bounds() {
        let mut counts = [0; 4];
        let mut random = random(1, 0, 0);
        for _ in 0..2000 {
            for pair in draw(&[0.0, 5.0, 10.0, 500.0], 32, &mut random) {
                counts[pair] += 1;
            }
        }
        let [learned, unsure, wrong, hopeless] = counts;
        assert!((10..50).contains(&learned), "{counts:?}");
        assert!((1100..1300).contains(&unsure), "{counts:?}");
        for count in [wrong, hopeless] {
            assert!((2250..2550).contains(&count), "{counts:?}");
        }
    }
}
