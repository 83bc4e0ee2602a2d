//! `restyle transfer`: rewrites files or standard input as they are read.
//!
//! One thread cuts the input into pieces, rayon's threads rewrite them, and the main thread prints them in order.

mod delimited;
mod diff;
mod json_lines;
mod lines;
mod piece;
mod printer;
mod source;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anyhow::{Context, Result};
use clap::error::ErrorKind;
use restyle_core::{Rewriter, SentenceRewrite};

use self::lines::Lines;
use self::piece::Piece;
use self::printer::{Format, Printer};
use self::source::Source;
use crate::{corpus, packs};

/// How many pieces for each thread may be read ahead of the one being printed. This bounds memory.
const READ_AHEAD: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    /// The style to write
    #[arg(long, value_name = "STYLE")]
    to: String,
    /// A .restyle file [default: the shipped pack that has the style]
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
    /// How readily to change a sentence, from 0 (only the surest changes) to 1 (any that helps)
    #[arg(long, default_value_t = 0.5, value_parser = strength, allow_negative_numbers = true)]
    strength: f32,
    /// Take each line as a text of its own
    #[arg(long)]
    lines: bool,
    /// Rewrite only this column of a CSV or TSV file, or this key of JSON Lines
    #[arg(long, value_name = "NAME", conflicts_with = "lines")]
    column: Option<String>,
    /// Print each sentence's outcome and edits as JSON, with UTF-8 byte offsets into the input
    #[arg(long)]
    json: bool,
    /// Print the changed lines as a unified diff, coloured on a terminal
    #[arg(long, conflicts_with = "json")]
    diff: bool,
    /// List the suggestions, and exit 1 if there are any
    #[arg(long)]
    check: bool,
    /// UTF-8 text, plain or Markdown; several with --check or --diff [default: standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
}

fn strength(text: &str) -> Result<f32, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("give a number from 0 to 1")
}

pub fn run(args: Args) -> Result<ExitCode> {
    let format = match args {
        Args { json: true, .. } => Format::Json,
        Args { diff: true, .. } => Format::Diff,
        Args { check: true, .. } => Format::Suggestions,
        _ => Format::Text,
    };
    if args.files.len() > 1 && matches!(format, Format::Text | Format::Json) {
        let message =
            "give one file at a time, or use --check or --diff (without --json) for several";
        return Err(clap::Error::raw(ErrorKind::TooManyValues, message).into());
    }
    let pack = match &args.pack {
        Some(path) => packs::open(path)?,
        None => packs::shipped_with(&args.to)?,
    };
    let rewriter = pack.rewriter(&args.to).map_err(packs::printable_error)?;
    let rewriter = Arc::new(rewriter.with_strength(args.strength));

    let mut printer = Printer::new(
        BufWriter::new(io::stdout().lock()),
        format,
        &pack.card().styles,
    );
    let printed = args.files.iter().try_for_each(|path| {
        let (name, lines) = Lines::open(path)?;
        if args.column.is_none() && is_table(path) {
            writeln!(
                io::stderr(),
                "warning: {name} is read as prose, which can break its fields; --column NAME keeps them"
            )?;
        }
        let source = match &args.column {
            Some(column) => Source::Column(column.clone()),
            None if args.lines => Source::Lines,
            None => Source::Document,
        };
        print_in_order(
            &name,
            rewrite_ahead(source, lines, rewriter.clone()),
            &mut printer,
        )
    });
    let fails_check = args.check && printer.has_suggestions();
    match printed.and_then(|()| Ok(printer.finish()?)) {
        // `--check | head` has still found something.
        Err(error) if fails_check && crate::cli::is_closed_pipe(&error) => Ok(ExitCode::FAILURE),
        result => result.map(|()| ExitCode::from(u8::from(fails_check))),
    }
}

fn is_table(path: &Path) -> bool {
    use corpus::Format::{Delimited, JsonLines};
    matches!(corpus::Format::of(path), Some(Delimited { .. } | JsonLines))
}

/// A piece that is being rewritten, or the error that ended the input.
type Pending = Result<Receiver<(Piece, Vec<SentenceRewrite>)>>;

/// Starts reading and rewriting. Nothing waits for those threads, so an error in printing ends the command at once.
fn rewrite_ahead(source: Source, lines: Lines, rewriter: Arc<Rewriter>) -> Receiver<Pending> {
    let (queue, pending) = mpsc::sync_channel(READ_AHEAD * rayon::current_num_threads());
    thread::spawn(move || {
        let outcome = source.cut(lines, &mut |piece| {
            let (done, result) = mpsc::sync_channel(1);
            let rewriter = rewriter.clone();
            rayon::spawn_fifo(move || {
                let sentences = piece.rewrite(&rewriter);
                done.send((piece, sentences)).ok();
            });
            queue.send(Ok(result)).ok().context("printing has stopped")
        });
        if let Err(error) = outcome {
            queue.send(Err(error)).ok();
        }
    });
    pending
}

fn print_in_order(
    name: &str,
    pending: Receiver<Pending>,
    printer: &mut Printer<impl Write>,
) -> Result<()> {
    printer.start_file(name);
    while let Some(result) = next_or_flush(&pending, printer)? {
        let result = result.with_context(|| name.to_owned())?;
        let (piece, sentences) = next_or_flush(&result, printer)?.context("a rewrite was lost")?;
        printer.print(&piece, sentences)?;
    }
    Ok(())
}

/// Flushes before any wait, so that a program that feeds one line at a time gets each answer.
fn next_or_flush<T>(
    receiver: &Receiver<T>,
    printer: &mut Printer<impl Write>,
) -> io::Result<Option<T>> {
    if let Ok(ready) = receiver.try_recv() {
        return Ok(Some(ready));
    }
    printer.flush()?;
    Ok(receiver.recv().ok())
}
