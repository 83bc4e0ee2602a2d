//! How far a run has come, by counts or by the clock, and the learning rate that follows.

use std::time::Instant;

/// The share of a phase over which the rate rises to its peak.
const WARM_UP: f64 = 0.03;
/// The share of its peak that the rate ends at.
const LAST_RATE: f64 = 0.03;
/// The seconds of a time budget that are left for writing and scoring the pack, and their most as a share of it.
const PACKING: (f64, f64) = (20.0, 0.2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Makes pairs without the generator.
    Match,
    /// Makes pairs with it.
    Propose,
    /// Trains it.
    Learn,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub name: String,
    pub work: Work,
    /// The steps or sentences after which it ends.
    pub count: Option<usize>,
    /// Its part of a time budget.
    pub share: f64,
    /// The stages of one phase share one rise and fall of the learning rate.
    pub phase: usize,
}

/// A run's own time in seconds, which stands still while the run is stopped.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    started: Instant,
    before: f64,
}

impl Clock {
    /// A clock that already shows `seconds`.
    pub fn at(seconds: f64) -> Clock {
        Clock {
            started: Instant::now(),
            before: seconds,
        }
    }

    pub fn seconds(&self) -> f64 {
        self.before + self.started.elapsed().as_secs_f64()
    }
}

/// A run's stages and its time budget.
pub struct Schedule<'a> {
    pub stages: &'a [Stage],
    pub minutes: Option<f64>,
}

impl Schedule<'_> {
    /// How much of a stage is done, from 0 to 1, `done` items and `now - began` seconds into it.
    /// It ends at its count or when its part of the time left is spent, whichever is sooner.
    pub fn progress(&self, stage: usize, done: usize, began: f64, now: f64) -> f64 {
        let by_count = self.stages[stage].count.map_or(0.0, |count| {
            if done >= count {
                1.0
            } else {
                done as f64 / count as f64
            }
        });
        let by_time = self.minutes.map_or(0.0, |minutes| {
            let seconds = 60.0 * minutes;
            let left = seconds - PACKING.0.min(PACKING.1 * seconds) - began;
            let shares: f64 = self.stages[stage..].iter().map(|stage| stage.share).sum();
            let allowed = left * self.stages[stage].share / shares;
            if now - began >= allowed {
                1.0
            } else {
                (now - began) / allowed
            }
        });
        by_count.max(by_time)
    }

    fn share_done(&self, stage: usize, progress: f64, counts: impl Fn(&Stage) -> f64) -> f64 {
        let before: f64 = self.stages[..stage].iter().map(&counts).sum();
        let all: f64 = self.stages.iter().map(&counts).sum();
        (before + progress * counts(&self.stages[stage])) / all
    }

    /// How much of the whole run is done, from 0 to 1.
    pub fn overall(&self, stage: usize, progress: f64) -> f64 {
        self.share_done(stage, progress, |stage| stage.share)
    }

    /// The share of the peak learning rate to use: a short rise, then one linear decay over the learning stages of a phase.
    pub fn rate(&self, stage: usize, progress: f64) -> f32 {
        let phase = self.stages[stage].phase;
        let length = |stage: &Stage| match (stage.work, stage.count) {
            _ if stage.phase != phase => 0.0,
            (Work::Learn, Some(count)) if self.minutes.is_none() => count as f64,
            (Work::Learn, _) => stage.share,
            _ => 0.0,
        };
        rate_share(self.share_done(stage, progress, length))
    }
}

/// The share of the peak learning rate once `done` of a phase is done, from 0 to 1.
pub fn rate_share(done: f64) -> f32 {
    (done / WARM_UP)
        .min((1.0 - done) / (1.0 - WARM_UP))
        .max(LAST_RATE) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stages(count: Option<usize>) -> Vec<Stage> {
        let stage = |(work, share)| Stage {
            name: String::new(),
            work,
            count,
            share,
            phase: 0,
        };
        [(Work::Match, 0.2), (Work::Learn, 0.4), (Work::Learn, 0.4)]
            .map(stage)
            .to_vec()
    }

    #[test]
    fn counts_ignore_the_clock() {
        let schedule = Schedule {
            stages: &stages(Some(100)),
            minutes: None,
        };
        assert_eq!(schedule.progress(1, 25, 0.0, 1e9), 0.25);
        assert_eq!(schedule.progress(1, 100, 0.0, 0.0), 1.0);
    }

    #[test]
    fn a_stage_gets_its_part_of_the_time_that_is_left() {
        let schedule = Schedule {
            stages: &stages(None),
            minutes: Some(4.0),
        };
        // 240 s, less 20 for packing and 20 spent, leaves 100 for each of two stages.
        assert_eq!(schedule.progress(1, 7, 20.0, 70.0), 0.5);
        assert_eq!(schedule.progress(2, 7, 120.0, 220.0), 1.0);
        assert_eq!(schedule.progress(2, 0, 500.0, 500.0), 1.0);
    }

    #[test]
    fn the_rate_rises_once_and_decays_across_stages() {
        let schedule = Schedule {
            stages: &stages(Some(100)),
            minutes: None,
        };
        assert!(schedule.rate(1, 0.0) < 0.1 && schedule.rate(1, 0.06) > 0.99);
        assert_eq!(schedule.rate(1, 1.0), schedule.rate(2, 0.0));
        assert!(schedule.rate(2, 0.0) > 0.5 && schedule.rate(2, 1.0) < 0.1);
    }
}
