//! Paired examples: tables with one sentence in two styles on each row.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::file::{Format, read_text};
use super::piles::{is_blank, tidy};
use super::table::{Column, Columns, Row};
use super::{delimited, json_lines};

/// What the columns may be called, if not by their styles.
const HEADINGS: [&str; 2] = ["source", "target"];

/// The value of a `--pairs` or `--drill` flag.
#[derive(Clone, Debug)]
pub struct PairsFile {
    pub styles: [String; 2],
    pub path: PathBuf,
}

/// The rows of one such file, in the form of a pile's examples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs {
    /// As their piles spell them.
    pub styles: [String; 2],
    pub rows: Vec<[String; 2]>,
    pub is_drilled: bool,
}

/// The two names in `SOURCE:TARGET`.
pub fn two_styles(text: &str) -> Option<[&str; 2]> {
    let (source, target) = text.split_once(':')?;
    Some([source, target].map(str::trim)).filter(|names| !names.contains(&""))
}

impl PairsFile {
    pub fn parse(value: &str) -> Result<PairsFile, &'static str> {
        let parsed = value.split_once('=').and_then(|(styles, path)| {
            let styles = two_styles(styles).filter(|_| !path.is_empty())?;
            Some(PairsFile {
                styles: styles.map(String::from),
                path: path.into(),
            })
        });
        parsed.ok_or("expected two styles and a path, as in informal:formal=pairs.tsv")
    }

    pub fn rows(&self, flag: &'static str) -> Result<Vec<[String; 2]>> {
        let names = self.styles.each_ref().map(String::as_str);
        read(&self.path, names, flag).with_context(|| self.path.display().to_string())
    }
}

fn read(path: &Path, styles: [&str; 2], flag: &'static str) -> Result<Vec<[String; 2]>> {
    ensure!(!path.is_dir(), "{flag} takes a table, and this is a folder");
    let text = read_text(path)?;
    let mut rows = Vec::new();
    let add = |Row { line, text, label }: Row| {
        ensure!(
            is_blank(&text) == is_blank(&label),
            "line {line}: one side of the pair is empty; fill it in or remove the row"
        );
        rows.extend((!is_blank(&text)).then(|| [tidy(&text), tidy(&label)]));
        Ok(())
    };
    let [by_style, by_role] = [styles, HEADINGS].map(|[source, target]| Columns {
        text: Column::new(source, flag),
        style: Some(Column::new(target, flag)),
    });
    match Format::table_of(path, &text) {
        Format::Delimited { usual_separator } => {
            let is_named = |columns: &&Columns| delimited::has(&text, usual_separator, columns);
            match [&by_style, &by_role].into_iter().find(is_named) {
                Some(columns) => delimited::read(&text, usual_separator, columns, add)?,
                None => {
                    delimited::read_two_unnamed(&text, usual_separator, add).with_context(|| {
                        format!(
                            "no header names the columns {:?} and {:?}",
                            styles[0], styles[1]
                        )
                    })?
                }
            }
        }
        _ if json_lines::has(&text, &by_role) && !json_lines::has(&text, &by_style) => {
            json_lines::read(&text, &by_role, add)?
        }
        _ => json_lines::read(&text, &by_style, add)?,
    }
    ensure!(!rows.is_empty(), "no pairs in it");
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(name: &str, text: &str) -> Result<Vec<[String; 2]>> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
        read(&folder.path().join(name), ["casual", "formal"], "--pairs")
    }

    #[test]
    fn every_usual_layout_gives_the_same_pairs() {
        let expected = [["hey, u there", "Hello."], ["thx a lot", "Thank you."]];
        for (name, text) in [
            ("a.tsv", "hey, u there\tHello.\nthx a lot\tThank you.\n"),
            (
                "a.txt",
                "\nhey, u there\tHello.\t\r\n\t\nthx a  lot\tThank you.\t",
            ),
            (
                "a.tsv",
                "before\tafter\nhey, u there\tHello.\nthx a lot\tThank you.\n",
            ),
            ("a.csv", "hey, u there;Hello.\nthx a lot;Thank you.\n"),
            ("a.csv", "\"hey, u there\",Hello.\nthx a lot,Thank you.\n"),
            (
                "a.csv",
                "My pairs\n\nid;Formal;CASUAL\n1;Hello.;hey, u there\n;;\n2;Thank you.;thx a lot\n",
            ),
            (
                "a.tsv",
                "Source\tTarget\nhey, u there\tHello.\nthx a lot\tThank you.\n",
            ),
            (
                "a.tsv",
                "My pairs\nhey, u there\tHello.\nthx a lot\tThank you.\n",
            ),
            (
                "a.jsonl",
                "{\"formal\":\"Hello.\",\"casual\":\"hey, u there\"}\n\n{\"casual\":\"thx a lot\",\"formal\":\"Thank you.\"}",
            ),
            (
                "a.jsonl",
                "{\"source\":\"hey, u there\",\"target\":\"Hello.\"}\n{\"source\":\"thx a lot\",\"target\":\"Thank you.\"}",
            ),
        ] {
            assert_eq!(rows(name, text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn what_is_no_pair_is_refused_with_its_cause() {
        for (name, text, cause) in [
            ("a.tsv", "casual\tformal\nhey\t\n", "line 2: one side"),
            ("a.tsv", "a b\tc\nd\te\tf\n", "line 2: 3 fields"),
            ("a.tsv", "a b\tc\nd e\n", "line 2: 1 field"),
            (
                "a.csv",
                "id,old,new\n1,a,b\n",
                "no header names the columns \"casual\" and \"formal\"",
            ),
            (
                "a.jsonl",
                "{\"old\":\"a\",\"new\":\"b\"}",
                "no column \"casual\"",
            ),
            ("a.tsv", "casual\tformal\n", "no pairs"),
            ("a.tsv", "", "no pairs"),
        ] {
            let message = format!("{:#}", rows(name, text).unwrap_err());
            assert!(message.contains(cause), "{message}");
        }
    }
}
