//! Any network's weights on a device, with the sum of gradients over ranks, clipping and AdamW.

use anyhow::{Context, Result, bail, ensure};
use candle_core::{Device, Tensor};
use rand::Rng;
use restyle_core::generator::{self, Tensor32, Weights};
use restyle_core::pack::Bits;

use super::backend::{BETAS, Backend, Slot, Update};
use super::device::{advise_on_memory, on_best_thread};
use super::dropout::Noise;
use super::fused::Fused;
use super::kernels::adamw::sum_of_squares;
use crate::ranks::Ranks;

const EPSILON: f64 = 1e-8;
/// Bounds on a weight's rate, as a multiple of the given one, under `relative_rates`.
const RATE_SCALES: (f32, f32) = (1.0 / 16.0, 32.0);
/// The names of a state's tensors are a weight's name after one of these.
const STATE: [(&str, Slot); 3] = [
    ("", Slot::Weight),
    ("mean.", Slot::Mean),
    ("variance.", Slot::Variance),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LearnerSettings {
    pub dropout: f32,
    /// AdamW's, on all but norms and biases.
    pub weight_decay: f32,
    /// The greatest length of the gradient; 0 for no clipping.
    pub clip: f32,
    /// Examples in one forward pass, whose gradients are then summed; 0 for the whole batch.
    pub micro_batch: usize,
    /// Scales each weight's rate by its size at the start, relative to the median matrix, much as
    /// Adafactor would. T5's embedding is far larger than its other weights, and its queries smaller.
    pub relative_rates: bool,
}

impl Default for LearnerSettings {
    fn default() -> Self {
        Self {
            dropout: 0.1,
            weight_decay: 0.01,
            clip: 1.0,
            micro_batch: 0,
            relative_rates: false,
        }
    }
}

/// How and where networks learn.
#[derive(Clone)]
pub struct Setup {
    pub settings: LearnerSettings,
    pub device: Device,
    pub ranks: Ranks,
}

/// The name and shape of each of a network's weights.
pub type Shapes = Vec<(String, Vec<usize>)>;

pub struct Parameters {
    pub(super) setup: Setup,
    pub(super) backend: Box<dyn Backend>,
    shapes: Shapes,
    /// In the order of `shapes`.
    rate_scales: Vec<f32>,
    steps: u32,
    /// The matrices that are held at their rounded values, as they were before the rounding.
    settled: Weights,
}

/// The shapes of a layer's weight and bias.
pub(super) fn biased(layer: &str, shape: &[usize]) -> [(String, Vec<usize>); 2] {
    [
        (format!("{layer}.weight"), shape.to_vec()),
        (format!("{layer}.bias"), vec![shape[0]]),
    ]
}

/// Fails unless `weights` has a tensor for each of `shapes`.
pub(super) fn check(shapes: &Shapes, weights: &Weights) -> Result<()> {
    for (name, shape) in shapes {
        let weight = weights
            .get(name)
            .with_context(|| format!("it has no weight `{name}`"))?;
        ensure!(
            weight.shape == *shape && weight.values.len() == shape.iter().product::<usize>(),
            "its weight `{name}` has the shape {:?}, where its config implies {shape:?}",
            weight.shape
        );
    }
    Ok(())
}

/// Untrained weights: biases of 0, norms of 1, and matrices that keep the size of their input.
pub(super) fn untrained(shapes: &Shapes, random: &mut impl Rng) -> Weights {
    let draw = |(name, shape): &(String, Vec<usize>)| {
        let values = match shape[..] {
            [rows, inputs] => {
                let bound = (3.0 / inputs as f32).sqrt();
                (0..rows * inputs)
                    .map(|_| random.random_range(-bound..bound))
                    .collect()
            }
            _ => vec![f32::from(name.ends_with(".weight")); shape[0]],
        };
        (
            name.clone(),
            Tensor32 {
                shape: shape.clone(),
                values,
            },
        )
    };
    shapes.iter().map(draw).collect()
}

impl Parameters {
    pub(super) fn new(shapes: Shapes, weights: &Weights, setup: &Setup) -> Result<Self> {
        check(&shapes, weights).context("the model cannot be trained")?;
        let Setup {
            settings,
            device,
            ranks,
        } = setup;
        let LearnerSettings {
            dropout,
            weight_decay,
            clip,
            ..
        } = *settings;
        ensure!(
            (0.0..1.0).contains(&dropout),
            "dropout is {dropout}; it must be at least 0 and below 1"
        );
        ensure!(
            weight_decay >= 0.0 && clip >= 0.0,
            "weight_decay and clip must not be negative"
        );
        let on_cpu = device.is_cpu();
        ensure!(
            !ranks.gather(on_cpu)?.contains(&!on_cpu),
            "some ranks have a GPU and some have none; choose `--device cuda` or `--device cpu`"
        );
        let backend: Box<dyn Backend> = match device {
            #[cfg(feature = "cuda")]
            Device::Cuda(_) => {
                Box::new(super::cuda::Cuda::new(weights, device).map_err(advise_on_memory)?)
            }
            _ => Box::new(Fused::new(weights)?),
        };
        let rate_scales = match settings.relative_rates {
            true => relative_sizes(
                &shapes
                    .iter()
                    .map(|(name, _)| &weights[name])
                    .collect::<Vec<_>>(),
            ),
            false => vec![1.0; shapes.len()],
        };

        Ok(Self {
            setup: setup.clone(),
            backend,
            shapes,
            rate_scales,
            steps: 0,
            settled: Weights::new(),
        })
    }

    pub(super) fn noise(&self, seed: u64, first_example: usize) -> Noise {
        Noise {
            rate: self.setup.settings.dropout,
            seed,
            first_example,
        }
    }

    /// The examples in one forward pass, of a batch of `size`.
    pub(super) fn pass_size(&self, size: usize) -> usize {
        match self.setup.settings.micro_batch {
            0 => size.max(1),
            micro_batch => micro_batch,
        }
    }

    /// Joins the results of forward passes over `items`.
    pub(super) fn each_pass<Item: Sync, T: Send>(
        &self,
        items: &[Item],
        pass: impl Fn(&[Item]) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        /// Bounds the memory of a pass over a whole split.
        const MOST: usize = 128;
        let passes = || {
            items
                .chunks(self.pass_size(MOST))
                .map(&pass)
                .collect::<Result<Vec<_>>>()
        };
        let results = on_best_thread(&self.setup.device, passes).map_err(advise_on_memory)?;
        Ok(results.into_iter().flatten().collect())
    }

    /// Takes one step on the mean of a loss for each of `items`, and returns that mean. Each rank
    /// brings its own items. `losses` is given some of them, and the dropout to use.
    pub(super) fn learn<Item: Sync>(
        &mut self,
        items: &[Item],
        (rate, seed): (f32, u64),
        losses: impl Fn(&dyn Backend, &[Item], Noise) -> Result<Tensor> + Sync,
    ) -> Result<f32> {
        let (device, size) = (self.setup.device.clone(), self.pass_size(items.len()));
        let (mut loss, ranks) = (0.0, self.setup.ranks.count());
        let passes = || -> Result<()> {
            for (first, pass) in (0..).step_by(size).zip(items.chunks(size)) {
                let losses = losses(&*self.backend, pass, self.noise(seed, first))?;
                loss += self.backward(&(losses.sum_all()? / (items.len() * ranks) as f64)?)?;
            }
            Ok(())
        };
        on_best_thread(&device, passes).map_err(advise_on_memory)?;
        self.step(rate)?;
        Ok(loss * ranks as f32)
    }

    /// Adds the gradient of `loss` to those held, and returns its value.
    pub(super) fn backward(&mut self, loss: &Tensor) -> Result<f32> {
        self.backend.backward(loss)?;
        Ok(loss.to_scalar()?)
    }

    /// Takes one step along the gradients held by all ranks, and clears them.
    /// A gradient that is not finite is an error, and changes no weight.
    pub fn step(&mut self, rate: f32) -> Result<()> {
        let device = self.setup.device.clone();
        self.backend.sum_gradients(&self.setup.ranks)?;
        let norm = on_best_thread(&device, || self.backend.gradient_norm())?;
        if !norm.is_finite() {
            bail!("training diverged (gradient norm {norm}); try a lower learning rate");
        }
        on_best_thread(&device, || self.update(rate, norm))
    }

    fn update(&mut self, rate: f32, gradient_norm: f32) -> Result<()> {
        self.steps += 1;
        let seen = |beta: f32| 1.0 - f64::from(beta).powf(f64::from(self.steps));
        let (of_mean, of_deviation) = (seen(BETAS.0), seen(BETAS.1).sqrt());
        let clip = self.setup.settings.clip;
        for ((name, shape), rate_scale) in self.shapes.iter().zip(&self.rate_scales) {
            let decays = generator::Slot::is_matrix(name, shape);
            let rate = rate * f32::from(!self.settled.contains_key(name));
            let update = Update {
                gradient_scale: if clip > 0.0 && gradient_norm > clip {
                    clip / gradient_norm
                } else {
                    1.0
                },
                step_size: rate * rate_scale * (of_deviation / of_mean) as f32,
                epsilon: (EPSILON * of_deviation) as f32,
                decay: if decays {
                    1.0 - rate * self.setup.settings.weight_decay
                } else {
                    1.0
                },
            };
            self.backend.update(name, update)?;
        }
        Ok(())
    }

    pub(super) fn clear_gradients(&mut self) -> Result<()> {
        self.shapes.iter().try_for_each(|(name, shape)| {
            let zeros = Tensor32 {
                shape: shape.clone(),
                values: vec![0.0; shape.iter().product()],
            };
            self.backend.write(Slot::Gradient, name, &zeros)
        })
    }

    /// Holds the first matrices, up to this share of them, at the values that a pack of `bits` will give them.
    /// The others go on learning, and so make up for the rounding.
    pub fn settle(&mut self, share: f64, bits: Bits) -> Result<()> {
        let matrices = self.shapes.iter();
        let matrices = matrices.filter(|(name, shape)| generator::Slot::is_matrix(name, shape));
        let count = (share * matrices.clone().count() as f64).ceil() as usize;
        for (name, _) in matrices.take(count).skip(self.settled.len()) {
            let exact = self.backend.read(Slot::Weight, name)?;
            let rounded = Tensor32 {
                shape: exact.shape.clone(),
                values: bits.rounded(exact.values.clone())?,
            };
            self.backend.write(Slot::Weight, name, &rounded)?;
            self.settled.insert(name.clone(), exact);
        }
        Ok(())
    }

    /// A settled matrix is given as it was before, since rounding twice does not give what rounding once does.
    fn read(&self, slot: Slot, name: &str) -> Result<Tensor32> {
        match (slot, self.settled.get(name)) {
            (Slot::Weight, Some(exact)) => Ok(exact.clone()),
            _ => self.backend.read(slot, name),
        }
    }

    pub fn weights(&self) -> Result<Weights> {
        let read = |name: &String| Ok((name.clone(), self.read(Slot::Weight, name)?));
        self.shapes.iter().map(|(name, _)| read(name)).collect()
    }

    /// Takes what `weights` gave.
    pub fn set_weights(&mut self, weights: &Weights) -> Result<()> {
        check(&self.shapes, weights)?;
        self.shapes
            .iter()
            .try_for_each(|(name, _)| self.backend.write(Slot::Weight, name, &weights[name]))
    }

    /// All that `restore` needs. The weights are among it under their usual names.
    pub fn state(&self) -> Result<Weights> {
        let list = |values: Vec<f32>| Tensor32 {
            shape: vec![values.len()],
            values,
        };
        let mut state = Weights::from([
            ("steps".into(), list(vec![self.steps as f32])),
            ("rate_scales".into(), list(self.rate_scales.clone())),
        ]);
        for (name, _) in &self.shapes {
            for (prefix, slot) in STATE {
                state.insert(format!("{prefix}{name}"), self.read(slot, name)?);
            }
        }
        Ok(state)
    }

    /// Goes on from `state`, or changes nothing if it is the state of another model.
    pub fn restore(&mut self, state: &Weights) -> Result<()> {
        let find = |name: &str, shape: &[usize]| {
            let found = state.get(name).filter(|tensor| tensor.shape == shape);
            found.with_context(|| {
                format!("the checkpoint is of another model: it has no `{name}` of shape {shape:?}")
            })
        };
        let (steps, rate_scales) = (
            find("steps", &[1])?,
            find("rate_scales", &[self.shapes.len()])?,
        );
        let mut tensors = Vec::new();
        for (name, shape) in &self.shapes {
            for (prefix, slot) in STATE {
                tensors.push((slot, name, find(&format!("{prefix}{name}"), shape)?));
            }
        }
        for (slot, name, tensor) in tensors {
            self.backend.write(slot, name, tensor)?;
        }
        self.steps = steps.values[0] as u32;
        self.rate_scales.clone_from(&rate_scales.values);
        Ok(())
    }
}

/// Each weight's root mean square over that of the median matrix, within `RATE_SCALES`.
fn relative_sizes(weights: &[&Tensor32]) -> Vec<f32> {
    let rms = |w: &&Tensor32| (sum_of_squares(&w.values) / w.values.len() as f64).sqrt() as f32;
    let mut matrices: Vec<f32> = weights
        .iter()
        .filter(|w| w.shape.len() == 2)
        .map(rms)
        .collect();
    matrices.sort_by(f32::total_cmp);
    let median = matrices[matrices.len() / 2].max(f32::MIN_POSITIVE);
    weights
        .iter()
        .map(|w| (rms(w) / median).clamp(RATE_SCALES.0, RATE_SCALES.1))
        .collect()
}
