//! Scores rewrites of the held-out sentences. The judge is the pack's own classifier, so
//! these figures show whether a run worked; they cannot be set beside another system's.

use std::collections::BTreeMap;

use rayon::prelude::*;
use restyle_core::detect::{Classifier, StyleId, keys, log_odds};
use restyle_core::rewrite::Guide;
use restyle_core::text::{corpus_words, is_placeholder, prose};
use restyle_core::{Error, Pack, Sample};

use crate::critics::Words;
use crate::eval::bleu::Counts;
use crate::recipe::{Figures, Sentences};

/// Starts the names of the curves that these scores make.
pub const PREFIX: &str = "dev ";
/// The log-odds against the target from which a sentence makes a clear example.
const CLEAR: f32 = 4.0;
const SAMPLES_PER_STYLE: usize = 2;

/// From one style to another.
type Direction = (StyleId, StyleId);

/// A held-out sentence and what became of it.
struct Trial<'a> {
    to: StyleId,
    source: &'a Words,
    output: Words,
    references: &'a [Words],
}

/// Rewrites up to `most` held-out sentences of each style toward the style `turn` places on.
fn trials<'a>(
    sentences: &'a Sentences,
    most: usize,
    turn: usize,
    rewrite: impl Fn(&Words, Direction) -> Option<Words> + Sync,
) -> Vec<Trial<'a>> {
    let styles = sentences.styles.len();
    let asked = (0..styles)
        .flat_map(|from| (0..sentences.dev[from].len().min(most)).map(move |line| (from, line)));
    let trial = |(from, line): (StyleId, usize)| {
        let (source, to) = (&sentences.dev[from][line], (from + turn) % styles);
        let output = rewrite(source, (from, to)).unwrap_or_else(|| source.clone());
        let references = sentences
            .references
            .get(from)
            .map_or(&[][..], |lines| &lines[line]);
        Trial {
            to,
            source,
            output,
            references,
        }
    };
    asked
        .collect::<Vec<_>>()
        .into_par_iter()
        .map(trial)
        .collect()
}

fn percent(trials: &[Trial], holds: impl Fn(&Trial) -> bool) -> f32 {
    100.0 * trials.iter().filter(|trial| holds(trial)).count() as f32 / trials.len().max(1) as f32
}

fn accuracy(trials: &[Trial], classifier: &Classifier) -> f32 {
    percent(trials, |trial| {
        log_odds(&classifier.logits(&keys(&trial.output)), trial.to) > 0.0
    })
}

/// Corpus BLEU of the outputs against their sources, on normalized words.
fn self_bleu(trials: &[Trial]) -> f32 {
    trials
        .iter()
        .map(|trial| Counts::new(&trial.output, &[trial.source]))
        .sum::<Counts>()
        .bleu() as f32
}

/// The first few changed sentences toward each style that read well as examples.
fn samples(trials: &[Trial], sentences: &Sentences, classifier: &Classifier) -> Vec<Sample> {
    let is_example = |trial: &&Trial| {
        let is_plain = !trial.source.iter().any(|word| is_placeholder(word));
        is_plain
            && trial.output != *trial.source
            && log_odds(&classifier.logits(&keys(trial.source)), trial.to) < -CLEAR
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

/// How a generator does alone, without ranking.
pub struct Glance {
    accuracy: f32,
    self_bleu: f32,
    /// The mean of the sentences' scores, where there are references.
    ref_bleu: Option<f32>,
    samples: Vec<Sample>,
}

impl Glance {
    /// On up to `most` sentences of each style. Where `answer` gives none, the sentence stays.
    pub fn new(
        sentences: &Sentences,
        classifier: &Classifier,
        most: usize,
        answer: impl Fn(&Words, Direction) -> Option<Words> + Sync,
    ) -> Glance {
        let trials = trials(sentences, most, 1, answer);
        let has_references =
            !trials.is_empty() && trials.iter().all(|trial| !trial.references.is_empty());
        let scores = trials
            .iter()
            .map(|trial| Counts::new(&trial.output, trial.references).bleu() as f32);
        Glance {
            accuracy: accuracy(&trials, classifier),
            self_bleu: self_bleu(&trials),
            ref_bleu: has_references.then(|| scores.sum::<f32>() / trials.len() as f32),
            samples: samples(&trials, sentences, classifier),
        }
    }

    /// What section 5.3 of the CycleGAN paper chooses a checkpoint by.
    pub fn score(&self) -> f32 {
        self.ref_bleu
            .unwrap_or((self.accuracy * self.self_bleu).sqrt())
    }

    /// What to say after a stage of `steps`, and the figures for the run's curves.
    pub fn report(&self, steps: usize) -> (String, Figures) {
        let (accuracy, self_bleu, score) = (self.accuracy, self.self_bleu, self.score());
        let name = if self.ref_bleu.is_some() {
            "ref-BLEU"
        } else {
            "geometric mean"
        };
        let mut report = format!(
            "{steps} steps; the generator alone has accuracy {accuracy:.1}, self-BLEU {self_bleu:.1}, {name} {score:.1}"
        );
        report.extend(
            self.samples
                .iter()
                .map(|sample| format!("\n    {}\n  → {}", sample.before, sample.after)),
        );
        (
            report,
            vec![
                ("dev accuracy", accuracy),
                ("dev self-BLEU", self_bleu),
                ("dev score", score),
            ],
        )
    }
}

/// The scores and samples for a pack's card, from the pack as users will run it.
pub fn score_pack(
    pack: &Pack,
    guide: &Guide,
    sentences: &Sentences,
) -> Result<(BTreeMap<String, f32>, Vec<Sample>), Error> {
    let rewriters: Vec<_> = sentences
        .styles
        .iter()
        .map(|style| pack.rewriter(style))
        .collect::<Result<_, _>>()?;
    let rewrite = |source: &Words, (_, to): Direction| {
        let text = prose(source);
        let output = rewriters[to].rewrite(&text).apply(&text);
        (output != text).then(|| corpus_words(&output))
    };
    let (moved, staying) = (
        trials(sentences, usize::MAX, 1, rewrite),
        trials(sentences, usize::MAX, 0, rewrite),
    );
    let classifier = guide.classifier();
    let mut scores = vec![
        ("accuracy", accuracy(&moved, classifier)),
        ("self_bleu", self_bleu(&moved)),
        (
            "in_style_unchanged",
            percent(&staying, |trial| trial.output == *trial.source),
        ),
    ];
    if let Some(proposer) = pack.proposer() {
        let alone = Glance::new(sentences, classifier, usize::MAX, |words, (_, to)| {
            proposer.first_answer(words, to)
        });
        scores.extend([
            ("generator_accuracy", alone.accuracy),
            ("generator_self_bleu", alone.self_bleu),
        ]);
    }
    let scores = scores.into_iter().filter(|_| !moved.is_empty());
    let scores = scores
        .map(|(name, score)| (name.to_owned(), (score * 10.0).round() / 10.0))
        .collect();
    Ok((scores, samples(&moved, sentences, classifier)))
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
                references: &[],
            }])
        };
        assert_eq!(bleu("the soup was cold and the bread was stale"), 100.0);
        // 8/9, 7/8, 6/7 and 5/6 multiply to 5/9.
        let expected = 100.0 * (5.0f32 / 9.0).powf(0.25);
        assert!((bleu("the soup was cold and the bread was fresh") - expected).abs() < 1e-3);
    }
}
