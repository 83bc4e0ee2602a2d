//! What a device must offer to train a T5: its layers on candle's autograd, and an optimizer step.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;
use restyle_core::generator::Tensor32;

use super::batch::Pattern;
use super::dropout::Dropout;
use crate::ranks::Ranks;

/// How much of Adam's mean and variance each step keeps.
pub const BETAS: (f32, f32) = (0.9, 0.999);

/// The numbers of one AdamW step for one weight, with the bias corrections folded in.
#[derive(Clone, Copy)]
pub struct Update {
    /// From clipping.
    pub gradient_scale: f32,
    pub step_size: f32,
    pub epsilon: f32,
    /// What weight decay multiplies the weight by.
    pub decay: f32,
}

/// The tensors kept for each weight.
#[derive(Clone, Copy)]
pub enum Slot {
    Weight,
    Gradient,
    Mean,
    Variance,
}

/// A sublayer: `x + dropout(f(norm(x)))`.
pub struct Sublayer {
    /// The name of the norm's weight.
    pub norm: String,
    /// The start of the names of `f`'s weights.
    pub prefix: String,
    /// Within `f`: on attention probabilities, or on hidden units.
    pub inner: Dropout,
    pub outer: Dropout,
}

impl Sublayer {
    pub fn weight(&self, part: &str) -> String {
        format!("{}.{part}.weight", self.prefix)
    }
}

/// Activations are [rows, d_model]; weights are known by their Hugging Face names.
pub trait Backend: Send + Sync {
    fn embed(&self, table: &str, ids: &[u32], dropout: Dropout) -> Result<Tensor>;

    /// Keys and values come from `memory`, or without it from the normed `x`.
    fn attend(
        &self,
        x: &Tensor,
        memory: Option<&Tensor>,
        pattern: &Arc<Pattern>,
        layer: Sublayer,
    ) -> Result<Tensor>;

    fn feed_forward(&self, x: &Tensor, layer: Sublayer) -> Result<Tensor>;

    /// `dropout(norm(x))`, which ends a stack.
    fn norm(&self, x: &Tensor, weight: &str, dropout: Dropout) -> Result<Tensor>;

    /// [rows, vocabulary], with no backward pass.
    fn logits(&self, x: &Tensor, head: &str) -> Result<Tensor>;

    /// `scale` times the summed cross-entropy of each row's logits with its target.
    fn cross_entropy(&self, x: &Tensor, head: &str, targets: &[u32], scale: f32) -> Result<Tensor>;

    /// Adds the gradients of `loss` to those held.
    fn backward(&mut self, loss: &Tensor) -> Result<()>;

    /// Replaces each gradient by its sum over the ranks.
    fn sum_gradients(&mut self, ranks: &Ranks) -> Result<()>;

    /// The length of all gradients as one vector.
    fn gradient_norm(&self) -> Result<f32>;

    /// Takes an AdamW step on one weight and clears its gradient.
    fn update(&mut self, name: &str, update: Update) -> Result<()>;

    fn read(&self, slot: Slot, name: &str) -> Result<Tensor32>;

    fn write(&mut self, slot: Slot, name: &str, tensor: &Tensor32) -> Result<()>;
}
