//! Element-wise steps with dropout folded in: residual sums, ReLU and gated GELU.

use rayon::prelude::*;
use restyle_core::kernels::float::normal;

use super::vector::{TASK_ROWS, exp};
use crate::model::backend::Gelu;
use crate::model::dropout::{Dropout, RowMask};

/// Values that one parallel task takes.
const TASK: usize = 1 << 14;

/// Calls `change` with each row of `values`, the same row of `other`, and the row's mask.
fn for_rows(
    values: &mut [f32],
    other: &[f32],
    dropout: &Dropout,
    change: fn(&mut [f32], &[f32], RowMask),
) {
    let width = values.len() / dropout.rows();
    (values.par_chunks_mut(width), other.par_chunks(width))
        .into_par_iter()
        .with_min_len(TASK_ROWS)
        .enumerate()
        .for_each(|(row, (values, other))| change(values, other, dropout.row(row)));
}

/// `dropout(x)`, which is also its own backward pass.
pub fn dropped(x: &[f32], dropout: &Dropout) -> Vec<f32> {
    vectorized! {
        fn row(y: &mut [f32], x: &[f32], mask: RowMask) {
            for (column, (y, x)) in y.iter_mut().zip(x).enumerate() {
                *y = x * mask.factor(column);
            }
        }
    }
    let mut y = vec![0.0; x.len()];
    for_rows(&mut y, x, dropout, row);
    y
}

/// `y = residual + dropout(y)`.
pub fn drop_and_add(y: &mut [f32], residual: &[f32], dropout: &Dropout) {
    vectorized! {
        fn row(y: &mut [f32], residual: &[f32], mask: RowMask) {
            for (column, (y, residual)) in y.iter_mut().zip(residual).enumerate() {
                *y = residual + *y * mask.factor(column);
            }
        }
    }
    for_rows(y, residual, dropout, row);
}

/// `dropout(relu(x))`.
pub fn relu(x: &[f32], dropout: &Dropout) -> Vec<f32> {
    let mut y = x.to_vec();
    keep_where_positive(&mut y, x, dropout);
    y
}

/// Applies dropout to `values` and zeroes those whose `signs` are not positive: ReLU's backward pass.
pub fn keep_where_positive(values: &mut [f32], signs: &[f32], dropout: &Dropout) {
    vectorized! {
        fn row(values: &mut [f32], signs: &[f32], mask: RowMask) {
            for (column, (value, sign)) in values.iter_mut().zip(signs).enumerate() {
                let kept = *value * mask.factor(column);
                *value = if *sign > 0.0 { kept } else { 0.0 };
            }
        }
    }
    for_rows(values, signs, dropout, row);
}

/// The tanh form of GELU, and its slope.
#[inline(always)]
fn gelu(x: f32) -> (f32, f32) {
    /// 2 √(2/π)
    const LINEAR: f32 = 1.595_769;
    const CUBIC: f32 = 0.044_715 * LINEAR;
    let share = 1.0 / (1.0 + exp((-x * (LINEAR + CUBIC * x * x)).clamp(-40.0, 40.0)));
    (
        x * share,
        share + x * share * (1.0 - share) * (LINEAR + 3.0 * CUBIC * x * x),
    )
}

pub fn gelu_with_slopes(x: &[f32], form: Gelu) -> (Vec<f32>, Vec<f32>) {
    vectorized! {
        fn part(values: &mut [f32], slopes: &mut [f32], form: Gelu) {
            for (x, slope) in values.iter_mut().zip(slopes) {
                (*x, *slope) = match form {
                    Gelu::Tanh => gelu(*x),
                    Gelu::Exact => {
                        let (share, density) = normal(*x);
                        (*x * share, share + *x * density)
                    }
                };
            }
        }
    }
    let (mut values, mut slopes) = (x.to_vec(), vec![0.0; x.len()]);
    let parts = values.par_chunks_mut(TASK).zip(slopes.par_chunks_mut(TASK));
    parts.for_each(|(values, slopes)| part(values, slopes, form));
    (values, slopes)
}

/// `dropout(gelu(gate) × linear)`.
pub fn gated_gelu(gate: &[f32], linear: &[f32], dropout: &Dropout) -> Vec<f32> {
    vectorized! {
        fn row(y: &mut [f32], gate: &[f32], mask: RowMask) {
            for (column, (y, gate)) in y.iter_mut().zip(gate).enumerate() {
                *y *= gelu(*gate).0 * mask.factor(column);
            }
        }
    }
    let mut y = linear.to_vec();
    for_rows(&mut y, gate, dropout, row);
    y
}

/// Replaces `gate` and `linear` by their gradients, given that of `gelu(gate) × linear`.
pub fn gated_gelu_backward(gate: &mut [f32], linear: &mut [f32], gradient: &[f32]) {
    vectorized! {
        fn part(gate: &mut [f32], linear: &mut [f32], gradient: &[f32]) {
            for ((gate, linear), gradient) in gate.iter_mut().zip(linear).zip(gradient) {
                let (value, slope) = gelu(*gate);
                (*gate, *linear) = (gradient * *linear * slope, gradient * value);
            }
        }
    }
    (
        gate.par_chunks_mut(TASK),
        linear.par_chunks_mut(TASK),
        gradient.par_chunks(TASK),
    )
        .into_par_iter()
        .for_each(|(gate, linear, gradient)| part(gate, linear, gradient));
}
