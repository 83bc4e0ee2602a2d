//! `cargo xtask bench`: one module for each benchmark.

mod train;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Benchmark {
    /// Training and candidate generation, beside PyTorch
    Train(train::Args),
}

pub fn run(benchmark: Benchmark) -> Result<()> {
    match benchmark {
        Benchmark::Train(args) => train::run(args),
    }
}
