//! Each fused op against its plain twin, in values and in gradients, under dropout.

use std::sync::Arc;

use candle_core::{Tensor, Var};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::model::Base;
use crate::model::backend::{Gelu, Update};
use crate::model::batch::{Lines, Pattern};
use crate::model::dropout::Sites;
use crate::model::parameters::{biased, untrained};
use crate::model::t5::{EMBEDDING, position_bias, sublayer};

/// Sizes that leave a remainder after every kernel's blocks.
fn model(feed_forward: &str) -> Base {
    let config = T5Config {
        vocab_size: 77,
        d_model: 70,
        d_kv: 67,
        d_ff: 150,
        num_heads: 3,
        num_layers: 1,
        num_decoder_layers: 1,
        feed_forward_proj: feed_forward.into(),
        ..T5Config::default()
    };
    Base::random(config, Vec::new(), 1)
}

/// Lines of these lengths.
fn lines(lengths: [u32; 3]) -> Arc<Lines> {
    let example = |length| Example {
        source: (0..length).collect(),
        target: Vec::new(),
    };
    Arc::new(Lines::sources(&lengths.map(example)))
}

const QUERIES: [u32; 3] = [35, 1, 7];
const KEYS: [u32; 3] = [4, 37, 1];

fn random(shape: &[usize], seed: u64, device: &Device) -> Tensor {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let values = (0..shape.iter().product()).map(|_| rng.random_range(-0.5f32..1.5));
    Tensor::from_iter(values, device)
        .unwrap()
        .reshape(shape)
        .unwrap()
}

fn flat(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

/// `op` gets a row of `x` for each query, a row of memory for each key, and dropout for `x`.
fn assert_twins(
    base: &Base,
    op: impl Fn(&dyn Backend, &Tensor, &Tensor, &Sites) -> anyhow::Result<Tensor>,
) {
    let [fused, plain] = backends(&base.weights);
    let [actual, expected] =
        [(fused, Device::Cpu), (plain, device())].map(|(mut backend, device)| {
            let inputs = [QUERIES, KEYS].map(|lengths| {
                let shape = [lines(lengths).ids.len(), as_t5(&base.config).d_model];
                Var::from_tensor(&random(&shape, lengths[0].into(), &device)).unwrap()
            });
            let run = |backend: &dyn Backend| {
                let sites =
                    Sites::new(NOISE.rate, NOISE.seed, NOISE.first_example, &lines(QUERIES));
                let y = op(backend, &inputs[0], &inputs[1], &sites).unwrap();
                (
                    flat(&y),
                    y.mul(&random(y.dims(), 0, y.device()))
                        .unwrap()
                        .sum_all()
                        .unwrap(),
                )
            };
            let (output, loss) = run(&*backend);
            backend.backward(&loss).unwrap();
            let mut results: BTreeMap<String, Vec<f32>> = base
                .weights
                .keys()
                .map(|name| (name.clone(), gradient(&*backend, name)))
                .collect();
            assert!(results.values().any(|gradient| length(gradient) > 0.0));
            let gradients = run(&*backend).1.backward().unwrap();
            for (name, input) in ["x", "memory"].into_iter().zip(&inputs) {
                results.insert(
                    name.into(),
                    gradients.get(input).map(flat).unwrap_or_default(),
                );
            }
            results.insert("output".into(), output);
            results
        });
    for (name, expected) in &expected {
        assert_close(&actual[name], expected, 1e-4, name);
    }
}

#[test]
fn embedding() {
    assert_twins(&model("relu"), |b, _, _, sites| {
        b.embed(EMBEDDING, &lines(QUERIES).ids, sites.next())
    });
}

#[test]
fn norm() {
    assert_twins(&model("relu"), |b, x, _, sites| {
        b.norm(x, "encoder.final_layer_norm.weight", 1e-6, sites.next())
    });
}

#[test]
fn self_attention_both_ways_and_causal() {
    let base = model("relu");
    for (stack, causal) in [("encoder", false), ("decoder", true)] {
        let pattern = Arc::new(Pattern::within(
            &lines(QUERIES),
            causal,
            position_bias(stack),
            &as_t5(&base.config),
        ));
        assert_twins(&base, |b, x, _, sites| {
            b.attend(
                x,
                None,
                &pattern,
                sublayer(&as_t5(&base.config), stack, 0, 0, "SelfAttention", sites),
            )
        });
    }
}

#[test]
fn cross_attention() {
    let base = model("relu");
    let pattern = Arc::new(Pattern::across(&lines(QUERIES), &lines(KEYS)));
    assert_twins(&base, |b, x, memory, sites| {
        b.attend(
            x,
            Some(memory),
            &pattern,
            sublayer(
                &as_t5(&base.config),
                "decoder",
                0,
                1,
                "EncDecAttention",
                sites,
            ),
        )
    });
}

#[test]
fn feed_forward_dense_sparse_and_gated() {
    // Inputs are mostly positive, so lowering the weights leaves about a tenth of the units firing.
    let mut sparse = model("relu");
    let up = sparse
        .weights
        .get_mut("encoder.block.0.layer.1.DenseReluDense.wi.weight")
        .unwrap();
    up.values.iter_mut().for_each(|value| *value -= 0.03);
    for base in [model("relu"), sparse, model("gated-gelu")] {
        assert_twins(&base, |b, x, _, sites| {
            b.feed_forward(
                x,
                sublayer(
                    &as_t5(&base.config),
                    "encoder",
                    0,
                    1,
                    "DenseReluDense",
                    sites,
                ),
            )
        });
    }
}

#[test]
fn cross_entropy() {
    assert_twins(&model("relu"), |b, x, _, _| {
        b.cross_entropy(x, "shared", &lines(QUERIES).ids)
    });
}

/// The same model, with the layers `norm`, `gates` and `own`.
fn with_small_layers() -> Base {
    let shapes = [
        biased("norm", &[70]),
        biased("gates", &[210, 70]),
        biased("own", &[210, 70]),
    ]
    .concat();
    let (mut base, mut rng) = (model("relu"), ChaCha8Rng::seed_from_u64(2));
    base.weights.extend(untrained(&shapes, &mut rng));
    for (name, _) in shapes {
        base.weights
            .get_mut(&name)
            .unwrap()
            .values
            .iter_mut()
            .for_each(|value| *value += rng.random_range(-0.1..0.1));
    }
    base
}

#[test]
fn linear_layers_norms_and_both_gelus() {
    for form in [Gelu::Exact, Gelu::Tanh] {
        assert_twins(&with_small_layers(), |b, x, _, sites| {
            let y = b.linear(&b.layer_norm(x, "norm", 1e-5)?, "gates")?;
            b.dropout(&b.gelu(&y, form)?, sites.next())
        });
    }
}

#[test]
fn scaled_attention() {
    let pattern = Arc::new(Pattern::across(&lines(QUERIES), &lines(KEYS)));
    assert_twins(&with_small_layers(), |b, x, memory, sites| {
        b.attention(
            [x, memory, &b.layer_norm(memory, "norm", 1e-5)?],
            2,
            &pattern,
            sites.next(),
        )
    });
}

#[test]
fn gru_gates() {
    assert_twins(&with_small_layers(), |b, x, _, _| {
        b.gru_gates(&b.linear(&x.sqr()?, "gates")?, &b.linear(x, "own")?, x)
    });
}

#[test]
fn soft_sampling() {
    assert_twins(&with_small_layers(), |b, x, _, _| {
        b.blend(&b.softmax(&b.linear(x, "gates")?)?, "own.weight")
    });
}

#[test]
fn whole_model_with_clipped_updates() {
    let update = Update {
        gradient_scale: 0.5,
        step_size: 0.01,
        epsilon: 1e-4,
        decay: 0.99,
    };
    for fixture in fixtures() {
        let [fused, plain] = backends(&fixture.weights).map(|mut backend| {
            let mut norms = Vec::new();
            for _ in 0..2 {
                backend
                    .backward(&fixture.mean_loss(&*backend, NOISE))
                    .unwrap();
                norms.push(backend.gradient_norm().unwrap());
                fixture
                    .weights
                    .keys()
                    .for_each(|name| backend.update(name, update).unwrap());
            }
            (backend, norms)
        });
        assert_close(&fused.1, &plain.1, 1e-4, "gradient norms");
        for name in fixture.weights.keys() {
            for slot in [Slot::Weight, Slot::Gradient, Slot::Mean, Slot::Variance] {
                let [fused, plain] =
                    [&fused.0, &plain.0].map(|b| b.read(slot, name).unwrap().values);
                assert_close(&fused, &plain, 1e-3, name);
            }
        }
    }
}

#[test]
fn dropout_drops_its_share_independently_at_each_site() {
    let sites = Sites::new(0.25, 1, 0, &lines(QUERIES));
    let [first, second] = [sites.next(), sites.next()].map(|dropout| {
        let rows = (0..dropout.rows()).map(|row| dropout.row(row));
        rows.flat_map(|mask| (0..2048).map(move |column| mask.factor(column)))
            .collect::<Vec<_>>()
    });
    let dropped_in_both = |other: &[f32]| {
        let both = first.iter().zip(other).filter(|pair| pair == &(&0.0, &0.0));
        both.count() as f32 / other.len() as f32
    };
    assert_close(
        &[dropped_in_both(&first)],
        &[0.25],
        0.02,
        "the share dropped",
    );
    assert_close(
        &[first.iter().sum::<f32>() / first.len() as f32],
        &[1.0],
        0.01,
        "the mean factor",
    );
    for other in [&second[..], &first[1..], &first[2048..]] {
        assert_close(
            &[dropped_in_both(other)],
            &[0.0625],
            0.05,
            "the share dropped twice",
        );
    }
}
