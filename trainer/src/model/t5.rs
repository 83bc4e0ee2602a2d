//! T5's forward pass, written once for every backend, and the weights that it needs.

use std::sync::Arc;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use restyle_core::generator::{T5Config, Weights};

use super::backend::{Backend, Sublayer};
use super::batch::{Lines, Pattern};
use super::dropout::{Noise, Sites};
use super::learner::Seq2Seq;

pub const EMBEDDING: &str = "shared.weight";
pub const UNTIED_HEAD: &str = "lm_head.weight";

pub struct T5<'a> {
    pub config: &'a T5Config,
    pub backend: &'a dyn Backend,
}

impl Seq2Seq for T5<'_> {
    fn head(&self) -> &'static str {
        if self.config.tie_word_embeddings {
            "shared"
        } else {
            "lm_head"
        }
    }

    fn head_scale(&self) -> f64 {
        match self.config.tie_word_embeddings {
            true => (self.config.d_model as f64).powf(-0.5),
            false => 1.0,
        }
    }

    fn encode(&self, sources: &Arc<Lines>, noise: Noise) -> Result<Tensor> {
        let sites = &noise.sites(sources);
        let within = Arc::new(Pattern::within(
            sources,
            false,
            position_bias("encoder"),
            self.config,
        ));
        let mut x = self.backend.embed(EMBEDDING, &sources.ids, sites.next())?;
        for block in 0..self.config.num_layers {
            let layer = |index, kind| sublayer(self.config, "encoder", block, index, kind, sites);
            x = self
                .backend
                .attend(&x, None, &within, layer(0, "SelfAttention"))?;
            x = self.backend.feed_forward(&x, layer(1, "DenseReluDense"))?;
        }
        self.backend.norm(
            &x,
            "encoder.final_layer_norm.weight",
            self.config.layer_norm_epsilon,
            sites.next(),
        )
    }

    fn decode(
        &self,
        targets: &Arc<Lines>,
        sources: &Arc<Lines>,
        memory: &Tensor,
        noise: Noise,
    ) -> Result<Tensor> {
        let sites = &noise.sites(targets);
        let within = Arc::new(Pattern::within(
            targets,
            true,
            position_bias("decoder"),
            self.config,
        ));
        let across = Arc::new(Pattern::across(targets, sources));
        let mut x = self.backend.embed(EMBEDDING, &targets.ids, sites.next())?;
        for block in 0..self.config.num_decoder_layers {
            let layer = |index, kind| sublayer(self.config, "decoder", block, index, kind, sites);
            x = self
                .backend
                .attend(&x, None, &within, layer(0, "SelfAttention"))?;
            x = self
                .backend
                .attend(&x, Some(memory), &across, layer(1, "EncDecAttention"))?;
            x = self.backend.feed_forward(&x, layer(2, "DenseReluDense"))?;
        }
        self.backend.norm(
            &x,
            "decoder.final_layer_norm.weight",
            self.config.layer_norm_epsilon,
            sites.next(),
        )
    }
}

pub fn sublayer(
    config: &T5Config,
    stack: &str,
    block: usize,
    index: usize,
    kind: &str,
    sites: &Sites,
) -> Sublayer {
    Sublayer {
        config: config.clone(),
        norm: format!("{stack}.block.{block}.layer.{index}.layer_norm.weight"),
        prefix: format!("{stack}.block.{block}.layer.{index}.{kind}"),
        inner: sites.next(),
        outer: sites.next(),
    }
}

/// The first block's bias serves the whole stack.
pub fn position_bias(stack: &str) -> String {
    format!("{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
}

/// The name and shape of every weight, in the order of a checkpoint's `rate_scales`.
pub fn shapes(config: &T5Config) -> Vec<(String, Vec<usize>)> {
    let (d, inner, ff) = (
        config.d_model,
        config.num_heads.saturating_mul(config.d_kv),
        config.d_ff,
    );
    let attention = vec![
        ("q", [inner, d]),
        ("k", [inner, d]),
        ("v", [inner, d]),
        ("o", [d, inner]),
    ];
    let feed_forward = match config.is_gated() {
        true => vec![("wi_0", [ff, d]), ("wi_1", [ff, d]), ("wo", [d, ff])],
        false => vec![("wi", [ff, d]), ("wo", [d, ff])],
    };
    let (own, last) = (
        ("SelfAttention", &attention),
        ("DenseReluDense", &feed_forward),
    );
    let stacks = [
        ("encoder", config.num_layers, vec![own, last]),
        (
            "decoder",
            config.num_decoder_layers,
            vec![own, ("EncDecAttention", &attention), last],
        ),
    ];
    let mut shapes = vec![(EMBEDDING.to_string(), vec![config.vocab_size, d])];
    if !config.tie_word_embeddings {
        shapes.push((UNTIED_HEAD.to_string(), vec![config.vocab_size, d]));
    }
    for (stack, blocks, sublayers) in stacks {
        let buckets = config.relative_attention_num_buckets;
        shapes.push((position_bias(stack), vec![buckets, config.num_heads]));
        shapes.push((format!("{stack}.final_layer_norm.weight"), vec![d]));
        for block in 0..blocks {
            for (index, (kind, parts)) in sublayers.iter().enumerate() {
                let layer = format!("{stack}.block.{block}.layer.{index}");
                shapes.push((format!("{layer}.layer_norm.weight"), vec![d]));
                for (part, shape) in parts.iter() {
                    shapes.push((format!("{layer}.{kind}.{part}.weight"), shape.to_vec()));
                }
            }
        }
    }
    shapes
}

/// Fails unless `config` is a T5 that can be trained.
pub fn check(config: &T5Config, weights: &Weights) -> Result<()> {
    let kind = &config.feed_forward_proj;
    ensure!(
        kind == "relu" || config.is_gated(),
        "its feed_forward_proj is `{kind}`, and only `relu` and `gated-gelu` are supported"
    );
    let layers = [config.num_layers, config.num_decoder_layers];
    let sizes = [
        config.vocab_size,
        config.d_model,
        config.d_kv,
        config.d_ff,
        config.num_heads,
    ];
    ensure!(
        !sizes.contains(&0) && !layers.contains(&0),
        "its config has a size of zero"
    );
    ensure!(
        layers.iter().all(|&count| count <= weights.len()),
        "its config has more layers than it has weights"
    );
    let buckets = config.relative_attention_num_buckets;
    ensure!(
        buckets >= 4 && config.relative_attention_max_distance > buckets / 2,
        "its config has too few position buckets, or too short a distance for them"
    );
    Ok(())
}
