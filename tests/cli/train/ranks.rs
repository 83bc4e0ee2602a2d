//! Training on two ranks under `mpirun`, which talk over the loopback interface.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use restyle::model::read_weights;
use restyle::run::read_answers;
use restyle_core::generator::Weights;

use super::{teacher, toy};
use crate::support::{Finish, Scratch};

/// Writes a config, and returns the flags that train with it into the folder `out`.
fn flags(
    scratch: &Scratch,
    out: &str,
    batch: usize,
    steps: usize,
    checkpoint_seconds: u32,
) -> String {
    let config = format!(
        "checkpoint_seconds = {checkpoint_seconds}\n\
         learn = {{ batch = {batch} }}\n\
         steps = {{ matches = 41, infill = {steps}, rounds = 1, proposals = 41, learn = 3 }}\n"
    );
    toy::write_config(scratch, &format!("{out}.toml"), &config);
    format!("--config {out}.toml --out {out}")
}

/// `restyle train` on two ranks. Each first runs the shell line `prelude`.
fn two_ranks(scratch: &Scratch, prelude: &str, flags: &str) -> Command {
    let options = "-n 2 --oversubscribe --bind-to none --allow-run-as-root --timeout 300 \
                   --mca pml ob1 --mca btl self,tcp --mca mpi_yield_when_idle 1 \
                   --mca btl_tcp_if_include 127.0.0.1/8 --mca oob_tcp_if_include 127.0.0.1/8";
    let script = format!("{prelude}\nexec \"$0\" \"$@\"");
    let mut mpirun = Command::new("mpirun");
    mpirun
        .current_dir(scratch.path(""))
        .env("RAYON_NUM_THREADS", "1");
    mpirun.args(options.split_whitespace());
    mpirun.args(["sh", "-c", &script, env!("CARGO_BIN_EXE_restyle")]);
    mpirun.args(toy::train(scratch, flags).get_args());
    mpirun
}

/// The learner's tensors in a run's checkpoint.
fn checkpoint(scratch: &Scratch, out: &str) -> anyhow::Result<Weights> {
    let mut tensors = read_weights(&scratch.path(out).join("checkpoint.safetensors"))?;
    tensors.retain(|name, _| !name.starts_with("restyle."));
    Ok(tensors)
}

#[test]
#[cfg_attr(not(feature = "mpi"), ignore = "run by `cargo xtask test ranks`")]
fn two_ranks_share_out_a_teachers_sentences_and_lose_none() {
    let scratch = teacher::folder();
    let settings = "steps = { matches = 0, infill = 0, rounds = 0 }\n\
        teacher = { base = \"teacher\", batch = 2, steps = 3, sentences = 41 }\n";
    toy::write_config(&scratch, "few.toml", settings);
    let flags = |out: &str| format!("{} --config few.toml --out {out}", teacher::PAIRS);
    toy::train(&scratch, &flags("one")).finish().success();
    two_ranks(&scratch, "", &flags("two")).finish().success();
    let [one, two] = ["one", "two"].map(|out| {
        let answers = read_answers(&scratch.path(out).join("answers.jsonl")).unwrap();
        answers
            .into_iter()
            .map(|answer| answer.source)
            .collect::<Vec<_>>()
    });
    assert_eq!((one.len(), &one), (41, &two));
}

#[test]
#[cfg_attr(not(feature = "mpi"), ignore = "run by `cargo xtask test ranks`")]
fn two_ranks_end_with_the_weights_of_one_rank_with_the_doubled_batch() {
    assert_two_ranks_learn_as_one("");
    assert_two_ranks_learn_as_one("--drill negative:positive=pairs.tsv");
}

fn assert_two_ranks_learn_as_one(data: &str) {
    let scratch = teacher::folder();
    let flags = |out, batch| format!("{data} {}", flags(&scratch, out, batch, 5, 999));
    toy::train(&scratch, &flags("one", 8)).finish().success();
    two_ranks(&scratch, "", &flags("two", 4)).finish().success();
    let [one, two] = ["one", "two"].map(|out| checkpoint(&scratch, out).unwrap());
    assert_eq!(two["steps"].values, [8.0]);
    for (name, expected) in &one {
        // Moments are compared too: Adam's steps alone would not show a gradient of the wrong size.
        let bound = 1e-4
            * expected
                .values
                .iter()
                .fold(0.0, |most, value| value.abs().max(most));
        for (actual, expected) in two[name].values.iter().zip(&expected.values) {
            assert!(
                (actual - expected).abs() <= bound,
                "{name}: {actual}, not {expected}"
            );
        }
    }
}

#[test]
#[cfg_attr(not(feature = "mpi"), ignore = "run by `cargo xtask test ranks`")]
fn a_run_resumes_after_a_rank_dies() {
    let scratch = toy::folder();
    // Its first stage of learning would go on for hours, so the rank dies within it however slow this test is.
    let endless = flags(&scratch, "cut", 4, 10_000_000, 0);
    let mut run = two_ranks(&scratch, "echo $$ > pid.$OMPI_COMM_WORLD_RANK", &endless);
    let mut run = run
        .stdin(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let steps_taken =
        || checkpoint(&scratch, "cut").map_or(0, |saved| saved["steps"].values[0] as usize);
    while steps_taken() < 3 {
        assert_eq!(run.try_wait().unwrap(), None, "the run ended by itself");
        thread::sleep(Duration::from_millis(10));
    }
    let second = fs::read_to_string(scratch.path("pid.1")).unwrap();
    Command::new("sh")
        .args(["-c", &format!("kill -KILL {second}")])
        .finish()
        .success();
    assert!(!run.wait().unwrap().success());
    assert!(!scratch.path("cut/model.restyle").exists());

    let steps = steps_taken() + 5;
    let resume = flags(&scratch, "cut", 4, steps, 999) + " --resume";
    let resumed = two_ranks(&scratch, "", &resume).finish();
    assert!(resumed.stderr.contains("resuming"), "{}", resumed.stderr);
    resumed.success();
    assert_eq!(steps_taken(), steps + 3);
    assert!(scratch.path("cut/model.restyle").exists());
}

#[test]
#[cfg_attr(not(feature = "mpi"), ignore = "run by `cargo xtask test ranks`")]
fn an_error_on_one_rank_ends_the_others() {
    let scratch = toy::folder();
    let elsewhere = "[ $OMPI_COMM_WORLD_RANK = 0 ] || cd base";
    let mut run = two_ranks(&scratch, elsewhere, &flags(&scratch, "out", 4, 5, 999));
    run.finish().fails_with(1, &["cannot read the config"]);
}

#[test]
#[cfg(not(feature = "mpi"))]
fn a_build_without_mpi_refuses_several_ranks() {
    let scratch = toy::folder();
    let mut train = toy::train(&scratch, "--config short.toml --out run");
    train
        .env("OMPI_COMM_WORLD_SIZE", "2")
        .finish()
        .fails_with(1, &["2 ranks", "--features mpi"]);
}
