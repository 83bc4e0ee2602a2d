//! The command line: its subcommands, and how their errors become messages and exit codes.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands;

/// Learns to rewrite one style of text as another from two unpaired piles of examples.
#[derive(Parser)]
#[command(name = "restyle", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Learn a pack from piles of text
    Train(Box<commands::train::Args>),
    /// Rewrite a file or standard input in another style
    Transfer(commands::transfer::Args),
    /// Show each sentence's style, and the words that carry it
    Detect(commands::detect::Args),
    /// Score a pack or other systems' outputs on a corpus
    Eval(Box<commands::eval::Args>),
    /// Show a pack's styles, source, licence and scores
    Info(commands::info::Args),
    /// Write the editor and your packs as a static site
    Site(commands::site::Args),
    /// Serve the editor and your packs on 127.0.0.1
    Serve(commands::serve::Args),
    /// Write a run or a pack as a Hugging Face folder
    Export(commands::export::Args),
    /// Make a pack from a run or an exported folder
    Pack(commands::pack::Args),
    /// Copy a pack, with phrases that it always replaces
    Phrases(commands::phrases::Args),
    /// Print a completion script for a shell
    Completions(commands::completions::Args),
}

impl Command {
    fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Train(args) => commands::train::run(*args),
            Self::Transfer(args) => commands::transfer::run(args),
            Self::Detect(args) => commands::detect::run(args),
            Self::Eval(args) => commands::eval::run(*args),
            Self::Info(args) => commands::info::run(args),
            Self::Site(args) => commands::site::run(args),
            Self::Serve(args) => commands::serve::run(args),
            Self::Export(args) => commands::export::run(args),
            Self::Pack(args) => commands::pack::run(args),
            Self::Phrases(args) => commands::phrases::run(args),
            Self::Completions(args) => commands::completions::run(args),
        }
    }
}

/// Runs the process's command line. Failures exit 1 and usage errors 2.
///
/// A command reports a usage error that clap cannot see by returning a [`clap::Error`].
pub fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // If standard error is closed too, the exit code is all that is left to say.
            let _ = match error.downcast_ref::<clap::Error>() {
                Some(usage) => writeln!(io::stderr(), "{}", usage.to_string().trim_end()),
                None => writeln!(io::stderr(), "error: {error:#}"),
            };
            ExitCode::from(if error.is::<clap::Error>() { 2 } else { 1 })
        }
    }
}

/// Whether the reader of our output has gone, as `head` does once it has enough.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .any(|cause| io_kind(cause) == Some(io::ErrorKind::BrokenPipe))
}

/// serde_json and csv wrap I/O errors without listing them as a source.
fn io_kind(cause: &(dyn std::error::Error + 'static)) -> Option<io::ErrorKind> {
    if let Some(json) = cause.downcast_ref::<serde_json::Error>() {
        return json.io_error_kind();
    }
    if let Some(csv::ErrorKind::Io(inner)) = cause.downcast_ref().map(csv::Error::kind) {
        return Some(inner.kind());
    }
    cause.downcast_ref().map(io::Error::kind)
}
