//! The training step: forward, backward, the sum over ranks, clipping and AdamW.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use candle_core::Device;
use restyle_core::generator::{T5Config, Tensor32, Weights};

use super::backend::{BETAS, Backend, Slot, Update};
use super::batch::Example;
use super::device::advise_on_memory;
use super::fused::Fused;
use super::kernels::adamw::sum_of_squares;
use super::plain::Plain;
use super::t5::{self, Noise, T5};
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
    /// AdamW's, on all but norms and position biases.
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

/// A T5 in training, with its optimizer.
pub struct Learner {
    config: T5Config,
    settings: LearnerSettings,
    backend: Box<dyn Backend>,
    on_cpu: bool,
    ranks: Ranks,
    shapes: Vec<(String, Vec<usize>)>,
    /// In the order of `shapes`.
    rate_scales: Vec<f32>,
    steps: u32,
}

impl Learner {
    pub fn new(
        config: &T5Config,
        weights: &Weights,
        settings: LearnerSettings,
        device: &Device,
        ranks: Ranks,
    ) -> Result<Self> {
        t5::check(config, weights).context("the model cannot be trained")?;
        let LearnerSettings {
            dropout,
            weight_decay,
            clip,
            ..
        } = settings;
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
            Device::Cpu => Box::new(Fused::new(config, weights)?),
            _ => Box::new(Plain::new(config, weights, device).map_err(advise_on_memory)?),
        };
        let shapes = t5::shapes(config);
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
            config: config.clone(),
            settings,
            backend,
            on_cpu,
            ranks,
            shapes,
            rate_scales,
            steps: 0,
        })
    }

    /// Learns from `batch`, of which each rank takes its share, and returns its mean token loss.
    /// A loss or gradient that is not finite is an error, and changes nothing.
    pub fn step(&mut self, batch: &[Example], rate: f32, seed: u64) -> Result<f32> {
        self.check(batch)?;
        ensure!(
            rate.is_finite() && rate >= 0.0,
            "the learning rate is {rate}; it must be 0 or more"
        );
        let outcome = self.try_step(batch, rate, seed).map_err(advise_on_memory);
        if outcome.is_err() {
            // The first error is the one to report; a device that failed may well fail again.
            self.clear_gradients().ok();
        }
        outcome
    }

    fn try_step(&mut self, batch: &[Example], rate: f32, seed: u64) -> Result<f32> {
        let share = self.ranks.share(batch.len());
        let mut loss = [on_best_thread(self.on_cpu, || {
            self.add_gradients(batch, share, seed)
        })?];
        self.ranks.sum(&mut loss)?;
        self.backend.sum_gradients(&self.ranks)?;
        let ([loss], norm) = (
            loss,
            on_best_thread(self.on_cpu, || self.backend.gradient_norm())?,
        );
        if !(loss.is_finite() && norm.is_finite()) {
            bail!(
                "training diverged (loss {loss}, gradient norm {norm}); try a lower learning rate"
            );
        }
        on_best_thread(self.on_cpu, || self.update(rate, norm))?;
        Ok(loss)
    }

    /// Returns the part of the batch's mean token loss that comes from the examples in `share`.
    fn add_gradients(&mut self, batch: &[Example], share: Range<usize>, seed: u64) -> Result<f32> {
        let (scale, size) = (per_token(batch), self.pass_size(batch));
        let mut total = 0.0;
        for (first_example, examples) in share.clone().step_by(size).zip(batch[share].chunks(size))
        {
            let noise = Noise {
                rate: self.settings.dropout,
                seed,
                first_example,
            };
            let loss = self.model().loss(examples, noise, scale)?;
            self.backend.backward(&loss)?;
            total += loss.to_scalar::<f32>()?;
        }
        Ok(total)
    }

    fn update(&mut self, rate: f32, gradient_norm: f32) -> Result<()> {
        self.steps += 1;
        let seen = |beta: f32| 1.0 - f64::from(beta).powf(f64::from(self.steps));
        let (of_mean, of_deviation) = (seen(BETAS.0), seen(BETAS.1).sqrt());
        let clip = self.settings.clip;
        for ((name, shape), rate_scale) in self.shapes.iter().zip(&self.rate_scales) {
            let decays = shape.len() == 2 && !name.contains("relative_attention_bias");
            let update = Update {
                gradient_scale: if clip > 0.0 && gradient_norm > clip {
                    clip / gradient_norm
                } else {
                    1.0
                },
                step_size: rate * rate_scale * (of_deviation / of_mean) as f32,
                epsilon: (EPSILON * of_deviation) as f32,
                decay: if decays {
                    1.0 - rate * self.settings.weight_decay
                } else {
                    1.0
                },
            };
            self.backend.update(name, update)?;
        }
        Ok(())
    }

    fn clear_gradients(&mut self) -> Result<()> {
        self.shapes.iter().try_for_each(|(name, shape)| {
            let zeros = Tensor32 {
                shape: shape.clone(),
                values: vec![0.0; shape.iter().product()],
            };
            self.backend.write(Slot::Gradient, name, &zeros)
        })
    }

    /// The mean token loss without dropout, computed by this rank alone.
    pub fn loss(&self, batch: &[Example]) -> Result<f32> {
        self.check(batch)?;
        let scale = per_token(batch);
        let pass = |examples| {
            Ok(self
                .model()
                .loss(examples, Noise::default(), scale)?
                .to_scalar::<f32>()?)
        };
        on_best_thread(self.on_cpu, || {
            batch
                .chunks(self.pass_size(batch))
                .map(pass)
                .sum::<Result<f32>>()
        })
        .map_err(advise_on_memory)
    }

    /// Teacher-forced and without dropout: a row for each target token of the batch.
    pub fn logits(&self, batch: &[Example]) -> Result<Vec<Vec<f32>>> {
        self.check(batch)?;
        Ok(on_best_thread(self.on_cpu, || self.model().logits(batch))?.to_vec2()?)
    }

    pub fn weights(&self) -> Result<Weights> {
        let read = |name: &String| Ok((name.clone(), self.backend.read(Slot::Weight, name)?));
        self.shapes.iter().map(|(name, _)| read(name)).collect()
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
                state.insert(format!("{prefix}{name}"), self.backend.read(slot, name)?);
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

    fn model(&self) -> T5<'_> {
        T5 {
            config: &self.config,
            backend: &*self.backend,
        }
    }

    fn pass_size(&self, batch: &[Example]) -> usize {
        if self.settings.micro_batch == 0 {
            batch.len()
        } else {
            self.settings.micro_batch
        }
    }

    fn check(&self, batch: &[Example]) -> Result<()> {
        ensure!(!batch.is_empty(), "the batch has no examples");
        let size = self.config.vocab_size;
        for line in batch
            .iter()
            .flat_map(|example| [&example.source, &example.target])
        {
            let largest = line
                .iter()
                .max()
                .context("an example has no tokens on one side")?;
            ensure!(
                (*largest as usize) < size,
                "token {largest} is not in a vocabulary of {size}"
            );
        }
        Ok(())
    }
}

/// CPU work runs on one of rayon's threads, where each parallel loop starts without waking anyone.
/// GPU work stays on the caller's: candle gives each thread its own stream, and those are not ordered.
fn on_best_thread<T: Send>(on_cpu: bool, work: impl FnOnce() -> T + Send) -> T {
    if on_cpu {
        rayon::scope(|_| work())
    } else {
        work()
    }
}

fn per_token(batch: &[Example]) -> f32 {
    1.0 / batch
        .iter()
        .map(|example| example.target.len())
        .sum::<usize>() as f32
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
