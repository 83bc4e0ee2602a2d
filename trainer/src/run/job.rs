//! A run from end to end: prepare the model and the critics, drive the stages, write the pack.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use candle_core::Device;
use restyle_core::Card;
use restyle_core::rank::Critics;
use restyle_core::rewrite::Parts;
use restyle_core::text::Conventions;
use restyle_core::vocabulary::{Pieces, Speller, Vocabulary};

use super::checkpoint::State;
use super::driver::Driver;
use super::package::write_pack;
use super::progress::Progress;
use super::{Clock, Ending, RunFolder};
use crate::config::Config;
use crate::corpus::Pile;
use crate::critics::{self, WordVectors};
use crate::model::{Base, Learner, LearnerSettings};
use crate::ranks::Ranks;
use crate::recipe::{RecipeName, Refine, Sentences, fit_vocabulary, stages};

/// How many swaps toward each style are shown at the start.
const SWAPS_SHOWN: usize = 6;

/// What the user asked for.
pub struct Job {
    pub recipe: RecipeName,
    pub piles: Vec<Pile>,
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
    sentences: Sentences,
    base: Base,
    vocabulary: Vocabulary,
    critics: Critics,
    learner: Learner,
    state: State,
    display: Progress,
}

impl Job {
    /// Does all that follows from the piles and the config alone, which a resumed run does again.
    pub fn prepare(mut self) -> Result<Prepared> {
        let display = Progress::new(self.ranks.index() == 0);
        let mut sentences = Sentences::new(&self.piles, self.config.seed)?;
        let start = State::new(&self.piles, &self.config);
        let checkpoint = start.resume(&self.folder)?;

        // A download is no part of the time budget.
        let spent = self.clock.seconds();
        display.say(&format!("loading {}", self.config.base));
        let mut base = Base::load(&self.config.base)?;
        self.clock = Clock::at(spent);

        // No rank may write before all have seen that the folder is free.
        self.ranks.gather(())?;
        if self.ranks.index() == 0 {
            self.folder.claim()?;
            self.folder.save_config(&self.config)?;
        }

        base.keep_decoder_layers(self.config.model.decoder_layers);
        let vocabulary = fit_vocabulary(&mut base, &sentences, self.config.model.vocabulary)?;
        sentences.hide_unspellable(&vocabulary);
        display.say(&format!(
            "detect: finding the markers of {} sentences",
            sentences.count()
        ));
        let speller = Speller::new(base.pieces.clone())?;
        let vectors = WordVectors::new(&speller, &base.weights["shared.weight"]);
        let critics = critics::fit(&sentences.train, &vectors, self.config.rank.clone())?;
        show_swaps(&critics, &sentences.styles, &display);

        let learn = &self.config.learn;
        let settings = LearnerSettings {
            dropout: learn.dropout,
            weight_decay: learn.weight_decay,
            clip: learn.clip,
            micro_batch: learn.micro_batch,
            relative_rates: true,
        };
        let mut learner = Learner::new(
            &base.config,
            &base.weights,
            settings,
            &self.device,
            self.ranks.clone(),
        )?;
        base.weights.clear();
        let mut state = start;
        if let Some((saved, tensors)) = checkpoint {
            learner.restore(&tensors)?;
            display.say("resuming from the checkpoint");
            self.clock = Clock::at(saved.seconds);
            state = saved;
        }
        Ok(Prepared {
            job: self,
            sentences,
            base,
            vocabulary,
            critics,
            learner,
            state,
            display,
        })
    }
}

fn show_swaps(critics: &Critics, styles: &[String], display: &Progress) {
    for (to, style) in styles.iter().enumerate() {
        let toward = critics
            .markers
            .entries()
            .iter()
            .filter(|entry| entry.to == to);
        let swaps = toward.filter_map(|entry| {
            Some(format!(
                "{} → {}",
                entry.words.join(" "),
                entry.swaps.first()?.0.join(" ")
            ))
        });
        display.say(&match swaps.take(SWAPS_SHOWN).collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => format!(
                "warning: found no word that {style} says differently in the same contexts, so the pack will \
                 change nothing toward it; bring more text, on the same subjects in each style"
            ),
            swaps => format!("  toward {style}: {swaps}"),
        });
    }
}

impl Prepared {
    /// Runs the stages until they end or `interrupted` is set, and writes the pack if they end.
    pub fn train(self, interrupted: &AtomicBool) -> Result<Ending> {
        let Prepared {
            job,
            sentences,
            mut base,
            vocabulary,
            critics,
            mut learner,
            state,
            mut display,
        } = self;
        let config = &job.config;
        let mut driver = Driver {
            recipe: Refine {
                sentences: &sentences,
                critics: &critics,
                vocabulary: &vocabulary,
                seed: config.seed,
            },
            stages: &stages(config, sentences.count()),
            config,
            shape: &base.config,
            learner: &mut learner,
            ranks: &job.ranks,
            folder: &job.folder,
            state,
            clock: job.clock,
            interrupted,
        };
        let ending = driver.run(&mut display)?;
        if ending == Ending::Interrupted {
            display.say(
                "stopped, and saved a checkpoint; run the same command with --resume to go on",
            );
        } else if job.folder.is_mine() {
            base.weights = learner.weights()?;
            let conventions =
                |pile: &Pile| Conventions::learn(pile.examples.iter().map(String::as_str));
            let parts = Parts {
                card: card(&job, &base, &sentences)?,
                pieces: Pieces {
                    pieces: base.pieces.clone(),
                },
                conventions: job.piles.iter().map(conventions).collect(),
                critics,
            };
            display.say(&write_pack(
                &job.folder,
                &base,
                parts,
                config.model.bits,
                &sentences,
            )?);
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
    let config = Config {
        base: without_folders(&base.name),
        ..job.config.clone()
    };
    let mut card = Card::default();
    card.name = if config.card.name.is_empty() {
        sentences.styles.join(" ↔ ")
    } else {
        config.card.name.clone()
    };
    card.styles = sentences.styles.clone();
    card.recipe = format!("{:?}", job.recipe).to_lowercase();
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
