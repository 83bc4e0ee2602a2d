//! `restyle export`: a run or a pack as a folder for other tools.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::exchange::{Unpacked, create_whole};

#[derive(clap::Args)]
pub struct Args {
    /// A finished run's folder, or a .restyle file
    #[arg(value_name = "RUN|PACK")]
    source: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value = "safetensors")]
    format: Format,
    /// The folder to create
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A folder that Hugging Face transformers loads
    Safetensors,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Format::Safetensors = args.format;
    create_whole(&args.out, "--out", |folder| {
        Unpacked::read(&args.source)?.export(folder)
    })?;
    eprintln!("wrote {}", args.out.display());
    Ok(ExitCode::SUCCESS)
}
