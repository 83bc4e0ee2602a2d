//! What a run teaches its generators, and in which stages.

mod cyclegan;
mod directions;
mod dmg;
mod groundwork;
mod heritage;
mod pairing;
mod refine;
mod sentences;
mod syllabus;
mod tokens;

pub use heritage::Heritage;
pub use refine::{Answer, Pair, needs_teacher};
pub use sentences::Sentences;
pub use syllabus::{Syllabus, check_contrast};

use anyhow::Result;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use restyle_core::generator::{Tensor32, Weights};
use restyle_core::rewrite::Guide;

use crate::config::{Config, RecipeName};
use crate::corpus::Pile;
use crate::model::{Base, Setup};
use crate::run::{Stage, State};

/// Named figures, for the progress line and the run's curves.
pub type Figures = Vec<(&'static str, f32)>;

/// A recipe is its losses and stages. The run's loop does the rest.
pub trait Recipe {
    /// Takes in a teacher's answers, if it has not yet.
    fn study(&mut self, _answers: &[Answer]) {}

    fn stages(&self) -> Vec<Stage>;

    /// Does the next step or sentences of the state's stage, at this share of its peak learning
    /// rate, and counts them as done. Returns its losses.
    fn work(&mut self, state: &mut State, stage: &Stage, share: f32) -> Result<Figures>;

    /// Closes the state's stage. Returns what to say of it, and its scores on held-out sentences.
    fn end_stage(&mut self, state: &mut State, stage: &Stage) -> Result<(String, Figures)>;

    /// All that `restore` needs.
    fn tensors(&self) -> Result<Weights>;

    fn restore(&mut self, tensors: &Weights) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<Trained>;
}

/// What a pack is made from.
pub struct Trained {
    pub generators: Vec<Base>,
    pub guide: Guide,
    pub sentences: Sentences,
}

/// The pretrained models of a recipe, which may have to be downloaded.
pub enum Models {
    Refine(Base, Option<Box<refine::Hire>>),
    Cyclegan(Box<cyclegan::Models>),
    Dmg,
}

impl Models {
    /// `extra` is the text of `--extra`, or `None` where no teacher is needed.
    pub fn load(config: &Config, extra: Option<Vec<Pile>>, say: &dyn Fn(&str)) -> Result<Models> {
        let base = || -> Result<Base> {
            say(&format!("loading {}", config.base));
            let mut base = Base::load(&config.base)?;
            base.keep_decoder_layers(config.model.decoder_layers);
            Ok(base)
        };
        Ok(match config.recipe {
            RecipeName::Refine => {
                let hire = config.teacher.as_ref().zip(extra).map(|(teacher, extra)| {
                    say(&format!("loading {}", teacher.base));
                    refine::Hire::new(teacher, extra).map(Box::new)
                });
                Models::Refine(base()?, hire.transpose()?)
            }
            RecipeName::Cyclegan => {
                Models::Cyclegan(cyclegan::Models::load(base()?, &config.cyclegan)?.into())
            }
            RecipeName::Dmg => Models::Dmg,
        })
    }

    /// What the generators start from.
    pub fn base(&self) -> Option<&Base> {
        match self {
            Models::Refine(base, _) => Some(base),
            Models::Cyclegan(models) => Some(&models.base),
            Models::Dmg => None,
        }
    }

    /// Does all that follows from the sentences and the config alone.
    pub fn prepare(
        self,
        config: &Config,
        syllabus: Syllabus,
        setup: Setup,
        say: &dyn Fn(&str),
    ) -> Result<Box<dyn Recipe>> {
        say(&format!(
            "detect: finding the markers of {} sentences",
            syllabus.sentences.count()
        ));
        Ok(match self {
            Models::Refine(base, hire) => Box::new(refine::Refine::new(
                config,
                syllabus,
                (base, hire.map(|hire| *hire)),
                setup,
                say,
            )?),
            Models::Cyclegan(models) => Box::new(cyclegan::CycleGan::new(
                config,
                syllabus.sentences,
                *models,
                setup,
            )?),
            Models::Dmg => Box::new(dmg::Dmg::new(config, syllabus.sentences, setup)?),
        })
    }
}

/// One network's tensors, under names of their own among others'.
fn prefixed(prefix: &str, tensors: Weights) -> impl Iterator<Item = (String, Tensor32)> {
    tensors
        .into_iter()
        .map(move |(name, tensor)| (format!("{prefix}/{name}"), tensor))
}

fn under(prefix: &str, tensors: &Weights) -> Weights {
    let own = tensors.iter().filter_map(|(name, tensor)| {
        Some((
            name.strip_prefix(prefix)?.strip_prefix('/')?.to_owned(),
            tensor.clone(),
        ))
    });
    own.collect()
}

/// The random numbers for one item of one stage. They depend on nothing else, so a checkpoint
/// need only hold the place in the run, and threads and ranks may share out the items in any way.
pub fn random(seed: u64, stage: usize, item: usize) -> ChaCha8Rng {
    let mut key = [0; 32];
    for (bytes, part) in key.chunks_mut(8).zip([seed, stage as u64, item as u64]) {
        bytes.copy_from_slice(&part.to_le_bytes());
    }
    ChaCha8Rng::from_seed(key)
}
