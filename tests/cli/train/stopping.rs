//! Runs that are killed, interrupted or out of disk space, and then resumed.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use safetensors::SafeTensors;
use serde_json::Value;

use super::teacher;
use super::toy::{self, SHORT_STEPS, read, train, write_config};
use crate::support::{Finish, Scratch};

const CHECKPOINT: &str = "run/checkpoint.safetensors";

/// The stage and the step of the checkpoint, if there is one. It must be whole whenever it is read.
fn place(scratch: &Scratch) -> Option<(u64, u64)> {
    let bytes = fs::read(scratch.path(CHECKPOINT)).ok()?;
    let tensors = SafeTensors::deserialize(&bytes).unwrap();
    let state: Value =
        serde_json::from_slice(tensors.tensor("restyle.state").unwrap().data()).unwrap();
    state["stage"].as_u64().zip(state["done"].as_u64())
}

/// A process that ends with its test, also when the test fails.
struct Running(Child);

impl Running {
    fn start(mut command: Command) -> Running {
        Running(command.stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Returns false if the process ended first.
    fn reaches(&mut self, scratch: &Scratch, goal: (u64, u64)) -> bool {
        while place(scratch) < Some(goal) {
            if self.0.try_wait().unwrap().is_some() {
                return false;
            }
            thread::sleep(Duration::from_millis(1));
        }
        true
    }

    /// Presses Ctrl-C once learning has begun, and returns the exit code and the last words.
    fn interrupt_learning(&mut self) -> (Option<i32>, String) {
        let mut log = BufReader::new(self.0.stderr.take().unwrap());
        assert!(
            log.by_ref()
                .lines()
                .any(|line| line.unwrap().starts_with("match:"))
        );
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", self.0.id())])
            .finish()
            .success();
        let mut rest = String::new();
        log.read_to_string(&mut rest).unwrap();
        (self.0.wait().unwrap().code(), rest)
    }
}

impl Drop for Running {
    /// Sends SIGKILL.
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// A toy folder with a run that was interrupted in its first stage of learning.
fn interrupted() -> Scratch {
    let scratch = toy::folder();
    write_config(
        &scratch,
        "endless.toml",
        &SHORT_STEPS.replace("infill = 20", "infill = 1_000_000_000"),
    );
    let (code, log) =
        Running::start(train(&scratch, "--config endless.toml --out run")).interrupt_learning();
    assert_eq!(code, Some(130), "{log}");
    assert!(log.contains("--resume"), "{log}");
    scratch
}

#[test]
fn a_run_killed_while_its_teacher_works_ends_with_the_pack_of_an_unbroken_one() {
    let scratch = teacher::folder();
    let settings = "checkpoint_seconds = 0\nsteps = { matches = 0, infill = 9, rounds = 0 }\n\
        teacher = { base = \"teacher\", rate = 5e-3, batch = 4, steps = 60 }\n";
    write_config(&scratch, "often.toml", settings);
    let run = |out: &str| {
        train(
            &scratch,
            &format!(
                "{} --config often.toml --out {out} --resume",
                teacher::PAIRS
            ),
        )
    };
    run("unbroken").finish().success();
    // Learning from the pairs, answering, and learning from the answers.
    for goal in [(1, 5), (2, 1), (3, 2)] {
        let reached = Running::start(run("run")).reaches(&scratch, goal);
        assert!(
            reached || place(&scratch) >= Some(goal),
            "failed before {goal:?}"
        );
    }
    std::fs::remove_dir_all(scratch.path("teacher")).unwrap();
    run("run").finish().success();
    assert!(read(&scratch, "run/model.restyle") == read(&scratch, "unbroken/model.restyle"));
}

#[test]
fn a_run_killed_in_its_drill_or_while_it_settles_ends_with_the_pack_of_an_unbroken_one() {
    let scratch = teacher::folder();
    let settings = "checkpoint_seconds = 0\nmodel.bits = 4\n\
        steps = { matches = 0, infill = 30, rounds = 0, settle = 20 }\n";
    write_config(&scratch, "often.toml", settings);
    let flags = "--drill negative:positive=pairs.tsv --config often.toml --resume";
    let run = |out: &str| train(&scratch, &format!("{flags} --out {out}"));
    run("unbroken").finish().success();
    for goal in [(1, 5), (2, 5)] {
        let reached = Running::start(run("run")).reaches(&scratch, goal);
        assert!(reached || place(&scratch) >= Some(goal));
    }
    run("run").finish().success();
    assert!(read(&scratch, "run/model.restyle") == read(&scratch, "unbroken/model.restyle"));
}

#[test]
fn a_run_killed_in_every_stage_ends_with_the_pack_of_an_unbroken_one() {
    let scratch = toy::folder();
    write_config(
        &scratch,
        "often.toml",
        &format!("checkpoint_seconds = 0\n{SHORT_STEPS}"),
    );
    train(&scratch, "--config often.toml --out unbroken")
        .finish()
        .success();

    let resume = || train(&scratch, "--config often.toml --out run --resume");
    drop(Running::start(train(
        &scratch,
        "--config often.toml --out run",
    )));
    // Matching, twice in infill, proposing, learning, and writing the pack.
    for goal in [(0, 1), (1, 3), (1, 12), (2, 1), (3, 5), (4, 0)] {
        let reached = Running::start(resume()).reaches(&scratch, goal);
        assert!(
            reached || place(&scratch) >= Some(goal),
            "failed before {goal:?}"
        );
    }
    let last = train(&scratch, "--out run --resume").finish();
    assert!(
        last.stderr.contains("resuming") && !last.stderr.contains("infill"),
        "{}",
        last.stderr
    );
    last.success();
    assert!(read(&scratch, "run/model.restyle") == read(&scratch, "unbroken/model.restyle"));
}

#[test]
fn ctrl_c_saves_a_checkpoint_to_go_on_from() {
    let scratch = interrupted();
    assert_eq!(place(&scratch).unwrap().0, 1);
    assert!(!scratch.path("run/model.restyle").exists());
    let resumed = train(&scratch, "--config short.toml --out run --resume").finish();
    assert!(!resumed.stderr.contains("match:"), "{}", resumed.stderr);
    resumed.success();
    assert!(scratch.path("run/model.restyle").exists());
}

#[test]
fn two_runs_cannot_share_a_folder() {
    let scratch = toy::folder();
    write_config(
        &scratch,
        "endless.toml",
        "checkpoint_seconds = 0.2\n[steps]\ninfill = 1_000_000_000\n",
    );
    let mut first = Running::start(train(&scratch, "--config endless.toml --out run"));
    assert!(first.reaches(&scratch, (0, 0)));
    train(&scratch, "--out run --resume")
        .finish()
        .fails_with(1, &["another run is using run"]);
}

#[test]
fn a_full_disk_leaves_the_checkpoint_whole() {
    let scratch = interrupted();
    let before = read(&scratch, CHECKPOINT);
    let resume = train(&scratch, "--config short.toml --out run --resume");
    // Room for the config but not for a checkpoint, in blocks of 512 or 1024 bytes.
    Command::new("sh")
        .args(["-c", "ulimit -f 50 && exec \"$@\"", "sh"])
        .arg(resume.get_program())
        .args(resume.get_args())
        .current_dir(scratch.path(""))
        .finish()
        .fails_with(
            1,
            &[
                "cannot write run/checkpoint.safetensors",
                "disk is full",
                "--resume",
            ],
        );
    assert!(read(&scratch, CHECKPOINT) == before);
    assert!(!scratch.path("run/checkpoint.safetensors.partial").exists());
    train(&scratch, "--out run --resume").finish().success();
}

#[test]
fn a_loss_that_is_not_finite_leaves_a_checkpoint_that_can_go_on() {
    // The step before the loss overflows has already ruined the weights, so they must not be saved,
    // whether a checkpoint is due by the clock or by the end of the run.
    for (seconds, steps) in [(1000, 20), (0, 20), (1000, 1)] {
        let scratch = toy::folder();
        let steps = format!("[steps]\nmatches = 150\ninfill = {steps}\nrounds = 0\n");
        write_config(
            &scratch,
            "wild.toml",
            &format!("checkpoint_seconds = {seconds}\n[learn]\nrate = 1e30\n{steps}"),
        );
        write_config(&scratch, "tame.toml", &steps);
        train(&scratch, "--config wild.toml --out run")
            .finish()
            .fails_with(1, &["diverged", "learning rate"]);
        assert!(!scratch.path("run/model.restyle").exists());
        train(&scratch, "--config tame.toml --out run --resume")
            .finish()
            .success();
    }
}
