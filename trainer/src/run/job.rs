//! A run from end to end: prepare the recipe, drive the stages, write the pack.

use std::mem::take;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use candle_core::Device;
use restyle_core::Card;
use restyle_core::rewrite::{Parts, Phrasebook};
use restyle_core::text::{Conventions, Dictionary};
use restyle_core::vocabulary::Pieces;

use super::card::card;
use super::checkpoint::State;
use super::driver::Driver;
use super::package::write_pack;
use super::progress::Progress;
use super::{Clock, Ending, RunFolder, answers, report};
use crate::config::{Config, RecipeName};
use crate::corpus::{Corpus, Pairs, Pile, joined_words};
use crate::model::{Base, LearnerSettings, Setup};
use crate::ranks::Ranks;
use crate::recipe::{Answer, Heritage, Models, Recipe, Syllabus, needs_teacher};

/// What the user asked for.
pub struct Job {
    pub piles: Vec<Pile>,
    pub pairs: Vec<Pairs>,
    /// More text for a teacher to rewrite.
    pub extra: Vec<Pile>,
    /// An earlier run's, in place of a teacher's.
    pub answers: Vec<Answer>,
    /// The lists of `--words`.
    pub word_lists: Vec<Dictionary>,
    /// The texts of `--notice`.
    pub notices: Vec<String>,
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
    /// By style.
    conventions: Vec<Conventions>,
    dictionary: Dictionary,
    /// Those of a base pack whose styles stay, or else empty.
    old_card: Card,
    phrases: Phrasebook,
    /// The generator of a base that is a pack.
    origin: Option<Base>,
}

impl Job {
    /// Does all that follows from the piles and the config alone, which a resumed run does again.
    pub fn prepare(mut self) -> Result<Prepared> {
        let display = Progress::new(self.ranks.index() == 0);
        let say = |line: &str| display.say(line);
        let mut start = State::new(&self.piles, &self.pairs, &self.extra, &self.config);
        start.answers = take(&mut self.answers);
        start.has_given_answers = !start.answers.is_empty();
        let checkpoint = start.resume(&self.folder)?;
        let is_refine = self.config.recipe == RecipeName::Refine;
        let keeps_styles = checkpoint
            .as_ref()
            .is_none_or(|(saved, _)| saved.keeps_base_styles());
        let heritage = match is_refine && keeps_styles {
            true => Heritage::of(&self.config.base, &self.piles)?,
            false => None,
        };
        let (old_card, phrases) = heritage
            .as_ref()
            .map(|old| (old.card().clone(), old.parts.phrases.clone()))
            .unwrap_or_default();
        let (piles, pairs) = (take(&mut self.piles), take(&mut self.pairs));
        let mut syllabus = Syllabus::new(piles, pairs, heritage, &self.config, &say)?;
        if let Some(corpus) = self.corpus.as_ref().filter(|_| !is_refine) {
            syllabus.sentences.use_dev_of(corpus)?;
        }
        let conventions = take(&mut syllabus.conventions);
        ensure!(
            self.word_lists.is_empty() || syllabus.tidies(),
            "--words needs a direction that mends capitals: one with --pairs, from a style that often opens \
             in lower case to one that next to never does"
        );
        let old_words = syllabus
            .heritage
            .as_ref()
            .map(|old| old.parts.dictionary.clone());
        self.word_lists.extend(old_words);
        let dictionary = joined_words(&take(&mut self.word_lists))?;

        // A download is no part of the time budget.
        let spent = self.clock.seconds();
        let place = checkpoint.as_ref().map_or(&start, |(saved, _)| saved);
        let extra = needs_teacher(place).then(|| take(&mut self.extra));
        let models = Models::load(&self.config, extra, &say)?;
        // Weights that settle have made up for their rounding already.
        let rounds_back = Path::new(&self.config.base).is_file() && self.config.steps.settle == 0;
        let origin = models.base().filter(|_| rounds_back).cloned();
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
        let mut recipe = models.prepare(&self.config, syllabus, setup, &say)?;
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
            conventions,
            dictionary,
            old_card,
            phrases,
            origin,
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
            conventions,
            dictionary,
            old_card,
            phrases,
            origin,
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
        if job.folder.is_mine() && !state.answers.is_empty() {
            answers::write(&job.folder, &state.answers)?;
        }
        if ending == Ending::Interrupted {
            display.say(
                "stopped, and saved a checkpoint; run the same command with --resume to go on",
            );
        } else if job.folder.is_mine() {
            recipe.study(&state.answers);
            let trained = recipe.finish()?;
            let parts = Parts {
                card: card(&job.config, job.notices, &trained, old_card)?,
                pieces: Pieces {
                    pieces: trained.generators[0].pieces.clone(),
                },
                conventions,
                dictionary,
                phrases,
                guide: trained.guide,
            };
            let (card, summary) = write_pack(
                &job.folder,
                &trained.generators,
                origin.as_ref(),
                parts,
                job.config.model.width(),
                &trained.sentences,
            )?;
            report::write(&job.folder, &card, &state.curves)?;
            display.say(&summary);
        }
        Ok(ending)
    }
}
