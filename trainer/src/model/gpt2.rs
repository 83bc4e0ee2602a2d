//! GPT-2, which measures fluency.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use candle_core::Tensor;
use restyle_core::generator::{Tensor32, Weights};
use serde::Deserialize;
use tokenizers::Tokenizer;

use super::backend::{Backend, Gelu};
use super::batch::{Example, Lines, Pattern};
use super::blocks::{self, Block};
use super::dropout::{Dropout, Noise};
use super::learner::by_line;
use super::parameters::{Parameters, Setup, biased};
use super::{files, hub};

const MOST_TOKENS: usize = 128;
const RENAMES: [(&str, &str); 7] = [
    ("^transformer.", ""),
    ("ln_1", "self_attn_layer_norm"),
    ("ln_2", "final_layer_norm"),
    ("attn.c_attn", "self_attn.qkv_proj"),
    ("attn.c_proj", "self_attn.out_proj"),
    ("mlp.c_fc", "fc1"),
    ("mlp.c_proj", "fc2"),
];

#[derive(Deserialize)]
struct Config {
    vocab_size: usize,
    n_positions: usize,
    n_embd: usize,
    n_inner: Option<usize>,
    n_head: usize,
    n_layer: usize,
    layer_norm_epsilon: f32,
    bos_token_id: u32,
}

pub struct Gpt2 {
    config: Config,
    tokenizer: Tokenizer,
    pub parameters: Parameters,
}

/// GPT-2 keeps the matrices of its blocks as [in, out], and its queries, keys and values as one.
fn as_linear_layers(weights: Weights) -> Weights {
    let mut layers = Weights::new();
    for (name, mut tensor) in weights {
        if let (true, &[rows, columns]) = (name.starts_with("h."), &tensor.shape[..]) {
            let values = (0..rows * columns)
                .map(|at| tensor.values[at % rows * columns + at / rows])
                .collect();
            tensor = Tensor32 {
                shape: vec![columns, rows],
                values,
            };
        }
        if !name.contains("qkv_proj") || tensor.values.len() < 3 {
            layers.insert(name, tensor);
            continue;
        }
        tensor.shape[0] /= 3;
        for (part, values) in ["q", "k", "v"]
            .into_iter()
            .zip(tensor.values.chunks(tensor.values.len() / 3))
        {
            layers.insert(
                name.replace("qkv", part),
                Tensor32 {
                    shape: tensor.shape.clone(),
                    values: values.to_vec(),
                },
            );
        }
    }
    layers
}

impl Gpt2 {
    /// Loads a folder or a hub name.
    pub fn load(name: &str, setup: &Setup) -> Result<Self> {
        Self::read(name, setup).with_context(|| format!("cannot load the language model `{name}`"))
    }

    fn read(name: &str, setup: &Setup) -> Result<Self> {
        let fields = files::read_json(&hub::find(name, hub::CONFIG)?)?;
        ensure!(
            fields["model_type"] == "gpt2",
            "its model type is {}; choose a GPT-2",
            fields["model_type"]
        );
        let config: Config = serde_json::from_value(fields)?;
        let width = config.n_embd;
        ensure!(
            width > 0
                && width.is_multiple_of(config.n_head)
                && config.n_positions > 1
                && (config.bos_token_id as usize) < config.vocab_size,
            "its config's sizes do not fit together"
        );
        let tokenizer = files::read_tokenizer(&hub::find(name, hub::TOKENIZER)?)?;
        let mut weights = as_linear_layers(files::renamed(
            files::read_weights(&hub::find(name, hub::WEIGHTS)?)?,
            &RENAMES,
        ));
        let mut shapes = vec![
            ("wte.weight".to_owned(), vec![config.vocab_size, width]),
            ("wpe.weight".to_owned(), vec![config.n_positions, width]),
        ];
        shapes.extend(biased("ln_f", &[width]));
        for layer in 0..config.n_layer.min(weights.len()) {
            shapes.extend(blocks::shapes(
                &format!("h.{layer}"),
                width,
                config.n_inner.unwrap_or(4 * width),
            ));
        }
        weights.retain(|name, _| shapes.iter().any(|(needed, _)| needed == name));
        Ok(Self {
            config,
            tokenizer,
            parameters: Parameters::new(shapes, &weights, setup)?,
        })
    }

    /// Each text's tokens as targets, and as the source the same one place later. An empty text is read as a full stop.
    fn examples(&self, texts: &[String]) -> Result<Vec<Example>> {
        let example = |text: &String| {
            let (text, most) = (
                if text.is_empty() { "." } else { text },
                MOST_TOKENS.min(self.config.n_positions),
            );
            let target = files::token_ids(&self.tokenizer, text, most, self.config.vocab_size)?;
            let (_, rest) = target
                .split_last()
                .context("the language model's tokenizer gave no token for a text")?;
            Ok(Example {
                source: [&[self.config.bos_token_id], rest].concat(),
                target,
            })
        };
        texts.iter().map(example).collect()
    }

    /// Each text's negative log-likelihood in nats, and its number of tokens.
    pub fn surprise(&self, texts: &[String]) -> Result<Vec<(f32, usize)>> {
        self.parameters
            .each_pass(&self.examples(texts)?, |examples| {
                let losses = self
                    .config
                    .losses(&*self.parameters.backend, examples, Noise::default())?
                    .to_vec1()?;
                Ok(losses
                    .into_iter()
                    .zip(examples.iter().map(|example| example.target.len()))
                    .collect())
            })
    }

    /// One step on some texts. Returns their mean loss.
    pub fn learn(&mut self, texts: &[String], rate: f32, seed: u64) -> Result<f32> {
        let (examples, config) = (self.examples(texts)?, &self.config);
        self.parameters
            .learn(&examples, (rate, seed), |backend, examples, noise| {
                config.losses(backend, examples, noise)
            })
    }
}

impl Config {
    /// The summed loss of each example.
    fn losses(&self, backend: &dyn Backend, examples: &[Example], noise: Noise) -> Result<Tensor> {
        let lines = Arc::new(Lines::sources(examples));
        let (sites, within) = (noise.sites(&lines), Arc::new(Pattern::causal(&lines)));
        let embed = |table: &str, ids: &[u32]| backend.embed(table, ids, Dropout::none(ids.len()));
        let positions: Vec<u32> = lines.positions().map(|place| place as u32).collect();
        let x = (embed("wte.weight", &lines.ids)? + embed("wpe.weight", &positions)?)?;
        let (mut x, epsilon) = (backend.dropout(&x, sites.next())?, self.layer_norm_epsilon);
        for layer in 0..self.n_layer {
            let block = Block {
                backend,
                name: format!("h.{layer}"),
                heads: self.n_head,
                epsilon,
                sites: &sites,
            };
            let normed = block.norm(&x, "self_attn")?;
            x = (x + block.attend("self_attn", &normed, &normed, &within)?)?;
            x = (&x + block.feed_forward(&block.norm(&x, "final")?, Gelu::Tanh)?)?;
        }
        let losses = backend.cross_entropy(
            &backend.layer_norm(&x, "ln_f", epsilon)?,
            "wte",
            &Lines::targets(examples).ids,
        )?;
        Ok(by_line(&losses.unsqueeze(1)?, &lines, false)?.squeeze(1)?)
    }
}
