//! The CUDA build: checked without a GPU, tested on one, or bundled for a machine without cargo.

use std::fs;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{Run, command, root};
use crate::setup::{cuda, system};

const BUILD: [&str; 5] = ["--release", "--package", "restyle", "--features", "cuda"];

/// Tests find their fixtures from the package's folder, as under cargo.
const BUNDLE_SCRIPT: &str = r#"#!/bin/sh
# Runs the model's tests, then the benchmark with this script's arguments.
set -eu
cd "$(dirname "$0")"
(cd trainer && ./tests model::)
trainer/train "$@"
"#;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Compile and lint the CUDA and NCCL code; needs no GPU
    Check,
    /// Build the command, its tests and the training benchmark into target/restyle-cuda.tar.gz
    Bundle,
}

pub fn run(task: Task) -> Result<()> {
    match task {
        Task::Check => check(),
        Task::Bundle => bundle(),
    }
}

/// With the feature on, the model's tests run on the GPU, and the command's tests choose it.
pub fn test() -> Result<()> {
    cuda::cargo()?.arg("test").args(BUILD).run()
}

fn check() -> Result<()> {
    system::set_up_mpi()?;
    cuda::cargo()?
        .arg("clippy")
        .args(BUILD)
        .args(["--features", "mpi", "--all-targets", "--", "-D", "warnings"])
        .run()
}

fn bundle() -> Result<()> {
    let messages = cuda::cargo()?
        .arg("build")
        .args(BUILD)
        .args([
            "--all-targets",
            "--message-format",
            "json-render-diagnostics",
        ])
        .read()?;
    let messages: Vec<Value> = messages
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    let folder = root().join("target/restyle-cuda");
    fs::create_dir_all(folder.join("trainer"))?;
    fs::create_dir_all(folder.join("tests/fixtures"))?;
    for (kind, name, path) in [
        ("bin", "restyle", "restyle"),
        ("lib", "restyle", "trainer/tests"),
        ("bench", "train", "trainer/train"),
    ] {
        let built = messages.iter().find(|message| {
            let target = &message["target"];
            // The command and the library are each built twice: as they are, and as tests.
            let wanted = kind == "bench" || message["profile"]["test"] == (kind == "lib");
            target["kind"][0] == kind && target["name"] == name && wanted
        });
        let executable = built.and_then(|message| message["executable"].as_str());
        fs::copy(
            executable.with_context(|| format!("cargo built no {path}"))?,
            folder.join(path),
        )?;
    }
    fs::write(folder.join("run.sh"), BUNDLE_SCRIPT)?;
    command("cp")
        .args(["-R", "tests/fixtures/t5"])
        .arg(folder.join("tests/fixtures"))
        .run()?;
    let archive = "target/restyle-cuda.tar.gz";
    command("tar")
        .args(["-czf", archive, "-C", "target", "restyle-cuda"])
        .run()?;
    println!("{archive}: unpack it on the GPU machine and run `sh restyle-cuda/run.sh`");
    Ok(())
}
