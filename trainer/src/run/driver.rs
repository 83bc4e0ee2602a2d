//! The loop over a run's stages: batches, schedule, checkpoints and progress.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use rand::Rng;
use rayon::prelude::*;
use restyle_core::generator::{Generator, T5, T5Config, Weights};
use restyle_core::rewrite::Proposer;

use super::checkpoint::State;
use super::progress::Progress;
use super::schedule::Schedule;
use super::{Clock, RunFolder, Stage, Work, dev};
use crate::config::Config;
use crate::model::Learner;
use crate::ranks::Ranks;
use crate::recipe::{Pair, Refine, random};

/// Sentences that each thread proposes for between two looks at the clock.
const SENTENCES_PER_THREAD: usize = 32;
/// No working model has a weight near this.
const RUINED: f32 = 1e9;

/// Why the loop ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Interrupted,
}

pub struct Driver<'a> {
    pub recipe: Refine<'a>,
    pub stages: &'a [Stage],
    pub config: &'a Config,
    pub shape: &'a T5Config,
    pub learner: &'a mut Learner,
    pub ranks: &'a Ranks,
    pub folder: &'a RunFolder,
    pub state: State,
    pub clock: Clock,
    /// Set by Ctrl-C.
    pub interrupted: &'a AtomicBool,
}

/// A diverging run ruins its weights a step before its loss overflows. They must not replace a good checkpoint.
fn sound(tensors: Weights) -> Result<Weights> {
    let is_sound = |values: &[f32]| values.iter().all(|value| value.abs() < RUINED);
    ensure!(
        tensors.values().all(|tensor| is_sound(&tensor.values)),
        "training diverged, and any checkpoint is from before that; try a lower learning rate with --resume"
    );
    Ok(tensors)
}

impl Driver<'_> {
    /// Runs what is left of the stages. Either ending leaves a checkpoint.
    pub fn run(&mut self, display: &mut Progress) -> Result<Ending> {
        let schedule = Schedule {
            stages: self.stages,
            minutes: self.config.minutes,
        };
        let mut saved = self.clock.seconds();
        let mut generator = None;
        let mut mean_loss = None;

        while let Some(stage) = self.stages.get(self.state.stage) {
            let interrupted = self.synchronize()?;
            let State {
                stage: number,
                done,
                began,
                seconds,
                ..
            } = self.state;
            if interrupted || seconds - saved >= self.config.checkpoint_seconds {
                self.save()?;
                saved = seconds;
            }
            if interrupted {
                return Ok(Ending::Interrupted);
            }

            let progress = schedule.progress(number, done, began, seconds);
            if progress >= 1.0 {
                generator = self.end_stage(stage, display)?;
                continue;
            }
            let status = if stage.work == Work::Learn {
                let loss = self.learn(self.config.learn.rate * schedule.rate(number, progress))?;
                let mean = mean_loss.map_or(loss, |mean| 0.95 * mean + 0.05 * loss);
                mean_loss = Some(mean);
                format!("{}: step {}, loss {mean:.3}", stage.name, self.state.done)
            } else {
                if stage.work == Work::Propose && generator.is_none() {
                    generator = Some(self.generator()?);
                }
                self.propose(
                    generator.as_ref().filter(|_| stage.work == Work::Propose),
                    stage.count,
                )?;
                format!("{}: {} sentences", stage.name, self.state.done)
            };
            let seconds_left = self.config.minutes.map(|minutes| 60.0 * minutes - seconds);
            display.update(schedule.overall(number, progress), seconds_left, &status);
        }
        self.save()?;
        Ok(Ending::Finished)
    }

    /// Sets the state's clock, and says whether to stop. All ranks get the same answers, so they take the same turns.
    fn synchronize(&mut self) -> Result<bool> {
        let all = self.ranks.gather((
            self.clock.seconds(),
            self.interrupted.load(Ordering::Relaxed),
        ))?;
        self.state.seconds = all[0].0;
        if self.state.done == 0 {
            self.state.began = self.state.seconds;
        }
        Ok(all.iter().any(|&(_, interrupted)| interrupted))
    }

    fn save(&self) -> Result<()> {
        if self.folder.is_mine() {
            self.state.save(&sound(self.learner.state()?)?, self.folder)
        } else {
            Ok(())
        }
    }

    fn generator(&self) -> Result<T5> {
        Ok(T5::from_weights(
            self.shape,
            &sound(self.learner.weights()?)?,
        )?)
    }

    fn learn(&mut self, rate: f32) -> Result<f32> {
        let State { stage, done, .. } = self.state;
        let batch = self.recipe.batch(
            &self.state.pairs,
            stage,
            done,
            self.config.learn.batch * self.ranks.count(),
        );
        let dropout_seed = random(!self.config.seed, stage, done).random();
        let loss = self
            .learner
            .step(&batch, rate, dropout_seed)
            .with_context(|| {
                format!(
                    "training stopped at step {} of {}, and any checkpoint is whole",
                    done + 1,
                    self.stages[stage].name
                )
            })?;
        self.state.done += 1;
        Ok(loss)
    }

    /// Makes pairs for the next few sentences, shared out over ranks and threads.
    fn propose(&mut self, generator: Option<&T5>, count: Option<usize>) -> Result<()> {
        let State {
            stage,
            done,
            proposed,
            ..
        } = self.state;
        let threads: usize = self
            .ranks
            .gather(rayon::current_num_threads())?
            .into_iter()
            .sum();
        let sentences =
            (SENTENCES_PER_THREAD * threads).min(count.map_or(usize::MAX, |count| count - done));
        let bound = |rank: usize| proposed + sentences * rank / self.ranks.count();
        let (recipe, generator) = (
            &self.recipe,
            generator.map(|generator| generator as &dyn Generator),
        );
        let mine = (bound(self.ranks.index())..bound(self.ranks.index() + 1)).into_par_iter();
        let mine: Vec<Pair> = mine
            .filter_map(|item| recipe.propose(generator, stage, item))
            .collect();
        self.state
            .pairs
            .extend(self.ranks.gather(mine)?.into_iter().flatten());
        self.state.done += sentences;
        self.state.proposed += sentences;
        Ok(())
    }

    /// Reports on a stage and moves to the next. Returns the generator, if the report made one.
    fn end_stage(&mut self, stage: &Stage, display: &Progress) -> Result<Option<T5>> {
        let (number, done) = (self.state.stage, std::mem::take(&mut self.state.done));
        self.state.stage += 1;
        if stage.work != Work::Learn {
            self.recipe.select(&mut self.state.pairs, number);
            let kept = self
                .state
                .pairs
                .iter()
                .filter(|pair| pair.stage == number)
                .count();
            display.say(&format!(
                "{}: kept {kept} pairs from {done} sentences",
                stage.name
            ));
            return Ok(None);
        }
        let generator = self.generator()?;
        let Refine {
            sentences,
            critics,
            vocabulary,
            ..
        } = self.recipe;
        let report = dev::first_answers(
            Proposer {
                vocabulary,
                critics,
                generator: &generator,
            },
            sentences,
        );
        display.say(&format!("{}: {done} steps; {report}", stage.name));
        Ok(Some(generator))
    }
}
