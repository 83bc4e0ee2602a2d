//! `restyle detect`: which style each sentence is in, and which of its words say so.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use restyle_core::rewrite::Detection;
use serde_json::json;

use crate::packs::{self, printable};

const MOST_BYTES: usize = 64_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// A .restyle file [default: the first shipped pack]
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
    /// Take each line as a text of its own
    #[arg(long)]
    lines: bool,
    /// Print a line of JSON for each sentence, with UTF-8 byte offsets into the input
    #[arg(long)]
    json: bool,
    /// UTF-8 text, plain or Markdown [default: standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    file: PathBuf,
}

fn read(path: &Path) -> Result<String> {
    let source: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(std::fs::File::open(path).context("cannot be opened")?),
    };
    let mut bytes = Vec::new();
    source
        .take(MOST_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .context("cannot be read")?;
    ensure!(
        bytes.len() <= MOST_BYTES,
        "it is past the limit of {} MB; give it in parts",
        MOST_BYTES / 1_000_000
    );
    String::from_utf8(bytes).context("it is not UTF-8; save it as that")
}

/// `text` starts `offset` bytes into the input.
fn as_json(sentence: &Detection, text: &str, offset: usize, styles: &[String]) -> String {
    let markers = sentence.markers.iter().map(|marker| {
        json!({
            "start": offset + marker.start,
            "end": offset + marker.end,
            "text": text[marker.start..marker.end],
            "score": marker.score,
            "salience": marker.salience,
            "attention": marker.attention,
        })
    });
    let line = json!({
        "start": offset + sentence.start,
        "end": offset + sentence.end,
        "text": text[sentence.start..sentence.end],
        "style": styles[sentence.style],
        "scores": styles.iter().zip(&sentence.scores).collect::<BTreeMap<_, _>>(),
        "markers": markers.collect::<Vec<_>>(),
    });
    line.to_string()
}

fn as_text(sentence: &Detection, text: &str, styles: &[String]) -> String {
    let (mut line, mut copied) = (
        format!(
            "{} {:.2}  ",
            styles[sentence.style], sentence.scores[sentence.style]
        ),
        sentence.start,
    );
    for marker in &sentence.markers {
        line += &format!(
            "{}[{} {:.2}]",
            &text[copied..marker.start],
            &text[marker.start..marker.end],
            marker.score
        );
        copied = marker.end;
    }
    (line + &text[copied..sentence.end]).replace(['\r', '\n'], " ")
}

pub fn run(args: Args) -> Result<ExitCode> {
    let pack = match &args.pack {
        Some(path) => packs::open(path)?,
        None => packs::shipped()?
            .next()
            .context("this build holds no packs")??,
    };
    let input = read(&args.file).with_context(|| args.file.display().to_string())?;
    let (mut out, styles, mut offset) =
        (BufWriter::new(io::stdout().lock()), &pack.card().styles, 0);
    for text in input.split_inclusive(|c| args.lines && c == '\n') {
        for sentence in pack.detect(text) {
            let line = if args.json {
                as_json(&sentence, text, offset, styles)
            } else {
                as_text(&sentence, text, styles)
            };
            writeln!(out, "{}", printable(&line))?;
        }
        offset += text.len();
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
