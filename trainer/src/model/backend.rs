//! What a device must offer to train a network: layers on candle's autograd, and an optimizer step.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;
use restyle_core::generator::{T5Config, Tensor32};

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

/// A T5's sublayer: `x + dropout(f(norm(x)))`.
pub struct Sublayer {
    pub config: T5Config,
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

#[derive(Clone, Copy)]
pub enum Gelu {
    Exact,
    Tanh,
}

/// Some rows of `x`, in any order.
pub fn select(x: &Tensor, rows: impl IntoIterator<Item = usize>) -> Result<Tensor> {
    let rows = Tensor::from_iter(rows.into_iter().map(|row| row as u32), x.device())?;
    Ok(x.contiguous()?.index_select(&rows, 0)?)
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

    /// `dropout(norm(x))`, which ends a T5's stack.
    fn norm(&self, x: &Tensor, weight: &str, epsilon: f32, dropout: Dropout) -> Result<Tensor>;

    /// `layer.weight` is [out, in], and `layer.bias` is added if there is one.
    fn linear(&self, x: &Tensor, layer: &str) -> Result<Tensor>;

    fn layer_norm(&self, x: &Tensor, layer: &str, epsilon: f32) -> Result<Tensor>;

    fn gelu(&self, x: &Tensor, form: Gelu) -> Result<Tensor>;

    fn dropout(&self, x: &Tensor, dropout: Dropout) -> Result<Tensor>;

    /// Of each row.
    fn softmax(&self, x: &Tensor) -> Result<Tensor>;

    /// Scaled dot-product attention on projected queries, keys and values.
    fn attention(
        &self,
        qkv: [&Tensor; 3],
        heads: usize,
        pattern: &Arc<Pattern>,
        dropout: Dropout,
    ) -> Result<Tensor>;

    /// Attention without scaling or a backward pass. The ids of the pattern's keys are their rows in `k` and `v`.
    fn recall(&self, qkv: [&Tensor; 3], heads: usize, pattern: &Arc<Pattern>) -> Result<Tensor>;

    /// A GRU's next state. `input` and `own` are the projections of its input and of `state`, each
    /// for the reset gate, the update gate and the new state.
    fn gru_gates(&self, input: &Tensor, own: &Tensor, state: &Tensor) -> Result<Tensor>;

    /// `shares × table`: a blend of embeddings for each row. The table gets no gradient.
    fn blend(&self, shares: &Tensor, table: &str) -> Result<Tensor>;

    /// The cross-entropy of each row's logits, by the layer `head`, with its target: [rows].
    fn cross_entropy(&self, x: &Tensor, head: &str, targets: &[u32]) -> Result<Tensor>;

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
