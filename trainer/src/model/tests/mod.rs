//! Tests of the model, and what they share. With the `cuda` feature they need a GPU, and use it.

mod base;
mod gru;
mod learner;
mod others;
mod references;
mod search;
mod twins;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use candle_core::Device;
use restyle_core::generator::{Architecture, T5Config, Weights};

use super::backend::{Backend, Slot};
use super::dropout::Noise;
use super::fused::Fused;
use super::learner::{Seq2Seq, token_losses};
use super::t5::T5;
use super::{Example, files};

const NOISE: Noise = Noise {
    rate: 0.2,
    seed: 7,
    first_example: 3,
};

/// A tiny model, and what transformers computes with it.
struct Fixture {
    folder: PathBuf,
    config: T5Config,
    weights: Weights,
    batch: Vec<Example>,
    reference: Reference,
}

#[derive(serde::Deserialize)]
struct Reference {
    sources: Vec<Vec<u32>>,
    targets: Vec<Vec<u32>>,
    logits: Vec<Vec<Vec<f32>>>,
    loss: f32,
    gradient_norms: BTreeMap<String, f32>,
}

fn fixtures() -> [Fixture; 2] {
    ["relu", "gated"].map(|name| {
        // Relative to the package, where cargo and the GPU bundle both run tests.
        let folder = Path::new("../tests/fixtures/t5").join(name);
        let reference = std::fs::read(folder.join("reference.json")).unwrap();
        let reference: Reference = serde_json::from_slice(&reference).unwrap();
        let pairs = reference
            .sources
            .iter()
            .cloned()
            .zip(reference.targets.iter().cloned());
        Fixture {
            config: as_t5(&files::read_config(&folder.join("config.json")).unwrap()),
            weights: files::read_weights(&folder.join("model.safetensors")).unwrap(),
            batch: pairs
                .map(|(source, target)| Example { source, target })
                .collect(),
            reference,
            folder,
        }
    })
}

/// In full f32, unlike the device that `choose_device` opens, so that tolerances can be tight.
fn device() -> Device {
    if cfg!(feature = "cuda") {
        Device::new_cuda(0).unwrap()
    } else {
        Device::Cpu
    }
}

/// The CPU's backend, and one on `device()` to check it by.
fn backends(weights: &Weights) -> [Box<dyn Backend>; 2] {
    #[cfg(feature = "cuda")]
    use super::cuda::Cuda as Twin;
    #[cfg(not(feature = "cuda"))]
    use super::plain::Plain as Twin;
    [
        Box::new(Fused::new(weights).unwrap()),
        Box::new(Twin::new(weights, &device()).unwrap()),
    ]
}

impl Fixture {
    fn mean_loss(&self, backend: &dyn Backend, noise: Noise) -> candle_core::Tensor {
        let model = T5 {
            config: &self.config,
            backend,
        };
        token_losses(&model, backend, &self.batch, noise)
            .unwrap()
            .mean_all()
            .unwrap()
    }

    fn logits(&self, backend: &dyn Backend, batch: &[Example]) -> Vec<Vec<f32>> {
        let model = T5 {
            config: &self.config,
            backend,
        };
        let states = model.states(batch, Noise::default()).unwrap();
        backend
            .linear(&states, model.head())
            .unwrap()
            .to_vec2()
            .unwrap()
    }
}

fn as_t5(architecture: &Architecture) -> T5Config {
    match architecture {
        Architecture::T5(config) => config.clone(),
        other => panic!("{other:?} is not a T5"),
    }
}

/// Without dropout or clipping.
fn setup() -> super::Setup {
    let settings = super::LearnerSettings {
        dropout: 0.0,
        clip: 0.0,
        ..Default::default()
    };
    super::Setup {
        settings,
        device: device(),
        ranks: crate::ranks::Ranks::single(),
    }
}

fn gradient(backend: &dyn Backend, name: &str) -> Vec<f32> {
    backend.read(Slot::Gradient, name).unwrap().values
}

fn length(values: &[f32]) -> f32 {
    values.iter().map(|value| value * value).sum::<f32>().sqrt()
}

/// `tolerance` is a share of the largest expected value.
#[track_caller]
fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32, what: &str) {
    assert_eq!(actual.len(), expected.len(), "{what}");
    let bound = tolerance
        * expected
            .iter()
            .fold(0.0, |most, value| value.abs().max(most));
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!(
            (actual - expected).abs() <= bound,
            "{what}[{index}]: {actual}, not {expected}"
        );
    }
}
