//! What the two papers' recipes share: sentences, a detector, stages of learning, and scores on dev.

use std::ops::Range;

use anyhow::Result;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use restyle_core::detect::{StyleId, keys};
use restyle_core::generator::Generator;
use restyle_core::rewrite::masks::can_hide;
use restyle_core::rewrite::{Guide, Input, Unranked};
use restyle_core::vocabulary::Vocabulary;

use super::{Sentences, Trained, random};
use crate::config::Config;
use crate::critics::{self, Words};
use crate::model::{Base, LearnerSettings, Setup};
use crate::run::dev::{self, Glance};
use crate::run::{Stage, State, Work};

/// The size of piles from which stages run their whole default number of steps.
const FULL_SIZE: f64 = 100_000.0;

pub struct Groundwork {
    pub config: Config,
    pub setup: Setup,
    pub sentences: Sentences,
    pub vocabulary: Vocabulary,
    pub guide: Unranked,
}

impl Groundwork {
    pub fn new(
        config: &Config,
        setup: Setup,
        mut sentences: Sentences,
        vocabulary: Vocabulary,
        input: Input,
    ) -> Result<Self> {
        sentences.hide_unspellable(&vocabulary);
        let keyed = critics::keyed(&sentences.train);
        let (detector, classifier) = rayon::join(
            || critics::fit_detector(&keyed, &config.detect),
            || critics::fit_classifier(&keyed, config.model.ngrams.unwrap_or(usize::MAX)),
        );
        let guide = Unranked {
            input,
            classifier,
            lexicon: critics::count_words(&sentences.train)?,
            detector,
        };
        Ok(Self {
            config: config.clone(),
            setup,
            sentences,
            vocabulary,
            guide,
        })
    }

    /// The setup of a network that is not a pretrained generator.
    pub fn plain_setup(&self, dropout: f32) -> Setup {
        let settings = LearnerSettings {
            dropout,
            relative_rates: false,
            ..self.setup.settings
        };
        Setup {
            settings,
            ..self.setup.clone()
        }
    }

    /// A stage of `steps`, or else of its `share` of the time budget, or else of about `usual` steps.
    pub fn stage(
        &self,
        name: &str,
        phase: usize,
        steps: Option<usize>,
        (usual, share): (usize, f64),
    ) -> Stage {
        let scale = (self.sentences.count() as f64 / FULL_SIZE)
            .sqrt()
            .clamp(0.25, 1.0);
        let count = steps.or(self
            .config
            .minutes
            .is_none()
            .then_some((usual as f64 * scale) as usize));
        let share = if count == Some(0) {
            f64::EPSILON
        } else {
            share
        };
        Stage {
            name: name.into(),
            work: Work::Learn,
            count,
            share,
            phase,
        }
    }

    /// Random numbers for the start of the run, the same on every rank.
    pub fn first_random(&self, item: usize) -> ChaCha8Rng {
        random(self.config.seed, usize::MAX - 1, item)
    }

    /// This rank's random numbers for the state's next step.
    pub fn random(&self, state: &State) -> ChaCha8Rng {
        let ranks = &self.setup.ranks;
        random(
            self.config.seed,
            state.stage,
            state.done * ranks.count() + ranks.index(),
        )
    }

    /// One rank's sentences for a step, taking the styles in turn.
    pub fn batch(&self, random: &mut impl Rng) -> Vec<(&Words, StyleId)> {
        let styles = self.sentences.styles.len();
        let turns = (random.random_range(0..styles)..).take(self.config.learn.batch);
        turns
            .map(|turn| (self.sentences.draw(turn % styles, random), turn % styles))
            .collect()
    }

    /// The runs of words that carry a sentence's style.
    pub fn markers(&self, words: &[String], style: StyleId) -> Vec<Range<usize>> {
        let marks = self.guide.detector.marks(&keys(words), style);
        let places: Vec<usize> = (0..words.len())
            .filter(|&place| marks[place] && can_hide(&words[place]))
            .collect();
        places
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| run[0]..run[0] + run.len())
            .collect()
    }

    /// How the generators do on all held-out sentences.
    pub fn glance(&self, generators: &[Box<dyn Generator>]) -> Glance {
        let (guide, vocabulary) = (&self.guide, &self.vocabulary);
        let ways = dev::ways(self.sentences.styles.len(), |_, _| true);
        let answer = |words: &Words, way| guide.answer(vocabulary, generators, words, way);
        let reads = dev::by_classifier(&guide.classifier);
        Glance::of(&dev::trials(
            &self.sentences,
            &ways,
            usize::MAX,
            &reads,
            answer,
        ))
    }

    pub fn trained(self, generators: Vec<Base>) -> Trained {
        Trained {
            generators,
            guide: Guide::Unranked(self.guide.into()),
            sentences: self.sentences,
        }
    }
}
