//! The transformer sublayers that BART, BERT and GPT-2 share, under BART's names for their weights.

use std::sync::Arc;

use anyhow::Result;
use candle_core::{D, Tensor};

use super::backend::{Backend, Gelu};
use super::batch::Pattern;
use super::dropout::Sites;
use super::parameters::{Shapes, biased};

/// The weights of a block with self-attention and a feed-forward layer.
pub fn shapes(block: &str, width: usize, hidden: usize) -> Shapes {
    let projections =
        ["q", "k", "v", "out"].map(|part| (format!("self_attn.{part}_proj"), vec![width, width]));
    let others = [
        ("self_attn_layer_norm", vec![width]),
        ("fc1", vec![hidden, width]),
        ("fc2", vec![width, hidden]),
        ("final_layer_norm", vec![width]),
    ];
    let layers = projections
        .into_iter()
        .chain(others.map(|(name, shape)| (name.into(), shape)));
    layers
        .flat_map(|(name, shape)| biased(&format!("{block}.{name}"), &shape))
        .collect()
}

pub struct Block<'a> {
    pub backend: &'a dyn Backend,
    pub name: String,
    pub heads: usize,
    pub epsilon: f32,
    /// For the rows of the queries.
    pub sites: &'a Sites,
}

impl Block<'_> {
    fn linear(&self, x: &Tensor, layer: &str) -> Result<Tensor> {
        self.backend.linear(x, &format!("{}.{layer}", self.name))
    }

    pub fn norm(&self, x: &Tensor, layer: &str) -> Result<Tensor> {
        self.backend.layer_norm(
            x,
            &format!("{}.{layer}_layer_norm", self.name),
            self.epsilon,
        )
    }

    /// What the attention layer `kind` adds to the rows of `x`.
    pub fn attend(
        &self,
        kind: &str,
        x: &Tensor,
        memory: &Tensor,
        pattern: &Arc<Pattern>,
    ) -> Result<Tensor> {
        let project = |x: &Tensor, part: &str| self.linear(x, &format!("{kind}.{part}_proj"));
        let qkv = [
            &project(x, "q")?,
            &project(memory, "k")?,
            &project(memory, "v")?,
        ];
        let mixed = self
            .backend
            .attention(qkv, self.heads, pattern, self.sites.next())?;
        self.backend
            .dropout(&project(&mixed, "out")?, self.sites.next())
    }

    /// What the feed-forward layer adds.
    pub fn feed_forward(&self, x: &Tensor, form: Gelu) -> Result<Tensor> {
        let hidden = self.backend.gelu(&self.linear(x, "fc1")?, form)?;
        self.backend
            .dropout(&self.linear(&hidden, "fc2")?, self.sites.next())
    }

    /// Attention with the norm after it, as in BART and BERT.
    pub fn attend_and_norm(
        &self,
        kind: &str,
        x: &Tensor,
        memory: &Tensor,
        pattern: &Arc<Pattern>,
    ) -> Result<Tensor> {
        self.norm(&(x + self.attend(kind, x, memory, pattern)?)?, kind)
    }

    pub fn feed_forward_and_norm(&self, x: &Tensor) -> Result<Tensor> {
        self.norm(&(x + self.feed_forward(x, Gelu::Exact)?)?, "final")
    }
}

/// The cross-entropy of each row of a classifier's logits with its label.
pub fn label_losses(logits: &Tensor, labels: impl Iterator<Item = usize>) -> Result<Tensor> {
    let labels = Tensor::from_iter(labels.map(|label| label as u32), logits.device())?;
    let log_probs = candle_nn::ops::log_softmax(logits, D::Minus1)?;
    Ok(log_probs
        .gather(&labels.unsqueeze(1)?, 1)?
        .squeeze(1)?
        .neg()?)
}
