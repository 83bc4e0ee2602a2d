//! Scores rewrites of the held-out sentences. The judge is the pack's own classifier, so
//! these figures show whether a run worked; they cannot be set beside another system's.

use rayon::prelude::*;
use restyle_core::detect::{Classifier, StyleId, keys, log_odds};
use restyle_core::rewrite::Parts;
use restyle_core::text::{corpus_words, is_placeholder, prose};
use restyle_core::{Pack, Sample};

use crate::critics::Words;
use crate::eval::bleu::Counts;
use crate::recipe::{Figures, Sentences};

/// Starts the names of the curves that these scores make.
pub const PREFIX: &str = "dev ";
/// The log-odds against the target from which a sentence makes a clear example.
const CLEAR: f32 = 4.0;
const SAMPLES_PER_STYLE: usize = 2;

/// From one style to another.
pub type Way = (StyleId, StyleId);
/// How far a sentence reads as a way's target, in nats.
pub type Reads<'a> = dyn Fn(&Words, Way) -> f32 + Sync + 'a;

pub fn by_classifier(classifier: &Classifier) -> impl Fn(&Words, Way) -> f32 + Sync {
    |words, (_, to)| log_odds(&classifier.logits(&keys(words)), to)
}

/// For each style, the way to the next one that it `leads` to, if there is any.
pub fn ways(styles: usize, leads: impl Fn(StyleId, StyleId) -> bool) -> Vec<Way> {
    let next = |from| {
        (1..styles)
            .map(|turn| (from, (from + turn) % styles))
            .find(|&(from, to)| leads(from, to))
    };
    (0..styles).filter_map(next).collect()
}

/// A held-out sentence and what became of it.
pub struct Trial {
    from: StyleId,
    to: String,
    source: Words,
    output: Words,
    /// Against rewrites by people, if there are any.
    bleu: Option<f32>,
    /// The log-odds for the target, before and after.
    reads: [f32; 2],
}

/// Rewrites up to `most` held-out sentences along each way. Where `rewrite` gives none, the sentence stays.
pub fn trials(
    sentences: &Sentences,
    ways: &[Way],
    most: usize,
    reads: &Reads,
    rewrite: impl Fn(&Words, Way) -> Option<Words> + Sync,
) -> Vec<Trial> {
    let lines = |&way: &Way| (0..sentences.dev[way.0].len().min(most)).map(move |line| (way, line));
    let trial = |(way, line): (Way, usize)| {
        let source = sentences.dev[way.0][line].clone();
        let output = rewrite(&source, way).unwrap_or_else(|| source.clone());
        let references = sentences.references.get(way.0).map(|lines| &lines[line]);
        let references = references.filter(|references| !references.is_empty());
        Trial {
            from: way.0,
            to: sentences.styles[way.1].clone(),
            bleu: references.map(|references| Counts::new(&output, references).bleu() as f32),
            reads: [reads(&source, way), reads(&output, way)],
            source,
            output,
        }
    };
    let asked: Vec<_> = ways.iter().flat_map(lines).collect();
    asked.into_par_iter().map(trial).collect()
}

fn percent(trials: &[Trial], holds: impl Fn(&Trial) -> bool) -> f32 {
    100.0 * trials.iter().filter(|trial| holds(trial)).count() as f32 / trials.len().max(1) as f32
}

fn accuracy(trials: &[Trial]) -> f32 {
    percent(trials, |trial| trial.reads[1] > 0.0)
}

/// Corpus BLEU of the outputs against their sources, on normalized words.
fn self_bleu(trials: &[Trial]) -> f32 {
    trials
        .iter()
        .map(|trial| Counts::new(&trial.output, &[&trial.source]))
        .sum::<Counts>()
        .bleu() as f32
}

/// The first few clear sentences toward each style that came to read as it, or else that failed to.
fn samples(
    trials: &[Trial],
    arrived: bool,
    write: impl Fn(&Words, StyleId) -> String,
) -> Vec<Sample> {
    let is_example = |trial: &&Trial| {
        let is_plain = !trial.source.iter().any(|word| is_placeholder(word));
        is_plain && trial.reads[0] < -CLEAR && (trial.reads[1] > 0.0) == arrived
    };
    let sample = |trial: &Trial| {
        let [before, after] = [&trial.source, &trial.output].map(|words| write(words, trial.from));
        Sample::new(trial.to.clone(), before, after)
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
    pub fn of(trials: &[Trial]) -> Glance {
        let total: Option<f32> = trials.iter().map(|trial| trial.bleu).sum();
        Glance {
            accuracy: accuracy(trials),
            self_bleu: self_bleu(trials),
            ref_bleu: total
                .filter(|_| !trials.is_empty())
                .map(|total| total / trials.len() as f32),
            samples: samples(trials, true, |words, _| prose(words)),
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

/// Puts scores, samples and failures on the card of `parts`, from their pack as users will run it.
pub fn score_pack(pack: &Pack, parts: &mut Parts, sentences: &Sentences) {
    let Parts {
        card,
        guide,
        conventions,
        ..
    } = parts;
    let styles = &sentences.styles;
    let rewriters: Vec<_> = styles
        .iter()
        .map(|style| pack.rewriter(style).ok())
        .collect();
    let rewrite = |source: &Words, (_, to): Way| {
        let text = prose(source);
        let output = rewriters[to].as_ref()?.rewrite(&text).apply(&text);
        (output != text).then(|| corpus_words(&output))
    };
    let reads = |words: &Words, way| guide.log_odds(&keys(words), way);
    let is_listed = |from: StyleId, to: StyleId| {
        card.directions
            .iter()
            .any(|way| way.from == styles[from] && way.to == styles[to])
    };
    let ways = ways(styles.len(), is_listed);
    let targets = (0..styles.len()).filter(|&style| rewriters[style].is_some());
    let nowhere: Vec<Way> = targets.map(|style| (style, style)).collect();
    let [moved, staying] =
        [&ways, &nowhere].map(|ways| trials(sentences, ways, usize::MAX, &reads, rewrite));
    let mut scores = vec![
        ("accuracy", accuracy(&moved)),
        ("self_bleu", self_bleu(&moved)),
        (
            "in_style_unchanged",
            percent(&staying, |trial| trial.output == trial.source),
        ),
    ];
    if let Some(proposer) = pack.proposer() {
        let answer = |words: &Words, (_, to): Way| proposer.first_answer(words, to);
        let alone = trials(sentences, &ways, usize::MAX, &reads, answer);
        scores.extend([
            ("generator_accuracy", accuracy(&alone)),
            ("generator_self_bleu", self_bleu(&alone)),
        ]);
    }
    let scores = scores.into_iter().filter(|_| !moved.is_empty());
    card.dev_scores = scores
        .map(|(name, score)| (name.to_owned(), (score * 10.0).round() / 10.0))
        .collect();
    let write = |words: &Words, style: StyleId| conventions[style].prose(words);
    card.samples.extend(samples(&moved, true, write));
    card.failures.extend(samples(&moved, false, write));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn self_bleu_is_the_geometric_mean_of_four_precisions() {
        let source = corpus_words("the soup was cold and the bread was stale");
        let bleu = |output: &str| {
            self_bleu(&[Trial {
                from: 0,
                to: String::new(),
                source: source.clone(),
                output: corpus_words(output),
                bleu: None,
                reads: [0.0; 2],
            }])
        };
        assert_eq!(bleu("the soup was cold and the bread was stale"), 100.0);
        // 8/9, 7/8, 6/7 and 5/6 multiply to 5/9.
        let expected = 100.0 * (5.0f32 / 9.0).powf(0.25);
        assert!((bleu("the soup was cold and the bread was fresh") - expected).abs() < 1e-3);
    }
}
