//! The `refine` recipe: swap markers for a start, then learn from the generator's own best rewrites, round by round.

mod course;
mod lessons;
mod masks;
mod pairs;
mod stages;
mod variants;

use anyhow::Result;
use rand::Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use restyle_core::generator::{Generator, Weights};
use restyle_core::rewrite::{Guide, Proposer};
use restyle_core::vocabulary::{Speller, Vocabulary};

use self::course::Course;
use self::lessons::Lessons;
pub(super) use self::masks::masked;
pub use self::pairs::Pair;
use super::tokens::fit_vocabulary;
use super::{Figures, Heritage, Recipe, Sentences, Syllabus, Trained, directions, random};
use crate::config::Config;
use crate::critics::WordVectors;
use crate::model::{Base, Example, Learner, Setup};
use crate::ranks::Ranks;
use crate::run::{Stage, State, Work, dev, sound};

/// The share of its whole rewrites that a stage keeps.
const KEPT: f32 = 0.6;
/// The share of each batch that rehearses the base pack's styles.
const REHEARSED: f64 = 0.3;
/// Sentences that each thread proposes for between two looks at the clock.
const SENTENCES_PER_THREAD: usize = 32;
/// How many held-out sentences of each style the report after a stage uses.
const GLANCE: usize = 60;

pub struct Refine {
    config: Config,
    /// The courses have taken its training sentences.
    sentences: Sentences,
    /// Without its weights.
    base: Base,
    vocabulary: Vocabulary,
    courses: Vec<Course>,
    heritage: Option<Heritage>,
    learner: Learner,
    ranks: Ranks,
    /// The learner at 8 bits, if it has not learned since.
    generator: Option<Box<dyn Generator>>,
}

impl Refine {
    pub fn new(
        config: &Config,
        syllabus: Syllabus,
        mut base: Base,
        setup: Setup,
        say: &dyn Fn(&str),
    ) -> Result<Self> {
        let Syllabus {
            mut sentences,
            routes,
            heritage,
            ..
        } = syllabus;
        // The old styles need every token that they had.
        let size = match &heritage {
            Some(_) => base.pieces.len() + sentences.styles.len(),
            None => config.model.vocabulary,
        };
        let vocabulary = fit_vocabulary(&mut base, &sentences, size)?;
        sentences.hide_unspellable(&vocabulary);
        let speller = Speller::new(base.pieces.clone())?;
        let vectors = WordVectors::new(&speller, &base.weights["shared.weight"]);
        let course =
            |family| Course::new(family, &mut sentences, (&vocabulary, &vectors), config, say);
        let courses = directions::families(&routes)
            .into_iter()
            .map(course)
            .collect::<Result<_>>()?;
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
            courses,
            heritage,
            learner,
            ranks,
            generator: None,
        })
    }

    fn lessons(&self, course: usize) -> Lessons<'_> {
        Lessons::new(course, &self.courses[course], &self.config)
    }

    /// The examples of one step. Families take part by the square root of their size.
    fn batch(&self, state: &State) -> Vec<Example> {
        let size = self.config.learn.batch * self.ranks.count();
        let mut random = random(self.config.seed, state.stage, state.done);
        let rehearsals = self.heritage.iter().flat_map(|heritage| {
            let draws = (0..(REHEARSED * size as f64) as u64).into_par_iter();
            let seed: u64 = random.random();
            let rehearse = |draw| heritage.rehearsal(&mut super::random(seed ^ draw, 0, 0));
            draws.filter_map(rehearse).collect::<Vec<_>>()
        });
        let example = |(source, target, to): (Vec<_>, Vec<_>, _)| Example {
            source: self.vocabulary.source(&source, to),
            target: self.vocabulary.target(&target),
        };
        let mut batch: Vec<Example> = rehearsals.map(example).collect();

        let stocks: Vec<_> = (0..self.courses.len())
            .map(|course| {
                (
                    self.lessons(course),
                    pairs::Stock::new(&state.pairs, course),
                )
            })
            .collect();
        let weight = |(lessons, _): &(Lessons, _)| (lessons.sentences.count() as f64).sqrt();
        batch.resize_with(size, || {
            let chosen =
                (stocks.len() > 1).then(|| stocks.choose_weighted(&mut random, weight).ok());
            let (lessons, stock) = chosen.flatten().unwrap_or(&stocks[0]);
            lessons.example(stock, &mut random)
        });
        batch
    }

    /// How the generator alone does in each family.
    fn glance(&self, generator: &dyn Generator) -> dev::Glance {
        let trials = |Course {
                          family,
                          sentences,
                          vocabulary,
                      }: &Course| {
            let proposer = Proposer {
                vocabulary,
                critics: &family.critics,
                generator,
            };
            let reads = dev::by_classifier(&family.critics.classifier);
            let ways = dev::ways(sentences.styles.len(), |from, to| {
                family.route(from, to).is_some()
            });
            dev::trials(sentences, &ways, GLANCE, &reads, |words, (_, to)| {
                proposer.first_answer(words, to)
            })
        };
        dev::Glance::of(&self.courses.iter().flat_map(trials).collect::<Vec<_>>())
    }

    fn quantized(&self) -> Result<Box<dyn Generator>> {
        Ok(self
            .base
            .config
            .generator(&sound(self.learner.weights()?)?)?)
    }

    fn learn(&mut self, state: &mut State, rate: f32) -> Result<f32> {
        let State { stage, done, .. } = *state;
        let batch = self.batch(state);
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
        let lessons: Vec<_> = (0..self.courses.len())
            .map(|course| self.lessons(course))
            .collect();
        let generator = self.generator.as_deref();
        let propose = |item: usize| {
            lessons[item % lessons.len()].propose(generator, state.stage, item / lessons.len())
        };
        let mine = self.ranks.share(sentences).into_par_iter();
        let mine: Vec<Pair> = mine
            .filter_map(|item| propose(state.proposed + item))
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
        let sentences = self.courses.iter().map(|course| course.sentences.count());
        stages::stages(&self.config, sentences.sum())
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
            pairs::keep_best(&mut state.pairs, state.stage, KEPT);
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
        let glance = self.glance(&*generator);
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
        let mut sentences = self.sentences;
        let mut families = self
            .heritage
            .map(|heritage| heritage.families)
            .unwrap_or_default();
        for course in self.courses {
            sentences.put_back(course.sentences, &course.family.styles);
            families.push(course.family);
        }
        Ok(Trained {
            generators: vec![Base {
                weights: self.learner.weights()?,
                ..self.base
            }],
            guide: Guide::Ranked(families),
            sentences,
        })
    }
}
