//! The feed-forward sublayer as one op: norm, two or three projections, dropout and the residual sum.
//!
//! In a pretrained T5 few ReLU units fire for any one token. Five of the six products of a step
//! then need only those units, and give the same result for a fraction of the work.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;

use super::Fused;
use super::autograd::{record, values};
use super::parameter::Parameter;
use crate::model::backend::{Slot, Sublayer};
use crate::model::dropout::Dropout;
use crate::model::kernels::activation::{self, drop_and_add, dropped};
use crate::model::kernels::sparse::Sparse;

/// The share of firing units above which dense products are faster.
const MOST_FIRING: f32 = 0.25;

/// From the normed input and the gradient of the last projection's output to the normed input's.
type Backward = Box<dyn FnOnce(&[f32], &[f32]) -> Vec<f32> + Send>;

pub fn feed_forward(fused: &Fused, x: &Tensor, layer: Sublayer) -> Result<Tensor> {
    let epsilon = layer.config.layer_norm_epsilon;
    let norm = fused.parameter(&layer.norm);
    let part = |name| fused.parameter(&layer.weight(name));
    let normed = norm.norm(&values(x)?, epsilon);
    let inner = layer.inner.clone();
    let (mut y, backward) = match layer.config.is_gated() {
        true => gated(&normed, ["wi_0", "wi_1", "wo"].map(part), inner),
        false => relu(&normed, ["wi", "wo"].map(part), inner),
    };
    drop_and_add(&mut y, &values(x)?, &layer.outer);

    let input = x.clone();
    record((x, None), y, x.shape(), move |gradient| {
        let d_normed = backward(&normed, &dropped(gradient, &layer.outer));
        let d_x = norm.norm_backward(&values(&input)?, d_normed, Some(gradient), epsilon);
        Ok((Some(d_x), None))
    })
}

fn relu(x: &[f32], [up, down]: [Arc<Parameter>; 2], dropout: Dropout) -> (Vec<f32>, Backward) {
    let units = up.linear(x);
    if let Some(hidden) = Sparse::relu(&units, &dropout, MOST_FIRING) {
        return sparse_relu(hidden, [up, down], dropout.scale());
    }
    let hidden = activation::relu(&units, &dropout);
    let y = down.linear(&hidden);
    let backward = move |x: &[f32], gradient: &[f32]| {
        let mut d_units = down.linear_backward(&hidden, gradient, None);
        activation::keep_where_positive(&mut d_units, &hidden, &dropout);
        up.linear_backward(x, &d_units, None)
    };
    (y, Box::new(backward))
}

/// Both weights are held as [d_ff, d_model], a row for each unit.
fn sparse_relu(
    hidden: Sparse,
    [up, down]: [Arc<Parameter>; 2],
    scale: f32,
) -> (Vec<f32>, Backward) {
    let y = hidden.product(&down.get(Slot::Weight));
    let backward = move |x: &[f32], gradient: &[f32]| {
        // Both [d_ff, rows].
        let hidden = hidden.transposed();
        let of_down = || hidden.add_product(&mut down.get_mut(Slot::Gradient), gradient);
        let of_units = || hidden.masked_product(&down.get(Slot::Weight), gradient, scale);
        let d_units = rayon::join(of_down, of_units).1;
        let of_up = || d_units.add_product(&mut up.get_mut(Slot::Gradient), x);
        rayon::join(of_up, || {
            d_units.transposed().product(&up.get(Slot::Weight))
        })
        .1
    };
    (y, Box::new(backward))
}

fn gated(
    x: &[f32],
    [to_gate, up, down]: [Arc<Parameter>; 3],
    dropout: Dropout,
) -> (Vec<f32>, Backward) {
    let (mut gate, mut linear) = rayon::join(|| to_gate.linear(x), || up.linear(x));
    let hidden = activation::gated_gelu(&gate, &linear, &dropout);
    let y = down.linear(&hidden);
    let backward = move |x: &[f32], gradient: &[f32]| {
        let d_hidden = dropped(&down.linear_backward(&hidden, gradient, None), &dropout);
        activation::gated_gelu_backward(&mut gate, &mut linear, &d_hidden);
        let d_x = to_gate.linear_backward(x, &gate, None);
        up.linear_backward(x, &linear, Some(d_x))
    };
    (y, Box::new(backward))
}
