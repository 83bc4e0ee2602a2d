//! `restyle site`: the editor and your packs as files for any static host.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::site::Site;

#[derive(clap::Args)]
pub struct Args {
    /// The .restyle files to offer; the page opens with the first [default: the shipped packs]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pack: Vec<PathBuf>,
    /// A new or empty folder, or a site written before
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    Site::embedded(&args.pack)?.write(&args.out)?;
    writeln!(
        io::stderr(),
        "wrote {}; copy it to any path of a static host",
        args.out.display()
    )?;
    Ok(ExitCode::SUCCESS)
}
