//! Softmax of a row, and cross-entropy with its gradient in the same pass.

use rayon::prelude::*;

use super::vector::{exp, total};

/// Turns scores into probabilities. Returns the log of the sum of their exponentials.
#[inline(always)]
pub fn softmax(row: &mut [f32]) -> f32 {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let (blocks, rest) = row.as_chunks_mut::<32>();
    let mut most = rest.iter().copied().fold(f32::NEG_INFINITY, larger);
    let mut sum = 0.0;
    if !blocks.is_empty() {
        let mut lanes = blocks[0];
        for block in blocks.iter() {
            for lane in 0..32 {
                lanes[lane] = larger(lanes[lane], block[lane]);
            }
        }
        most = std::hint::black_box(lanes).into_iter().fold(most, larger);
    }
    for score in row.iter_mut() {
        *score = exp(*score - most);
    }
    let (blocks, rest) = row.as_chunks::<32>();
    if !blocks.is_empty() {
        let mut lanes = [0.0; 32];
        for block in blocks {
            for lane in 0..32 {
                lanes[lane] += block[lane];
            }
        }
        sum = total(lanes);
    }
    sum += rest.iter().sum::<f32>();
    let factor = 1.0 / sum;
    for value in row {
        *value *= factor;
    }
    most + sum.ln()
}

pub fn of_rows(scores: &mut [f32], width: usize) {
    vectorized! {
        fn row(scores: &mut [f32]) {
            softmax(scores);
        }
    }
    scores.par_chunks_mut(width).for_each(row);
}

/// Returns the loss of each row's target, and leaves its gradient in `logits`.
pub fn cross_entropy(logits: &mut [f32], targets: &[u32]) -> Vec<f32> {
    let rows = logits.par_chunks_mut(logits.len() / targets.len());
    rows.zip(targets)
        .map(|(row, &target)| row_loss(row, target as usize))
        .collect()
}

vectorized! {
    fn row_loss(row: &mut [f32], target: usize) -> f32 {
        let logit = row[target];
        let log_sum = softmax(row);
        row[target] -= 1.0;
        log_sum - logit
    }
}
