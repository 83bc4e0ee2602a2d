//! The `refine` recipe: swap markers for a start, then learn from the generator's own best rewrites, round by round.

mod answers;
mod course;
mod drill;
mod lessons;
mod masks;
mod pairs;
mod stages;
mod teacher;
mod variants;

use anyhow::{Context, Result, ensure};
use rand::Rng;
use rayon::prelude::*;
use restyle_core::generator::{Generator, Weights};
use restyle_core::rewrite::{Guide, Proposer};
use restyle_core::vocabulary::{Speller, Vocabulary};

pub use self::answers::Answer;
use self::course::Course;
use self::drill::Drill;
use self::lessons::Lessons;
pub(super) use self::masks::masked;
pub use self::pairs::Pair;
pub use self::stages::needs_teacher;
use self::stages::{SETTLING, TEACHING};
pub use self::teacher::Hire;
use self::teacher::Teacher;
use super::tokens::fit_vocabulary;
use super::{
    Figures, Heritage, Recipe, Sentences, Syllabus, Trained, directions, prefixed, random, under,
};
use crate::config::Config;
use crate::critics::WordVectors;
use crate::model::{Base, Example, Learner, Setup};
use crate::ranks::Ranks;
use crate::run::{Stage, State, Work, dev, sound};

/// The share of its whole rewrites that a stage keeps.
const KEPT: f32 = 0.6;
/// The share of each batch that rehearses the base pack's styles.
const REHEARSED: f64 = 0.3;
/// The share of the peak rate at which weights settle, and the share of those steps by which all have.
const SETTLING_RATE: f32 = 0.2;
const SETTLED_BY: f64 = 0.9;
/// Sentences that each thread proposes for between two looks at the clock.
const SENTENCES_PER_THREAD: usize = 32;
/// How many held-out sentences of each style the report after a stage uses.
const GLANCE: usize = 60;
/// Starts the names of the teacher's tensors in a checkpoint.
const TEACHER: &str = "teacher";

pub struct Refine {
    config: Config,
    /// The courses have taken its training sentences.
    sentences: Sentences,
    /// Without its weights.
    base: Base,
    vocabulary: Vocabulary,
    courses: Vec<Course>,
    drill: Drill,
    heritage: Option<Heritage>,
    learner: Learner,
    /// Until it has given its answers.
    teacher: Option<Teacher>,
    ranks: Ranks,
    /// The learner at 8 bits, if it has not learned since.
    generator: Option<Box<dyn Generator>>,
}

impl Refine {
    pub fn new(
        config: &Config,
        syllabus: Syllabus,
        (mut base, hire): (Base, Option<Hire>),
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
        let teacher = hire.zip(config.teacher.as_ref());
        let teacher =
            teacher.map(|(hire, own)| Teacher::new(hire, (own, config.seed), &sentences, &setup));
        let teacher = teacher.transpose()?;
        let speller = Speller::new(base.pieces.clone())?;
        let vectors = WordVectors::new(&speller, &base.weights["shared.weight"]);
        let course =
            |family| Course::new(family, &mut sentences, (&vocabulary, &vectors), config, say);
        let courses: Vec<Course> = directions::families(&routes)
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
            drill: Drill::new(&courses),
            courses,
            heritage,
            learner,
            teacher,
            ranks,
            generator: None,
        })
    }

    fn lessons(&self, course: usize) -> Lessons<'_> {
        Lessons::new(course, &self.courses[course], &self.config)
    }

    /// The examples of one step, and which pairs of the drill the first of them are.
    fn batch(&self, state: &State) -> (Vec<Example>, Vec<usize>) {
        let size = self.config.learn.batch * self.ranks.count();
        let mut random = random(self.config.seed, state.stage, state.done);
        let most = (self.config.learn.drill_share * size as f64).ceil();
        let drilled = drill::draw(&state.drill, most as usize, &mut random);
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
        let due = drilled
            .iter()
            .map(|&pair| self.drill.examples[pair].clone());
        let mut batch: Vec<Example> = due.chain(rehearsals.map(example)).collect();

        let stocks: Vec<_> = (0..self.courses.len())
            .map(|course| {
                (
                    self.lessons(course),
                    pairs::Stock::new(&state.pairs, course),
                )
            })
            .collect();
        lessons::fill(&mut batch, size, &stocks, &mut random);
        (batch, drilled)
    }

    /// How the generator alone does in each family.
    fn glance(&self, generator: &dyn Generator) -> dev::Glance {
        let trials = |Course {
                          family,
                          sentences,
                          vocabulary,
                          ..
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

    /// Whether a teacher has answered, and no course has a pair from it.
    fn is_untaught_by(&self, answers: &[Answer]) -> bool {
        self.config.teacher.is_some()
            && !answers.is_empty()
            && self.courses.iter().all(|course| course.taught.is_empty())
    }

    fn learn(&mut self, state: &mut State, rate: f32) -> Result<f32> {
        let State { stage, done, .. } = *state;
        self.study(&state.answers);
        ensure!(
            !self.is_untaught_by(&state.answers),
            "none of the teacher's answers is a rewrite in a direction that has pairs; \
             raise teacher.steps, or check that --answers is from a run on these styles"
        );
        self.drill
            .try_more(&mut state.drill, &self.learner, &self.ranks)?;
        let (batch, drilled) = self.batch(state);
        self.generator = None;
        let (loss, losses) = self.learner.step_with_losses(
            &batch,
            rate,
            random(!self.config.seed, stage, done).random(),
        )?;
        for (pair, loss) in drilled.into_iter().zip(losses) {
            state.drill[pair] = loss;
        }
        state.done += 1;
        Ok(loss)
    }

    /// A step with some more of the weights as the pack will have them.
    fn settle(&mut self, state: &mut State, rate: f32) -> Result<f32> {
        let share = (state.done + 1) as f64 / self.config.steps.settle as f64 / SETTLED_BY;
        let bits = self.config.model.width().context("no model.bits")?;
        self.learner.parameters.settle(share, bits)?;
        self.learn(state, SETTLING_RATE * rate)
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
        let questions = self.teacher.as_ref().map(Teacher::questions);
        stages::stages(&self.config, sentences.sum(), questions)
    }

    fn work(&mut self, state: &mut State, stage: &Stage, share: f32) -> Result<Figures> {
        let teacher = self.teacher.as_mut().filter(|_| stage.phase == TEACHING);
        match (stage.work, teacher) {
            (Work::Learn, Some(teacher)) => {
                let loss = teacher.learn(&self.courses, &self.config, state, share)?;
                Ok(vec![("teacher_loss", loss)])
            }
            (_, Some(teacher)) => teacher.answer(state).map(|()| Figures::new()),
            (Work::Learn, None) => {
                let rate = share * self.config.learn.rate;
                let loss = match stage.phase {
                    SETTLING => self.settle(state, rate)?,
                    _ => self.learn(state, rate)?,
                };
                Ok(vec![("loss", loss)])
            }
            _ => self.propose(state, stage).map(|()| Figures::new()),
        }
    }

    fn end_stage(&mut self, state: &mut State, stage: &Stage) -> Result<(String, Figures)> {
        if stage.phase == TEACHING {
            let report = if stage.work == Work::Learn {
                format!("{} steps", state.done)
            } else {
                self.teacher = None;
                format!("rewrites of {} sentences", state.answers.len())
            };
            return Ok((report, Figures::new()));
        }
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

    fn study(&mut self, answers: &[Answer]) {
        let is_new = self.is_untaught_by(answers);
        if let Some(teacher) = self.config.teacher.as_ref().filter(|_| is_new) {
            for course in &mut self.courses {
                course.teach(answers::chosen(answers, course, teacher.advice));
            }
        }
    }

    fn tensors(&self) -> Result<Weights> {
        let mut tensors = self.learner.parameters.state()?;
        if let Some(teacher) = &self.teacher {
            tensors.extend(prefixed(TEACHER, teacher.learner.parameters.state()?));
        }
        Ok(tensors)
    }

    fn restore(&mut self, tensors: &Weights) -> Result<()> {
        if let Some(teacher) = &mut self.teacher {
            teacher
                .learner
                .parameters
                .restore(&under(TEACHER, tensors))?;
        }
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
