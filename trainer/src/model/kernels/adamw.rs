//! AdamW in one pass over memory, with clipping and the clearing of the gradient folded in.

use rayon::prelude::*;

use super::vector::dot;
use crate::model::backend::{BETAS, Update};

const TASK: usize = 1 << 15;

/// Moments below this become zero. Those of an idle weight would else decay into denormal numbers.
const NEGLIGIBLE: f32 = 1e-30;

pub fn sum_of_squares(values: &[f32]) -> f64 {
    vectorized! {
        fn part(values: &[f32]) -> f64 {
            f64::from(dot(values, values))
        }
    }
    values
        .par_chunks(TASK)
        .map(part)
        .collect::<Vec<_>>()
        .iter()
        .sum()
}

pub fn update(
    weights: &mut [f32],
    gradient: &mut [f32],
    mean: &mut [f32],
    variance: &mut [f32],
    update: Update,
) {
    (
        weights.par_chunks_mut(TASK),
        gradient.par_chunks_mut(TASK),
        mean.par_chunks_mut(TASK),
        variance.par_chunks_mut(TASK),
    )
        .into_par_iter()
        .for_each(|(w, g, m, v)| update_part(w, g, m, v, update));
}

vectorized! {
    fn update_part(
        weights: &mut [f32],
        gradient: &mut [f32],
        mean: &mut [f32],
        variance: &mut [f32],
        update: Update,
    ) {
        let flush = |x: f32| if x.abs() < NEGLIGIBLE { 0.0 } else { x };
        for (((weight, gradient), mean), variance) in
            weights.iter_mut().zip(gradient).zip(mean).zip(variance)
        {
            let g = std::mem::take(gradient) * update.gradient_scale;
            *mean = flush(BETAS.0 * *mean + (1.0 - BETAS.0) * g);
            *variance = flush(BETAS.1 * *variance + (1.0 - BETAS.1) * g * g);
            let direction = *mean / (variance.sqrt() + update.epsilon);
            *weight = *weight * update.decay - update.step_size * direction;
        }
    }
}
