//! A run from end to end: prepare the recipe, drive the stages, write the pack.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use candle_core::Device;
use restyle_core::Card;
use restyle_core::rewrite::Parts;
use restyle_core::text::Conventions;
use restyle_core::vocabulary::Pieces;

use super::checkpoint::State;
use super::driver::Driver;
use super::package::write_pack;
use super::progress::Progress;
use super::{Clock, Ending, RunFolder, report};
use crate::config::{Config, RecipeName};
use crate::corpus::{Corpus, Pile};
use crate::model::{Base, LearnerSettings, Setup};
use crate::ranks::Ranks;
use crate::recipe::{Models, Recipe, Sentences, Trained};

/// What the user asked for.
pub struct Job {
    pub piles: Vec<Pile>,
    /// Where the piles came from, if from a corpus.
    pub corpus: Option<Corpus>,
    pub config: Config,
    pub folder: RunFolder,
    pub device: Device,
    pub ranks: Ranks,
    /// Running since the command started.
    pub clock: Clock,
}

/// A job that is ready for its next stage.
pub struct Prepared {
    job: Job,
    recipe: Box<dyn Recipe>,
    state: State,
    display: Progress,
}

impl Job {
    /// Does all that follows from the piles and the config alone, which a resumed run does again.
    pub fn prepare(mut self) -> Result<Prepared> {
        let display = Progress::new(self.ranks.index() == 0);
        let mut sentences = Sentences::new(&self.piles, self.config.seed)?;
        if let Some(corpus) = self
            .corpus
            .as_ref()
            .filter(|_| self.config.recipe != RecipeName::Refine)
        {
            sentences.use_dev_of(corpus)?;
        }
        let start = State::new(&self.piles, &self.config);
        let checkpoint = start.resume(&self.folder)?;

        // A download is no part of the time budget.
        let spent = self.clock.seconds();
        let say = |line: &str| display.say(line);
        let models = Models::load(&self.config, &say)?;
        self.clock = Clock::at(spent);

        // No rank may write before all have seen that the folder is free.
        self.ranks.gather(())?;
        if self.ranks.index() == 0 {
            self.folder.claim()?;
            self.folder.save_config(&self.config)?;
        }

        let learn = &self.config.learn;
        let settings = LearnerSettings {
            dropout: learn.dropout,
            weight_decay: learn.weight_decay,
            clip: learn.clip,
            micro_batch: learn.micro_batch,
            relative_rates: learn.relative_rates,
        };
        let setup = Setup {
            settings,
            device: self.device.clone(),
            ranks: self.ranks.clone(),
        };
        let mut recipe = models.prepare(&self.config, sentences, setup, &say)?;
        let mut state = start;
        if let Some((saved, tensors)) = checkpoint {
            recipe.restore(&tensors)?;
            display.say("resuming from the checkpoint");
            self.clock = Clock::at(saved.seconds);
            state = saved;
        }
        Ok(Prepared {
            job: self,
            recipe,
            state,
            display,
        })
    }
}

impl Prepared {
    /// Runs the stages until they end or `interrupted` is set, and writes the pack if they end.
    pub fn train(self, interrupted: &AtomicBool) -> Result<Ending> {
        let Prepared {
            job,
            mut recipe,
            mut state,
            mut display,
        } = self;
        let mut driver = Driver {
            recipe: &mut *recipe,
            config: &job.config,
            ranks: &job.ranks,
            folder: &job.folder,
            state: &mut state,
            clock: job.clock,
            interrupted,
        };
        let ending = driver.run(&mut display)?;
        if ending == Ending::Interrupted {
            display.say(
                "stopped, and saved a checkpoint; run the same command with --resume to go on",
            );
        } else if job.folder.is_mine() {
            let Trained {
                generators,
                guide,
                sentences,
            } = recipe.finish()?;
            let conventions =
                |pile: &Pile| Conventions::learn(pile.examples.iter().map(String::as_str));
            let parts = Parts {
                card: card(&job, &generators[0], &sentences)?,
                pieces: Pieces {
                    pieces: generators[0].pieces.clone(),
                },
                conventions: job.piles.iter().map(conventions).collect(),
                guide,
            };
            let (card, summary) = write_pack(
                &job.folder,
                &generators,
                parts,
                job.config.model.bits,
                &sentences,
            )?;
            report::write(&job.folder, &card, &state.curves)?;
            display.say(&summary);
        }
        Ok(ending)
    }
}

/// Packs are handed on, so they name a local base without the path to it.
fn without_folders(base: &str) -> String {
    let local = Path::new(base).canonicalize().ok();
    let name = local.as_deref().and_then(Path::file_name);
    name.map_or(base.into(), |name| name.to_string_lossy().into_owned())
}

fn card(job: &Job, base: &Base, sentences: &Sentences) -> Result<Card> {
    let mut config = Config {
        base: without_folders(&base.name),
        ..job.config.clone()
    };
    for name in [
        &mut config.cyclegan.classifier,
        &mut config.cyclegan.discriminator,
    ] {
        *name = without_folders(name);
    }
    let mut card = Card::default();
    card.name = if config.card.name.is_empty() {
        sentences.styles.join(" ↔ ")
    } else {
        config.card.name.clone()
    };
    card.styles = sentences.styles.clone();
    card.recipe = config.recipe.name();
    card.sentences = sentences
        .styles
        .iter()
        .cloned()
        .zip(sentences.train.iter().map(Vec::len))
        .collect();
    card.config = config.to_toml()?;
    (card.base_model, card.data, card.licence) =
        (config.base, config.card.data, config.card.licence);
    Ok(card)
}
