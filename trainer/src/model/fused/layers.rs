//! The small layers from which all networks but T5 are put together, each as one op.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;
use rayon::prelude::*;

use super::autograd::{record, values};
use super::parameter::Parameter;
use crate::model::backend::{Gelu, Slot};
use crate::model::batch::Pattern;
use crate::model::dropout::Dropout;
use crate::model::kernels::attention::Attention;
use crate::model::kernels::vector::{TASK_ROWS, add, dot};
use crate::model::kernels::{activation, gru, softmax};

/// A weight, and perhaps a bias.
type Layer = (Arc<Parameter>, Option<Arc<Parameter>>);

fn add_bias(y: &mut [f32], bias: &Option<Arc<Parameter>>) {
    if let Some(bias) = bias.as_ref().map(|bias| bias.get(Slot::Weight)) {
        y.chunks_mut(bias.len()).for_each(|row| add(row, &bias));
    }
}

fn add_to_bias(bias: &Option<Arc<Parameter>>, gradient: &[f32]) {
    if let Some(mut sum) = bias.as_ref().map(|bias| bias.get_mut(Slot::Gradient)) {
        gradient
            .chunks(sum.len())
            .for_each(|row| add(&mut sum, row));
    }
}

pub fn linear(x: &Tensor, (weight, bias): Layer) -> Result<Tensor> {
    let mut y = weight.linear(&values(x)?);
    add_bias(&mut y, &bias);
    let (input, shape) = (x.clone(), (x.dim(0)?, y.len() / x.dim(0)?));
    record((x, None), y, shape, move |gradient| {
        add_to_bias(&bias, gradient);
        Ok((
            Some(weight.linear_backward(&values(&input)?, gradient, None)),
            None,
        ))
    })
}

/// Takes each row's mean off it, which is also its own backward pass.
fn centred(mut x: Vec<f32>, width: usize) -> Vec<f32> {
    for row in x.chunks_mut(width) {
        let mean = row.iter().sum::<f32>() / width as f32;
        row.iter_mut().for_each(|value| *value -= mean);
    }
    x
}

pub fn layer_norm(x: &Tensor, (weight, bias): Layer, epsilon: f32) -> Result<Tensor> {
    let width = x.dim(1)?;
    let input = centred(values(x)?.to_vec(), width);
    let mut y = weight.norm(&input, epsilon);
    add_bias(&mut y, &bias);
    record((x, None), y, x.shape(), move |gradient| {
        add_to_bias(&bias, gradient);
        let d_input = weight.norm_backward(&input, gradient.to_vec(), None, epsilon);
        Ok((Some(centred(d_input, width)), None))
    })
}

pub fn gelu(x: &Tensor, form: Gelu) -> Result<Tensor> {
    let (y, mut slopes) = activation::gelu_with_slopes(&values(x)?, form);
    record((x, None), y, x.shape(), move |gradient| {
        slopes
            .iter_mut()
            .zip(gradient)
            .for_each(|(slope, gradient)| *slope *= gradient);
        Ok((Some(slopes), None))
    })
}

pub fn softmax(x: &Tensor) -> Result<Tensor> {
    let (mut shares, width) = (values(x)?.to_vec(), x.dim(1)?);
    softmax::of_rows(&mut shares, width);
    record((x, None), shares.clone(), x.shape(), move |gradient| {
        let rows = shares.par_chunks_mut(width).zip(gradient.par_chunks(width));
        rows.with_min_len(TASK_ROWS).for_each(|(shares, gradient)| {
            let expected = dot(shares, gradient);
            shares
                .iter_mut()
                .zip(gradient)
                .for_each(|(share, gradient)| *share *= gradient - expected);
        });
        Ok((Some(shares), None))
    })
}

pub fn attention(
    [q, k, v]: [&Tensor; 3],
    heads: usize,
    pattern: Arc<Pattern>,
    dropout: Dropout,
) -> Result<Tensor> {
    let head_width = q.dim(1)? / heads;
    // An op has two inputs at most, so the values follow the keys in one.
    let inputs = [
        (q * (head_width as f64).powf(-0.5))?,
        Tensor::cat(&[k, v], 0)?,
    ];
    let [q, memory] = inputs.clone();
    let (mixed, probabilities) = {
        let (q, memory) = (values(&q)?, values(&memory)?);
        let (k, v) = memory.split_at(memory.len() / 2);
        Attention {
            q: &q,
            k,
            v,
            heads,
            head_width,
            pattern: &pattern,
            dropout: &dropout,
        }
        .forward(&[])
    };
    record((&q, Some(&memory)), mixed, q.shape(), move |gradient| {
        let (q, memory) = (values(&inputs[0])?, values(&inputs[1])?);
        let (k, v) = memory.split_at(memory.len() / 2);
        let attention = Attention {
            q: &q,
            k,
            v,
            heads,
            head_width,
            pattern: &pattern,
            dropout: &dropout,
        };
        let d = attention.backward(&probabilities, gradient, 0);
        Ok((Some(d.q), Some([d.k, d.v].concat())))
    })
}

pub fn gru_gates(input: &Tensor, own: &Tensor, state: &Tensor) -> Result<Tensor> {
    let (both, size) = (Tensor::cat(&[input, own], 0)?, state.dim(1)?);
    let (next, saved) = gru::forward(&values(&both)?, &values(state)?, size);
    record((&both, Some(state)), next, state.shape(), move |gradient| {
        let (d_both, d_state) = gru::backward(&saved, gradient, size);
        Ok((Some(d_both), Some(d_state)))
    })
}

pub fn cross_entropy(x: &Tensor, head: Arc<Parameter>, targets: &[u32]) -> Result<Tensor> {
    let mut d_logits = head.linear(&values(x)?);
    let (losses, input, width) = (
        softmax::cross_entropy(&mut d_logits, targets),
        x.clone(),
        x.dim(1)?,
    );
    record((x, None), losses, targets.len(), move |gradient| {
        // A row's factor goes on its input and its result, which are far narrower than its logits.
        let scaled = |mut rows: Vec<f32>| {
            for (row, factor) in rows.chunks_mut(width).zip(gradient) {
                row.iter_mut().for_each(|value| *value *= factor);
            }
            rows
        };
        let d_x = head.linear_backward(&scaled(values(&input)?.to_vec()), &d_logits, None);
        Ok((Some(scaled(d_x)), None))
    })
}
