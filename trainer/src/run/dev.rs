//! Scores rewrites of the held-out sentences. The judge is the pack's own classifier, so
//! these figures show whether a run worked; they cannot be set beside another system's.

use std::collections::BTreeMap;

use rayon::prelude::*;
use restyle_core::detect::{Key, StyleId, keys, log_odds};
use restyle_core::rank::{Critics, Judge};
use restyle_core::rewrite::Proposer;
use restyle_core::text::{corpus_words, prose};
use restyle_core::{Error, Pack, Sample};
use rustc_hash::FxHashMap;

use crate::critics::Words;
use crate::recipe::Sentences;

/// How many sentences of each style the report after a stage uses.
const GLANCE: usize = 60;
const SAMPLES_PER_STYLE: usize = 2;

/// A held-out sentence and what became of it.
struct Trial<'a> {
    to: StyleId,
    source: &'a Words,
    output: Words,
}

/// Rewrites up to `most` held-out sentences of each style toward the style `turn` places on.
fn trials<'a>(
    sentences: &'a Sentences,
    most: usize,
    turn: usize,
    rewrite: impl Fn(&Words, StyleId) -> Words + Sync,
) -> Vec<Trial<'a>> {
    let styles = sentences.styles.len();
    let asked = (0..styles).flat_map(|from| {
        sentences.dev[from]
            .iter()
            .take(most)
            .map(move |source| (source, (from + turn) % styles))
    });
    let asked: Vec<_> = asked.collect();
    asked
        .into_par_iter()
        .map(|(source, to)| Trial {
            to,
            source,
            output: rewrite(source, to),
        })
        .collect()
}

fn percent(trials: &[Trial], holds: impl Fn(&Trial) -> bool) -> f32 {
    100.0 * trials.iter().filter(|trial| holds(trial)).count() as f32 / trials.len().max(1) as f32
}

fn accuracy(trials: &[Trial], critics: &Critics) -> f32 {
    percent(trials, |trial| {
        log_odds(&critics.classifier.logits(&keys(&trial.output)), trial.to) > 0.0
    })
}

/// Corpus BLEU of the outputs against their sources, on normalized words.
fn self_bleu(trials: &[Trial]) -> f32 {
    let precision = |order: usize| {
        let (mut shared, mut all) = (0, 0);
        for Trial { source, output, .. } in trials {
            let mut unused: FxHashMap<Key, i32> = FxHashMap::default();
            keys(source)
                .windows(order)
                .for_each(|run| *unused.entry(Key::run(run)).or_default() += 1);
            for run in keys(output).windows(order) {
                let left = unused.entry(Key::run(run)).or_default();
                *left -= 1;
                shared += usize::from(*left >= 0);
                all += 1;
            }
        }
        shared as f32 / all.max(1) as f32
    };
    let length = |words: fn(&Trial) -> usize| trials.iter().map(words).sum::<usize>().max(1) as f32;
    let brevity = (1.0 - length(|trial| trial.source.len()) / length(|trial| trial.output.len()))
        .exp()
        .min(1.0);
    100.0 * brevity * (1..=4).map(precision).product::<f32>().powf(0.25)
}

/// The first few changed sentences toward each style that read well as examples.
fn samples(trials: &[Trial], sentences: &Sentences, critics: &Critics) -> Vec<Sample> {
    let is_example = |trial: &&Trial| {
        let is_plain = !trial
            .source
            .iter()
            .any(|word| restyle_core::text::is_placeholder(word));
        is_plain
            && trial.output != *trial.source
            && Judge::new(critics, trial.source, trial.to).need() > 0.8
    };
    let sample = |trial: &Trial| {
        Sample::new(
            sentences.styles[trial.to].clone(),
            prose(trial.source),
            prose(&trial.output),
        )
    };
    let by_style = trials.chunk_by(|a, b| a.to == b.to);
    by_style
        .flat_map(|trials| {
            trials
                .iter()
                .filter(is_example)
                .take(SAMPLES_PER_STYLE)
                .map(sample)
        })
        .collect()
}

fn greedy_trials<'a>(proposer: Proposer, sentences: &'a Sentences, most: usize) -> Vec<Trial<'a>> {
    trials(sentences, most, 1, |source, to| {
        proposer
            .first_answer(source, to)
            .unwrap_or_else(|| source.clone())
    })
}

/// How the generator does alone, without ranking, with a few of its rewrites.
pub fn first_answers(proposer: Proposer, sentences: &Sentences) -> String {
    let trials = greedy_trials(proposer, sentences, GLANCE);
    let (accuracy, bleu) = (accuracy(&trials, proposer.critics), self_bleu(&trials));
    let samples = samples(&trials, sentences, proposer.critics).into_iter();
    let lines: String = samples
        .map(|sample| format!("\n    {}\n  → {}", sample.before, sample.after))
        .collect();
    format!("the generator alone has accuracy {accuracy:.0}, self-BLEU {bleu:.0}{lines}")
}

/// The scores and samples for a pack's card, from the pack as users will run it.
pub fn score_pack(
    pack: &Pack,
    sentences: &Sentences,
) -> Result<(BTreeMap<String, f32>, Vec<Sample>), Error> {
    let rewriters: Vec<_> = sentences
        .styles
        .iter()
        .map(|style| pack.rewriter(style))
        .collect::<Result<_, _>>()?;
    let rewrite = |source: &Words, to: StyleId| {
        let text = prose(source);
        let output = rewriters[to].rewrite(&text).apply(&text);
        if output == text {
            source.clone()
        } else {
            corpus_words(&output)
        }
    };
    let (moved, staying) = (
        trials(sentences, usize::MAX, 1, rewrite),
        trials(sentences, usize::MAX, 0, rewrite),
    );
    let alone = greedy_trials(pack.proposer(), sentences, usize::MAX);
    let critics = pack.proposer().critics;
    let scores = [
        ("accuracy", accuracy(&moved, critics)),
        ("self_bleu", self_bleu(&moved)),
        ("generator_accuracy", accuracy(&alone, critics)),
        ("generator_self_bleu", self_bleu(&alone)),
        (
            "in_style_unchanged",
            percent(&staying, |trial| trial.output == *trial.source),
        ),
    ];
    let scores = scores.into_iter().filter(|_| !moved.is_empty());
    let scores = scores
        .map(|(name, score)| (name.to_owned(), (score * 10.0).round() / 10.0))
        .collect();
    Ok((scores, samples(&moved, sentences, critics)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn self_bleu_is_the_geometric_mean_of_four_precisions() {
        let source = corpus_words("the soup was cold and the bread was stale");
        let bleu = |output: &str| {
            self_bleu(&[Trial {
                to: 0,
                source: &source,
                output: corpus_words(output),
            }])
        };
        assert_eq!(bleu("the soup was cold and the bread was stale"), 100.0);
        // 8/9, 7/8, 6/7 and 5/6 multiply to 5/9.
        let expected = 100.0 * (5.0f32 / 9.0).powf(0.25);
        assert!((bleu("the soup was cold and the bread was fresh") - expected).abs() < 1e-3);
    }
}
