//! A larger model that learns from the given pairs, and then rewrites sentences that have none.

use anyhow::{Result, ensure};
use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use restyle_core::detect::StyleId;
use restyle_core::generator::{Architecture, Hypothesis};
use restyle_core::vocabulary::Vocabulary;
use rustc_hash::FxHashSet;

use super::answers::Answer;
use super::course::Course;
use super::lessons::{Lessons, fill};
use super::pairs::Stock;
use crate::config::{Config, TeacherConfig};
use crate::corpus::{Pile, fold};
use crate::critics::Words;
use crate::model::{Base, Learner, Setup};
use crate::ranks::Ranks;
use crate::recipe::sentences::distinct_sentences;
use crate::recipe::tokens::fit_vocabulary;
use crate::recipe::{Sentences, random};
use crate::run::State;

/// It is never shipped, so it keeps nearly all of T5's lower-case English.
const VOCABULARY: usize = 16_384;
/// Searching takes about the memory of learning, with this many source tokens for each example of a batch.
const TOKENS_PER_EXAMPLE: usize = 64;
/// Sentences of like length end together, so this many at a time are sorted by it.
const SORTED: usize = 16_384;

/// The teacher's model before it learns, and the text of `--extra`.
pub struct Hire {
    base: Base,
    extra: Vec<Pile>,
}

impl Hire {
    pub fn new(config: &TeacherConfig, extra: Vec<Pile>) -> Result<Hire> {
        let base = Base::load(&config.base)?;
        ensure!(
            matches!(base.config, Architecture::T5(_)),
            "teacher.base must be a T5 or a Flan-T5, and {} is not",
            config.base
        );
        Ok(Hire { base, extra })
    }
}

struct Question {
    from: StyleId,
    to: StyleId,
    words: Words,
    is_extra: bool,
}

pub struct Teacher {
    config: TeacherConfig,
    styles: Vec<String>,
    vocabulary: Vocabulary,
    pub learner: Learner,
    ranks: Ranks,
    questions: Vec<Question>,
}

/// For each direction with pairs, sentences that are in none of them and are not held out.
fn questions(sentences: &Sentences, extra: &[Pile], most: usize, seed: u64) -> Vec<Question> {
    let mut questions = Vec::new();
    for (index, pairs) in sentences.pairs.iter().enumerate() {
        let (from, to) = (pairs.from, pairs.to);
        let extra = extra
            .iter()
            .find(|pile| fold(&pile.style) == fold(&sentences.styles[from]));
        let extra = extra
            .map(|pile| distinct_sentences(pile, &mut random(seed, usize::MAX - 1, index + 1)));
        let given = pairs.rows.iter().map(|[source, _]| source);
        let mut seen: FxHashSet<&Words> = sentences.dev.iter().flatten().chain(given).collect();
        let extra = extra.as_deref().unwrap_or_default();
        for (pile, is_extra) in [(&sentences.train[from][..], false), (extra, true)] {
            let new = pile.iter().filter(|words| seen.insert(words)).take(most);
            questions.extend(new.map(|words| Question {
                from,
                to,
                words: words.clone(),
                is_extra,
            }));
        }
    }
    questions.shuffle(&mut random(seed, usize::MAX - 1, 0));
    for questions in questions.chunks_mut(SORTED) {
        questions.sort_by_key(|question| question.words.len());
    }
    questions
}

impl Teacher {
    pub fn new(
        Hire { mut base, extra }: Hire,
        (config, seed): (&TeacherConfig, u64),
        sentences: &Sentences,
        setup: &Setup,
    ) -> Result<Teacher> {
        for Pile { style, .. } in &extra {
            let mut sources = sentences
                .pairs
                .iter()
                .map(|pairs| &sentences.styles[pairs.from]);
            ensure!(
                sources.any(|source| fold(source) == fold(style)),
                "--extra names the style {style:?}, but no pairs start from it"
            );
        }
        let vocabulary = fit_vocabulary(&mut base, sentences, VOCABULARY)?;
        let Setup {
            settings,
            device,
            ranks,
        } = setup;
        Ok(Teacher {
            config: config.clone(),
            styles: sentences.styles.clone(),
            vocabulary,
            learner: Learner::new(
                &base.config,
                &base.weights,
                *settings,
                device,
                ranks.clone(),
            )?,
            ranks: ranks.clone(),
            questions: questions(sentences, &extra, config.sentences, seed),
        })
    }

    /// How many sentences it is to rewrite.
    pub fn questions(&self) -> usize {
        self.questions.len()
    }

    /// One step on the given pairs, at this share of the peak rate.
    pub fn learn(
        &mut self,
        courses: &[Course],
        config: &Config,
        state: &mut State,
        share: f32,
    ) -> Result<f32> {
        let paired = courses
            .iter()
            .filter(|course| !course.sentences.pairs.is_empty());
        let paired: Vec<_> = paired
            .map(|course| (course, self.vocabulary.of_styles(&course.family.styles)))
            .collect();
        let stocks: Vec<_> = paired
            .iter()
            .map(|(course, vocabulary)| {
                (
                    Lessons::of_pairs(course, vocabulary, config),
                    Stock::new(&[], 0),
                )
            })
            .collect();
        let (mut batch, mut random) = (Vec::new(), random(config.seed, state.stage, state.done));
        fill(
            &mut batch,
            self.config.batch * self.ranks.count(),
            &stocks,
            &mut random,
        );
        let loss = self
            .learner
            .step(&batch, share * self.config.rate, random.random())?;
        state.done += 1;
        Ok(loss)
    }

    /// Rewrites the next few sentences, shared out over the ranks.
    pub fn answer(&self, state: &mut State) -> Result<()> {
        let budget = TOKENS_PER_EXAMPLE * self.config.batch * self.ranks.count();
        let (left, mut sources, mut tokens) = (&self.questions[state.done..], Vec::new(), 0);
        for question in left {
            let source = self.vocabulary.source(&question.words, question.to);
            tokens += source.len();
            sources.push(source);
            if tokens >= budget {
                break;
            }
        }
        let share = self.ranks.share(sources.len());
        let found = match share.is_empty() {
            true => Vec::new(),
            false => self
                .learner
                .search(&sources[share.clone()], self.config.beam)?,
        };
        let rewrite = |found: &Hypothesis| {
            Some((
                self.vocabulary.words(&found.tokens)?.join(" "),
                found.log_prob,
            ))
        };
        let mine = left[share]
            .par_iter()
            .zip(found)
            .map(|(question, found)| Answer {
                from: self.styles[question.from].clone(),
                to: self.styles[question.to].clone(),
                is_extra: question.is_extra,
                source: question.words.join(" "),
                rewrites: found.iter().filter_map(rewrite).collect(),
            });
        let all = self.ranks.gather(mine.collect::<Vec<_>>())?;
        state.answers.extend(all.into_iter().flatten());
        state.done += sources.len();
        Ok(())
    }
}
