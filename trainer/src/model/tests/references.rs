//! Both backends against transformers, candle-transformers and finite differences.

use candle_core::{DType, Tensor};
use candle_transformers::models::t5 as second_opinion;

use super::*;

#[test]
fn logits_equal_those_of_transformers() {
    for fixture in fixtures() {
        for backend in backends(&fixture.weights) {
            let logits = fixture.logits(&*backend, &fixture.batch);
            assert_close(
                &logits.concat(),
                &fixture.reference.logits.concat().concat(),
                2e-5,
                "logits",
            );
        }
    }
}

#[test]
fn the_loss_and_every_weights_gradient_are_as_large_as_in_transformers() {
    for fixture in fixtures() {
        assert!(
            fixture
                .reference
                .gradient_norms
                .keys()
                .eq(fixture.weights.keys())
        );
        for mut backend in backends(&fixture.weights) {
            let loss = fixture.mean_loss(&*backend, Noise::default());
            assert_close(
                &[loss.to_scalar().unwrap()],
                &[fixture.reference.loss],
                1e-5,
                "loss",
            );
            backend.backward(&loss).unwrap();
            for (name, &norm) in &fixture.reference.gradient_norms {
                assert!(norm > 0.0);
                assert_close(&[length(&gradient(&*backend, name))], &[norm], 1e-4, name);
            }
        }
    }
}

#[test]
fn gradients_equal_finite_differences_under_dropout() {
    for fixture in fixtures() {
        let mut backend = Fused::new(&fixture.weights).unwrap();
        backend
            .backward(&fixture.mean_loss(&backend, NOISE))
            .unwrap();
        for (name, weight) in &fixture.weights {
            // Along the gradient, the slope is the gradient's length.
            let direction = gradient(&backend, name);
            let slope = length(&direction);
            let step = 3e-4 / slope;
            let mut loss_at = |distance: f32| {
                let mut moved = weight.clone();
                for (value, direction) in moved.values.iter_mut().zip(&direction) {
                    *value += distance * direction / slope;
                }
                backend.write(Slot::Weight, name, &moved).unwrap();
                fixture
                    .mean_loss(&backend, NOISE)
                    .to_scalar::<f32>()
                    .unwrap()
            };
            assert_close(
                &[(loss_at(step) - loss_at(-step)) / (2.0 * step)],
                &[slope],
                0.02,
                name,
            );
            loss_at(0.0);
        }
    }
}

#[test]
fn candle_transformers_agrees_on_a_short_line() {
    let [fixture, _] = fixtures();
    let mut fields = serde_json::to_value(&fixture.config).unwrap();
    let unused = serde_json::json!({
        "dropout_rate": 0.0, "initializer_factor": 1.0, "is_encoder_decoder": true,
        "use_cache": false, "pad_token_id": 0, "eos_token_id": 1,
    });
    fields
        .as_object_mut()
        .unwrap()
        .extend(unused.as_object().unwrap().clone());
    let bytes = std::fs::read(fixture.folder.join("model.safetensors")).unwrap();
    let weights =
        candle_nn::VarBuilder::from_buffered_safetensors(bytes, DType::F32, &Device::Cpu).unwrap();
    let config = serde_json::from_value(fields).unwrap();
    let mut theirs = second_opinion::T5ForConditionalGeneration::load(weights, &config).unwrap();

    // Their decoder has the wrong position buckets beyond a distance of 8.
    let example = &fixture.batch[2];
    let line = |ids: &[u32]| {
        Tensor::new(ids, &Device::Cpu)
            .unwrap()
            .unsqueeze(0)
            .unwrap()
    };
    let read = [0, example.target[0], example.target[1]];
    let last = theirs
        .forward(&line(&example.source), &line(&read))
        .unwrap();
    // They multiply tied logits by √d_model, where T5 divides by it.
    let last = (last / fixture.config.d_model as f64)
        .unwrap()
        .to_vec2::<f32>()
        .unwrap();

    let backend = &Fused::new(&fixture.weights).unwrap();
    let ours = fixture.logits(backend, std::slice::from_ref(example));
    assert_close(&ours[2], &last[0], 2e-5, "logits");
}
