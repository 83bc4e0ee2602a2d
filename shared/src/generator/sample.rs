//! Seeded sampling, with all draws advancing together so that equal prefixes share a row.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::tree::{ROOT, Tip, Tree};
use super::{END, Hypothesis, START};
use crate::kernels::float::exponentiate;

/// Colder temperatures are raised to this one, which is greedy in all but ties.
const COLDEST: f32 = 1e-6;

pub(super) fn draw(
    tree: &mut Tree,
    count: usize,
    temperature: f32,
    seed: u64,
    limit: usize,
) -> Vec<Hypothesis> {
    if limit == 0 {
        return Vec::new();
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut tips = vec![
        Tip {
            prefix: ROOT,
            token: START,
            log_prob: 0.0
        };
        count
    ];
    let mut open: Vec<usize> = (0..count).collect();
    let mut nodes = Vec::with_capacity(count);
    for step in 0..limit {
        nodes.clear();
        for &index in &open {
            let tip = &mut tips[index];
            if step > 0 {
                tip.prefix = tree.child(tip.prefix, tip.token);
            }
            if !nodes.contains(&tip.prefix) {
                nodes.push(tip.prefix);
            }
        }
        tree.visit_logits(&nodes, |node, weights| {
            let total = exponentiate(weights, temperature.max(COLDEST));
            for &index in &open {
                if tips[index].prefix == node {
                    tips[index].token = pick(weights, random.random::<f32>() * total);
                }
            }
        });
        for &index in &open {
            let tip = &mut tips[index];
            tip.log_prob += tree.log_prob(tip.prefix, tip.token);
        }
        open.retain(|&index| !tips[index].has_ended());
        if open.is_empty() {
            break;
        }
    }
    let distinct = tips
        .iter()
        .enumerate()
        .filter(|&(index, tip)| !tips[..index].contains(tip));
    distinct.map(|(_, &tip)| tree.hypothesis(tip)).collect()
}

/// The token at which the running sum of `weights` passes `mark`.
fn pick(weights: &[f32], mark: f32) -> u32 {
    let mut sum = 0.0;
    let passed = weights.iter().position(|&weight| {
        sum += f64::from(weight);
        sum > f64::from(mark)
    });
    // Rounding can leave the mark just past the whole sum. The likeliest token, of weight 1, takes it.
    let token = passed.or_else(|| weights.iter().position(|&weight| weight == 1.0));
    token.map_or(END, |token| token as u32)
}
