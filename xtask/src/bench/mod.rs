//! `cargo xtask bench`: one module for each benchmark.

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Benchmark {}

pub fn run(benchmark: Benchmark) -> Result<()> {
    match benchmark {}
}
