//! Prints rewritten pieces as text, JSON, a diff or a list of suggestions.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use restyle_core::{Edit, SentenceRewrite};

use super::diff::{self, ChangedLine};
use super::piece::{Piece, move_offsets, splice};
use crate::packs::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    /// One object, `{"styles": […], "sentences": […]}`, with a sentence on each line.
    Json,
    Diff,
    /// `file:line:column: "old" -> "new"`, which editors and CI know how to follow.
    Suggestions,
}

pub struct Printer<W> {
    output: W,
    format: Format,
    coloured: bool,
    /// The start of the JSON object, until it is printed.
    json_opening: Option<String>,
    file_name: String,
    has_named_file: bool,
    has_suggestions: bool,
}

impl<W: Write> Printer<W> {
    pub fn new(output: W, format: Format, styles: &[String]) -> Self {
        let styles = printable(&serde_json::Value::from(styles).to_string());
        Printer {
            output,
            format,
            coloured: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            json_opening: Some(format!("{{\"styles\":{styles},\"sentences\":[")),
            file_name: String::new(),
            has_named_file: false,
            has_suggestions: false,
        }
    }

    pub fn start_file(&mut self, name: &str) {
        (self.file_name, self.has_named_file) = (printable(name), false);
    }

    pub fn has_suggestions(&self) -> bool {
        self.has_suggestions
    }

    pub fn print(&mut self, piece: &Piece, sentences: Vec<SentenceRewrite>) -> io::Result<()> {
        let text = &piece.excerpt.text;
        let edits: Vec<&Edit> = sentences
            .iter()
            .flat_map(|sentence| &sentence.edits)
            .collect();
        self.has_suggestions |= !edits.is_empty();
        let mut changed = diff::changed_lines(&piece.excerpt, &edits).into_iter();
        match self.format {
            Format::Text => {
                let rewritten =
                    splice(text, 0..text.len(), &edits, |edit| edit.replacement.clone());
                self.output.write_all(rewritten.as_bytes())
            }
            Format::Json => sentences
                .into_iter()
                .try_for_each(|sentence| self.json(sentence, piece.excerpt.start)),
            Format::Diff => changed.try_for_each(|line| self.diff(text, &line)),
            Format::Suggestions => changed.try_for_each(|line| self.suggestions(text, &line)),
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.format == Format::Json {
            writeln!(
                self.output,
                "{}\n]}}",
                self.json_opening.unwrap_or_default()
            )?;
        }
        self.output.flush()
    }

    fn json(&mut self, mut sentence: SentenceRewrite, piece_start: usize) -> io::Result<()> {
        move_offsets(&mut sentence, |offset| piece_start + offset);
        let lead = self.json_opening.take().unwrap_or_else(|| ",".to_owned());
        write!(
            self.output,
            "{lead}\n{}",
            printable(&serde_json::to_string(&sentence)?)
        )
    }

    fn diff(&mut self, text: &str, line: &ChangedLine) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_named_file, true) {
            writeln!(self.output, "--- {0}\n+++ {0}", self.file_name)?;
        }
        self.output
            .write_all(diff::hunk(text, line, self.coloured).as_bytes())
    }

    /// Columns count characters from 1.
    fn suggestions(&mut self, text: &str, line: &ChangedLine) -> io::Result<()> {
        let (mut counted, mut column) = (line.span.start, 1);
        for edit in line.edits {
            column += text[counted..edit.start].chars().count();
            counted = edit.start;
            let (old, new) = (
                printable(&text[edit.start..edit.end]),
                printable(&edit.replacement),
            );
            writeln!(
                self.output,
                "{}:{}:{column}: \"{old}\" -> \"{new}\"",
                self.file_name, line.number
            )?;
        }
        Ok(())
    }
}
