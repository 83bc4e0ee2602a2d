//! The feed-forward sublayer as one op: norm, both projections, dropout and the residual sum.

use anyhow::Result;
use candle_core::Tensor;

use super::Cuda;
use super::autograd::record;
use super::launch::{blank, launch};
use super::layers::drop_and_add;
use crate::model::backend::Sublayer;

pub fn feed_forward(cuda: &Cuda, x: &Tensor, layer: Sublayer) -> Result<Tensor> {
    let (norm, epsilon) = (cuda.parameter(&layer.norm), layer.config.layer_norm_epsilon);
    let part = |name| cuda.parameter(&layer.weight(name));
    let (to_up, to_gate, to_output) = match layer.config.is_gated() {
        true => (part("wi_0"), Some(part("wi_1")), part("wo")),
        false => (part("wi"), None, part("wo")),
    };
    let (inner, outer) = (cuda.mask(layer.inner)?, cuda.mask(layer.outer)?);

    let normed = norm.norm(x, epsilon)?;
    let up = to_up.linear(&normed)?;
    let gate = to_gate.as_ref().map(|to_gate| to_gate.linear(&normed));
    let gate = gate.transpose()?;
    let (hidden, size, width) = (blank(up.shape(), x.device())?, up.elem_count(), up.dim(1)?);
    launch(
        x.device(),
        "activate",
        size,
        &[&hidden, &up, &gate.as_ref(), &width, &inner],
    )?;
    let y = drop_and_add(&to_output.linear(&hidden)?, Some(x), &outer)?;

    let input = x.detach();
    record((x, None), y, move |gradient| {
        let d_output = drop_and_add(gradient, None, &outer)?;
        let d_hidden = to_output.linear_backward(&hidden, &d_output, None)?;
        let (d_up, d_gate) = (up, gate);
        launch(
            input.device(),
            "activate_backward",
            size,
            &[&d_up, &d_gate.as_ref(), &d_hidden, &width, &inner],
        )?;
        let mut d_normed = to_up.linear_backward(&normed, &d_up, None)?;
        if let Some((to_gate, d_gate)) = to_gate.zip(d_gate) {
            d_normed = to_gate.linear_backward(&normed, &d_gate, Some(d_normed))?;
        }
        let d_x = norm.norm_backward(&input, &d_normed, Some(gradient), epsilon)?;
        Ok((Some(d_x), None))
    })
}
