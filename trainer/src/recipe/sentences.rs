//! The piles as distinct sentences in normal form, with some held out.

use anyhow::{Result, ensure};
use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use restyle_core::detect::StyleId;
use restyle_core::rewrite::MAX_STYLES;
use restyle_core::text::{MAX_WORDS, NAME, corpus_sentences, corpus_words};
use restyle_core::vocabulary::Vocabulary;
use rustc_hash::FxHashSet;

use super::random;
use crate::corpus::{Corpus, Pile, Split};
use crate::critics::{Paired, Words};

/// No budget gets through more examples of a style than this, and they would only fill memory.
const MOST_EXAMPLES: usize = 1_000_000;
const MOST_HELD_OUT: usize = 250;
/// One sentence in this many is held out.
const HELD_OUT_EVERY: usize = 25;
/// A word of more tokens than this is noise, such as a checksum.
const LONGEST_WORD: usize = 12;

/// Sentences by style, in random order.
#[derive(Default)]
pub struct Sentences {
    pub styles: Vec<String>,
    pub train: Vec<Vec<Words>>,
    /// Seen by neither the generator nor the critics.
    pub dev: Vec<Vec<Words>>,
    /// For each of those, its rewrites by people. Empty unless a corpus has them.
    pub references: Vec<Vec<Vec<Words>>>,
    /// The paired sentences of each direction that has any. None is held out.
    pub pairs: Vec<Paired>,
}

/// In random order.
pub(super) fn distinct_sentences(pile: &Pile, random: &mut impl Rng) -> Vec<Words> {
    let mut examples: Vec<&String> = pile.examples.iter().collect();
    examples.shuffle(random);
    examples.truncate(MOST_EXAMPLES);
    let mut sentences: Vec<Words> = examples
        .par_iter()
        .flat_map_iter(|example| corpus_sentences(example, MAX_WORDS))
        .collect();
    sentences.par_sort_unstable();
    sentences.dedup();
    sentences.shuffle(random);
    sentences
}

impl Sentences {
    /// A pile without examples stands for a style that the base pack brings.
    pub fn new(piles: &[Pile], seed: u64) -> Result<Sentences> {
        ensure!(
            piles.len() <= MAX_STYLES,
            "there are {} styles, and a pack holds at most {MAX_STYLES}",
            piles.len()
        );
        let (mut train, mut dev) = (Vec::new(), Vec::new());
        for (style, pile) in piles.iter().enumerate() {
            let mut sentences = distinct_sentences(pile, &mut random(seed, usize::MAX, style));
            ensure!(
                !sentences.is_empty() || pile.examples.is_empty(),
                "the style {:?} has no sentence to learn from; give it some prose",
                pile.style
            );
            let held_out = (sentences.len() / HELD_OUT_EVERY).min(MOST_HELD_OUT);
            dev.push(sentences.split_off(sentences.len() - held_out));
            train.push(sentences);
        }
        Ok(Sentences {
            styles: piles.iter().map(|pile| pile.style.clone()).collect(),
            train,
            dev,
            references: Vec::new(),
            pairs: Vec::new(),
        })
    }

    /// Holds out the first lines of a corpus's own dev split instead, if it has one.
    pub fn use_dev_of(&mut self, corpus: &Corpus) -> Result<()> {
        if !corpus
            .styles
            .iter()
            .all(|style| corpus.path(Split::Dev, style).exists())
        {
            return Ok(());
        }
        for (style, dev) in corpus.styles.iter().zip(&mut self.dev) {
            let lines = corpus.lines(Split::Dev, style)?;
            let references = corpus.references(Split::Dev, style, lines.len())?;
            let rows = lines.iter().zip(references).map(|(line, references)| {
                (
                    corpus_words(line),
                    references
                        .iter()
                        .map(|line| corpus_words(line))
                        .collect::<Vec<_>>(),
                )
            });
            let usable = rows.filter(|(words, _)| (1..=MAX_WORDS).contains(&words.len()));
            let references;
            (*dev, references) = usable.take(MOST_HELD_OUT).unzip();
            self.references.push(references);
        }
        Ok(())
    }

    /// Takes out the training sentences and pairs of some styles, which are then numbered in that order.
    pub fn take(&mut self, styles: &[StyleId]) -> Sentences {
        let place = |style| styles.iter().position(|&own| own == style);
        let pairs = self
            .pairs
            .extract_if(.., |pairs| place(pairs.from).is_some());
        let renumbered = |pairs: Paired| {
            Some(Paired {
                from: place(pairs.from)?,
                to: place(pairs.to)?,
                ..pairs
            })
        };
        Sentences {
            pairs: pairs.filter_map(renumbered).collect(),
            styles: styles
                .iter()
                .map(|&style| self.styles[style].clone())
                .collect(),
            train: styles
                .iter()
                .map(|&style| std::mem::take(&mut self.train[style]))
                .collect(),
            dev: styles
                .iter()
                .map(|&style| self.dev[style].clone())
                .collect(),
            references: Vec::new(),
        }
    }

    /// Undoes [`Sentences::take`].
    pub fn put_back(&mut self, part: Sentences, styles: &[StyleId]) {
        for (&style, pile) in styles.iter().zip(part.train) {
            self.train[style] = pile;
        }
        let renumbered = |pairs: Paired| Paired {
            from: styles[pairs.from],
            to: styles[pairs.to],
            ..pairs
        };
        self.pairs.extend(part.pairs.into_iter().map(renumbered));
    }

    /// A training sentence at random.
    pub fn draw(&self, style: StyleId, random: &mut impl Rng) -> &Words {
        let pile = &self.train[style];
        &pile[random.random_range(0..pile.len())]
    }

    pub fn other_style(&self, style: StyleId, random: &mut impl Rng) -> StyleId {
        (style + random.random_range(1..self.styles.len())) % self.styles.len()
    }

    /// How many sentences there are to train on.
    pub fn count(&self) -> usize {
        self.train.iter().map(Vec::len).sum()
    }

    /// Turns the words that the generator cannot write into placeholders, as rewriting does.
    pub fn hide_unspellable(&mut self, vocabulary: &Vocabulary) {
        let distinct: FxHashSet<&String> = self
            .train
            .iter()
            .chain(&self.dev)
            .flatten()
            .flatten()
            .collect();
        let is_noise = |word: &&String| {
            !vocabulary.can_spell(word) || vocabulary.target(&[word]).len() > LONGEST_WORD
        };
        let noise: FxHashSet<String> = distinct.into_iter().filter(is_noise).cloned().collect();
        for word in self
            .train
            .iter_mut()
            .chain(&mut self.dev)
            .chain(self.references.iter_mut().flatten())
            .flatten()
            .chain(
                self.pairs
                    .iter_mut()
                    .flat_map(|pairs| pairs.rows.iter_mut().flatten()),
            )
            .flatten()
        {
            if noise.contains(word) {
                *word = NAME.to_owned();
            }
        }
    }
}
