//! T5's forward pass, written once for every backend, and the weights that it needs.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use candle_core::Tensor;
use restyle_core::generator::{T5Config, Weights};

use super::backend::{Backend, Sublayer};
use super::batch::{Example, Lines, Pattern};
use super::dropout::Sites;

pub const EMBEDDING: &str = "shared.weight";
pub const UNTIED_HEAD: &str = "lm_head.weight";

/// Decides the dropout masks. The default drops nothing.
#[derive(Clone, Copy, Default)]
pub struct Noise {
    pub rate: f32,
    pub seed: u64,
    /// The index of the first example in the whole batch of all ranks.
    pub first_example: usize,
}

pub struct T5<'a> {
    pub config: &'a T5Config,
    pub backend: &'a dyn Backend,
}

impl T5<'_> {
    /// `scale` times the summed loss of all target tokens.
    pub fn loss(&self, examples: &[Example], noise: Noise, scale: f32) -> Result<Tensor> {
        let targets: Vec<u32> = examples
            .iter()
            .flat_map(|e| e.target.iter().copied())
            .collect();
        self.backend
            .cross_entropy(&self.states(examples, noise)?, self.head(), &targets, scale)
    }

    /// [target tokens of all examples, vocabulary]
    pub fn logits(&self, examples: &[Example]) -> Result<Tensor> {
        self.backend
            .logits(&self.states(examples, Noise::default())?, self.head())
    }

    fn head(&self) -> &'static str {
        if self.config.tie_word_embeddings {
            EMBEDDING
        } else {
            UNTIED_HEAD
        }
    }

    /// What the head reads: [target tokens, d_model].
    fn states(&self, examples: &[Example], noise: Noise) -> Result<Tensor> {
        let sources = Arc::new(Lines::sources(examples));
        let targets = Arc::new(Lines::shifted_targets(examples));
        let sites = |seed, lines| Sites::new(noise.rate, seed, noise.first_example, lines);
        let memory = self.encode(&sources, &sites(noise.seed, &sources))?;
        let x = self.decode(&targets, &sources, &memory, &sites(!noise.seed, &targets))?;
        Ok(match self.config.tie_word_embeddings {
            true => (x * (self.config.d_model as f64).powf(-0.5))?,
            false => x,
        })
    }

    fn encode(&self, sources: &Arc<Lines>, sites: &Sites) -> Result<Tensor> {
        let within = Arc::new(Pattern::within(
            sources,
            false,
            position_bias("encoder"),
            self.config,
        ));
        let mut x = self.backend.embed(EMBEDDING, &sources.ids, sites.next())?;
        for block in 0..self.config.num_layers {
            let layer = |index, kind| sublayer("encoder", block, index, kind, sites);
            x = self
                .backend
                .attend(&x, None, &within, layer(0, "SelfAttention"))?;
            x = self.backend.feed_forward(&x, layer(1, "DenseReluDense"))?;
        }
        self.backend
            .norm(&x, "encoder.final_layer_norm.weight", sites.next())
    }

    fn decode(
        &self,
        targets: &Arc<Lines>,
        sources: &Arc<Lines>,
        memory: &Tensor,
        sites: &Sites,
    ) -> Result<Tensor> {
        let within = Arc::new(Pattern::within(
            targets,
            true,
            position_bias("decoder"),
            self.config,
        ));
        let across = Arc::new(Pattern::across(targets, sources));
        let mut x = self.backend.embed(EMBEDDING, &targets.ids, sites.next())?;
        for block in 0..self.config.num_decoder_layers {
            let layer = |index, kind| sublayer("decoder", block, index, kind, sites);
            x = self
                .backend
                .attend(&x, None, &within, layer(0, "SelfAttention"))?;
            x = self
                .backend
                .attend(&x, Some(memory), &across, layer(1, "EncDecAttention"))?;
            x = self.backend.feed_forward(&x, layer(2, "DenseReluDense"))?;
        }
        self.backend
            .norm(&x, "decoder.final_layer_norm.weight", sites.next())
    }
}

pub fn sublayer(stack: &str, block: usize, index: usize, kind: &str, sites: &Sites) -> Sublayer {
    Sublayer {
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

/// The name and shape of every weight.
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

/// Fails unless `config` is a T5 that can be trained and `weights` has all that it needs.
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
    for (name, shape) in shapes(config) {
        let weight = weights
            .get(&name)
            .with_context(|| format!("it has no weight `{name}`"))?;
        ensure!(
            weight.shape == shape && weight.values.len() == shape.iter().product::<usize>(),
            "its weight `{name}` has the shape {:?}, where its config implies {shape:?}",
            weight.shape
        );
    }
    Ok(())
}
