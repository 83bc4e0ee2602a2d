//! Hugging Face's files: weights as safetensors, `config.json` and `tokenizer.json`.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use candle_core::{DType, Device};
use restyle_core::generator::{Architecture, Tensor32, Weights};
use serde_json::{Value, json};
use tokenizers::Tokenizer;

pub fn read_weights(path: &Path) -> Result<Weights> {
    let read = || -> Result<Weights> {
        let tensors = candle_core::safetensors::load(path, &Device::Cpu)?;
        let convert = |(name, tensor): (String, candle_core::Tensor)| {
            let values = tensor.to_dtype(DType::F32)?.flatten_all()?.to_vec1()?;
            Ok((
                name,
                Tensor32 {
                    shape: tensor.dims().to_vec(),
                    values,
                },
            ))
        };
        tensors.into_iter().map(convert).collect()
    };
    read().with_context(|| format!("cannot read the weights in {}", path.display()))
}

pub fn write_weights(path: &Path, weights: &Weights) -> Result<()> {
    let views = weights.iter().map(|(name, tensor)| (name, View(tensor)));
    let metadata = [("format".to_string(), "pt".to_string())];
    safetensors::serialize_to_file(views, Some(metadata.into()), path)
        .with_context(|| format!("cannot write {}", path.display()))
}

struct View<'a>(&'a Tensor32);

impl safetensors::View for View<'_> {
    fn dtype(&self) -> safetensors::Dtype {
        safetensors::Dtype::F32
    }

    fn shape(&self) -> &[usize] {
        &self.0.shape
    }

    fn data(&self) -> Cow<'_, [u8]> {
        self.0
            .values
            .iter()
            .map(|value| value.to_le_bytes())
            .collect::<Vec<_>>()
            .into_flattened()
            .into()
    }

    fn data_len(&self) -> usize {
        size_of_val(self.0.values.as_slice())
    }
}

/// Replaces parts of names, in the order given. A part that starts with `^` counts only at the start.
pub fn renamed(weights: Weights, renames: &[(&str, &str)]) -> Weights {
    let rename = |name: String| {
        let marked = renames.iter().fold(format!("^{name}"), |name, (old, new)| {
            name.replacen(
                old,
                &format!("{}{new}", if old.starts_with('^') { "^" } else { "" }),
                1,
            )
        });
        marked[1..].to_owned()
    };
    weights
        .into_iter()
        .map(|(name, tensor)| (rename(name), tensor))
        .collect()
}

pub fn read_config(path: &Path) -> Result<Architecture> {
    let fields = read_json(path)?;
    let kind = fields["model_type"].as_str().unwrap_or("unknown");
    let mut architecture = Architecture::from_json(kind, without_nulls(&fields))
        .with_context(|| {
            format!("its model type is `{kind}`; choose a T5 or a BART, such as google-t5/t5-small")
        })?
        .with_context(|| {
            format!(
                "{} is not a {}'s config",
                path.display(),
                kind.to_uppercase()
            )
        })?;
    match &mut architecture {
        Architecture::T5(config) => {
            if fields["num_decoder_layers"].is_null() {
                config.num_decoder_layers = config.num_layers;
            }
            // transformers 5 saves every T5 as tied, and marks an untied one this way.
            config.tie_word_embeddings &= fields["scale_decoder_outputs"] != false;
        }
        Architecture::Bart(_) => ensure!(
            fields["scale_embedding"] != true
                && fields["activation_function"]
                    .as_str()
                    .is_none_or(|name| name == "gelu"),
            "only a BART with `gelu` and without `scale_embedding` is supported"
        ),
        Architecture::Gru(_) => {}
    }
    Ok(architecture)
}

fn without_nulls(fields: &Value) -> Value {
    let fields = fields.as_object().into_iter().flatten();
    fields
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key, value.clone()))
        .collect()
}

pub fn write_config(path: &Path, config: &Architecture) -> Result<()> {
    let mut fields = serde_json::to_value(config)?;
    fields["model_type"] = json!(config.kind());
    match config {
        Architecture::T5(_) => fields["architectures"] = json!(["T5ForConditionalGeneration"]),
        Architecture::Bart(_) => {
            fields["architectures"] = json!(["BartForConditionalGeneration"]);
            (fields["pad_token_id"], fields["bos_token_id"]) = (json!(0), json!(0));
            (fields["eos_token_id"], fields["forced_eos_token_id"]) = (json!(1), json!(1));
        }
        Architecture::Gru(_) => {}
    }
    fields["decoder_start_token_id"] = json!(0);
    write_json(path, &fields)
}

/// The pieces of a Unigram tokenizer with their scores, by token id.
pub fn read_pieces(path: &Path) -> Result<Vec<(String, f64)>> {
    serde_json::from_value(read_json(path)?["model"]["vocab"].clone())
        .with_context(|| format!("{} is not a Unigram tokenizer, as T5's is", path.display()))
}

pub fn write_pieces(path: &Path, pieces: &[(String, f64)]) -> Result<()> {
    let spaces = json!({"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"});
    let unknown = pieces.iter().position(|(piece, _)| piece == "<unk>");
    let model = json!({"type": "Unigram", "unk_id": unknown, "vocab": pieces});
    let tokenizer = json!({
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": spaces,
        "decoder": spaces,
        "model": model,
    });
    write_json(path, &tokenizer)
}

pub fn read_json(path: &Path) -> Result<Value> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_json::from_slice(&bytes).with_context(|| format!("{} is not JSON", path.display()))
}

fn write_json(path: &Path, value: &Value) -> Result<()> {
    fs::write(path, format!("{value:#}\n"))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// A tokenizer that neither pads nor cuts.
pub fn read_tokenizer(path: &Path) -> Result<Tokenizer> {
    let read = || -> tokenizers::Result<Tokenizer> {
        let mut tokenizer = Tokenizer::from_file(path)?;
        tokenizer.with_padding(None).with_truncation(None)?;
        Ok(tokenizer)
    };
    read()
        .map_err(anyhow::Error::from_boxed)
        .with_context(|| format!("cannot read {}", path.display()))
}

/// A text's first `most` tokens, each below `vocabulary`.
pub fn token_ids(
    tokenizer: &Tokenizer,
    text: &str,
    most: usize,
    vocabulary: usize,
) -> Result<Vec<u32>> {
    let encoding = tokenizer
        .encode_fast(text, true)
        .map_err(anyhow::Error::from_boxed)?;
    let ids: Vec<u32> = encoding.get_ids().iter().copied().take(most).collect();
    ensure!(
        ids.iter().all(|&id| (id as usize) < vocabulary),
        "a tokenizer has more tokens than its model"
    );
    Ok(ids)
}
