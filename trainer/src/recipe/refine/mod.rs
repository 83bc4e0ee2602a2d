//! The `refine` recipe: swap markers for a start, then learn from the generator's own best rewrites, round by round.

mod lessons;
mod masks;
mod pairs;

use anyhow::Result;
use rand::Rng;
use rayon::prelude::*;
use restyle_core::generator::{Generator, Weights};
use restyle_core::rank::Critics;
use restyle_core::rewrite::{Guide, Proposer};
use restyle_core::vocabulary::{Speller, Vocabulary};

use self::lessons::Lessons;
pub use self::pairs::Pair;
use super::tokens::fit_vocabulary;
use super::{Figures, Recipe, Sentences, Trained, random};
use crate::config::{Config, DetectorChoice};
use crate::critics::{self, WordVectors};
use crate::model::{Base, Learner, Setup};
use crate::ranks::Ranks;
use crate::run::{Stage, State, Work, dev, sound};

/// Sentences that each thread proposes for between two looks at the clock.
const SENTENCES_PER_THREAD: usize = 32;
/// How many swaps toward each style are shown at the start.
const SWAPS_SHOWN: usize = 6;
/// How many held-out sentences of each style the report after a stage uses.
const GLANCE: usize = 60;

pub struct Refine {
    config: Config,
    sentences: Sentences,
    /// Without its weights.
    base: Base,
    vocabulary: Vocabulary,
    critics: Critics,
    learner: Learner,
    ranks: Ranks,
    /// The learner at 8 bits, if it has not learned since.
    generator: Option<Box<dyn Generator>>,
}

fn show_swaps(critics: &Critics, styles: &[String], say: &dyn Fn(&str)) {
    for (to, style) in styles.iter().enumerate() {
        let toward = critics
            .markers
            .entries()
            .iter()
            .filter(|entry| entry.to == to);
        let swaps = toward.filter_map(|entry| {
            Some(format!(
                "{} → {}",
                entry.words.join(" "),
                entry.swaps.first()?.0.join(" ")
            ))
        });
        say(
            &match swaps.take(SWAPS_SHOWN).collect::<Vec<_>>().join(", ") {
                none if none.is_empty() => format!(
                    "warning: found no word that {style} says differently in the same contexts, so the pack will \
                 change nothing toward it; bring more text, on the same subjects in each style"
                ),
                swaps => format!("  toward {style}: {swaps}"),
            },
        );
    }
}

/// Gives the critics the joint detector, if the config or the held-out sentences speak for it.
fn choose_detector(
    critics: &mut Critics,
    sentences: &Sentences,
    config: &Config,
    say: &dyn Fn(&str),
) {
    if config.model.detector == DetectorChoice::Markers {
        return;
    }
    let own = critics::masking_score(critics, &sentences.dev);
    critics.detector = Some(critics::fit_detector(
        &critics::keyed(&sentences.train),
        &config.detect,
    ));
    let joint = critics::masking_score(critics, &sentences.dev);
    critics
        .detector
        .take_if(|_| config.model.detector == DetectorChoice::Auto && joint <= own);
    let chosen = if critics.detector.is_some() {
        "the joint detector"
    } else {
        "the markers"
    };
    say(&format!(
        "  masks by {chosen}: on held-out sentences the markers score {own:.1}, and the joint detector {joint:.1}"
    ));
}

impl Refine {
    pub fn new(
        config: &Config,
        mut sentences: Sentences,
        mut base: Base,
        setup: Setup,
        say: &dyn Fn(&str),
    ) -> Result<Self> {
        let vocabulary = fit_vocabulary(&mut base, &sentences, config.model.vocabulary)?;
        sentences.hide_unspellable(&vocabulary);
        let speller = Speller::new(base.pieces.clone())?;
        let vectors = WordVectors::new(&speller, &base.weights["shared.weight"]);
        let mut critics = critics::fit(&sentences.train, &vectors, config.rank.clone())?;
        show_swaps(&critics, &sentences.styles, say);
        choose_detector(&mut critics, &sentences, config, say);
        let Setup {
            settings,
            device,
            ranks,
        } = setup;
        let learner = Learner::new(
            &base.config,
            &std::mem::take(&mut base.weights),
            settings,
            &device,
            ranks.clone(),
        )?;
        Ok(Self {
            config: config.clone(),
            sentences,
            base,
            vocabulary,
            critics,
            learner,
            ranks,
            generator: None,
        })
    }

    fn lessons(&self) -> Lessons<'_> {
        Lessons {
            sentences: &self.sentences,
            critics: &self.critics,
            vocabulary: &self.vocabulary,
            seed: self.config.seed,
        }
    }

    fn quantized(&self) -> Result<Box<dyn Generator>> {
        Ok(self
            .base
            .config
            .generator(&sound(self.learner.weights()?)?)?)
    }

    fn learn(&mut self, state: &mut State, rate: f32) -> Result<f32> {
        let State { stage, done, .. } = *state;
        let batch = self.lessons().batch(
            &state.pairs,
            stage,
            done,
            self.config.learn.batch * self.ranks.count(),
        );
        self.generator = None;
        let loss = self.learner.step(
            &batch,
            rate,
            random(!self.config.seed, stage, done).random(),
        )?;
        state.done += 1;
        Ok(loss)
    }

    /// Makes pairs for the next few sentences, shared out over ranks and threads.
    fn propose(&mut self, state: &mut State, stage: &Stage) -> Result<()> {
        if stage.work == Work::Propose && self.generator.is_none() {
            self.generator = Some(self.quantized()?);
        }
        let threads: usize = self
            .ranks
            .gather(rayon::current_num_threads())?
            .into_iter()
            .sum();
        let left = stage.count.map_or(usize::MAX, |count| count - state.done);
        let sentences = (SENTENCES_PER_THREAD * threads).min(left);
        let (lessons, generator) = (self.lessons(), self.generator.as_deref());
        let mine = self.ranks.share(sentences).into_par_iter();
        let mine: Vec<Pair> = mine
            .filter_map(|item| lessons.propose(generator, state.stage, state.proposed + item))
            .collect();
        state
            .pairs
            .extend(self.ranks.gather(mine)?.into_iter().flatten());
        state.done += sentences;
        state.proposed += sentences;
        Ok(())
    }
}

impl Recipe for Refine {
    fn stages(&self) -> Vec<Stage> {
        lessons::stages(&self.config, self.sentences.count())
    }

    fn work(&mut self, state: &mut State, stage: &Stage, share: f32) -> Result<Figures> {
        match stage.work {
            Work::Learn => Ok(vec![(
                "loss",
                self.learn(state, share * self.config.learn.rate)?,
            )]),
            _ => self.propose(state, stage).map(|()| Figures::new()),
        }
    }

    fn end_stage(&mut self, state: &mut State, stage: &Stage) -> Result<(String, Figures)> {
        if stage.work != Work::Learn {
            self.lessons().select(&mut state.pairs, state.stage);
            let kept = state
                .pairs
                .iter()
                .filter(|pair| pair.stage == state.stage)
                .count();
            return Ok((
                format!("kept {kept} pairs from {} sentences", state.done),
                Figures::new(),
            ));
        }
        let generator = self.quantized()?;
        let proposer = Proposer {
            vocabulary: &self.vocabulary,
            critics: &self.critics,
            generator: &*generator,
        };
        let glance = dev::Glance::new(
            &self.sentences,
            &self.critics.classifier,
            GLANCE,
            |words, (_, to)| proposer.first_answer(words, to),
        );
        self.generator = Some(generator);
        Ok(glance.report(state.done))
    }

    fn tensors(&self) -> Result<Weights> {
        self.learner.parameters.state()
    }

    fn restore(&mut self, tensors: &Weights) -> Result<()> {
        self.learner.parameters.restore(tensors)
    }

    fn finish(self: Box<Self>) -> Result<Trained> {
        Ok(Trained {
            generators: vec![Base {
                weights: self.learner.weights()?,
                ..self.base
            }],
            guide: Guide::Ranked(self.critics.into()),
            sentences: self.sentences,
        })
    }
}
