//! The model that training starts from: loading it, cutting it down, and saving it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hf_hub::{HFClientSync, HFError};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use restyle_core::generator::{T5Config, Tensor32, Weights};

use super::files;
use super::t5::{self, EMBEDDING, UNTIED_HEAD};

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";

#[derive(Clone, Debug, PartialEq)]
pub struct Base {
    /// The name on the hub, or that of the folder or file without the path to it.
    pub name: String,
    pub config: T5Config,
    pub weights: Weights,
    /// The Unigram vocabulary with its scores, by token id. The embedding may have spare rows beyond it.
    pub pieces: Vec<(String, f64)>,
}

impl Base {
    /// Loads a pack, a folder, or else a model on the Hugging Face hub.
    pub fn load(name_dir_or_pack: &str) -> Result<Self> {
        let (name, path) = (name_dir_or_pack, Path::new(name_dir_or_pack));
        let base = if path.is_dir() {
            Self::from_files(&last_part(path), |file| in_folder(path, file))
        } else if path.exists() {
            Self::from_pack(&last_part(path), path)
        } else {
            Self::from_files(name, |file| download(name, file))
        };
        base.and_then(Self::checked)
            .with_context(|| format!("cannot start from the base model `{name}`"))
    }

    fn from_files(name: &str, find: impl Fn(&str) -> Result<PathBuf>) -> Result<Self> {
        // The config comes first, so that a model of another kind is refused before its weights are fetched.
        let config = files::read_config(&find(CONFIG)?)?;
        let pieces = files::read_pieces(&find(TOKENIZER)?)?;
        let weights = files::read_weights(&find(WEIGHTS)?)?;
        Ok(Self {
            name: name.into(),
            config,
            weights,
            pieces,
        })
    }

    fn from_pack(name: &str, path: &Path) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Vocabulary {
            pieces: Vec<(String, f64)>,
        }
        let bytes = fs::read(path)?;
        let pack = restyle_core::pack::Reader::open(&bytes)?;
        let (config, weights) = pack.generator_weights()?;
        let Vocabulary { pieces } = pack.json("vocabulary", "unigram")?;
        Ok(Self {
            name: name.into(),
            config,
            weights,
            pieces,
        })
    }

    /// Also drops the tensors that some checkpoints carry and T5 never reads.
    fn checked(mut self) -> Result<Self> {
        t5::check(&self.config, &self.weights)?;
        let (pieces, rows) = (self.pieces.len(), self.config.vocab_size);
        ensure!(
            pieces <= rows,
            "its tokenizer has {pieces} tokens, but its embedding only {rows}"
        );
        let needed = t5::shapes(&self.config);
        self.weights
            .retain(|name, _| needed.iter().any(|(needed, _)| needed == name));
        Ok(self)
    }

    /// An untrained model, with the spread of each weight that T5 starts from.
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
            config,
            weights,
            pieces,
        }
    }

    /// Keeps at most `count` decoder layers, evenly spread from the first to the last, and at least one.
    pub fn keep_decoder_layers(&mut self, count: usize) {
        let all = self.config.num_decoder_layers;
        let count = count.clamp(1, all);
        let (mut old, rest): (Weights, Weights) = std::mem::take(&mut self.weights)
            .into_iter()
            .partition(|(name, _)| name.starts_with("decoder.block."));
        self.weights = rest;
        for new in 0..count {
            let kept = (new * (all - 1) + (count - 1) / 2) / (count - 1).max(1);
            let prefix = format!("decoder.block.{kept}.");
            for (name, tensor) in old.extract_if(.., |name, _| name.starts_with(&prefix)) {
                self.weights.insert(
                    format!("decoder.block.{new}.{}", &name[prefix.len()..]),
                    tensor,
                );
            }
        }
        self.config.num_decoder_layers = count;
    }

    /// Gives the new token `i` the embedding and piece of the old token `rows[i]`. Repeats are allowed.
    pub fn keep_tokens(&mut self, rows: &[u32]) {
        let width = self.config.d_model;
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
        self.config.vocab_size = rows.len();
    }

    /// Writes a folder that `load` and transformers open.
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

fn in_folder(dir: &Path, file: &str) -> Result<PathBuf> {
    let path = dir.join(file);
    ensure!(
        path.is_file(),
        "the folder has no {file}; it needs {CONFIG}, {TOKENIZER} and {WEIGHTS}"
    );
    Ok(path)
}

/// Whether `name` could be on the hub, so that a mistyped path is never sent there.
fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split('/').count() <= 2 && name.split('/').all(is_part) && !name.ends_with(".restyle")
}

/// The file from the hub's cache on this machine, fetched only if it is not there.
fn download(name: &str, file: &str) -> Result<PathBuf> {
    ensure!(is_hub_name(name), "there is no such file or folder");
    let (owner, model) = hf_hub::split_id(name);
    let repository = HFClientSync::new()?.model(owner, model);
    let get = |cached| {
        repository
            .download_file()
            .filename(file)
            .local_files_only(cached)
            .send()
    };
    match get(true).or_else(|_| get(false)) {
        Ok(path) => Ok(path),
        Err(HFError::EntryNotFound { .. } | HFError::RepoNotFound { .. }) => bail!(
            "it is not a folder here, and the Hugging Face hub has no {file} under that name; \
             check the spelling, or try google-t5/t5-small"
        ),
        Err(error) => Err(error).context(format!(
            "{file} could not be downloaded from the Hugging Face hub; check the name and the network \
             (a private model needs HF_TOKEN), or give `--base` a folder with {CONFIG}, {TOKENIZER} and {WEIGHTS}"
        )),
    }
}
