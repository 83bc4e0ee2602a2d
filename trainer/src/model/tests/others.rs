//! BART, BERT, DistilBERT and GPT-2 against what transformers computes for the tiny ones in `tests/fixtures`.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::de::DeserializeOwned;

use super::*;
use crate::model::{Gpt2, Learner, Parameters, Pretrained};

fn folder(name: &str) -> String {
    format!("../tests/fixtures/models/{name}")
}

fn reference<T: DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&std::fs::read(folder(name) + "/reference.json").unwrap()).unwrap()
}

#[derive(serde::Deserialize)]
struct OfTexts {
    texts: Vec<String>,
    /// A classifier's logits, or a language model's loss and number of tokens.
    outputs: Vec<[f32; 2]>,
    loss: f32,
    gradient_norm: f32,
}

/// The length of the gradient of a first step, of which Adam's mean keeps a tenth.
fn first_gradient_norm(parameters: &Parameters) -> f32 {
    let means = parameters
        .state()
        .unwrap()
        .into_iter()
        .filter(|(name, _)| name.starts_with("mean."));
    10.0 * length(&means.flat_map(|(_, mean)| mean.values).collect::<Vec<_>>())
}

#[test]
fn bart_has_the_logits_loss_and_gradients_of_transformers() {
    let (expected, path): (Reference, _) = (reference("bart"), PathBuf::from(folder("bart")));
    let weights = files::renamed(
        files::read_weights(&path.join("model.safetensors")).unwrap(),
        &[("^model.", "")],
    );
    let config = files::read_config(&path.join("config.json")).unwrap();
    let crate::model::Setup {
        settings,
        device,
        ranks,
    } = setup();
    let mut learner = Learner::new(config, &weights, settings, &device, ranks).unwrap();
    let pairs = expected.sources.into_iter().zip(expected.targets);
    let batch: Vec<Example> = pairs
        .map(|(source, target)| Example { source, target })
        .collect();
    assert_close(
        &learner.logits(&batch).unwrap().concat(),
        &expected.logits.concat().concat(),
        2e-5,
        "logits",
    );
    assert_close(
        &[learner.step(&batch, 0.0, 0).unwrap()],
        &[expected.loss],
        1e-5,
        "loss",
    );
    let state = learner.parameters.state().unwrap();
    assert_eq!(expected.gradient_norms.len(), weights.len());
    for (name, norm) in expected.gradient_norms {
        let found = 10.0 * length(&state[&name.replace("model.", "mean.")].values);
        // A key's bias has no gradient but rounding.
        assert!(
            (found - norm).abs() < 1e-3 * norm + 1e-6,
            "{name}: {found}, not {norm}"
        );
    }
}

#[test]
fn bert_and_distilbert_have_the_logits_loss_and_gradient_of_transformers() {
    for name in ["bert", "distilbert"] {
        let expected: OfTexts = reference(name);
        let pretrained = Pretrained::load(&folder(name), usize::MAX).unwrap();
        let mut model = pretrained
            .classifier(2, &setup(), &mut ChaCha8Rng::seed_from_u64(0))
            .unwrap();
        assert_close(
            &model.logits(&expected.texts).unwrap().concat(),
            expected.outputs.as_flattened(),
            2e-5,
            name,
        );
        let batch: Vec<_> = expected
            .texts
            .into_iter()
            .zip([0, 1].into_iter().cycle())
            .collect();
        assert_close(
            &[model.learn(&batch, 1.0, 0.0, 0).unwrap()],
            &[expected.loss],
            2e-5,
            name,
        );
        assert_close(
            &[first_gradient_norm(&model.parameters)],
            &[expected.gradient_norm],
            1e-3,
            name,
        );
    }
}

#[test]
fn gpt2_has_the_losses_and_gradient_of_transformers() {
    let (expected, mut model): (OfTexts, _) = (
        reference("gpt2"),
        Gpt2::load(&folder("gpt2"), &setup()).unwrap(),
    );
    for ((loss, tokens), expected) in model
        .surprise(&expected.texts)
        .unwrap()
        .into_iter()
        .zip(&expected.outputs)
    {
        assert_close(&[loss, tokens as f32], expected, 2e-5, "loss and tokens");
    }
    assert_close(
        &[model.learn(&expected.texts, 0.0, 0).unwrap()],
        &[expected.loss],
        2e-5,
        "loss",
    );
    assert_close(
        &[first_gradient_norm(&model.parameters)],
        &[expected.gradient_norm],
        1e-3,
        "gradient",
    );
}

#[test]
fn a_model_of_another_kind_is_named() {
    let error = |result: anyhow::Result<()>| format!("{:#}", result.unwrap_err());
    assert!(error(Pretrained::load(&folder("gpt2"), 2).map(drop)).contains("choose a BERT"));
    assert!(error(Gpt2::load(&folder("bert"), &setup()).map(drop)).contains("choose a GPT-2"));
}
