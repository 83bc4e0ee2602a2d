//! Training and candidate generation in restyle and in PyTorch, by turns, each in a process of its own.

mod job;
mod worker;

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use restyle::model::Base;
use restyle_core::generator::{Architecture, T5Config};
use serde_json::{Value, json};

use self::job::{Job, Measurement, Work};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PEER: &str = include_str!("../../../benches/train.py");
const CUDA: bool = cfg!(feature = "cuda");

#[derive(Parser)]
struct Args {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// A Python with torch and transformers
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// The model: a name on the hub, or a folder
    #[arg(long, default_value = "google-t5/t5-small")]
    base: String,
    #[arg(long, default_value = "6")]
    decoder_layers: NonZeroUsize,
    /// Examples in a step
    #[arg(long, default_value = if CUDA { "128" } else { "32" })]
    batch: NonZeroUsize,
    /// Timed steps in a turn
    #[arg(long, default_value = if CUDA { "100" } else { "4" })]
    steps: NonZeroUsize,
    /// Turns of training for each side, of which its fastest counts
    #[arg(long, default_value = "2")]
    turns: NonZeroUsize,
    /// Do restyle's side of this job
    #[arg(long, hide = true)]
    job: Option<PathBuf>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    // SAFETY: no other thread has started.
    unsafe { restyle::model::keep_candle_from_spinning() };
    let args = Args::parse();
    if let Some(job) = &args.job {
        let measurement = worker::run(&serde_json::from_slice(&fs::read(job)?)?)?;
        println!("{}", serde_json::to_string(&measurement)?);
        return Ok(());
    }
    let report = measure(&args)?;
    if args.json {
        println!("{report}");
    } else {
        print_table("Training", "examples/s", "mean loss", &report);
        print_table(
            "Generation",
            "candidates/s",
            "mean length",
            &report["generation"],
        );
    }
    Ok(())
}

fn measure(args: &Args) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    let (model, trained) = (folder.path().join("base"), folder.path().join("trained"));
    let (threads, warm_up) = (rayon::current_num_threads(), if CUDA { 20 } else { 2 });
    let mut base = Base::load(&args.base)?;
    base.keep_decoder_layers(args.decoder_layers.get());
    let batches = job::batches(&mut base, warm_up + args.steps.get(), args.batch.get())?;
    base.save(&model)?;
    let Architecture::T5(T5Config {
        num_decoder_layers: decoder_layers,
        ..
    }) = base.config
    else {
        anyhow::bail!("the peer trains only a T5");
    };
    drop(base);

    let lengths: Vec<usize> = batches[warm_up..]
        .iter()
        .flatten()
        .map(|e| e.target.len())
        .collect();
    let first = &batches[0];
    let work = Work::Generate {
        batches: vec![
            first[..first.len().div_ceil(8)].to_vec(),
            batches[warm_up].clone(),
        ],
        samples: 8,
        extra: 4,
    };
    // Both sides sample from restyle's trained weights, which end their lines as a real run's do.
    let generate = Job {
        model: trained.clone(),
        cuda: CUDA,
        threads,
        warm_up: 1,
        work,
    };
    let work = Work::Train {
        batches,
        rate: 5e-4,
        save_to: trained,
    };
    let train = Job {
        model,
        cuda: CUDA,
        threads,
        warm_up,
        work,
    };

    let mut report = compare(&train, args.turns.get(), &args.python, folder.path())?;
    report["generation"] = compare(&generate, 1, &args.python, folder.path())?;
    report["setup"] = json!({
        "base": args.base,
        "decoder_layers": decoder_layers,
        "batch": args.batch,
        "mean_tokens": lengths.iter().sum::<usize>() as f64 / lengths.len() as f64,
        "device": if CUDA { "cuda" } else { "cpu" },
        "threads": threads,
    });
    Ok(report)
}

fn compare(job: &Job, turns: usize, python: &Path, folder: &Path) -> Result<Value> {
    let file = folder.join("job.json");
    fs::write(&file, serde_json::to_vec(job)?)?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..turns {
        ours.push(run(
            &env::current_exe()?,
            &["--job".as_ref(), file.as_ref()],
        )?);
        theirs.push(run(python, &["-c".as_ref(), PEER.as_ref(), file.as_ref()])?);
    }
    let fastest = |turns: Vec<Measurement>| {
        turns
            .into_iter()
            .max_by(|a, b| a.per_second.total_cmp(&b.per_second))
            .context("no turns")
    };
    let (ours, theirs) = (fastest(ours)?, fastest(theirs)?);
    Ok(
        json!({"vs_pytorch": ours.per_second / theirs.per_second, "restyle": ours, "pytorch": theirs}),
    )
}

fn run(program: &Path, args: &[&OsStr]) -> Result<Measurement> {
    let output = Command::new(program)
        .args(args)
        .stderr(Stdio::inherit())
        .output();
    let output = output.with_context(|| format!("cannot start {}", program.display()))?;
    ensure!(
        output.status.success(),
        "{} failed ({})",
        program.display(),
        output.status
    );
    let measurement: Measurement = serde_json::from_slice(&output.stdout)?;
    eprintln!(
        "{:>8.1} a second: {}",
        measurement.per_second,
        program.display()
    );
    Ok(measurement)
}

fn print_table(title: &str, unit: &str, check: &str, report: &Value) {
    let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
    println!("{title:<12}{unit:>14}{:>10}{check:>13}", "peak MB");
    for side in ["restyle", "pytorch"] {
        let [speed, memory, check] =
            ["per_second", "peak_mb", "check"].map(|key| number(&report[side][key]));
        println!("{side:<12}{speed:>14.1}{memory:>10.0}{check:>13.3}");
    }
    println!(
        "{:<12}{:>14.2}\n",
        "vs_pytorch",
        number(&report["vs_pytorch"])
    );
}
