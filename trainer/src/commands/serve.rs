//! `restyle serve`: the editor and your packs on 127.0.0.1.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::site::{Server, Site};

#[derive(clap::Args)]
pub struct Args {
    /// The .restyle files to offer; the page opens with the first [default: the shipped packs]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pack: Vec<PathBuf>,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 8080)]
    port: u16,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let site = Site::embedded(&args.pack)?;
    let server = Server::bind(args.port)?;
    writeln!(
        io::stdout(),
        "The editor is at http://{}/",
        server.address()
    )?;
    server.serve(&site);
    Ok(ExitCode::SUCCESS)
}
