//! Beam search with a T5 in training, on its own device and for many sentences at once.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;
use restyle_core::generator::{END, Hypothesis, START, limit};

use super::batch::{Lines, Pattern};
use super::stepper::Stepper;
use super::t5::{T5, position_bias};

/// A hypothesis this many nats below its sentence's best is dropped, so a confident step costs one row.
const GAP: f32 = 7.0;

struct Beam {
    sentence: usize,
    so_far: Hypothesis,
    /// The rows of the stepper's caches that hold the tokens fed to it.
    rows: Vec<u32>,
}

/// Each row's `count` likeliest tokens with their log-probabilities. It spoils `logits`.
fn likeliest(logits: &Tensor, count: usize) -> Result<Vec<Vec<(u32, f32)>>> {
    let totals = logits.log_sum_exp(1)?.unsqueeze(1)?;
    let taken = totals.affine(0.0, f64::from(f32::MIN))?;
    let (mut tokens, mut values) = (Vec::new(), Vec::new());
    for _ in 0..count.min(logits.dim(1)?) {
        let best = logits.argmax_keepdim(1)?;
        values.push((logits.gather(&best, 1)? - &totals)?);
        logits.scatter_set(&best, &taken, 1)?;
        tokens.push(best);
    }
    let tokens = Tensor::cat(&tokens, 1)?.to_vec2::<u32>()?.into_iter();
    let rows = tokens.zip(Tensor::cat(&values, 1)?.to_vec2::<f32>()?);
    Ok(rows
        .map(|(tokens, values)| tokens.into_iter().zip(values).collect())
        .collect())
}

/// What the beams' last tokens attend to: their own rows, and their sources.
fn patterns(model: &T5, beams: &[Beam], sources: &Lines) -> [Arc<Pattern>; 2] {
    let last = |beam: &Beam| *beam.so_far.tokens.last().unwrap_or(&START);
    let within = Pattern::latest(
        Lines::of(beams.iter().map(|beam| [last(beam)])),
        Lines::new(beams.iter().map(|beam| beam.rows.iter())),
        position_bias("decoder"),
        model.config,
    );
    let sentences = || beams.chunk_by(|a, b| a.sentence == b.sentence);
    let rows = |beams: &[Beam]| {
        sources.spans[beams[0].sentence]
            .clone()
            .map(|row| row as u32)
    };
    let across = Pattern::across(
        &Lines::of(sentences().map(|beams| beams.iter().map(last))).into(),
        &Lines::of(sentences().map(rows)).into(),
    );
    [within, across].map(Arc::new)
}

/// Up to `width` whole answers for each source, best first.
pub fn beam_search(model: &T5, sources: &[Vec<u32>], width: usize) -> Result<Vec<Vec<Hypothesis>>> {
    let lines = Arc::new(Lines::new(sources.iter().map(|source| source.iter())));
    let mut stepper = Stepper::new(model, &lines)?;
    let mut answers: Vec<Vec<Hypothesis>> = vec![Vec::new(); sources.len()];
    let start = |sentence| Beam {
        sentence,
        so_far: Hypothesis {
            tokens: Vec::new(),
            log_prob: 0.0,
        },
        rows: Vec::new(),
    };
    let mut beams: Vec<Beam> = (0..sources.len()).map(start).collect();
    while !beams.is_empty() {
        for (row, beam) in (stepper.rows as u32..).zip(&mut beams) {
            beam.rows.push(row);
        }
        let [within, across] = patterns(model, &beams, &lines);
        let choices = likeliest(&stepper.step(&within, &across)?, width)?;
        let old: Vec<_> = beams.drain(..).zip(choices).collect();
        for group in old.chunk_by(|a, b| a.0.sentence == b.0.sentence) {
            let sentence = group[0].0.sentence;
            let mut going = extend(group, &mut answers[sentence], width);
            going.retain(|beam| beam.so_far.tokens.len() < limit(sources[sentence].len()));
            beams.append(&mut going);
        }
    }
    Ok(answers)
}

/// The best continuations of one sentence's beams. Those that end join its `answers`.
fn extend(
    group: &[(Beam, Vec<(u32, f32)>)],
    answers: &mut Vec<Hypothesis>,
    width: usize,
) -> Vec<Beam> {
    let mut ways = Vec::new();
    for (beam, choices) in group {
        let totals = choices
            .iter()
            .map(|&(token, own)| (beam.so_far.log_prob + own, beam, token));
        ways.extend(totals);
    }
    ways.sort_by(|a, b| b.0.total_cmp(&a.0));
    let ended = |rank: usize| answers.get(rank).map_or(f32::MIN, |answer| answer.log_prob);
    let floor = (ways[0].0.max(ended(0)) - GAP).max(ended(width - 1));
    let mut going = Vec::new();
    for (log_prob, beam, token) in ways.into_iter().take(width).filter(|way| way.0 > floor) {
        let tokens = [&beam.so_far.tokens[..], &[token]].concat();
        let so_far = Hypothesis { tokens, log_prob };
        match token {
            END => answers.push(so_far),
            _ => going.push(Beam {
                sentence: beam.sentence,
                so_far,
                rows: beam.rows.clone(),
            }),
        }
    }
    answers.sort_by(|a, b| b.log_prob.total_cmp(&a.log_prob));
    answers.truncate(width);
    going
}
