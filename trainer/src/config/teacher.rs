//! The settings of `[teacher]`.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// A larger model that learns from the pairs first, and then rewrites the piles for the generator to learn from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TeacherConfig {
    /// A T5: a hub name, a folder or a pack.
    pub base: String,
    /// Examples in a step, for each rank.
    pub batch: usize,
    /// The peak learning rate.
    pub rate: f32,
    pub steps: usize,
    /// The most sentences that it rewrites in each direction: of the pile, and again of `--extra`.
    pub sentences: usize,
    /// The most rewrites of a sentence.
    pub beam: usize,
    /// How much the classifier counts, against the teacher's log-probability, in the choice among those.
    pub advice: f32,
    /// The share of the generator's paired examples that come from the teacher.
    pub share: f64,
}

impl Default for TeacherConfig {
    fn default() -> Self {
        Self {
            base: "google/flan-t5-base".into(),
            batch: 32,
            rate: 3e-4,
            steps: 1000,
            sentences: 20_000,
            beam: 4,
            advice: 0.0,
            share: 0.8,
        }
    }
}

impl TeacherConfig {
    pub(super) fn check(&self) -> Result<()> {
        ensure!(
            (1..=65_536).contains(&self.batch),
            "teacher.batch must be from 1 to 65536"
        );
        ensure!(
            self.rate > 0.0 && self.rate.is_finite(),
            "teacher.rate must be above 0"
        );
        ensure!(self.steps > 0, "teacher.steps must be at least 1");
        ensure!(
            (1..=16).contains(&self.beam),
            "teacher.beam must be from 1 to 16"
        );
        ensure!(
            (0.0..=100.0).contains(&self.advice),
            "teacher.advice must be from 0 to 100"
        );
        ensure!(
            (0.0..=1.0).contains(&self.share),
            "teacher.share must be from 0 to 1"
        );
        Ok(())
    }
}
