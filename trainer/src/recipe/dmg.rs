//! Detection, matching and generation (Qian et al.). `docs/dmg.md` maps its equations to functions.

use anyhow::Result;
use rand::Rng;
use restyle_core::detect::{StyleId, keys};
use restyle_core::generator::{Architecture, GruConfig, Weights};
use restyle_core::rewrite::Input;
use restyle_core::rewrite::masks::hide;
use restyle_core::vocabulary::{MASK, Vocabulary};

use super::groundwork::Groundwork;
use super::tokens::word_pieces;
use super::{Figures, Recipe, Sentences, Trained, prefixed, under};
use crate::config::Config;
use crate::critics::Words;
use crate::model::{Base, Example, Gru, Setup, TextCnn};
use crate::run::{Stage, State, sound};

const CLASSIFIER_STAGE: usize = 0;
const WARM_UP_STAGE: usize = 1;
const CLASSIFIER_WIDTH: usize = 64;
const CLASSIFIER_RATE: f32 = 3e-3;

pub struct Dmg {
    ground: Groundwork,
    pieces: Vec<(String, f64)>,
    generator: Gru,
    classifier: TextCnn,
}

impl Dmg {
    pub fn new(config: &Config, sentences: Sentences, setup: Setup) -> Result<Self> {
        let pieces = word_pieces(&sentences, config.model.vocabulary);
        let vocabulary = Vocabulary::new(pieces.clone(), &sentences.styles)?;
        let ground = Groundwork::new(config, setup, sentences, vocabulary, Input::Masked)?;
        let shape = GruConfig {
            vocab_size: pieces.len(),
            width: config.dmg.width,
            mask: ground.vocabulary.target(&[MASK])[0],
            candidates: Vec::new(),
        };
        let (styles, mut random) = (ground.sentences.styles.len(), ground.first_random(0));
        Ok(Self {
            generator: Gru::new(shape, &ground.plain_setup(0.0), &mut random)?,
            classifier: TextCnn::new(
                pieces.len(),
                CLASSIFIER_WIDTH,
                styles,
                &ground.plain_setup(0.2),
                &mut random,
            )?,
            ground,
            pieces,
        })
    }

    /// For each style, the marker tokens of N sentences, among which are its sentences in `batch`.
    fn candidates(
        &self,
        batch: &[(&Words, StyleId)],
        random: &mut impl Rng,
    ) -> Vec<(u32, Vec<u32>)> {
        let Groundwork {
            config,
            sentences,
            vocabulary,
            ..
        } = &self.ground;
        let of_style = |style: StyleId| {
            let mut sampled: Vec<&Words> = batch
                .iter()
                .filter(|(_, own)| *own == style)
                .map(|&(words, _)| words)
                .collect();
            while sampled.len() < config.dmg.samples {
                sampled.push(sentences.draw(style, random));
            }
            let markers = sampled.into_iter().flat_map(|words| {
                self.ground
                    .markers(words, style)
                    .into_iter()
                    .flat_map(|run| &words[run])
            });
            let mut tokens = vocabulary.target(&markers.collect::<Vec<_>>());
            tokens.pop();
            tokens.truncate(GruConfig::MAX_CANDIDATES);
            (vocabulary.style_token(style), tokens)
        };
        let matched = if config.dmg.samples > 0 {
            sentences.styles.len()
        } else {
            0
        };
        (0..matched).map(of_style).collect()
    }

    /// The sentence with its markers masked, and each other word perhaps removed, replaced or followed by another.
    fn noised(&self, words: &Words, style: StyleId, random: &mut impl Rng) -> Words {
        let Groundwork {
            config,
            sentences,
            guide,
            ..
        } = &self.ground;
        let mut noised = Words::new();
        for word in hide(words, &guide.detector.marks(&keys(words), style)) {
            let kind = if word != MASK && random.random_bool(config.dmg.noise) {
                random.random_range(0..3)
            } else {
                3
            };
            let (stays, gains) = (kind >= 2, kind == 1 || kind == 2);
            noised.extend(stays.then_some(word));
            if gains {
                let other = sentences.draw(random.random_range(0..sentences.styles.len()), random);
                noised.extend(
                    other
                        .get(random.random_range(0..other.len().max(1)))
                        .cloned(),
                );
            }
        }
        noised
    }

    /// Equation 12.
    fn learn(&mut self, eta: f32, rate: f32, random: &mut impl Rng) -> Result<Figures> {
        let Groundwork {
            sentences,
            vocabulary,
            setup,
            ..
        } = &self.ground;
        let batch = self.ground.batch(random);
        self.generator.config.candidates = self.candidates(&batch, random);
        let (mut examples, mut transfers) = (Vec::new(), Vec::new());
        for (words, style) in batch {
            let (masked, to) = (
                self.noised(words, style, random),
                sentences.other_style(style, random),
            );
            examples.push(Example {
                source: vocabulary.source(&masked, style),
                target: vocabulary.target(words),
            });
            transfers.push((vocabulary.source(&masked, to), to));
        }
        let share = 1.0 / setup.ranks.count() as f32;
        let mut losses = vec![(
            "reconstruction",
            self.generator.add_reconstruction(&examples, share)?,
        )];
        if eta > 0.0 {
            losses.push((
                "classification",
                self.generator
                    .add_classification(&transfers, &self.classifier, share * eta)?,
            ));
        }
        self.generator.parameters.step(rate)?;
        Ok(losses)
    }

    /// The generator as a pack holds it, with one lasting sample of markers for each style.
    fn model(&self) -> Result<Base> {
        let candidates = self.candidates(&[], &mut self.ground.first_random(1));
        Ok(Base {
            name: "none".into(),
            config: Architecture::Gru(GruConfig {
                candidates,
                ..self.generator.config.clone()
            }),
            weights: sound(self.generator.parameters.weights()?)?,
            pieces: self.pieces.clone(),
        })
    }
}

impl Recipe for Dmg {
    fn stages(&self) -> Vec<Stage> {
        let (ground, config) = (&self.ground, &self.ground.config.dmg);
        let classifier_steps = if config.eta > 0.0 {
            config.classifier_steps
        } else {
            Some(0)
        };
        vec![
            ground.stage("classifier", 0, classifier_steps, (1000, 0.05)),
            ground.stage("warm-up", 1, config.warm_up_steps, (1500, 0.45)),
            ground.stage("learn", 1, config.steps, (800, 0.5)),
        ]
    }

    fn work(&mut self, state: &mut State, _: &Stage, share: f32) -> Result<Figures> {
        let (ground, random) = (&self.ground, &mut self.ground.random(state));
        let losses = if state.stage == CLASSIFIER_STAGE {
            let batch = ground.batch(random).into_iter();
            let batch: Vec<_> = batch
                .map(|(words, style)| (ground.vocabulary.target(words), style))
                .collect();
            vec![(
                "classifier",
                self.classifier
                    .learn(&batch, share * CLASSIFIER_RATE, random.random())?,
            )]
        } else {
            let eta = if state.stage == WARM_UP_STAGE {
                0.0
            } else {
                ground.config.dmg.eta
            };
            self.learn(eta, share * ground.config.learn.rate, random)?
        };
        state.done += 1;
        Ok(losses)
    }

    fn end_stage(&mut self, state: &mut State, _: &Stage) -> Result<(String, Figures)> {
        if state.stage == CLASSIFIER_STAGE || state.done == 0 {
            return Ok((format!("{} steps", state.done), Figures::new()));
        }
        let Base {
            config, weights, ..
        } = self.model()?;
        Ok(self
            .ground
            .glance(&[config.generator(&weights)?])
            .report(state.done))
    }

    fn tensors(&self) -> Result<Weights> {
        let generator = prefixed("generator", self.generator.parameters.state()?);
        Ok(generator
            .chain(prefixed("classifier", self.classifier.parameters.state()?))
            .collect())
    }

    fn restore(&mut self, tensors: &Weights) -> Result<()> {
        self.generator
            .parameters
            .restore(&under("generator", tensors))?;
        self.classifier
            .parameters
            .restore(&under("classifier", tensors))
    }

    fn finish(self: Box<Self>) -> Result<Trained> {
        let model = self.model()?;
        Ok(self.ground.trained(vec![model]))
    }
}
