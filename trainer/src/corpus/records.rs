//! Splits CSV or TSV text into records, strictly.
//!
//! The csv crate accepts any quoting, so that one stray quote silently merges rows, and it
//! misses a quote that follows `, `. Corpora are full of both.

use std::borrow::Cow;

use anyhow::{Result, bail};

#[derive(Clone, Copy)]
pub struct Dialect {
    /// An ASCII character.
    pub separator: u8,
    /// False where quotes are ordinary text.
    pub quoting: bool,
}

pub struct Record<'a> {
    /// Where it starts, counted from 1.
    pub line: usize,
    pub fields: Vec<Cow<'a, str>>,
    /// Whether a field that is not quoted has a quote in it.
    pub has_bare_quote: bool,
}

pub struct Records<'a> {
    rest: &'a str,
    line: usize,
    dialect: Dialect,
}

impl<'a> Records<'a> {
    /// `text` has `\n` line ends, and starts at line `line` of its file.
    pub fn new(text: &'a str, line: usize, dialect: Dialect) -> Self {
        Self {
            rest: text,
            line,
            dialect,
        }
    }

    /// The text not yet read.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    fn record(&mut self) -> Result<Record<'a>> {
        let mut record = Record {
            line: self.line,
            fields: Vec::new(),
            has_bare_quote: false,
        };
        loop {
            let field = match self.rest.trim_start_matches(' ').strip_prefix('"') {
                Some(inside) if self.dialect.quoting => self.quoted(inside)?,
                _ => {
                    let field = self.up_to_boundary();
                    record.has_bare_quote |= field.contains('"');
                    field.into()
                }
            };
            record.fields.push(field);
            let boundary = self.rest.bytes().next();
            self.rest = self.rest.get(1..).unwrap_or_default();
            if boundary != Some(self.dialect.separator) {
                self.line += 1;
                return Ok(record);
            }
        }
    }

    fn up_to_boundary(&mut self) -> &'a str {
        let is_boundary = |byte| byte == self.dialect.separator || byte == b'\n';
        let end = self.rest.bytes().position(is_boundary);
        let (field, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        field
    }

    /// The field whose text, after its opening quote, starts `inside`.
    fn quoted(&mut self, inside: &'a str) -> Result<Cow<'a, str>> {
        const WAY_OUT: &str = "put the whole field in quotes, and write each quote inside it twice";
        let opened = self.line;
        let mut end = 0;
        loop {
            let Some(distance) = inside[end..].find('"') else {
                bail!("line {opened}: a quote is never closed; {WAY_OUT}");
            };
            end += distance;
            if !inside[end + 1..].starts_with('"') {
                break;
            }
            end += 2;
        }
        let field = &inside[..end];
        self.line += field.matches('\n').count();
        self.rest = &inside[end + 1..];
        if !self.up_to_boundary().trim().is_empty() {
            if self.line > opened {
                bail!(
                    "line {opened}: a quote is not closed before the next one, on line {}; {WAY_OUT}",
                    self.line
                );
            }
            bail!("line {opened}: text follows a closing quote; {WAY_OUT}");
        }
        Ok(if field.contains('"') {
            field.replace("\"\"", "\"").into()
        } else {
            field.into()
        })
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.rest.is_empty()).then(|| self.record().inspect_err(|_| self.rest = ""))
    }
}
