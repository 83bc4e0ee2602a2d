//! The GRU in training against the GRU of a pack, and its gradients against finite differences.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use restyle_core::generator::GruConfig;

use super::*;
use crate::model::{Gru, TextCnn};

/// Token 3 is the mask, and 4 to 6 are styles, of which the last has no markers.
fn model() -> (Gru, Vec<Example>) {
    let config = GruConfig {
        vocab_size: 20,
        width: 18,
        mask: 3,
        candidates: vec![(4, vec![9, 10, 10]), (5, vec![11, 12]), (6, vec![])],
    };
    let example = |(source, target): (&[u32], &[u32])| Example {
        source: source.to_vec(),
        target: target.to_vec(),
    };
    let examples: [(&[u32], &[u32]); 4] = [
        (&[5, 13, 3, 1], &[13, 11, 1]),
        (&[4, 3, 14, 15, 3, 16, 1], &[9, 14, 15, 10, 17, 16, 1]),
        (&[6, 3, 1], &[18, 19, 1]),
        (&[5, 1], &[1]),
    ];
    (
        Gru::new(config, &setup(), &mut ChaCha8Rng::seed_from_u64(0)).unwrap(),
        examples.map(example).to_vec(),
    )
}

#[test]
fn a_pack_gives_the_likelihood_that_training_does() {
    let (mut gru, examples) = model();
    for _ in 0..10 {
        gru.add_reconstruction(&examples, 1.0).unwrap();
        gru.parameters.step(0.01).unwrap();
    }
    let packed = Architecture::Gru(gru.config.clone())
        .generator(&gru.parameters.weights().unwrap())
        .unwrap();
    let (mut total, mut tokens) = (0.0, 0.0);
    for example in &examples {
        let found = -packed
            .read(&example.source)
            .score(std::slice::from_ref(&example.target))[0];
        let mean: f32 = gru
            .reconstruction_loss(std::slice::from_ref(example))
            .unwrap()
            .to_scalar()
            .unwrap();
        let (expected, length) = (
            mean * example.target.len() as f32,
            example.target.len() as f32,
        );
        assert!(
            (found - expected).abs() < 0.02 * length,
            "{found}, not {expected}"
        );
        (total, tokens) = (total + expected, tokens + length);
    }
    assert_close(
        &[gru.add_reconstruction(&examples, 1.0).unwrap()],
        &[total / tokens],
        1e-4,
        "a batch's loss",
    );
}

#[test]
fn both_losses_reach_every_weight_with_the_right_gradient() {
    let classifier = TextCnn::new(20, 8, 3, &setup(), &mut ChaCha8Rng::seed_from_u64(1)).unwrap();
    for is_soft in [false, true] {
        let (mut gru, examples) = model();
        let sources: Vec<_> = examples
            .iter()
            .map(|example| (example.source.clone(), example.source[0] as usize - 4))
            .collect();
        let loss = |gru: &mut Gru, weight: f32| match is_soft {
            true => gru
                .add_classification(&sources, &classifier, weight)
                .unwrap(),
            false => gru.add_reconstruction(&examples, weight).unwrap(),
        };
        loss(&mut gru, 1.0);
        let weights = gru.parameters.weights().unwrap();
        for name in weights.keys() {
            let slope = gradient(&*gru.parameters.backend, name);
            let mut loss_at = |step: f32| {
                let mut moved = weights.clone();
                let values = moved.get_mut(name).unwrap().values.iter_mut();
                values
                    .zip(&slope)
                    .for_each(|(value, part)| *value += step * part / length(&slope));
                gru.parameters.set_weights(&moved).unwrap();
                loss(&mut gru, 0.0)
            };
            // A long step may cross a change of the likeliest token, and a short one drown in rounding.
            let expected = [0.01, 0.003, 0.001, 0.0003]
                .map(|step| (loss_at(step) - loss_at(-step)) / (2.0 * step));
            let found = length(&slope);
            let agrees = |expected: &f32| (found - expected).abs() < 0.05 * found + 5e-5;
            assert!(
                found > 0.0 && expected.iter().any(agrees),
                "{name}: {found}, not {expected:?}"
            );
        }
    }
}
