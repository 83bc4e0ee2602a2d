//! The settings of a training run, as `--config` gives them.

mod papers;
mod teacher;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use restyle_core::pack::Bits;
use restyle_core::rank::{PairedWeights, RankWeights};
use serde::{Deserialize, Serialize};

pub use self::papers::{Cycle, CycleGanConfig, DetectConfig, DmgConfig};
pub use self::teacher::TeacherConfig;
use crate::corpus::fold;

/// The recipes that `--recipe` offers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RecipeName {
    /// Detect markers, learn to fill them in, then learn from its own best rewrites
    #[default]
    Refine,
    /// La Quatra, Gallipoli and Cagliero's cycle-consistent adversarial networks
    Cyclegan,
    /// Qian et al.'s detection, matching and generation
    Dmg,
}

impl RecipeName {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Which words `refine` masks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DetectorChoice {
    /// Whichever of the others does better on the held-out sentences.
    #[default]
    Auto,
    /// Its own markers and classifier.
    Markers,
    /// The detector of `[detect]`.
    Joint,
}

/// Every setting has a default, so a config names only what it changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub recipe: RecipeName,
    /// A hub name, a folder or a pack.
    pub base: String,
    pub seed: u64,
    /// The time that all stages must fit into.
    pub minutes: Option<f64>,
    /// The time between checkpoints.
    pub checkpoint_seconds: f64,
    /// The rewrites to offer, each as `FROM:TO`. If none is listed, every style to every other.
    pub directions: Vec<String>,
    pub card: CardConfig,
    pub model: ModelConfig,
    pub learn: LearnConfig,
    pub steps: StepsConfig,
    pub rank: RankWeights,
    pub paired: PairedWeights,
    /// By style: what stands in for `paired` in that style's family.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub family: BTreeMap<String, PairedWeights>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teacher: Option<TeacherConfig>,
    pub detect: DetectConfig,
    pub cyclegan: CycleGanConfig,
    pub dmg: DmgConfig,
}

/// What the pack says about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CardConfig {
    pub name: String,
    pub data: String,
    pub licence: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelConfig {
    /// How many of the base model's decoder layers stay.
    pub decoder_layers: usize,
    /// How many tokens stay.
    pub vocabulary: usize,
    /// Bits for each weight in the pack; by default the most that keep it under 25 MB.
    pub bits: Option<u8>,
    pub detector: DetectorChoice,
    /// The most n-grams in each table of the critics; by default as many as 1.7 MB hold.
    pub ngrams: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LearnConfig {
    /// Examples in a step, for each rank.
    pub batch: usize,
    /// Examples in memory at once; 0 is the whole batch.
    pub micro_batch: usize,
    /// The peak learning rate.
    pub rate: f32,
    pub dropout: f32,
    pub weight_decay: f32,
    /// The longest gradient.
    pub clip: f32,
    /// Whether the rate rises and then falls in a line, or stays at its peak.
    pub decay: bool,
    /// Whether each of a pretrained generator's weights learns in proportion to its size.
    pub relative_rates: bool,
    /// The share of examples that come from `--pairs`; by default it grows with their number.
    pub paired_share: Option<f64>,
    /// The most of a batch that comes from `--drill`.
    pub drill_share: f64,
}

/// How long each stage of `refine` runs. A count left out follows `minutes`, or else the size of the piles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StepsConfig {
    /// Sentences rewritten by swaps alone, for the first pairs.
    pub matches: Option<usize>,
    /// Steps of learning before the first round.
    pub infill: Option<usize>,
    pub rounds: usize,
    /// Sentences proposed for in each round.
    pub proposals: Option<usize>,
    /// Steps of learning in each round.
    pub learn: Option<usize>,
    /// Last steps, over which one matrix after another is held at `model.bits`.
    pub settle: usize,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            recipe: RecipeName::Refine,
            base: "google-t5/t5-small".into(),
            seed: 0,
            minutes: None,
            checkpoint_seconds: 180.0,
            directions: Vec::new(),
            card: CardConfig::default(),
            model: ModelConfig::default(),
            learn: LearnConfig::default(),
            steps: StepsConfig::default(),
            rank: RankWeights::default(),
            paired: PairedWeights::default(),
            family: BTreeMap::new(),
            teacher: None,
            detect: DetectConfig::default(),
            cyclegan: CycleGanConfig::default(),
            dmg: DmgConfig::default(),
        }
    }
}

impl Default for ModelConfig {
    fn default() -> Self {
        Self {
            decoder_layers: 2,
            vocabulary: 8000,
            bits: None,
            detector: DetectorChoice::Auto,
            ngrams: None,
        }
    }
}

impl ModelConfig {
    /// The width that `bits` asks for, if it is one that a pack can have.
    pub(crate) fn width(&self) -> Option<Bits> {
        Bits::ALL
            .into_iter()
            .find(|width| Some(width.count()) == self.bits)
    }
}

impl Default for LearnConfig {
    fn default() -> Self {
        Self {
            batch: 32,
            micro_batch: 0,
            rate: 5e-4,
            dropout: 0.05,
            weight_decay: 0.01,
            clip: 1.0,
            decay: true,
            relative_rates: true,
            paired_share: None,
            drill_share: 0.5,
        }
    }
}

impl Default for StepsConfig {
    fn default() -> Self {
        Self {
            matches: None,
            infill: None,
            rounds: 2,
            proposals: None,
            learn: None,
            settle: 0,
        }
    }
}

impl Config {
    /// What a recipe runs with where no config says otherwise: settings that a CPU can finish.
    pub fn defaults(recipe: RecipeName) -> Config {
        let mut config = Config {
            recipe,
            ..Config::default()
        };
        let Config { model, learn, .. } = &mut config;
        match recipe {
            RecipeName::Refine => {}
            RecipeName::Cyclegan => {
                (learn.rate, learn.dropout) = (2e-4, 0.0);
                // A checkpoint takes 1.5 GB.
                config.checkpoint_seconds = 900.0;
            }
            RecipeName::Dmg => {
                (
                    model.vocabulary,
                    learn.batch,
                    learn.rate,
                    learn.weight_decay,
                ) = (4000, 64, 2e-3, 0.0)
            }
        }
        config
    }

    /// The file's settings over the defaults of `recipe`, or else of the recipe that it names.
    pub fn read(path: &Path, recipe: Option<RecipeName>) -> Result<Config> {
        let text = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read the config {}", path.display()))?;
        let named: Config = toml::from_str(&text)
            .with_context(|| format!("{} is not a valid config", path.display()))?;
        let recipe = recipe.unwrap_or(named.recipe);
        let mut settings = toml::Table::try_from(Config::defaults(recipe))?;
        for (key, value) in text.parse::<toml::Table>()? {
            match (settings.get_mut(&key), value) {
                (Some(toml::Value::Table(defaults)), toml::Value::Table(given)) => {
                    defaults.extend(given)
                }
                (_, value) => _ = settings.insert(key, value),
            }
        }
        Ok(Config {
            recipe,
            ..settings.try_into()?
        })
    }

    /// Without the tables of other recipes.
    pub fn to_toml(&self) -> Result<String> {
        let unused: &[&str] = match self.recipe {
            RecipeName::Refine => &["[cyclegan]", "[dmg]"],
            RecipeName::Cyclegan => &["[steps]", "[rank]", "[paired]", "[dmg]"],
            RecipeName::Dmg => &["[steps]", "[rank]", "[paired]", "[cyclegan]"],
        };
        let text = toml::to_string(self)?;
        let tables = text.split_inclusive("\n\n");
        Ok(tables
            .filter(|table| !unused.iter().any(|head| table.starts_with(head)))
            .collect())
    }

    /// The weights for pairs in the family of `styles`.
    pub(crate) fn paired_among(&self, styles: &[String]) -> &PairedWeights {
        let is_among = |name: &str| styles.iter().any(|style| fold(style) == fold(name));
        let own = self.family.iter().find(|(name, _)| is_among(name));
        own.map_or(&self.paired, |(_, weights)| weights)
    }

    /// Refuses settings that no run could use.
    pub fn check(&self) -> Result<()> {
        let Config {
            model,
            learn,
            rank,
            paired,
            ..
        } = self;
        let is_positive = |value: f64| value > 0.0 && value.is_finite();
        ensure!(
            self.minutes.is_none_or(is_positive),
            "minutes must be above 0"
        );
        ensure!(i64::try_from(self.seed).is_ok(), "seed must be below 2^63");
        ensure!(
            self.checkpoint_seconds >= 0.0,
            "checkpoint_seconds must be 0 or more"
        );
        ensure!(
            model.decoder_layers > 0,
            "model.decoder_layers must be at least 1"
        );
        ensure!(
            model.bits.is_none() || model.width().is_some(),
            "model.bits must be 4, 5, 6 or 8"
        );
        ensure!(
            self.steps.settle == 0 || model.bits.is_some(),
            "steps.settle needs model.bits"
        );
        ensure!(
            (1..=65_536).contains(&learn.batch),
            "learn.batch must be from 1 to 65536"
        );
        ensure!(is_positive(learn.rate.into()), "learn.rate must be above 0");
        ensure!(is_positive(learn.clip.into()), "learn.clip must be above 0");
        ensure!(
            (0.0..1.0).contains(&learn.dropout),
            "learn.dropout must be from 0 to below 1"
        );
        ensure!(
            (0.0..=1.0).contains(&learn.weight_decay),
            "learn.weight_decay must be from 0 to 1"
        );
        ensure!(
            learn
                .paired_share
                .is_none_or(|share| (0.0..=1.0).contains(&share)),
            "learn.paired_share must be from 0 to 1"
        );
        ensure!(
            (0.0..=1.0).contains(&learn.drill_share),
            "learn.drill_share must be from 0 to 1"
        );
        ensure!(
            self.directions.is_empty() || self.recipe == RecipeName::Refine,
            "only the refine recipe can leave out directions"
        );
        ensure!(self.steps.rounds <= 100, "steps.rounds must be at most 100");
        let weights = [
            rank.style,
            rank.arrive,
            rank.marker,
            rank.edit,
            rank.content,
            rank.mismatch,
            rank.fluency,
            rank.generator,
            rank.accept,
            rank.gate,
            rank.misfit,
        ];
        let all_paired = self.family.values().chain([paired]);
        let mut weights = all_paired
            .flat_map(|paired| {
                [
                    paired.gains,
                    paired.clauses,
                    paired.costs,
                    paired.restraint,
                    paired.length,
                    paired.rewording,
                    paired.accept,
                    paired.gate,
                ]
            })
            .chain(weights);
        ensure!(
            weights.all(f32::is_finite),
            "every rank and paired setting must be a finite number"
        );
        self.teacher.iter().try_for_each(TeacherConfig::check)?;
        self.detect.check()?;
        self.cyclegan.check()?;
        self.dmg.check()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_has_its_own_weights_and_they_are_saved_and_checked() {
        let read = |text: &str| toml::from_str::<Config>(text).unwrap();
        let config = read("[paired]\ngains = 0.25\n[family.civil]\ngains = 0.75");
        let gains = |styles: [&str; 2]| config.paired_among(&styles.map(String::from)).gains;
        assert_eq!(
            (gains(["toxic", "civil"]), gains(["informal", "formal"])),
            (0.75, 0.25)
        );
        assert_eq!(gains(["Toxic", "CIVIL"]), 0.75);
        assert_eq!(read(&config.to_toml().unwrap()), config);
        assert!(read("[family.civil]\ngains = nan").check().is_err());
    }

    #[test]
    fn settling_needs_a_width_and_a_drill_a_share() {
        let check = |text: &str| toml::from_str::<Config>(text).unwrap().check();
        let refusal = |text: &str| check(text).unwrap_err().to_string();
        assert!(refusal("steps.settle = 9").contains("needs model.bits"));
        assert!(refusal("learn.drill_share = 1.5").contains("learn.drill_share"));
        assert!(refusal("learn.drill_share = nan").contains("learn.drill_share"));
        check("steps.settle = 9\nmodel.bits = 4\nlearn.drill_share = 1.0").unwrap();
    }
}
