//! The loop over a run's stages: batches, schedule, checkpoints and progress.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};

use super::checkpoint::{State, sound};
use super::progress::Progress;
use super::schedule::Schedule;
use super::{Clock, RunFolder, Stage, Work};
use crate::config::Config;
use crate::ranks::Ranks;
use crate::recipe::{Figures, Recipe};

/// How many steps the losses on the progress line are means of.
const RECENT: usize = 20;

/// Why the loop ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Interrupted,
}

pub struct Driver<'a> {
    pub recipe: &'a mut dyn Recipe,
    pub config: &'a Config,
    pub ranks: &'a Ranks,
    pub folder: &'a RunFolder,
    pub state: &'a mut State,
    pub clock: Clock,
    /// Set by Ctrl-C.
    pub interrupted: &'a AtomicBool,
}

impl Driver<'_> {
    /// Runs what is left of the stages. Either ending leaves a checkpoint.
    pub fn run(&mut self, display: &mut Progress) -> Result<Ending> {
        let stages = self.recipe.stages();
        let schedule = Schedule {
            stages: &stages,
            minutes: self.config.minutes,
        };
        let mut saved = self.clock.seconds();

        while let Some(stage) = stages.get(self.state.stage) {
            let interrupted = self.synchronize()?;
            let State {
                stage: number,
                done,
                began,
                seconds,
                ..
            } = *self.state;
            if interrupted || seconds - saved >= self.config.checkpoint_seconds {
                self.save()?;
                saved = seconds;
            }
            if interrupted {
                return Ok(Ending::Interrupted);
            }

            let progress = schedule.progress(number, done, began, seconds);
            if progress >= 1.0 {
                let (report, scores) = self.recipe.end_stage(self.state, stage)?;
                display.say(&format!("{}: {report}", stage.name));
                self.record(&scores);
                (self.state.stage, self.state.done) = (number + 1, 0);
                continue;
            }
            let share = if self.config.learn.decay {
                schedule.rate(number, progress)
            } else {
                1.0
            };
            let losses = self
                .recipe
                .work(self.state, stage, share)
                .with_context(|| {
                    format!(
                        "training stopped at step {} of {}, and any checkpoint is whole",
                        done + 1,
                        stage.name
                    )
                })?;
            self.record(&losses);
            let status = self.status(stage, &losses);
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
            self.state
                .save(&sound(self.recipe.tensors()?)?, self.folder)
        } else {
            Ok(())
        }
    }

    fn record(&mut self, figures: &Figures) {
        // JSON has no way to write any other number.
        for &(name, value) in figures.iter().filter(|(_, value)| value.is_finite()) {
            self.state
                .curves
                .entry(name.into())
                .or_default()
                .push(value);
        }
    }

    fn status(&self, stage: &Stage, losses: &Figures) -> String {
        let State { done, curves, .. } = &*self.state;
        if stage.work != Work::Learn {
            return format!("{}: {done} sentences", stage.name);
        }
        let means = losses.iter().filter_map(|(name, _)| {
            let recent = curves.get(*name)?.rchunks(RECENT).next()?;
            Some(format!(
                ", {name} {:.3}",
                recent.iter().sum::<f32>() / recent.len() as f32
            ))
        });
        format!("{}: step {done}{}", stage.name, means.collect::<String>())
    }
}
