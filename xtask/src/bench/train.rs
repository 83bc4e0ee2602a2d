//! `cargo xtask bench train`: sets up PyTorch, then runs `trainer/benches/train`, which times both sides.

use anyhow::Result;

use crate::process::{Run, command};
use crate::setup::{cuda, python};

#[derive(clap::Args)]
pub struct Args {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// Train on the GPU, against PyTorch in bf16
    #[arg(long)]
    cuda: bool,
    /// Options such as --decoder-layers and --batch; `-- --help` lists them
    #[arg(last = true)]
    options: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let python = python::with(&["torch==2.16.0", "transformers==5.27.1"])?;
    let (mut cargo, build) = match args.cuda {
        true => (
            cuda::cargo()?,
            ["--package=restyle", "--features=cuda"].as_slice(),
        ),
        false => (command("cargo"), ["--workspace"].as_slice()),
    };
    cargo.args(["bench", "--bench", "train"]).args(build);
    cargo.args(["--", "--python"]).arg(python);
    cargo.args(args.json.then_some("--json")).args(args.options);
    println!("{}", cargo.read()?);
    Ok(())
}
