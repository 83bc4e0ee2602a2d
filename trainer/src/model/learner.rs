//! A T5 or a BART in training, and its losses.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use candle_core::{Device, Tensor};
use restyle_core::generator::{Architecture, Hypothesis, Weights};

use super::backend::Backend;
use super::bart::Bart;
use super::batch::{Example, Lines};
use super::device::{advise_on_memory, on_best_thread};
use super::dropout::{Dropout, Noise};
use super::parameters::{LearnerSettings, Parameters, Setup, Shapes};
use super::search::beam_search;
use super::t5::{self, EMBEDDING, T5};
use crate::ranks::Ranks;

/// An encoder and a decoder. Activations are [rows, d_model].
pub trait Seq2Seq {
    fn encode(&self, sources: &Arc<Lines>, noise: Noise) -> Result<Tensor>;

    fn decode(
        &self,
        targets: &Arc<Lines>,
        sources: &Arc<Lines>,
        memory: &Tensor,
        noise: Noise,
    ) -> Result<Tensor>;

    /// The name of the head's layer.
    fn head(&self) -> &'static str;

    /// What the decoder's output is multiplied by before the head.
    fn head_scale(&self) -> f64 {
        1.0
    }

    /// What the head reads for each target token.
    fn states(&self, examples: &[Example], noise: Noise) -> Result<Tensor> {
        Ok((self.outputs(examples, noise)? * self.head_scale())?)
    }

    /// The decoder's output for each target token, under teacher forcing.
    fn outputs(&self, examples: &[Example], noise: Noise) -> Result<Tensor> {
        let sources = Arc::new(Lines::sources(examples));
        let targets = Arc::new(Lines::shifted_targets(examples));
        self.decode(
            &targets,
            &sources,
            &self.encode(&sources, noise)?,
            noise.other(),
        )
    }
}

/// The loss of each target token.
pub fn token_losses(
    model: &dyn Seq2Seq,
    backend: &dyn Backend,
    examples: &[Example],
    noise: Noise,
) -> Result<Tensor> {
    backend.cross_entropy(
        &model.states(examples, noise)?,
        model.head(),
        &Lines::targets(examples).ids,
    )
}

/// The name and shape of every weight, if the architecture can be trained.
pub fn shapes(architecture: &Architecture, weights: &Weights) -> Result<Shapes> {
    if let Architecture::T5(config) = architecture {
        return t5::check(config, weights).map(|()| t5::shapes(config));
    }
    Ok(architecture
        .slots()?
        .into_iter()
        .map(|slot| (slot.name, slot.shape))
        .collect())
}

/// What a loss in latent space compares.
pub enum Latent<'a> {
    /// The mean of the encoder's output for each source, with a vector for each example.
    Sentence(&'a [Vec<f32>]),
    /// The decoder's output for each target token, with that token's embedding.
    Token,
}

pub struct Learner {
    architecture: Architecture,
    pub parameters: Parameters,
}

impl Learner {
    pub fn new(
        architecture: impl Into<Architecture>,
        weights: &Weights,
        settings: LearnerSettings,
        device: &Device,
        ranks: Ranks,
    ) -> Result<Self> {
        let architecture = architecture.into();
        if let Architecture::Gru(_) = architecture {
            bail!("a GRU from the dmg recipe cannot be a base; choose a T5 or a BART");
        }
        let shapes = shapes(&architecture, weights).context("the model cannot be trained")?;
        let parameters = Parameters::new(
            shapes,
            weights,
            &Setup {
                settings,
                device: device.clone(),
                ranks,
            },
        )?;
        Ok(Self {
            architecture,
            parameters,
        })
    }

    /// Learns from `batch`, of which each rank takes its share, and returns its mean token loss.
    /// A loss or gradient that is not finite is an error, and changes nothing.
    pub fn step(&mut self, batch: &[Example], rate: f32, seed: u64) -> Result<f32> {
        Ok(self.step_with_losses(batch, rate, seed)?.0)
    }

    /// As `step`, and also returns each example's loss.
    pub fn step_with_losses(
        &mut self,
        batch: &[Example],
        rate: f32,
        seed: u64,
    ) -> Result<(f32, Vec<f32>)> {
        self.check(batch)?;
        ensure!(
            rate.is_finite() && rate >= 0.0,
            "the learning rate is {rate}; it must be 0 or more"
        );
        let outcome = self.try_step(batch, rate, seed).map_err(advise_on_memory);
        if outcome.is_err() {
            // The first error is the one to report; a device that failed may well fail again.
            self.parameters.clear_gradients().ok();
        }
        outcome
    }

    fn try_step(&mut self, batch: &[Example], rate: f32, seed: u64) -> Result<(f32, Vec<f32>)> {
        let (share, scale) = (
            self.parameters.setup.ranks.share(batch.len()),
            per_token(batch),
        );
        let noise = self.parameters.noise(seed, share.start);
        let mine = self.descend(
            &batch[share.clone()],
            &vec![scale; share.len()],
            noise,
            |learner, _, examples, noise| learner.sentence_losses(examples, noise),
        )?;
        let mut losses = vec![0.0; batch.len()];
        losses[share].copy_from_slice(&mine);
        self.parameters.setup.ranks.sum(&mut losses)?;
        let loss = scale * losses.iter().sum::<f32>();
        ensure!(
            loss.is_finite(),
            "training diverged (loss {loss}); try a lower learning rate"
        );
        self.parameters.step(rate)?;
        Ok((loss, losses))
    }

    /// Adds the gradient of each example's negative log-likelihood, times its weight, and returns those.
    pub fn add_likelihood(
        &mut self,
        examples: &[Example],
        weights: &[f32],
        seed: u64,
    ) -> Result<Vec<f32>> {
        let noise = self.parameters.noise(seed, 0);
        self.descend(examples, weights, noise, |learner, _, examples, noise| {
            learner.sentence_losses(examples, noise)
        })
    }

    /// As `add_likelihood`, for each example's mean absolute distance in latent space.
    pub fn add_distance(
        &mut self,
        examples: &[Example],
        weights: &[f32],
        latent: Latent,
        seed: u64,
    ) -> Result<Vec<f32>> {
        let noise = self.parameters.noise(seed, 0);
        self.descend(
            examples,
            weights,
            noise,
            |learner, first, examples, noise| {
                let distance = |a: Tensor, b: Tensor| (a - b)?.abs()?.mean(1);
                match latent {
                    Latent::Sentence(aims) => {
                        let pooled = learner.pool(examples, noise)?;
                        let aims =
                            Tensor::new(aims[first..][..examples.len()].to_vec(), pooled.device())?;
                        Ok(distance(pooled, aims)?)
                    }
                    Latent::Token => {
                        let (targets, states) = (
                            Lines::targets(examples),
                            learner.model().outputs(examples, noise)?,
                        );
                        let embedded = learner.backend().embed(
                            EMBEDDING,
                            &targets.ids,
                            Dropout::none(targets.ids.len()),
                        )?;
                        let distances = distance(states, embedded.detach())?.unsqueeze(1)?;
                        Ok(by_line(&distances, &targets, true)?.squeeze(1)?)
                    }
                }
            },
        )
    }

    /// The mean of the encoder's output for each example's source.
    pub fn pooled(&self, examples: &[Example]) -> Result<Vec<Vec<f32>>> {
        self.each_pass(examples, |examples| {
            Ok(self.pool(examples, Noise::default())?.to_vec2()?)
        })
    }

    /// The mean token loss without dropout, computed by this rank alone.
    pub fn loss(&self, batch: &[Example]) -> Result<f32> {
        self.check(batch)?;
        Ok(per_token(batch) * self.losses(batch)?.iter().sum::<f32>())
    }

    /// Each example's loss, in the same way.
    pub fn losses(&self, examples: &[Example]) -> Result<Vec<f32>> {
        self.each_pass(examples, |examples| {
            Ok(self
                .sentence_losses(examples, Noise::default())?
                .to_vec1()?)
        })
    }

    /// Teacher-forced and without dropout: a row for each target token of the batch.
    pub fn logits(&self, batch: &[Example]) -> Result<Vec<Vec<f32>>> {
        self.check(batch)?;
        self.each_pass(batch, |examples| {
            let model = self.model();
            Ok(self
                .backend()
                .linear(&model.states(examples, Noise::default())?, model.head())?
                .to_vec2()?)
        })
    }

    /// Up to `width` whole answers for each source, best first. Only a T5 can search.
    pub fn search(&self, sources: &[Vec<u32>], width: usize) -> Result<Vec<Vec<Hypothesis>>> {
        let Architecture::T5(config) = &self.architecture else {
            bail!("only a T5 can search while it trains");
        };
        let model = T5 {
            config,
            backend: self.backend(),
        };
        let search = || beam_search(&model, sources, width);
        on_best_thread(&self.parameters.setup.device, search).map_err(advise_on_memory)
    }

    pub fn weights(&self) -> Result<Weights> {
        self.parameters.weights()
    }

    fn each_pass<T: Send>(
        &self,
        examples: &[Example],
        pass: impl Fn(&[Example]) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        self.parameters.each_pass(examples, pass)
    }

    /// `losses` is given the place of a pass's first example, and gives a loss for each.
    fn descend(
        &mut self,
        examples: &[Example],
        weights: &[f32],
        noise: Noise,
        losses: impl Fn(&Self, usize, &[Example], Noise) -> Result<Tensor> + Sync,
    ) -> Result<Vec<f32>> {
        let (device, size) = (
            self.parameters.setup.device.clone(),
            self.parameters.pass_size(examples.len()),
        );
        on_best_thread(&device, || {
            let mut all = Vec::new();
            for (examples, weights) in examples.chunks(size).zip(weights.chunks(size)) {
                let noise = Noise {
                    first_example: noise.first_example + all.len(),
                    ..noise
                };
                let losses = losses(self, all.len(), examples, noise)?;
                self.parameters
                    .backward(&(&losses * Tensor::new(weights, &device)?)?.sum_all()?)?;
                all.extend(losses.to_vec1::<f32>()?);
            }
            Ok(all)
        })
    }

    fn sentence_losses(&self, examples: &[Example], noise: Noise) -> Result<Tensor> {
        let losses = token_losses(&*self.model(), self.backend(), examples, noise)?;
        Ok(by_line(&losses.unsqueeze(1)?, &Lines::targets(examples), false)?.squeeze(1)?)
    }

    fn pool(&self, examples: &[Example], noise: Noise) -> Result<Tensor> {
        let sources = Arc::new(Lines::sources(examples));
        by_line(&self.model().encode(&sources, noise)?, &sources, true)
    }

    fn backend(&self) -> &dyn Backend {
        &*self.parameters.backend
    }

    fn model(&self) -> Box<dyn Seq2Seq + '_> {
        let backend = self.backend();
        match &self.architecture {
            Architecture::T5(config) => Box::new(T5 { config, backend }),
            Architecture::Bart(config) => Box::new(Bart { config, backend }),
            Architecture::Gru(_) => unreachable!("refused by `new`"),
        }
    }

    fn check(&self, batch: &[Example]) -> Result<()> {
        ensure!(!batch.is_empty(), "the batch has no examples");
        let size = self.architecture.vocab_size();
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

fn per_token(batch: &[Example]) -> f32 {
    1.0 / batch
        .iter()
        .map(|example| example.target.len())
        .sum::<usize>() as f32
}

/// The sum or the mean of each line's rows: [lines, width].
pub(super) fn by_line(x: &Tensor, lines: &Lines, is_mean: bool) -> Result<Tensor> {
    let line_of_row = (0u32..)
        .zip(&lines.spans)
        .flat_map(|(line, span)| span.clone().map(move |_| line));
    let sums = Tensor::zeros((lines.spans.len(), x.dim(1)?), x.dtype(), x.device())?.index_add(
        &Tensor::from_iter(line_of_row, x.device())?,
        &x.contiguous()?,
        0,
    )?;
    if !is_mean {
        return Ok(sums);
    }
    let lengths = Tensor::from_iter(lines.spans.iter().map(|span| span.len() as f32), x.device())?;
    Ok(sums.broadcast_div(&lengths.unsqueeze(1)?)?)
}
