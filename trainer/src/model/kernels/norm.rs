//! T5's layer norm: each row over its root mean square, times a weight for each column.

use rayon::prelude::*;

use super::vector::{TASK_ROWS, add, dot};

pub fn forward(x: &[f32], weight: &[f32], epsilon: f32) -> Vec<f32> {
    let mut y = vec![0.0; x.len()];
    let task = TASK_ROWS * weight.len();
    (y.par_chunks_mut(task), x.par_chunks(task))
        .into_par_iter()
        .for_each(|(y, x)| forward_rows(y, x, weight, epsilon));
    y
}

/// Turns the output's `gradient` into that of `x`, and adds the weight's to `weight_gradient`.
/// `residual` is a gradient that reaches `x` around the norm.
pub fn backward(
    gradient: &mut [f32],
    weight_gradient: &mut [f32],
    residual: Option<&[f32]>,
    x: &[f32],
    weight: &[f32],
    epsilon: f32,
) {
    let task = TASK_ROWS * weight.len();
    let parts: Vec<Vec<f32>> = (gradient.par_chunks_mut(task), x.par_chunks(task))
        .into_par_iter()
        .enumerate()
        .map(|(index, (gradient, x))| {
            let part = backward_rows(gradient, x, weight, epsilon);
            if let Some(residual) = residual {
                add(gradient, &residual[index * task..]);
            }
            part
        })
        .collect();
    parts.iter().for_each(|part| add(weight_gradient, part));
}

#[inline(always)]
fn inverse_rms(row: &[f32], epsilon: f32) -> f32 {
    (dot(row, row) / row.len() as f32 + epsilon).sqrt().recip()
}

vectorized! {
    fn forward_rows(y: &mut [f32], x: &[f32], weight: &[f32], epsilon: f32) {
        for (y, x) in y.chunks_exact_mut(weight.len()).zip(x.chunks_exact(weight.len())) {
            let scale = inverse_rms(x, epsilon);
            for ((y, x), weight) in y.iter_mut().zip(x).zip(weight) {
                *y = x * scale * weight;
            }
        }
    }
}

vectorized! {
    fn backward_rows(gradient: &mut [f32], x: &[f32], weight: &[f32], epsilon: f32) -> Vec<f32> {
        let width = weight.len();
        let mut weight_gradient = vec![0.0; width];
        for (gradient, x) in gradient.chunks_exact_mut(width).zip(x.chunks_exact(width)) {
            let scale = inverse_rms(x, epsilon);
            for i in 0..width {
                weight_gradient[i] += gradient[i] * x[i] * scale;
                gradient[i] *= weight[i];
            }
            let along_x = dot(gradient, x) * scale * scale / width as f32;
            for (gradient, x) in gradient.iter_mut().zip(x) {
                *gradient = (*gradient - x * along_x) * scale;
            }
        }
        weight_gradient
    }
}
