//! The attention sublayer as one op: norm, projections, attention, dropout and the residual sum.

use std::sync::Arc;

use anyhow::Result;
use candle_core::{DType, Tensor};

use super::Cuda;
use super::autograd::record;
use super::launch::{WARP, blank, launch};
use super::layers::{Parameter, drop_and_add};
use super::uploads::{Mask, Meetings};
use crate::model::backend::Sublayer;
use crate::model::batch::Pattern;
use crate::model::dropout::Dropout;

/// The position bias's gradient is summed in this many parts.
const BIAS_COPIES: usize = 128;

/// Attention on projected rows, and what its backward pass needs.
struct Attention {
    qkv: [Tensor; 3],
    bias: Option<Parameter>,
    meetings: Meetings,
    mixed: Tensor,
    /// [queries, heads, keys], before and after dropout.
    shares: Tensor,
    kept: Tensor,
}

impl Attention {
    fn new(
        qkv: [Tensor; 3],
        bias: Option<Parameter>,
        meetings: Meetings,
        mask: &Mask,
    ) -> Result<Self> {
        let [q, k, v] = &qkv;
        let (tasks, device) = (q.dim(0)? * meetings.heads, q.device());
        let each_meeting = || blank((tasks, meetings.longest()), device);
        let (mixed, shares, kept) = (blank(q.shape(), device)?, each_meeting()?, each_meeting()?);
        let table = bias.as_ref().map(|bias| &bias.weight);
        launch(
            device,
            "attend",
            tasks * WARP,
            &[&mixed, &shares, &kept, q, k, v, &table, &meetings, mask],
        )?;
        Ok(Self {
            qkv,
            bias,
            meetings,
            mixed,
            shares,
            kept,
        })
    }

    /// Adds to the bias's gradient, and returns those of the queries, keys and values.
    fn backward(&self, gradient: &Tensor) -> Result<[Tensor; 3]> {
        let Self {
            qkv: [q, k, v],
            bias,
            meetings,
            shares,
            kept,
            ..
        } = self;
        let device = q.device();
        let like = |x: &Tensor| blank(x.shape(), device);
        let (d_q, d_k, d_v, d_scores) = (like(q)?, like(k)?, like(v)?, like(shares)?);
        let size = bias.as_ref().map_or(0, |bias| bias.weight.elem_count());
        let copies = (size > 0).then(|| Tensor::zeros((BIAS_COPIES, size), DType::F32, device));
        let copies = copies.transpose()?;
        launch(
            device,
            "attend_backward_queries",
            shares.dim(0)? * WARP,
            &[
                &d_q,
                &d_scores,
                &copies.as_ref(),
                &BIAS_COPIES,
                &size,
                gradient,
                shares,
                kept,
                k,
                v,
                meetings,
            ],
        )?;
        launch(
            device,
            "attend_backward_keys",
            k.elem_count(),
            &[&d_k, &d_v, gradient, &d_scores, kept, q, meetings],
        )?;
        if let Some((Parameter { gradient, .. }, copies)) = bias.as_ref().zip(copies) {
            let sum = (gradient + copies.sum(0)?.reshape(gradient.shape())?)?;
            gradient.slice_set(&sum, 0, 0)?;
        }
        Ok([d_q, d_k, d_v])
    }
}

fn position_bias(cuda: &Cuda, pattern: &Pattern) -> Option<Parameter> {
    let positions = pattern.positions.as_ref();
    positions.map(|positions| cuda.parameter(&positions.bias))
}

pub fn recall(
    cuda: &Cuda,
    qkv: [&Tensor; 3],
    heads: usize,
    pattern: &Arc<Pattern>,
) -> Result<Tensor> {
    let mut meetings = cuda.patterns.meetings(pattern, qkv[0], heads)?;
    meetings.is_scattered = true;
    let (bias, mask) = (position_bias(cuda, pattern), cuda.mask(Dropout::none(0))?);
    Ok(Attention::new(qkv.map(Tensor::clone), bias, meetings, &mask)?.mixed)
}

pub fn attend(
    cuda: &Cuda,
    x: &Tensor,
    memory: Option<&Tensor>,
    pattern: &Arc<Pattern>,
    layer: Sublayer,
) -> Result<Tensor> {
    let (norm, epsilon) = (cuda.parameter(&layer.norm), layer.config.layer_norm_epsilon);
    let [to_q, to_k, to_v, to_output] =
        ["q", "k", "v", "o"].map(|part| cuda.parameter(&layer.weight(part)));
    let (inner, outer) = (cuda.mask(layer.inner)?, cuda.mask(layer.outer)?);

    let normed = norm.norm(x, epsilon)?;
    let source = memory.unwrap_or(&normed).detach();
    let qkv = [
        to_q.linear(&normed)?,
        to_k.linear(&source)?,
        to_v.linear(&source)?,
    ];
    let meetings = cuda
        .patterns
        .meetings(pattern, &qkv[0], layer.config.num_heads)?;
    let attention = Attention::new(qkv, position_bias(cuda, pattern), meetings, &inner)?;
    let y = drop_and_add(&to_output.linear(&attention.mixed)?, Some(x), &outer)?;

    let (input, has_memory) = (x.detach(), memory.is_some());
    record((x, memory), y, move |gradient| {
        let d_output = drop_and_add(gradient, None, &outer)?;
        let d_mixed = to_output.linear_backward(&attention.mixed, &d_output, None)?;
        let [d_q, d_k, d_v] = attention.backward(&d_mixed)?;
        let d_source = to_k.linear_backward(&source, &d_k, None)?;
        let mut d_source = Some(to_v.linear_backward(&source, &d_v, Some(d_source))?);
        let d_normed = to_q.linear_backward(&normed, &d_q, d_source.take_if(|_| !has_memory))?;
        let d_x = norm.norm_backward(&input, &d_normed, Some(gradient), epsilon)?;
        Ok((Some(d_x), d_source))
    })
}
