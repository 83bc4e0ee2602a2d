//! The engine against what Hugging Face transformers computes for the tiny models in `tests/fixtures`.

use safetensors::SafeTensors;
use safetensors::tensor::TensorView;
use serde::Deserialize;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::{Architecture, Tensor32, Weights};

macro_rules! fixture {
    ($name:literal: $($file:literal),+) => {
        [$(&include_bytes!(concat!("../../../tests/fixtures/", $name, "/", $file))[..]),+]
    };
}

#[derive(Deserialize)]
struct Reference {
    sources: Vec<Vec<u32>>,
    targets: Vec<Vec<u32>>,
    /// `[example, step, token]`.
    logits: Vec<Vec<Vec<f32>>>,
}

fn tensor((name, view): (&str, TensorView)) -> (String, Tensor32) {
    let values = view
        .data()
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f32::from_le_bytes);
    (
        name.trim_start_matches("model.").to_owned(),
        Tensor32 {
            shape: view.shape().to_vec(),
            values: values.collect(),
        },
    )
}

/// Compares every token at every step. The tolerances, in nats, are those of 8-bit weights.
fn check([config, weights, reference]: [&[u8]; 3]) {
    let weights: Weights = SafeTensors::deserialize(weights)
        .unwrap()
        .iter()
        .map(tensor)
        .collect();
    let config: serde_json::Value = serde_json::from_slice(config).unwrap();
    let architecture =
        Architecture::from_json(config["model_type"].as_str().unwrap(), config.clone());
    let model = architecture.unwrap().unwrap().generator(&weights).unwrap();
    let Reference {
        sources,
        targets,
        logits,
    } = serde_json::from_slice(reference).unwrap();
    let mut errors = Vec::new();
    for ((source, target), logits) in sources.iter().zip(&targets).zip(&logits) {
        let mut reading = model.read(source);
        for (step, logits) in logits.iter().enumerate() {
            let prefix = &target[..step];
            let before = reading.score(&[prefix.to_vec()])[0];
            let normalizer = logits.iter().map(|logit| logit.exp()).sum::<f32>().ln();
            for (token, logit) in (0..).zip(logits) {
                let found = reading.score(&[[prefix, &[token]].concat()])[0] - before;
                errors.push((found - (logit - normalizer)).abs());
            }
        }
    }
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    let worst = errors.into_iter().fold(0.0, f32::max);
    assert!(mean < 0.02 && worst < 0.1, "mean {mean}, worst {worst}");
}

#[test]
fn a_tied_relu_model_gives_transformers_log_probabilities() {
    check(fixture!("t5/relu": "config.json", "model.safetensors", "reference.json"));
}

#[test]
fn an_untied_gated_model_gives_transformers_log_probabilities() {
    check(fixture!("t5/gated": "config.json", "model.safetensors", "reference.json"));
}

#[test]
fn a_bart_gives_transformers_log_probabilities() {
    check(fixture!("models/bart": "config.json", "model.safetensors", "reference.json"));
}
