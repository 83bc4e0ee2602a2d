//! The shape of a T5 and its unquantized weights, under Hugging Face's names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The fields of a T5's `config.json` that decide its arithmetic. Defaults are t5-small's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct T5Config {
    pub vocab_size: usize,
    pub d_model: usize,
    pub d_kv: usize,
    pub d_ff: usize,
    pub num_heads: usize,
    pub num_layers: usize,
    pub num_decoder_layers: usize,
    pub relative_attention_num_buckets: usize,
    pub relative_attention_max_distance: usize,
    pub layer_norm_epsilon: f32,
    /// `relu`, or `gated-gelu` as in Flan-T5.
    pub feed_forward_proj: String,
    /// Whether the head is the embedding, in which case its input is scaled by 1/√d_model.
    pub tie_word_embeddings: bool,
}

impl Default for T5Config {
    fn default() -> Self {
        Self {
            vocab_size: 32128,
            d_model: 512,
            d_kv: 64,
            d_ff: 2048,
            num_heads: 8,
            num_layers: 6,
            num_decoder_layers: 6,
            relative_attention_num_buckets: 32,
            relative_attention_max_distance: 128,
            layer_norm_epsilon: 1e-6,
            feed_forward_proj: "relu".into(),
            tie_word_embeddings: true,
        }
    }
}

impl T5Config {
    /// Whether the feed-forward layers have a GELU gate (`wi_0` and `wi_1` in place of `wi`).
    pub fn is_gated(&self) -> bool {
        self.feed_forward_proj == "gated-gelu"
    }

    /// The row of the position bias for a key seen from a query.
    /// The encoder splits its buckets between both directions; the decoder spends all on the past.
    pub fn position_bucket(&self, query: usize, key: usize, both_ways: bool) -> usize {
        let all = self.relative_attention_num_buckets;
        let (buckets, first, distance) = match both_ways {
            true => (
                all / 2,
                usize::from(key > query) * (all / 2),
                key.abs_diff(query),
            ),
            false => (all, 0, query.saturating_sub(key)),
        };
        let exact = buckets / 2;
        if distance < exact {
            return first + distance;
        }
        let reach = self.relative_attention_max_distance as f32 / exact as f32;
        let share = libm::logf(distance as f32 / exact as f32) / libm::logf(reach);
        first + (exact + (share * (buckets - exact) as f32) as usize).min(buckets - 1)
    }
}

/// A row-major tensor of `f32`. Matrices are `[out, in]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tensor32 {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

/// Tensors by name, such as `shared.weight` or `encoder.block.0.layer.0.SelfAttention.q.weight`.
pub type Weights = BTreeMap<String, Tensor32>;
