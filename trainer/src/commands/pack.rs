//! `restyle pack`: a run or an exported folder as a pack of a chosen width.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use restyle_core::pack::Bits;

use crate::exchange::{Unpacked, create_pack};

#[derive(clap::Args)]
pub struct Args {
    /// A finished run's folder, or a folder from `restyle export`
    #[arg(value_name = "RUN|DIR")]
    source: PathBuf,
    /// Bits for each weight: 4, 5, 6 or 8
    #[arg(long, default_value = "8", value_parser = parse_bits)]
    bits: Bits,
    /// The .restyle file to create
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

fn parse_bits(text: &str) -> Result<Bits, &'static str> {
    let named = Bits::ALL
        .into_iter()
        .find(|bits| bits.count().to_string() == text);
    named.ok_or("choose 4, 5, 6 or 8")
}

pub fn run(args: Args) -> Result<ExitCode> {
    create_pack(&args.out, || Unpacked::read(&args.source)?.pack(args.bits))?;
    Ok(ExitCode::SUCCESS)
}
