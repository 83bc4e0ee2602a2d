//! The models that judge style and fluency. They learn from the corpus's training split, apart
//! from anything that guided a generator.

mod fluency;
mod panel;
mod style;

use std::cell::OnceCell;
use std::fs;

use anyhow::{Context, Result};
use candle_core::Device;
use rand::Rng;
use rand::seq::IndexedRandom;
use sha2::{Digest, Sha256};

use crate::corpus::{Corpus, Split};
use crate::exchange::create_whole;
use crate::model::{self, LearnerSettings, Parameters, Setup};
use crate::ranks::Ranks;
use crate::recipe::random;
use crate::run::{Progress, rate_share};
pub use panel::{JudgeKind, Panel};

const BATCH: usize = 32;
const MOST_LINES: usize = 300_000;
/// Sets the judges' random numbers apart from those of any run, whose seed is below 2^63.
const SEED: u64 = u64::MAX;

/// Says something of each line, and has a signature that says how.
pub struct Judge<T> {
    pub name: &'static str,
    pub signature: String,
    pub judge: Box<Verdicts<T>>,
}

type Verdicts<T> = dyn Fn(&[String]) -> Result<Vec<T>>;

/// Trains a panel's judges, and reads and loads only what those need.
pub struct Bench<'a> {
    panel: &'a Panel,
    corpus: &'a Corpus,
    piles: OnceCell<Vec<Vec<String>>>,
    device: OnceCell<Device>,
}

impl<'a> Bench<'a> {
    pub fn new(panel: &'a Panel, corpus: &'a Corpus) -> Self {
        Self {
            panel,
            corpus,
            piles: OnceCell::new(),
            device: OnceCell::new(),
        }
    }

    fn piles(&self) -> Result<&[Vec<String>]> {
        if let Some(piles) = self.piles.get() {
            return Ok(piles);
        }
        let pile = |style: &String| {
            let lines = self
                .corpus
                .lines(Split::Train, style)
                .context("the judges learn from the training split; `--metrics bleu` needs none")?;
            Ok(lines
                .into_iter()
                .filter(|line| !line.trim().is_empty())
                .take(MOST_LINES)
                .collect())
        };
        let piles = self.corpus.styles.iter().map(pile).collect::<Result<_>>()?;
        Ok(self.piles.get_or_init(|| piles))
    }

    fn setup(&self, dropout: f32) -> Result<Setup> {
        let device = match self.device.get() {
            Some(device) => device.clone(),
            None => model::choose_device(self.panel.device)?,
        };
        let device = self.device.get_or_init(|| device).clone();
        Ok(Setup {
            settings: LearnerSettings {
                dropout,
                ..Default::default()
            },
            device,
            ranks: Ranks::single(),
        })
    }

    /// A short hash of the training lines.
    fn data(&self) -> Result<String> {
        let mut hash = Sha256::new();
        self.piles()?
            .iter()
            .for_each(|pile| hash.update(pile.join("\n") + "\0"));
        Ok(format!("{:.8x}", hash.finalize()))
    }

    /// Trains a network, or takes the weights kept under its signature.
    /// `learn` is given lines with their styles, the share of its peak rate to use, and a seed.
    fn train<Network>(
        &self,
        (network, parameters): (&mut Network, fn(&mut Network) -> &mut Parameters),
        (signature, steps): (&str, usize),
        learn: impl Fn(&mut Network, Vec<(&String, usize)>, f32, u64) -> Result<f32>,
    ) -> Result<()> {
        let name = format!("{:.16x}.safetensors", Sha256::digest(signature));
        let kept = self.panel.keep.as_ref().map(|folder| folder.join(name));
        if let Some(path) = kept.as_ref().filter(|path| path.exists()) {
            let weights = model::read_weights(path)?;
            return parameters(network)
                .set_weights(&weights)
                .with_context(|| format!("{} does not fit; delete it", path.display()));
        }
        if let Some(folder) = &self.panel.keep {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let (piles, mut display) = (self.piles()?, Progress::new(true));
        display.say(&format!("training {signature}"));
        for step in 0..steps {
            let (mut random, done) = (random(SEED, 1, step), step as f64 / steps as f64);
            let batch = (0..BATCH)
                .filter_map(|turn| Some((piles[turn % 2].choose(&mut random)?, turn % 2)))
                .collect();
            let loss = learn(network, batch, rate_share(done), random.random())?;
            display.update(done, None, &format!("step {step}, loss {loss:.3}"));
        }
        match kept {
            Some(path) => create_whole(&path, "--keep", |file| {
                model::write_weights(file, &parameters(network).weights()?)
            }),
            None => Ok(()),
        }
    }
}
