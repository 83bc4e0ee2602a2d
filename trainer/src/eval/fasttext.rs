//! A classifier of two styles in the manner of fastText: the mean embedding of words and pairs of words.

use rand::Rng;
use rand::seq::IndexedRandom;
use restyle_core::detect::{keys, runs};
use restyle_core::kernels::float::sigmoid;

use crate::critics::Words;

const BUCKETS: usize = 1 << 20;
const WIDTH: usize = 16;
const RATE: f32 = 0.3;
/// Passes over the piles, and the fewest steps however small those are.
const PASSES: (usize, usize) = (5, 50_000);

pub struct FastText {
    embeddings: Vec<[f32; WIDTH]>,
    output: [f32; WIDTH],
}

fn buckets(words: &Words) -> Vec<usize> {
    runs(&keys(words), 2)
        .map(|(_, _, key)| (key.0 >> 32) as usize % BUCKETS)
        .collect()
}

impl FastText {
    /// Learns from both piles equally.
    pub fn train(piles: &[Vec<Words>], random: &mut impl Rng) -> FastText {
        let output = std::array::from_fn(|_| random.random_range(-0.5..0.5));
        let mut model = FastText {
            embeddings: vec![[0.0; WIDTH]; BUCKETS],
            output,
        };
        let steps = (PASSES.0 * 2 * piles[0].len().min(piles[1].len())).max(PASSES.1);
        for step in 0..steps {
            let buckets = piles[step % 2]
                .choose(random)
                .map(buckets)
                .unwrap_or_default();
            let (hidden, logit) = model.read(&buckets);
            let push =
                RATE * (1.0 - step as f32 / steps as f32) * ((step % 2) as f32 - sigmoid(logit));
            for &bucket in &buckets {
                let row = model.embeddings[bucket].iter_mut().zip(model.output);
                row.for_each(|(value, output)| *value += push * output / buckets.len() as f32);
            }
            model
                .output
                .iter_mut()
                .zip(hidden)
                .for_each(|(output, hidden)| *output += push * hidden);
        }
        model
    }

    /// The mean embedding, and the second style's logit.
    fn read(&self, buckets: &[usize]) -> ([f32; WIDTH], f32) {
        let mut hidden = [0.0; WIDTH];
        for &bucket in buckets {
            hidden
                .iter_mut()
                .zip(self.embeddings[bucket])
                .for_each(|(sum, value)| *sum += value / buckets.len() as f32);
        }
        (
            hidden,
            hidden
                .iter()
                .zip(self.output)
                .map(|(hidden, output)| hidden * output)
                .sum(),
        )
    }

    pub fn class(&self, words: &Words) -> usize {
        usize::from(self.read(&buckets(words)).1 > 0.0)
    }
}
