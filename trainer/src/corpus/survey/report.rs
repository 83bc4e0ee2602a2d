//! Prints a survey, for people or as JSON.

use std::io::{self, Write};

use anyhow::Result;

use super::{Style, Survey};

impl Survey {
    /// Writes the survey to standard output. Warnings are not part of it.
    pub fn print(&self, json: bool) -> Result<()> {
        let out = &mut io::stdout().lock();
        if json {
            serde_json::to_writer_pretty(&mut *out, self)?;
            return Ok(writeln!(out)?);
        }
        for style in &self.styles {
            write_style(style, out)?;
        }
        for pair in &self.pairs {
            let [first, second] = &pair.styles;
            match pair.accuracy_percent {
                Some(accuracy) => writeln!(
                    out,
                    "{first} and {second} are told apart in {accuracy}% of held-out sentences (chance is 50%)"
                )?,
                None => writeln!(
                    out,
                    "{first} and {second} have too few sentences to hold any out"
                )?,
            }
        }
        Ok(())
    }
}

fn write_style(
    Style {
        name,
        measures,
        markers,
    }: &Style,
    out: &mut impl Write,
) -> io::Result<()> {
    let markers = if markers.is_empty() {
        "none found".into()
    } else {
        markers.join(", ")
    };
    writeln!(out, "{name}")?;
    writeln!(out, "  examples    {}", measures.examples)?;
    writeln!(out, "  duplicates  {}", measures.duplicates)?;
    writeln!(out, "  sentences   {}", measures.sentences)?;
    writeln!(
        out,
        "  words       {} a sentence (median), {} at most",
        measures.median_words, measures.longest_words
    )?;
    writeln!(
        out,
        "  too long    {} (learned in parts)",
        measures.too_long
    )?;
    writeln!(out, "  lower case  {}%", measures.lower_case_percent)?;
    writeln!(out, "  tokenized   {}%", measures.tokenized_percent)?;
    writeln!(out, "  markers     {markers}\n")
}
