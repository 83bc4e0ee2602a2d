//! The settings of the two papers' recipes. A step count left out follows `minutes`, or else its default.

use anyhow::{Result, ensure};
use restyle_core::detect::Method;
use serde::{Deserialize, Serialize};

/// Qian et al.'s detector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DetectConfig {
    pub method: Method,
    /// λ in equation 1.
    pub smoothing: f32,
    /// The salience above which frequency alone marks an n-gram.
    pub threshold: f32,
}

/// Where the cycle must close.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cycle {
    /// In the text: equation 10.
    Sequence,
    /// In latent space, between the two encoders' mean outputs.
    Sentence,
    /// In latent space, between the second decoder's outputs and the input's embeddings.
    Token,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CycleGanConfig {
    /// 2, or 1 for all directions.
    pub generators: usize,
    /// A hub name or a folder, and how many of its first layers stay.
    pub discriminator: String,
    pub discriminator_layers: usize,
    pub discriminator_rate: f32,
    pub classifier: String,
    pub classifier_layers: usize,
    pub classifier_rate: f32,
    pub classifier_steps: Option<usize>,
    pub warm_up_rate: f32,
    pub warm_up_steps: Option<usize>,
    /// After each round the generators are scored on dev, and the best are kept.
    pub rounds: usize,
    /// In each round.
    pub steps: Option<usize>,
    /// Rewrites drawn for each sentence, which the policy gradient compares.
    pub samples: usize,
    pub cycle: Cycle,
    pub lambda_gen: f32,
    pub lambda_cyc: f32,
    pub lambda_style: f32,
    pub lambda_dis: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DmgConfig {
    pub width: usize,
    /// N: the sentences whose markers a mask is matched against. 0 turns matching off.
    pub samples: usize,
    /// Each token's chance of being removed, replaced or followed by another.
    pub noise: f64,
    /// η in equation 12.
    pub eta: f32,
    pub classifier_steps: Option<usize>,
    /// Steps with the reconstruction loss alone.
    pub warm_up_steps: Option<usize>,
    pub steps: Option<usize>,
}

impl Default for DetectConfig {
    fn default() -> Self {
        Self {
            method: Method::Joint,
            smoothing: 1.0,
            threshold: 15.0,
        }
    }
}

impl Default for CycleGanConfig {
    fn default() -> Self {
        Self {
            generators: 2,
            discriminator: "distilbert/distilbert-base-uncased".into(),
            discriminator_layers: 2,
            discriminator_rate: 1e-4,
            classifier: "google-bert/bert-base-uncased".into(),
            classifier_layers: 2,
            classifier_rate: 2e-4,
            classifier_steps: None,
            warm_up_rate: 5e-4,
            warm_up_steps: None,
            rounds: 3,
            steps: None,
            samples: 2,
            cycle: Cycle::Sequence,
            lambda_gen: 1.0,
            lambda_cyc: 1.0,
            lambda_style: 1.0,
            lambda_dis: 1.0,
        }
    }
}

impl Default for DmgConfig {
    fn default() -> Self {
        Self {
            width: 256,
            samples: 100,
            noise: 0.05,
            eta: 0.05,
            classifier_steps: None,
            warm_up_steps: None,
            steps: None,
        }
    }
}

/// Refuses a number below `least`, or that is none.
fn at_least(table: &str, least: f32, settings: &[(&str, f32)]) -> Result<()> {
    for (name, value) in settings {
        ensure!(
            value.is_finite() && *value >= least,
            "{table}.{name} must be at least {least}"
        );
    }
    Ok(())
}

impl DetectConfig {
    pub(super) fn check(&self) -> Result<()> {
        at_least("detect", 1.0, &[("threshold", self.threshold)])?;
        at_least("detect", 0.01, &[("smoothing", self.smoothing)])
    }
}

impl CycleGanConfig {
    pub(super) fn check(&self) -> Result<()> {
        ensure!(
            (1..=2).contains(&self.generators),
            "cyclegan.generators must be 1 or 2"
        );
        ensure!(
            (2..=64).contains(&self.samples),
            "cyclegan.samples must be from 2 to 64"
        );
        ensure!(self.rounds <= 1000, "cyclegan.rounds must be at most 1000");
        let layers = [
            ("discriminator_layers", self.discriminator_layers as f32),
            ("classifier_layers", self.classifier_layers as f32),
        ];
        at_least("cyclegan", 1.0, &layers)?;
        let factors = [
            ("discriminator_rate", self.discriminator_rate),
            ("classifier_rate", self.classifier_rate),
            ("warm_up_rate", self.warm_up_rate),
            ("lambda_gen", self.lambda_gen),
            ("lambda_cyc", self.lambda_cyc),
            ("lambda_style", self.lambda_style),
            ("lambda_dis", self.lambda_dis),
        ];
        at_least("cyclegan", 0.0, &factors)
    }
}

impl DmgConfig {
    pub(super) fn check(&self) -> Result<()> {
        ensure!(
            (2..=2048).contains(&self.width) && self.width.is_multiple_of(2),
            "dmg.width must be an even number from 2 to 2048"
        );
        ensure!(self.samples <= 2000, "dmg.samples must be at most 2000");
        ensure!(
            (0.0..=0.3).contains(&self.noise),
            "dmg.noise must be from 0 to 0.3"
        );
        at_least("dmg", 0.0, &[("eta", self.eta)])
    }
}
