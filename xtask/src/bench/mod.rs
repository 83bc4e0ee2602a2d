//! `cargo xtask bench`: one module for each benchmark.

mod browser;
mod inference;
mod native;
mod train;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Benchmark {
    /// Rewriting in headless Chromium, beside onnxruntime-web
    Browser(browser::Args),
    /// Rewriting on this processor, beside CTranslate2
    Native(inference::Args),
    /// Training and candidate generation, beside PyTorch
    Train(train::Args),
}

pub fn run(benchmark: Benchmark) -> Result<()> {
    match benchmark {
        Benchmark::Browser(args) => browser::run(&args),
        Benchmark::Native(args) => native::run(&args),
        Benchmark::Train(args) => train::run(args),
    }
}
