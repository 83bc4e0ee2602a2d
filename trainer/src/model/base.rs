//! The model that training starts from: loading it, cutting it down, and saving it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use restyle_core::generator::{Architecture, T5Config, Tensor32, Weights};
use restyle_core::pack::Reader;

use super::hub::{self, CONFIG, TOKENIZER, WEIGHTS};
use super::t5::{self, EMBEDDING, UNTIED_HEAD};
use super::{bpe, files, learner, parameters};

#[derive(Clone, Debug, PartialEq)]
pub struct Base {
    /// The name on the hub, or that of the folder or file without the path to it.
    pub name: String,
    pub config: Architecture,
    pub weights: Weights,
    /// The Unigram vocabulary with its scores, by token id. The embedding may have spare rows beyond it.
    pub pieces: Vec<(String, f64)>,
}

impl Base {
    /// Loads a pack, a folder, or else a model on the Hugging Face hub.
    pub fn load(name_dir_or_pack: &str) -> Result<Self> {
        let (name, path) = (name_dir_or_pack, Path::new(name_dir_or_pack));
        let base = if path.is_dir() {
            Self::from_files(&last_part(path), name)
        } else if path.exists() {
            Self::from_pack_file(path)
        } else {
            Self::from_files(name, name)
        };
        base.with_context(|| format!("cannot start from the base model `{name}`"))
    }

    fn from_files(name: &str, source: &str) -> Result<Self> {
        // The config comes first, so that a model of another kind is refused before its weights are fetched.
        let config = files::read_config(&hub::find(source, CONFIG)?)?;
        let tokenizer = hub::find(source, TOKENIZER)?;
        let from_bpe = bpe::read(&tokenizer)?;
        let pieces = match &from_bpe {
            Some(converted) => converted.pieces.clone(),
            None => files::read_pieces(&tokenizer)?,
        };
        let weights = files::read_weights(&hub::find(source, WEIGHTS)?)?;
        let bias = weights
            .get("final_logits_bias")
            .map_or(&[][..], |bias| &bias.values);
        ensure!(
            bias.iter().all(|&value| value == 0.0),
            "its final_logits_bias is not zero, which is not supported"
        );
        let weights = files::renamed(weights, &[("^model.", "")]);
        let mut base = Self {
            name: name.into(),
            config,
            weights,
            pieces,
        }
        .checked()?;
        if let Some(converted) = from_bpe {
            base.keep_tokens(&converted.order);
        }
        Ok(base)
    }

    fn from_pack_file(path: &Path) -> Result<Self> {
        Self::from_pack(&last_part(path), &Reader::open(&fs::read(path)?)?, 0)
    }

    /// One of a pack's generators.
    pub fn from_pack(name: &str, pack: &Reader, index: usize) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Vocabulary {
            pieces: Vec<(String, f64)>,
        }
        let (config, weights) = pack.generator_weights(index)?;
        let Vocabulary { pieces } = pack.json("vocabulary", "unigram")?;
        Self {
            name: name.into(),
            config,
            weights,
            pieces,
        }
        .checked()
    }

    /// Also drops the tensors that some checkpoints carry and the model never reads.
    fn checked(mut self) -> Result<Self> {
        let needed = learner::shapes(&self.config, &self.weights)?;
        parameters::check(&needed, &self.weights)?;
        let (pieces, rows) = (self.pieces.len(), self.config.vocab_size());
        ensure!(
            pieces <= rows,
            "its tokenizer has {pieces} tokens, but its embedding only {rows}"
        );
        self.weights
            .retain(|name, _| needed.iter().any(|(needed, _)| needed == name));
        Ok(self)
    }

    /// An untrained T5, with the spread of each weight that T5 starts from.
    pub fn random(config: T5Config, pieces: Vec<(String, f64)>, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let draw = |(name, shape): (String, Vec<usize>)| {
            let size = shape.iter().product();
            let variance = match name.rsplit('.').nth(1) {
                Some("shared") => 1.0,
                // T5 does not divide scores by √d_kv; the queries start that much smaller.
                Some("q") => 1.0 / (config.d_model * config.d_kv) as f32,
                Some("relative_attention_bias") => 1.0 / config.d_model as f32,
                _ => 1.0 / shape[shape.len() - 1] as f32,
            };
            let bound = (3.0 * variance).sqrt();
            let values = match shape.len() {
                1 => vec![1.0; size],
                _ => (0..size).map(|_| rng.random_range(-bound..bound)).collect(),
            };
            (name, Tensor32 { shape, values })
        };
        let weights = t5::shapes(&config).into_iter().map(draw).collect();
        Self {
            name: "random".into(),
            config: Architecture::T5(config),
            weights,
            pieces,
        }
    }

    /// Keeps at most `count` decoder layers, evenly spread from the first to the last, and at least one.
    pub fn keep_decoder_layers(&mut self, count: usize) {
        let (layers, stack) = match &mut self.config {
            Architecture::T5(config) => (&mut config.num_decoder_layers, "decoder.block."),
            Architecture::Bart(config) => (&mut config.decoder_layers, "decoder.layers."),
            Architecture::Gru(_) => return,
        };
        let all = *layers;
        let count = count.clamp(1, all);
        let (mut old, rest): (Weights, Weights) = std::mem::take(&mut self.weights)
            .into_iter()
            .partition(|(name, _)| name.starts_with(stack));
        self.weights = rest;
        for new in 0..count {
            let kept = (new * (all - 1) + (count - 1) / 2) / (count - 1).max(1);
            let prefix = format!("{stack}{kept}.");
            for (name, tensor) in old.extract_if(.., |name, _| name.starts_with(&prefix)) {
                self.weights
                    .insert(format!("{stack}{new}.{}", &name[prefix.len()..]), tensor);
            }
        }
        *layers = count;
    }

    /// Gives the new token `i` the embedding and piece of the old token `rows[i]`. Repeats are allowed.
    pub fn keep_tokens(&mut self, rows: &[u32]) {
        let width = self.weights[EMBEDDING].shape[1];
        for name in [EMBEDDING, UNTIED_HEAD] {
            if let Some(table) = self.weights.get_mut(name) {
                let kept = rows
                    .iter()
                    .flat_map(|&row| &table.values[row as usize * width..][..width]);
                *table = Tensor32 {
                    shape: vec![rows.len(), width],
                    values: kept.copied().collect(),
                };
            }
        }
        let piece = |&row: &u32| match self.pieces.get(row as usize) {
            Some(piece) => piece.clone(),
            None => (format!("<spare_{row}>"), 0.0),
        };
        self.pieces = rows.iter().map(piece).collect();
        *match &mut self.config {
            Architecture::T5(config) => &mut config.vocab_size,
            Architecture::Bart(config) => &mut config.vocab_size,
            Architecture::Gru(config) => &mut config.vocab_size,
        } = rows.len();
    }

    /// Its weights, with `other`'s values for each weight and token that both have.
    pub fn weights_from(&self, other: &Base) -> Weights {
        let pieces = other.pieces.iter().map(|(piece, _)| piece);
        let places: HashMap<_, usize> = pieces.zip(0..).collect();
        let mut weights = self.weights.clone();
        for (name, tensor) in &mut weights {
            match other.weights.get(name) {
                Some(table) if [EMBEDDING, UNTIED_HEAD].contains(&name.as_str()) => {
                    let width = table.shape[1];
                    for (row, (piece, _)) in tensor.values.chunks_mut(width).zip(&self.pieces) {
                        if let Some(place) = places.get(piece) {
                            row.copy_from_slice(&table.values[place * width..][..width]);
                        }
                    }
                }
                Some(same) if same.shape == tensor.shape => tensor.clone_from(same),
                _ => {}
            }
        }
        weights
    }

    /// Writes a folder that `load` opens, and for a T5 or a BART transformers too.
    pub fn save(&self, dir: &Path) -> Result<()> {
        fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))?;
        files::write_config(&dir.join(CONFIG), &self.config)?;
        files::write_pieces(&dir.join(TOKENIZER), &self.pieces)?;
        files::write_weights(&dir.join(WEIGHTS), &self.weights)
    }
}

fn last_part(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}
