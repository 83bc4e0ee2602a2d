//! Cycle-consistent adversarial networks (La Quatra, Gallipoli and Cagliero): the networks and the stages.
//!
//! `docs/cyclegan.md` maps its equations to functions.

mod losses;
mod warm_up;

use anyhow::Result;
use rand::Rng;
use rayon::prelude::*;
use restyle_core::generator::{Generator, Tensor32, Weights};
use restyle_core::rewrite::Input;
use restyle_core::text::prose;

use super::groundwork::Groundwork;
use super::tokens::fit_vocabulary;
use super::{Figures, Recipe, Sentences, Trained, prefixed, under};
use crate::config::{Config, CycleGanConfig};
use crate::model::{Base, Bert, Learner, Parameters, Pretrained, Setup};
use crate::run::{Stage, State, sound};

const CLASSIFIER_STAGE: usize = 0;
const WARM_UP_STAGE: usize = 1;
const JUDGE_DROPOUT: f32 = 0.1;
const BEST_SCORE: &str = "best_score";

/// The models to start from. One whose loss has no weight is left out.
pub struct Models {
    pub(super) base: Base,
    discriminator: Option<Pretrained>,
    classifier: Option<Pretrained>,
}

impl Models {
    pub fn load(base: Base, config: &CycleGanConfig) -> Result<Self> {
        let load = |lambda: f32, name: &str, layers| {
            (lambda > 0.0)
                .then(|| Pretrained::load(name, layers))
                .transpose()
        };
        Ok(Self {
            base,
            discriminator: load(
                config.lambda_gen,
                &config.discriminator,
                config.discriminator_layers,
            )?,
            classifier: load(
                config.lambda_style,
                &config.classifier,
                config.classifier_layers,
            )?,
        })
    }
}

pub struct CycleGan {
    ground: Groundwork,
    /// Without its weights.
    base: Base,
    generators: Vec<Learner>,
    /// By style. Class 1 is real text.
    discriminators: Vec<Bert>,
    classifier: Option<Bert>,
    /// The score on dev of the best round so far, and its generators.
    best: Option<(f32, Vec<Weights>)>,
}

impl CycleGan {
    pub fn new(
        config: &Config,
        sentences: Sentences,
        models: Models,
        setup: Setup,
    ) -> Result<Self> {
        let Models {
            mut base,
            discriminator,
            classifier,
        } = models;
        let vocabulary = fit_vocabulary(&mut base, &sentences, config.model.vocabulary)?;
        let ground = Groundwork::new(config, setup, sentences, vocabulary, Input::Whole)?;
        let (styles, judges) = (
            ground.sentences.styles.len(),
            ground.plain_setup(JUDGE_DROPOUT),
        );
        let judge = |model: &Pretrained, classes, item| {
            model.classifier(classes, &judges, &mut ground.first_random(item))
        };
        let discriminators = discriminator
            .iter()
            .flat_map(|model| (1..=styles).map(|item| judge(model, 2, item)));
        let weights = std::mem::take(&mut base.weights);
        let mut recipe = Self {
            discriminators: discriminators.collect::<Result<_>>()?,
            classifier: classifier
                .map(|model| judge(&model, styles, 0))
                .transpose()?,
            generators: Vec::new(),
            best: None,
            ground,
            base,
        };
        recipe.start_generators(&weights)?;
        Ok(recipe)
    }

    fn start_generators(&mut self, weights: &Weights) -> Result<()> {
        let Setup {
            settings,
            device,
            ranks,
        } = &self.ground.setup;
        self.generators.clear();
        for _ in 0..self.ground.config.cyclegan.generators {
            self.generators.push(Learner::new(
                &self.base.config,
                weights,
                *settings,
                device,
                ranks.clone(),
            )?);
        }
        Ok(())
    }

    fn weights(&self) -> Result<Vec<Weights>> {
        self.generators
            .iter()
            .map(|generator| sound(generator.weights()?))
            .collect()
    }

    fn quantized(&self, weights: &[Weights]) -> Result<Vec<Box<dyn Generator>>> {
        let architecture = &self.base.config;
        weights
            .par_iter()
            .map(|weights| Ok(architecture.generator(weights)?))
            .collect()
    }

    fn networks(&self) -> impl Iterator<Item = &Parameters> {
        let judges = self
            .discriminators
            .iter()
            .chain(&self.classifier)
            .map(|judge| &judge.parameters);
        self.generators
            .iter()
            .map(|generator| &generator.parameters)
            .chain(judges)
    }
}

impl Recipe for CycleGan {
    fn stages(&self) -> Vec<Stage> {
        let (ground, config) = (&self.ground, &self.ground.config.cyclegan);
        let classifier_steps = if self.classifier.is_some() {
            config.classifier_steps
        } else {
            Some(0)
        };
        let share = 0.6 / config.rounds.max(1) as f64;
        let rounds = (1..=config.rounds)
            .map(|round| ground.stage(&format!("round {round}"), 2, config.steps, (40, share)));
        let first = [
            ground.stage("classifier", 0, classifier_steps, (400, 0.08)),
            ground.stage("warm-up", 1, config.warm_up_steps, (500, 0.32)),
        ];
        first.into_iter().chain(rounds).collect()
    }

    fn work(&mut self, state: &mut State, _: &Stage, share: f32) -> Result<Figures> {
        let (ground, random) = (&self.ground, &mut self.ground.random(state));
        let config = &ground.config.cyclegan;
        let losses = match (state.stage, &mut self.classifier) {
            (CLASSIFIER_STAGE, Some(classifier)) => {
                let batch: Vec<_> = ground
                    .batch(random)
                    .into_iter()
                    .map(|(words, style)| (prose(words), style))
                    .collect();
                vec![(
                    "classifier",
                    classifier.learn(
                        &batch,
                        1.0,
                        share * config.classifier_rate,
                        random.random(),
                    )?,
                )]
            }
            (WARM_UP_STAGE, _) => vec![(
                "warm-up",
                warm_up::learn(ground, &mut self.generators[0], share, random)?,
            )],
            _ => self.learn(share, random)?,
        };
        state.done += 1;
        Ok(losses)
    }

    fn end_stage(&mut self, state: &mut State, _: &Stage) -> Result<(String, Figures)> {
        if state.stage == CLASSIFIER_STAGE || state.done == 0 {
            return Ok((format!("{} steps", state.done), Figures::new()));
        }
        if state.stage == WARM_UP_STAGE {
            self.start_generators(&sound(self.generators[0].weights()?)?)?;
        }
        let weights = self.weights()?;
        let glance = self.ground.glance(&self.quantized(&weights)?);
        let (mut report, figures) = glance.report(state.done);
        if state.stage > WARM_UP_STAGE
            && self
                .best
                .as_ref()
                .is_none_or(|(best, _)| glance.score() >= *best)
        {
            self.best = Some((glance.score(), weights));
            report.insert_str(0, "the best so far; ");
        }
        Ok((report, figures))
    }

    fn tensors(&self) -> Result<Weights> {
        let mut tensors = Weights::new();
        for (index, network) in self.networks().enumerate() {
            tensors.extend(prefixed(&format!("network{index}"), network.state()?));
        }
        if let Some((score, generators)) = &self.best {
            tensors.insert(
                BEST_SCORE.into(),
                Tensor32 {
                    shape: vec![1],
                    values: vec![*score],
                },
            );
            for (index, weights) in generators.iter().enumerate() {
                tensors.extend(prefixed(&format!("best{index}"), weights.clone()));
            }
        }
        Ok(tensors)
    }

    fn restore(&mut self, tensors: &Weights) -> Result<()> {
        let judges = self
            .discriminators
            .iter_mut()
            .chain(&mut self.classifier)
            .map(|judge| &mut judge.parameters);
        for (index, network) in self
            .generators
            .iter_mut()
            .map(|generator| &mut generator.parameters)
            .chain(judges)
            .enumerate()
        {
            network.restore(&under(&format!("network{index}"), tensors))?;
        }
        let generators =
            (0..self.generators.len()).map(|index| under(&format!("best{index}"), tensors));
        let score = tensors
            .get(BEST_SCORE)
            .and_then(|score| score.values.first());
        self.best = score.map(|&score| (score, generators.collect()));
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<Trained> {
        let weights = match self.best.take() {
            Some((_, weights)) => weights,
            // Without a round, the generators are still one.
            None => vec![self.generators[0].weights()?],
        };
        let generators = weights
            .into_iter()
            .map(|weights| Base {
                weights,
                ..self.base.clone()
            })
            .collect();
        Ok(self.ground.trained(generators))
    }
}
