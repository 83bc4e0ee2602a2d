//! Hugging Face's files: weights as safetensors, `config.json` and `tokenizer.json`.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use candle_core::{DType, Device};
use restyle_core::generator::{T5Config, Tensor32, Weights};
use serde_json::{Value, json};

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

pub fn read_config(path: &Path) -> Result<T5Config> {
    let fields = read_json(path)?;
    let kind = fields["model_type"].as_str().unwrap_or("unknown");
    ensure!(
        kind == "t5",
        "its model type is `{kind}`; choose a T5, such as google-t5/t5-small"
    );
    let mut config: T5Config = serde_json::from_value(without_nulls(&fields))
        .with_context(|| format!("{} is not a T5's config", path.display()))?;
    if fields["num_decoder_layers"].is_null() {
        config.num_decoder_layers = config.num_layers;
    }
    // transformers 5 saves every T5 as tied, and marks an untied one this way.
    config.tie_word_embeddings &= fields["scale_decoder_outputs"] != false;
    Ok(config)
}

fn without_nulls(fields: &Value) -> Value {
    let fields = fields.as_object().into_iter().flatten();
    fields
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key, value.clone()))
        .collect()
}

pub fn write_config(path: &Path, config: &T5Config) -> Result<()> {
    let mut fields = serde_json::to_value(config)?;
    fields["model_type"] = json!("t5");
    fields["architectures"] = json!(["T5ForConditionalGeneration"]);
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

fn read_json(path: &Path) -> Result<Value> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_json::from_slice(&bytes).with_context(|| format!("{} is not JSON", path.display()))
}

fn write_json(path: &Path, value: &Value) -> Result<()> {
    fs::write(path, format!("{value:#}\n"))
        .with_context(|| format!("cannot write {}", path.display()))
}
