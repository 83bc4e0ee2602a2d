//! From each line's counts and verdicts to a system's figures, with intervals and signatures.

use anyhow::Result;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::bleu::{Counts, tokens};
use super::judges::Judge;
use super::sheet::{CRITERIA, Ratings};
use super::{System, Task};
use crate::recipe::random;

const RESAMPLES: usize = 1000;
/// The rating that all criteria must reach for a rewrite to count as a success.
const GOOD: f64 = 4.0;

pub struct Figure {
    pub name: String,
    pub value: f64,
    /// The middle 95% of the values on lines drawn with replacement.
    pub interval: [f64; 2],
    pub signature: String,
}

pub struct Scored {
    pub system: System,
    pub figures: Vec<Figure>,
}

impl Scored {
    pub fn figure(&self, name: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.name == name)
    }
}

/// What is known of one output.
#[derive(Default)]
struct Line {
    /// Against all references, with the line's own score; against the first; and against the source.
    all: (Counts, f64),
    first: Counts,
    source: Counts,
    /// By judge.
    is_in_style: Vec<bool>,
    surprise: (f32, usize),
    rating: Option<[f64; 3]>,
}

/// The lines of each direction.
type Sample<'a> = [Vec<&'a Line>];
type Formula<'a> = Box<dyn Fn(&Sample) -> f64 + Sync + 'a>;

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Each direction counts equally, however many lines it has.
fn mean_of_lines(sample: &Sample, of: impl Fn(&Line) -> f64) -> f64 {
    mean(
        sample
            .iter()
            .map(|lines| mean(lines.iter().map(|line| of(line)))),
    )
}

fn corpus_bleu(sample: &Sample, of: impl Fn(&Line) -> Counts) -> f64 {
    mean(
        sample
            .iter()
            .map(|lines| lines.iter().map(|line| of(line)).sum::<Counts>().bleu()),
    )
}

fn ref_bleu(sample: &Sample) -> f64 {
    mean_of_lines(sample, |line| line.all.1)
}

fn self_bleu(sample: &Sample) -> f64 {
    corpus_bleu(sample, |line| line.source)
}

fn accuracy(sample: &Sample, judge: usize) -> f64 {
    100.0 * mean_of_lines(sample, |line| f64::from(line.is_in_style[judge]))
}

fn perplexity(sample: &Sample) -> f64 {
    let sum = |of: fn(&Line) -> f64| sample.iter().flatten().map(|line| of(line)).sum::<f64>();
    (sum(|line| line.surprise.0.into()) / sum(|line| line.surprise.1 as f64)).exp()
}

fn rated(sample: &Sample, of: impl Fn([f64; 3]) -> f64) -> f64 {
    mean(
        sample
            .iter()
            .flatten()
            .filter_map(|line| line.rating)
            .map(of),
    )
}

/// The metrics asked for.
#[derive(Default)]
pub struct Scorer {
    pub bleu: bool,
    pub judges: Vec<Judge<usize>>,
    pub language_model: Option<Judge<(f32, usize)>>,
    pub ratings: Ratings,
}

impl Scorer {
    pub fn score(&self, system: System) -> Result<Scored> {
        let lines = system
            .outputs
            .iter()
            .map(|(task, outputs)| self.lines(task, outputs))
            .collect::<Result<Vec<_>>>()?;
        let whole: Vec<Vec<&Line>> = lines.iter().map(|lines| lines.iter().collect()).collect();
        let references = system
            .outputs
            .iter()
            .map(|(task, _)| task.references[0].len())
            .min()
            .unwrap_or(0);
        let formulas = self.formulas(
            references,
            lines.iter().flatten().any(|line| line.rating.is_some()),
        );
        // All systems get the same draws.
        let resample = |draw: usize| {
            let mut random = random(0, 0, draw);
            let sample: Vec<Vec<&Line>> = lines
                .iter()
                .map(|lines| {
                    lines
                        .iter()
                        .filter_map(|_| lines.choose(&mut random))
                        .collect()
                })
                .collect();
            formulas
                .iter()
                .map(|(_, _, formula)| formula(&sample))
                .collect::<Vec<f64>>()
        };
        let draws: Vec<Vec<f64>> = (0..RESAMPLES).into_par_iter().map(resample).collect();
        let figure = |(index, (name, signature, formula)): (usize, &(String, String, Formula))| {
            let value = formula(&whole);
            let mut values: Vec<f64> = draws
                .iter()
                .map(|draw| draw[index])
                .filter(|value| !value.is_nan())
                .collect();
            values.sort_by(f64::total_cmp);
            let at = |share: f64| {
                values
                    .get((share * values.len() as f64) as usize)
                    .copied()
                    .unwrap_or(value)
            };
            let signature = format!(
                "{signature}|bs:{RESAMPLES}|restyle:{}",
                env!("CARGO_PKG_VERSION")
            );
            Figure {
                name: name.clone(),
                value,
                interval: [at(0.025), at(0.975)],
                signature,
            }
        };
        Ok(Scored {
            figures: formulas.iter().enumerate().map(figure).collect(),
            system,
        })
    }

    fn lines(&self, task: &Task, outputs: &[String]) -> Result<Vec<Line>> {
        let line = |((output, source), references): ((&String, &String), &Vec<String>)| {
            let (rating, output) = (self.ratings.of(task, source, output), tokens(output));
            let references: Vec<_> = references
                .iter()
                .map(|reference| tokens(reference))
                .collect();
            let all = Counts::new(&output, &references);
            Line {
                all: (all, all.bleu()),
                first: Counts::new(&output, &references[..references.len().min(1)]),
                source: Counts::new(&output, &[tokens(source)]),
                rating,
                ..Line::default()
            }
        };
        let mut lines: Vec<Line> = outputs
            .iter()
            .zip(&task.sources)
            .zip(&task.references)
            .map(line)
            .collect();
        for Judge { judge, .. } in &self.judges {
            lines
                .iter_mut()
                .zip(judge(outputs)?)
                .for_each(|(line, class)| line.is_in_style.push(class == task.class));
        }
        if let Some(Judge { judge, .. }) = &self.language_model {
            lines
                .iter_mut()
                .zip(judge(outputs)?)
                .for_each(|(line, surprise)| line.surprise = surprise);
        }
        Ok(lines)
    }

    /// Each figure's name, signature and formula.
    fn formulas(
        &self,
        references: usize,
        is_rated: bool,
    ) -> Vec<(String, String, Formula<'static>)> {
        let mut formulas = Vec::new();
        let mut add = |name: &str, signature: &str, formula: Formula<'static>| {
            formulas.push((name.to_owned(), signature.to_owned(), formula))
        };
        let bleu = |level: &str, against: &str| {
            format!("bleu:{level}|refs:{against}|case:lc|tok:13a|smooth:exp|eff:no")
        };
        if self.bleu && references > 0 {
            add(
                "ref_bleu",
                &bleu("sentence", &references.to_string()),
                Box::new(ref_bleu),
            );
            add(
                "corpus_bleu",
                &bleu("corpus", &references.to_string()),
                Box::new(|sample| corpus_bleu(sample, |line| line.all.0)),
            );
            add(
                "single_bleu",
                &bleu("corpus", "1"),
                Box::new(|sample| corpus_bleu(sample, |line| line.first)),
            );
        }
        if self.bleu {
            add("self_bleu", &bleu("corpus", "source"), Box::new(self_bleu));
        }
        let (content_name, content): (_, fn(&Sample) -> f64) = if references > 0 {
            ("ref_bleu", ref_bleu)
        } else {
            ("self_bleu", self_bleu)
        };
        for (index, judge) in self.judges.iter().enumerate() {
            let ending = if index == 0 {
                String::new()
            } else {
                format!("_{}", judge.name)
            };
            add(
                &format!("acc{ending}"),
                &judge.signature,
                Box::new(move |sample| accuracy(sample, index)),
            );
            if self.bleu {
                let both = move |sample: &Sample| (content(sample), accuracy(sample, index));
                let signature = format!("of:{content_name},acc{ending}");
                let geometric = |(a, b): (f64, f64)| (a * b).sqrt();
                let harmonic = |(a, b): (f64, f64)| 2.0 / (1.0 / a + 1.0 / b);
                add(
                    &format!("gm{ending}"),
                    &signature,
                    Box::new(move |sample| geometric(both(sample))),
                );
                add(
                    &format!("hm{ending}"),
                    &signature,
                    Box::new(move |sample| harmonic(both(sample))),
                );
            }
        }
        if let Some(model) = &self.language_model {
            add(model.name, &model.signature, Box::new(perplexity));
        }
        if is_rated {
            for (index, criterion) in CRITERIA.iter().enumerate() {
                add(
                    &format!("rated_{criterion}"),
                    "scale:1-5",
                    Box::new(move |sample| rated(sample, |rating| rating[index])),
                );
            }
            let success =
                |rating: [f64; 3]| 100.0 * f64::from(rating.iter().all(|&mark| mark >= GOOD));
            add(
                "rated_success",
                &format!("all:{GOOD}+"),
                Box::new(move |sample| rated(sample, success)),
            );
        }
        formulas
    }
}
