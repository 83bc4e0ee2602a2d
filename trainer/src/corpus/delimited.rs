//! CSV and TSV: finds the header and the separator, and checks each row against them.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};

use super::records::{Dialect, Record, Records};
use super::table::{Columns, Row};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Titles, export details and a `sep=` line may take this many lines above the header.
const MAX_PREAMBLE: usize = 50;

struct Header<'a> {
    names: Record<'a>,
    separator: u8,
    /// The text below it.
    body: &'a str,
}

pub fn read(
    text: &str,
    usual_separator: u8,
    columns: &Columns,
    mut add: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    let Some(header) = find_header(text, usual_separator, columns) else {
        return Ok(());
    };
    let names = &header.names.fields;
    let at_header = || format!("line {}", header.names.line);
    let text_place = columns.text.find(names).with_context(at_header)?;
    let style_place = columns.style.as_ref().map(|style| style.find(names));
    let style_place = style_place.transpose().with_context(at_header)?;

    let named = filled_width(names);
    let mut first_width = None;
    for record in header.records(header.has_quoting()) {
        let Record { line, fields, .. } = record?;
        let filled = filled_width(&fields);
        if filled == 0 {
            continue;
        }
        // The header or the rows may end in spare separators, but the rows must agree:
        // one more field than its neighbours is a separator inside a text.
        let width = fields.len();
        let usual = width == *first_width.get_or_insert(width) || width == names.len();
        ensure!(
            usual && width >= named && filled <= named,
            "line {line}: {width} {} where the header on line {} has {named}; \
             give every row the same columns, and put text that holds {:?} in quotes",
            if width == 1 { "field" } else { "fields" },
            header.names.line,
            char::from(header.separator),
        );
        // Files joined with `cat` repeat their header.
        if named > 1 && (0..named).all(|place| bare(&fields[place]) == bare(&names[place])) {
            continue;
        }
        let text = Cow::from(&*fields[text_place]);
        let label = style_place.map_or("", |place| &fields[place]).into();
        add(Row { line, text, label })?;
    }
    Ok(())
}

/// Whether some line is a header with all of `columns`.
pub fn has(text: &str, usual_separator: u8, columns: &Columns) -> bool {
    find_header(text, usual_separator, columns).is_some_and(|Header { names, .. }| {
        columns
            .iter()
            .all(|column| names.fields.iter().any(|name| column.matches(name)))
    })
}

/// Reads a table of just two columns, in their order. Lines above its first row are titles, and a
/// first row of single words above sentences is a header.
pub fn read_two_unnamed(
    text: &str,
    usual_separator: u8,
    mut add: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    let whole = |separator| Header {
        names: Record {
            line: 0,
            fields: Vec::new(),
            has_bare_quote: false,
        },
        separator,
        body: text,
    };
    let rows_of_two = |&separator: &u8| {
        let table = whole(separator);
        let records = table.records(table.has_quoting()).flatten();
        records
            .filter(|record| filled_width(&record.fields) == 2)
            .count()
    };
    let separator = SEPARATORS
        .into_iter()
        .chain([usual_separator])
        .max_by_key(rows_of_two);
    let table = whole(separator.unwrap_or(usual_separator));
    let mut records: Vec<Record> = table.records(table.has_quoting()).collect::<Result<_>>()?;
    records.retain(|record| filled_width(&record.fields) > 0);
    let first_row = records
        .iter()
        .position(|record| filled_width(&record.fields) > 1);
    let rows = &records[first_row.unwrap_or(0)..];
    let has_phrase = |record: &Record| record.fields.iter().any(|field| bare(field).contains(' '));
    let has_header =
        matches!(rows, [first, second, ..] if !has_phrase(first) && has_phrase(second));
    for Record { line, fields, .. } in &rows[usize::from(has_header)..] {
        let width = filled_width(fields);
        ensure!(
            width == 2,
            "line {line}: {width} {} where each row needs two; add a header, or put text that holds {:?} in quotes",
            if width == 1 { "field" } else { "fields" },
            char::from(table.separator),
        );
        add(Row {
            line: *line,
            text: fields[0].clone(),
            label: fields[1].clone(),
        })?;
    }
    Ok(())
}

fn bare(field: &str) -> &str {
    field.trim_start_matches('\u{feff}').trim()
}

/// The number of fields up to the last that has text.
fn filled_width(fields: &[Cow<str>]) -> usize {
    let last = fields.iter().rposition(|field| !bare(field).is_empty());
    last.map_or(0, |place| place + 1)
}

/// The first line that, split at some separator, names most of the wanted columns. When no line
/// names any, the widest, so that the message can list its columns. `None` in an empty file.
fn find_header<'a>(text: &'a str, usual_separator: u8, columns: &Columns) -> Option<Header<'a>> {
    let mut separators = [&[usual_separator], &SEPARATORS[..]].concat();
    let mut best: Option<((usize, usize), Header)> = None;
    let mut rest = text;
    for (line, source) in (1..).zip(text.split_inclusive('\n').take(MAX_PREAMBLE + 1)) {
        let from_here = rest;
        rest = &rest[source.len()..];
        if let Some(declared) = declared_separator(source) {
            separators = vec![declared];
            continue;
        }
        for &separator in &separators {
            let mut records = Records::new(
                from_here,
                line,
                Dialect {
                    separator,
                    quoting: true,
                },
            );
            let Some(Ok(names)) = records.next() else {
                continue;
            };
            let width = filled_width(&names.fields);
            let found = columns
                .iter()
                .filter(|column| names.fields.iter().any(|name| column.matches(name)))
                .count();
            let merit = (found, if found == 0 { width } else { 0 });
            if width > 0 && best.as_ref().is_none_or(|(best, _)| merit > *best) {
                let body = records.rest();
                best = Some((
                    merit,
                    Header {
                        names,
                        separator,
                        body,
                    },
                ));
            }
        }
    }
    best.map(|(_, header)| header)
}

/// The separator that a line such as `sep=;` declares to Excel.
fn declared_separator(line: &str) -> Option<u8> {
    match line
        .trim_end_matches(['\n', ' '])
        .trim_matches('"')
        .as_bytes()
    {
        [key @ .., separator] if key.eq_ignore_ascii_case(b"sep=") => Some(*separator),
        _ => None,
    }
}

impl<'a> Header<'a> {
    fn records(&self, quoting: bool) -> Records<'a> {
        let Self {
            names,
            separator,
            body,
        } = self;
        let height = 1 + names
            .fields
            .iter()
            .map(|name| name.matches('\n').count())
            .sum::<usize>();
        Records::new(
            body,
            names.line + height,
            Dialect {
                separator: *separator,
                quoting,
            },
        )
    }

    /// Spreadsheets quote TSV as they do CSV, while scripts write quotes as they come.
    /// A file is the first kind if a spreadsheet could have written all of it.
    fn has_quoting(&self) -> bool {
        let swallows_rows = |field: &Cow<str>| field.contains('\t') && field.contains('\n');
        self.separator != b'\t'
            || self.records(true).all(|record| {
                record.is_ok_and(|record| {
                    !record.has_bare_quote && !record.fields.iter().any(swallows_rows)
                })
            })
    }
}
