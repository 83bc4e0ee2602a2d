//! BERT and DistilBERT as classifiers of text.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use candle_core::{Device, Tensor};
use rand::Rng;
use restyle_core::generator::{Tensor32, Weights};
use serde::Deserialize;
use tokenizers::Tokenizer;

use super::backend::{Backend, select};
use super::batch::{Lines, Pattern};
use super::blocks::{self, Block, label_losses};
use super::dropout::{Dropout, Noise};
use super::parameters::{Parameters, Setup, Shapes, biased, untrained};
use super::{files, hub};

const EPSILON: f32 = 1e-12;
const MOST_TOKENS: usize = 64;
const WORDS: &str = "word_embeddings.weight";
const POSITIONS: &str = "position_embeddings.weight";
/// From both models' names to one set.
const RENAMES: [(&str, &str); 23] = [
    ("^bert.", ""),
    ("^distilbert.", ""),
    ("^embeddings.", ""),
    ("^encoder.layer.", "layers."),
    ("^transformer.layer.", "layers."),
    ("^pooler.dense", "pooler"),
    ("^pre_classifier", "pooler"),
    (".gamma", ".weight"),
    (".beta", ".bias"),
    ("attention.self.query", "self_attn.q_proj"),
    ("attention.self.key", "self_attn.k_proj"),
    ("attention.self.value", "self_attn.v_proj"),
    ("attention.output.dense", "self_attn.out_proj"),
    ("attention.output.LayerNorm", "self_attn_layer_norm"),
    ("intermediate.dense", "fc1"),
    ("output.dense", "fc2"),
    ("output.LayerNorm", "final_layer_norm"),
    ("attention.", "self_attn."),
    ("_lin.", "_proj."),
    ("sa_layer_norm", "self_attn_layer_norm"),
    ("ffn.lin1", "fc1"),
    ("ffn.lin2", "fc2"),
    ("output_layer_norm", "final_layer_norm"),
];

/// The aliases are DistilBERT's names.
#[derive(Deserialize)]
struct Config {
    model_type: String,
    #[serde(alias = "dim")]
    hidden_size: usize,
    #[serde(alias = "hidden_dim")]
    intermediate_size: usize,
    #[serde(alias = "n_heads")]
    num_attention_heads: usize,
    #[serde(alias = "n_layers")]
    num_hidden_layers: usize,
    #[serde(alias = "activation")]
    hidden_act: String,
    max_position_embeddings: usize,
}

/// What all classifiers from one model share. The word embeddings stay as they are: most would
/// never get a gradient, and they would be most of the optimizer's work.
struct Frozen {
    config: Config,
    tokenizer: Tokenizer,
    words: Tensor32,
}

/// A model to fine-tune.
pub struct Pretrained {
    frozen: Arc<Frozen>,
    weights: Weights,
}

impl Pretrained {
    /// Loads a folder or a hub name, and keeps at most its first `layers` layers.
    pub fn load(name: &str, layers: usize) -> Result<Self> {
        Self::read(name, layers).with_context(|| format!("cannot load the classifier `{name}`"))
    }

    fn read(name: &str, layers: usize) -> Result<Self> {
        let fields = files::read_json(&hub::find(name, hub::CONFIG)?)?;
        if !matches!(fields["model_type"].as_str(), Some("bert" | "distilbert")) {
            bail!(
                "its model type is {}; choose a BERT or a DistilBERT",
                fields["model_type"]
            );
        }
        let mut config: Config = serde_json::from_value(fields)?;
        config.num_hidden_layers = config.num_hidden_layers.min(layers);
        let (width, heads) = (config.hidden_size, config.num_attention_heads);
        ensure!(
            config.hidden_act == "gelu",
            "only the activation `gelu` is supported"
        );
        let sizes = [
            width,
            heads,
            config.num_hidden_layers,
            config.intermediate_size,
            config.max_position_embeddings,
        ];
        ensure!(
            !sizes.contains(&0) && width.is_multiple_of(heads),
            "its config's sizes do not fit together"
        );
        let tokenizer = files::read_tokenizer(&hub::find(name, hub::TOKENIZER)?)?;
        let mut weights = files::renamed(
            files::read_weights(&hub::find(name, hub::WEIGHTS)?)?,
            &RENAMES,
        );
        let words = weights
            .remove(WORDS)
            .filter(|words| matches!(words.shape[..], [_, found] if found == width));
        let mut words = words.context("it has no word embeddings of its width")?;
        // Every token is of the first segment, so that segment's vector joins each word's.
        if let Some(segments) = weights.get("token_type_embeddings.weight") {
            for word in words.values.chunks_mut(width) {
                word.iter_mut()
                    .zip(&segments.values)
                    .for_each(|(word, segment)| *word += segment);
            }
        }
        Ok(Self {
            frozen: Arc::new(Frozen {
                config,
                tokenizer,
                words,
            }),
            weights,
        })
    }

    pub fn layers(&self) -> usize {
        self.frozen.config.num_hidden_layers
    }

    /// A classifier with `classes` outputs. Its last two layers start untrained unless the model has them.
    pub fn classifier(&self, classes: usize, setup: &Setup, random: &mut impl Rng) -> Result<Bert> {
        let config = &self.frozen.config;
        let width = config.hidden_size;
        let head: Shapes = [
            biased("pooler", &[width, width]),
            biased("classifier", &[classes, width]),
        ]
        .concat();
        let mut weights = untrained(&head, random);
        // A quiet start keeps the first steps from tearing at the pretrained layers.
        weights
            .values_mut()
            .flat_map(|weight| &mut weight.values)
            .for_each(|value| *value *= 0.5);
        let mut shapes = vec![(
            POSITIONS.to_owned(),
            vec![config.max_position_embeddings, width],
        )];
        shapes.extend(biased("LayerNorm", &[width]));
        for layer in 0..config.num_hidden_layers {
            shapes.extend(blocks::shapes(
                &format!("layers.{layer}"),
                width,
                config.intermediate_size,
            ));
        }
        shapes.extend(head);
        for (name, shape) in &shapes {
            if let Some(weight) = self
                .weights
                .get(name)
                .filter(|weight| weight.shape == *shape)
            {
                weights.insert(name.clone(), weight.clone());
            }
        }
        Ok(Bert {
            frozen: self.frozen.clone(),
            parameters: Parameters::new(shapes, &weights, setup)?,
        })
    }
}

pub struct Bert {
    frozen: Arc<Frozen>,
    pub parameters: Parameters,
}

impl Bert {
    /// For each text, a logit for each class.
    pub fn logits(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let (backend, device) = (&*self.parameters.backend, &self.parameters.setup.device);
        self.parameters.each_pass(texts, |texts| {
            Ok(self
                .frozen
                .logits(backend, device, texts.iter(), Noise::default())?
                .to_vec2()?)
        })
    }

    /// One step on texts and their classes, with each loss times `weight`. Returns the mean loss.
    pub fn learn(
        &mut self,
        batch: &[(String, usize)],
        weight: f32,
        rate: f32,
        seed: u64,
    ) -> Result<f32> {
        let (frozen, device) = (&self.frozen, self.parameters.setup.device.clone());
        self.parameters
            .learn(batch, (rate, seed), |backend, batch, noise| {
                let logits =
                    frozen.logits(backend, &device, batch.iter().map(|(text, _)| text), noise)?;
                Ok(
                    (label_losses(&logits, batch.iter().map(|&(_, class)| class))?
                        * f64::from(weight))?,
                )
            })
    }
}

impl Frozen {
    fn logits<'a>(
        &self,
        backend: &dyn Backend,
        device: &Device,
        texts: impl Iterator<Item = &'a String>,
        noise: Noise,
    ) -> Result<Tensor> {
        let Config {
            hidden_size: width,
            num_hidden_layers: layers,
            ..
        } = self.config;
        let most = MOST_TOKENS.min(self.config.max_position_embeddings);
        let ids =
            texts.map(|text| files::token_ids(&self.tokenizer, text, most, self.words.shape[0]));
        let ids = ids.collect::<Result<Vec<_>>>()?;
        ensure!(
            ids.iter().all(|line| !line.is_empty()),
            "the classifier's tokenizer adds no [CLS]"
        );
        let lines = Arc::new(Lines::new(ids.iter().map(|line| line.iter())));
        let words = lines
            .ids
            .iter()
            .flat_map(|&id| &self.words.values[id as usize * width..][..width]);
        let words = Tensor::from_iter(words.copied(), device)?.reshape(((), width))?;
        let positions: Vec<u32> = lines.positions().map(|place| place as u32).collect();
        let x = (words + backend.embed(POSITIONS, &positions, Dropout::none(positions.len()))?)?;
        let firsts = Arc::new(lines.firsts());
        let (sites, last_sites) = (noise.sites(&lines), noise.other().sites(&firsts));
        let mut x =
            backend.dropout(&backend.layer_norm(&x, "LayerNorm", EPSILON)?, sites.next())?;
        for layer in 0..layers {
            // Only [CLS] is read from the last layer, so no other row is computed there.
            let (queries, rows, sites) = match layer + 1 == layers {
                true => (
                    select(&x, lines.spans.iter().map(|span| span.start))?,
                    &firsts,
                    &last_sites,
                ),
                false => (x.clone(), &lines, &sites),
            };
            let name = format!("layers.{layer}");
            let block = Block {
                backend,
                name,
                heads: self.config.num_attention_heads,
                epsilon: EPSILON,
                sites,
            };
            x = block.attend_and_norm(
                "self_attn",
                &queries,
                &x,
                &Arc::new(Pattern::across(rows, &lines)),
            )?;
            x = block.feed_forward_and_norm(&x)?;
        }
        let pooled = backend.linear(&x, "pooler")?;
        let pooled = if self.config.model_type == "bert" {
            pooled.tanh()?
        } else {
            pooled.relu()?
        };
        backend.linear(&backend.dropout(&pooled, last_sites.next())?, "classifier")
    }
}
