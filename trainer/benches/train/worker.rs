//! restyle's side of the benchmark. `benches/train.py` is PyTorch's.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use rayon::prelude::*;
use restyle::model::{Base, DeviceChoice, Example, Learner, LearnerSettings, choose_device};
use restyle::ranks::Ranks;

use crate::job::{Job, Measurement, Work};

pub fn run(job: &Job) -> Result<Measurement> {
    let base = Base::load(&job.model.to_string_lossy())?;
    match &job.work {
        Work::Train {
            batches,
            rate,
            save_to,
        } => train(job, base, batches, *rate, save_to),
        Work::Generate {
            batches,
            samples,
            extra,
        } => generate(job, base, batches, *samples, *extra),
    }
}

fn train(
    job: &Job,
    mut base: Base,
    batches: &[Vec<Example>],
    rate: f32,
    save_to: &Path,
) -> Result<Measurement> {
    let device = choose_device(if job.cuda {
        DeviceChoice::Cuda
    } else {
        DeviceChoice::Cpu
    })?;
    let settings = LearnerSettings::default();
    let mut learner = Learner::new(
        &base.config,
        &std::mem::take(&mut base.weights),
        settings,
        &device,
        Ranks::single(),
    )?;
    let mut seeds = 0..;
    let measurement = measure(job, batches, 1, |batch| {
        let loss = learner.step(batch, rate, seeds.next().unwrap_or_default())?;
        device.synchronize()?;
        Ok(f64::from(loss))
    })?;
    Base {
        weights: learner.weights()?,
        ..base
    }
    .save(save_to)?;
    Ok(measurement)
}

fn generate(
    job: &Job,
    base: Base,
    batches: &[Vec<Example>],
    samples: usize,
    extra: usize,
) -> Result<Measurement> {
    let generator = base.config.generator(&base.weights)?;
    drop(base);
    measure(job, batches, samples, |batch| {
        let limit = batch
            .iter()
            .map(|example| example.source.len())
            .max()
            .unwrap_or(0)
            + extra;
        let lengths = batch.par_iter().enumerate().map(|(seed, example)| {
            let drawn = generator
                .read(&example.source)
                .sample(samples, 1.0, seed as u64, limit);
            drawn.first().map_or(0, |first| first.tokens.len())
        });
        Ok(lengths.sum::<usize>() as f64 / batch.len() as f64)
    })
}

/// Times `work`, which makes `each` items of an example and returns its batch's check.
fn measure(
    job: &Job,
    batches: &[Vec<Example>],
    each: usize,
    mut work: impl FnMut(&[Example]) -> Result<f64>,
) -> Result<Measurement> {
    let (warm_up, timed) = batches.split_at(job.warm_up);
    warm_up.iter().try_for_each(|batch| work(batch).map(drop))?;
    let start = Instant::now();
    let check: f64 = timed.iter().map(|batch| work(batch)).sum::<Result<_>>()?;
    let items = each * timed.iter().map(Vec::len).sum::<usize>();
    Ok(Measurement {
        per_second: items as f64 / start.elapsed().as_secs_f64(),
        peak_mb: peak_mb()?,
        check: check / timed.len() as f64,
    })
}

fn peak_mb() -> Result<f64> {
    let status =
        std::fs::read_to_string("/proc/self/status").context("the benchmark needs Linux")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kib: f64 = line
        .context("no peak memory")?
        .trim_end_matches("kB")
        .trim()
        .parse()?;
    Ok(kib * 1024.0 / 1e6)
}
