//! The attention sublayer as one op: norm, projections, attention, dropout and the residual sum.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;

use super::Fused;
use super::autograd::{record, values};
use crate::model::backend::{Slot, Sublayer};
use crate::model::batch::Pattern;
use crate::model::kernels::activation::{drop_and_add, dropped};
use crate::model::kernels::attention::Attention;
use crate::model::kernels::vector::add;

pub fn attend(
    fused: &Fused,
    x: &Tensor,
    memory: Option<&Tensor>,
    pattern: &Arc<Pattern>,
    layer: Sublayer,
) -> Result<Tensor> {
    let (heads, head_width) = (layer.config.num_heads, layer.config.d_kv);
    let epsilon = layer.config.layer_norm_epsilon;
    let norm = fused.parameter(&layer.norm);
    let [to_q, to_k, to_v, to_output] =
        ["q", "k", "v", "o"].map(|part| fused.parameter(&layer.weight(part)));
    let bias = pattern
        .positions
        .as_ref()
        .map(|positions| fused.parameter(&positions.bias));
    let bias_values = bias
        .as_ref()
        .map_or(Vec::new(), |bias| bias.get(Slot::Weight).clone());

    let normed = norm.norm(&values(x)?, epsilon);
    let memory_values = memory.map(values).transpose()?;
    let source = memory_values.as_deref().unwrap_or(&normed);
    let (q, (k, v)) = rayon::join(
        || to_q.linear(&normed),
        || rayon::join(|| to_k.linear(source), || to_v.linear(source)),
    );
    let attention = Attention {
        q: &q,
        k: &k,
        v: &v,
        heads,
        head_width,
        pattern,
        dropout: &layer.inner,
    };
    let (mixed, probabilities) = attention.forward(&bias_values);
    let mut y = to_output.linear(&mixed);
    drop_and_add(&mut y, &values(x)?, &layer.outer);

    let (input, source, pattern) = (x.clone(), memory.cloned(), pattern.clone());
    record((x, memory), y, x.shape(), move |gradient| {
        let d_mixed = to_output.linear_backward(&mixed, &dropped(gradient, &layer.outer), None);
        let (pattern, dropout) = (&*pattern, &layer.inner);
        let attention = Attention {
            q: &q,
            k: &k,
            v: &v,
            heads,
            head_width,
            pattern,
            dropout,
        };
        let d = attention.backward(&probabilities, &d_mixed, bias_values.len());
        if let Some(bias) = bias {
            add(&mut bias.get_mut(Slot::Gradient), &d.bias);
        }
        let memory = source.as_ref().map(values).transpose()?;
        let source = memory.as_deref().unwrap_or(&normed);
        let d_source = to_k.linear_backward(source, &d.k, None);
        let d_source = Some(to_v.linear_backward(source, &d.v, Some(d_source)));
        let (d_memory, d_normed) = if memory.is_some() {
            (d_source, None)
        } else {
            (None, d_source)
        };
        let d_normed = to_q.linear_backward(&normed, &d.q, d_normed);
        let d_x = norm.norm_backward(&values(&input)?, d_normed, Some(gradient), epsilon);
        Ok((Some(d_x), d_memory))
    })
}
