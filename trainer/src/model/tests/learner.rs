//! The training step as a whole.

use candle_core::{Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use restyle_core::generator::Slot as Layout;
use restyle_core::pack::Bits;

use super::*;
use crate::model::t5::EMBEDDING;
use crate::model::{Learner, LearnerSettings, device};
use crate::ranks::Ranks;

fn learner(fixture: &Fixture, settings: LearnerSettings, device: &Device) -> Learner {
    Learner::new(
        &fixture.config,
        &fixture.weights,
        settings,
        device,
        Ranks::single(),
    )
    .unwrap()
}

fn train(learner: &mut Learner, batch: &[Example], seeds: std::ops::Range<u64>) -> Weights {
    for seed in seeds {
        learner.step(batch, 1e-3, seed).unwrap();
    }
    learner.parameters.state().unwrap()
}

#[test]
fn a_batch_is_learned_by_heart() {
    for fixture in fixtures() {
        let mut learner = learner(&fixture, LearnerSettings::default(), &device());
        assert_close(
            &[learner.loss(&fixture.batch).unwrap()],
            &[fixture.reference.loss],
            1e-5,
            "loss",
        );
        for seed in 0..150 {
            learner.step(&fixture.batch, 1e-2, seed).unwrap();
        }
        assert!(learner.loss(&fixture.batch).unwrap() < 0.1);
    }
}

#[test]
fn steps_equal_candles_adamw_on_clipped_gradients() {
    let [fixture, _] = fixtures();
    let settings = LearnerSettings {
        dropout: 0.0,
        weight_decay: 0.5,
        clip: 0.1,
        ..Default::default()
    };
    let mut learner = learner(&fixture, settings, &device());
    let tensor = |values: &[f32]| Tensor::new(values, &Device::Cpu).unwrap();
    let expected = Var::from_tensor(&tensor(&fixture.weights[EMBEDDING].values)).unwrap();
    let parameters = ParamsAdamW {
        lr: 0.01,
        weight_decay: 0.5,
        ..Default::default()
    };
    let mut adamw = AdamW::new(vec![expected.clone()], parameters).unwrap();
    for seed in 0..3 {
        let mut backend = Fused::new(&learner.weights().unwrap()).unwrap();
        backend
            .backward(&fixture.mean_loss(&backend, Noise::default()))
            .unwrap();
        let all: Vec<f32> = fixture
            .weights
            .keys()
            .flat_map(|name| gradient(&backend, name))
            .collect();
        assert!(length(&all) > settings.clip);
        let clipped =
            tensor(&gradient(&backend, EMBEDDING)) * f64::from(settings.clip / length(&all));
        adamw
            .backward_step(&expected.mul(&clipped.unwrap()).unwrap().sum_all().unwrap())
            .unwrap();
        learner.step(&fixture.batch, 0.01, seed).unwrap();
    }
    let actual = &learner.weights().unwrap()[EMBEDDING].values;
    assert_close(actual, &expected.to_vec1::<f32>().unwrap(), 1e-5, EMBEDDING);
}

#[test]
fn a_restored_learner_goes_on_bit_for_bit_on_any_number_of_threads() {
    let settings = LearnerSettings {
        relative_rates: true,
        ..Default::default()
    };
    for mut fixture in fixtures() {
        let mut first = learner(&fixture, settings, &Device::Cpu);
        let halfway = train(&mut first, &fixture.batch, 0..2);
        let expected = train(&mut first, &fixture.batch, 2..4);
        let file = tempfile::NamedTempFile::new().unwrap();
        files::write_weights(file.path(), &halfway).unwrap();
        fixture.weights = first.weights().unwrap();
        for threads in [1, 5] {
            let mut second = learner(&fixture, settings, &Device::Cpu);
            second
                .parameters
                .restore(&files::read_weights(file.path()).unwrap())
                .unwrap();
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            assert!(pool.install(|| train(&mut second, &fixture.batch, 2..4)) == expected);
        }
    }
}

#[test]
fn the_seed_decides_the_dropout() {
    let [fixture, _] = fixtures();
    let mut learner = learner(&fixture, LearnerSettings::default(), &Device::Cpu);
    let [a, b, c] = [1, 2, 1].map(|seed| learner.step(&fixture.batch, 0.0, seed).unwrap());
    assert!(a != b && a == c);
}

#[test]
fn micro_batches_equal_the_whole_batch() {
    for fixture in fixtures() {
        let [whole, parts] = [0, 3].map(|micro_batch| {
            let settings = LearnerSettings {
                micro_batch,
                ..Default::default()
            };
            train(
                &mut learner(&fixture, settings, &device()),
                &fixture.batch,
                0..2,
            )
        });
        for (name, expected) in &whole {
            assert_close(&parts[name].values, &expected.values, 1e-3, name);
        }
    }
}

#[test]
fn relative_rates_move_larger_weights_further() {
    let [fixture, _] = fixtures();
    let settings = LearnerSettings {
        relative_rates: true,
        weight_decay: 0.0,
        ..Default::default()
    };
    let after = train(
        &mut learner(&fixture, settings, &device()),
        &fixture.batch,
        0..1,
    );
    // Adam's first step is the rate itself. The median matrix has a spread of 1/√32.
    for (name, scale) in [
        (EMBEDDING, 32f32.sqrt()),
        ("encoder.block.0.layer.0.SelfAttention.q.weight", 0.4),
    ] {
        let moves = after[name]
            .values
            .iter()
            .zip(&fixture.weights[name].values)
            .map(|(a, b)| (a - b).abs());
        assert_close(&[moves.fold(0.0, f32::max)], &[1e-3 * scale], 0.1, name);
    }
}

#[test]
fn a_step_that_is_not_finite_changes_nothing() {
    let [_, mut fixture] = fixtures();
    let unused = 39 * fixture.config.d_model;
    fixture.weights.get_mut(EMBEDDING).unwrap().values[unused] = f32::INFINITY;
    let [good, bad] = [5, 39].map(|id| {
        [Example {
            source: vec![id, 1],
            target: vec![6, 1],
        }]
    });
    let [mut failed, mut fresh] =
        [(); 2].map(|()| learner(&fixture, Default::default(), &Device::Cpu));
    assert!(
        failed
            .step(&bad, 1e-3, 0)
            .unwrap_err()
            .to_string()
            .contains("diverged")
    );
    assert!(train(&mut failed, &good, 0..1) == train(&mut fresh, &good, 0..1));
}

#[test]
fn bad_batches_and_foreign_states_are_refused() {
    let [mut relu, gated] =
        fixtures().map(|fixture| learner(&fixture, Default::default(), &device()));
    let before = relu.parameters.state().unwrap();
    let example = |source| {
        vec![Example {
            source,
            target: vec![1],
        }]
    };
    for (batch, reason) in [
        (vec![], "no examples"),
        (example(vec![]), "no tokens"),
        (example(vec![40]), "token 40"),
    ] {
        assert!(
            relu.step(&batch, 1e-3, 0)
                .unwrap_err()
                .to_string()
                .contains(reason)
        );
    }
    assert!(
        relu.parameters
            .restore(&gated.parameters.state().unwrap())
            .unwrap_err()
            .to_string()
            .contains("another model")
    );
    assert!(relu.parameters.state().unwrap() == before);
}

#[test]
fn running_out_of_gpu_memory_comes_with_advice() {
    let advised = |text: &'static str| device::advise_on_memory(anyhow::anyhow!(text)).to_string();
    assert!(
        advised("DriverError(CUDA_ERROR_OUT_OF_MEMORY, \"out of memory\")").contains("micro_batch")
    );
    assert_eq!(advised("shape mismatch"), "shape mismatch");
}

#[test]
#[cfg(not(feature = "cuda"))]
fn asking_for_cuda_without_it_says_how_to_get_it() {
    let error = device::choose_device(device::DeviceChoice::Cuda).unwrap_err();
    assert!(error.to_string().contains("--features cuda"));
    assert!(
        device::choose_device(device::DeviceChoice::Auto)
            .unwrap()
            .is_cpu()
    );
}

#[test]
fn settled_weights_are_those_of_the_pack_and_the_rest_go_on_learning() {
    let [fixture, _] = fixtures();
    let fresh = || learner(&fixture, LearnerSettings::default(), &device());
    let mut settling = fresh();
    settling.parameters.settle(0.5, Bits::Four).unwrap();
    train(&mut settling, &fixture.batch, 0..3);
    let weights = settling.weights().unwrap();
    let is_matrix = |name: &str| Layout::is_matrix(name, &weights[name].shape);
    let matrices = weights.keys().filter(|name| is_matrix(name));
    let (still, moved): (Vec<_>, Vec<_>) =
        matrices.partition(|&name| weights[name].values == fixture.weights[name].values);
    assert!(still.len().abs_diff(moved.len()) <= 1);

    settling.parameters.settle(1.0, Bits::Four).unwrap();
    let (mut rounded, mut packed) = (weights.clone(), fresh());
    for (_, tensor) in rounded.iter_mut().filter(|(name, _)| is_matrix(name)) {
        tensor.values = Bits::Four.rounded(tensor.values.clone()).unwrap();
    }
    let mut loss = |weights| {
        packed.parameters.set_weights(weights).unwrap();
        packed.loss(&fixture.batch).unwrap()
    };
    let settled = settling.loss(&fixture.batch).unwrap();
    assert_close(&[settled], &[loss(&rounded)], 1e-6, "loss");
    assert!((settled - loss(&weights)).abs() > 1e-4);
}
