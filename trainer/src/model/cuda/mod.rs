//! The CUDA backend: T5's sublayers, the loss and AdamW as kernels of its own, and the rest from `plain`.
//!
//! As on the CPU, lines lie end to end and the weights' gradients are added in place.

mod attention;
mod autograd;
mod feed_forward;
mod launch;
mod layers;
mod uploads;

use std::sync::Arc;

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use restyle_core::generator::{Tensor32, Weights};

use self::autograd::record;
use self::launch::Factor::Straight;
pub use self::launch::make_allocation_cheap;
use self::launch::{WARP, blank, launch, product};
use self::layers::{Parameter, drop_and_add};
use self::uploads::{Mask, Tables, Uploads};
use super::backend::{BETAS, Backend, Gelu, Slot, Sublayer, Update};
use super::batch::Pattern;
use super::dropout::Dropout;
use super::plain::Plain;
use crate::ranks::Ranks;

/// The gradient's squares are summed this many at a time, into this many sums.
const SQUARES: usize = 1024;

pub struct Cuda {
    /// It holds the weights.
    plain: Plain,
    device: Device,
    masks: Uploads<[u64], Tensor>,
    patterns: Uploads<Pattern, Tables>,
}

impl Cuda {
    pub fn new(weights: &Weights, device: &Device) -> Result<Self> {
        Ok(Self {
            plain: Plain::new(weights, device)?,
            device: device.clone(),
            masks: Uploads::new(),
            patterns: Uploads::new(),
        })
    }

    fn parameter(&self, name: &str) -> Parameter {
        let [weight, gradient, ..] = self.plain.parameters[name].clone();
        Parameter { weight, gradient }
    }

    fn mask(&self, dropout: Dropout) -> Result<Mask> {
        self.masks.mask(dropout, &self.device)
    }
}

impl Backend for Cuda {
    fn embed(&self, table: &str, ids: &[u32], dropout: Dropout) -> Result<Tensor> {
        let Parameter {
            weight,
            gradient: sum,
        } = self.parameter(table);
        let (mask, width) = (self.mask(dropout)?, weight.dim(1)?);
        let (y, size) = (blank((ids.len(), width), &self.device)?, ids.len() * width);
        let ids = Tensor::new(ids, &self.device)?;
        launch(
            &self.device,
            "embed",
            size,
            &[&y, &weight, &ids, &width, &mask],
        )?;
        // candle records only what depends on a variable, which the table is.
        record((&weight, None), y, move |gradient| {
            launch(
                sum.device(),
                "embed_backward",
                size,
                &[&sum, gradient, &ids, &width, &mask],
            )?;
            Ok((None, None))
        })
    }

    fn attend(
        &self,
        x: &Tensor,
        memory: Option<&Tensor>,
        pattern: &Arc<Pattern>,
        layer: Sublayer,
    ) -> Result<Tensor> {
        attention::attend(self, x, memory, pattern, layer)
    }

    fn feed_forward(&self, x: &Tensor, layer: Sublayer) -> Result<Tensor> {
        feed_forward::feed_forward(self, x, layer)
    }

    fn norm(&self, x: &Tensor, weight: &str, epsilon: f32, dropout: Dropout) -> Result<Tensor> {
        let (norm, input, is_whole) = (self.parameter(weight), x.detach(), dropout.is_off());
        let mask = self.mask(dropout)?;
        let dropped = move |x: &Tensor| match is_whole {
            true => Ok(x.clone()),
            false => drop_and_add(x, None, &mask),
        };
        record(
            (x, None),
            dropped(&norm.norm(x, epsilon)?)?,
            move |gradient| {
                let d_x = norm.norm_backward(&input, &dropped(gradient)?, None, epsilon)?;
                Ok((Some(d_x), None))
            },
        )
    }

    fn linear(&self, x: &Tensor, layer: &str) -> Result<Tensor> {
        self.plain.linear(x, layer)
    }

    fn layer_norm(&self, x: &Tensor, layer: &str, epsilon: f32) -> Result<Tensor> {
        self.plain.layer_norm(x, layer, epsilon)
    }

    fn gelu(&self, x: &Tensor, form: Gelu) -> Result<Tensor> {
        self.plain.gelu(x, form)
    }

    fn dropout(&self, x: &Tensor, dropout: Dropout) -> Result<Tensor> {
        self.plain.dropout(x, dropout)
    }

    fn softmax(&self, x: &Tensor) -> Result<Tensor> {
        self.plain.softmax(x)
    }

    fn attention(
        &self,
        qkv: [&Tensor; 3],
        heads: usize,
        pattern: &Arc<Pattern>,
        dropout: Dropout,
    ) -> Result<Tensor> {
        self.plain.attention(qkv, heads, pattern, dropout)
    }

    fn recall(&self, qkv: [&Tensor; 3], heads: usize, pattern: &Arc<Pattern>) -> Result<Tensor> {
        attention::recall(self, qkv, heads, pattern)
    }

    fn gru_gates(&self, input: &Tensor, own: &Tensor, state: &Tensor) -> Result<Tensor> {
        self.plain.gru_gates(input, own, state)
    }

    fn blend(&self, shares: &Tensor, table: &str) -> Result<Tensor> {
        self.plain.blend(shares, table)
    }

    fn cross_entropy(&self, x: &Tensor, head: &str, targets: &[u32]) -> Result<Tensor> {
        let (head, input) = (
            self.parameter(&format!("{head}.weight")),
            x.detach().contiguous()?,
        );
        let (d_logits, losses) = (head.linear(&input)?, blank(targets.len(), &self.device)?);
        launch(
            &self.device,
            "cross_entropy",
            targets.len() * WARP,
            &[
                &losses,
                &d_logits,
                &Tensor::new(targets, &self.device)?,
                &d_logits.dim(1)?,
            ],
        )?;
        record((x, None), losses, move |gradient| {
            // A row's factor goes on its input and its result, which are far narrower than its logits.
            let scaled = |rows: &Tensor| rows.broadcast_mul(&gradient.unsqueeze(1)?);
            head.learn(&scaled(&input)?, &d_logits)?;
            let d_x = product(Straight(&d_logits), Straight(&head.weight), None)?;
            Ok((Some(scaled(&d_x)?), None))
        })
    }

    fn backward(&mut self, loss: &Tensor) -> Result<()> {
        self.plain.backward(loss)
    }

    fn sum_gradients(&mut self, ranks: &Ranks) -> Result<()> {
        self.plain.sum_gradients(ranks)
    }

    fn gradient_norm(&self) -> Result<f32> {
        let sums = Tensor::zeros(SQUARES, DType::F32, &self.device)?;
        for [_, gradient, ..] in self.plain.parameters.values() {
            let size = gradient.elem_count();
            launch(
                &self.device,
                "add_squares",
                size.div_ceil(SQUARES) * WARP,
                &[&sums, &SQUARES, gradient, &size, &SQUARES],
            )?;
        }
        Ok(sums.sum_all()?.to_scalar::<f32>()?.sqrt())
    }

    fn update(&mut self, name: &str, update: Update) -> Result<()> {
        let [weight, gradient, mean, variance] = &self.plain.parameters[name];
        let Update {
            gradient_scale,
            step_size,
            epsilon,
            decay,
        } = &update;
        launch(
            &self.device,
            "adamw",
            weight.elem_count(),
            &[
                weight,
                gradient,
                mean,
                variance,
                &BETAS.0,
                &BETAS.1,
                gradient_scale,
                step_size,
                epsilon,
                decay,
            ],
        )
    }

    fn read(&self, slot: Slot, name: &str) -> Result<Tensor32> {
        self.plain.read(slot, name)
    }

    fn write(&mut self, slot: Slot, name: &str, tensor: &Tensor32) -> Result<()> {
        self.plain.write(slot, name, tensor)
    }
}
