//! A blind sheet for people to rate rewrites in, and reading it back.
//!
//! A row's id is a hash of what it shows. So the sheet needs no key, tells nothing of its systems,
//! and may be sorted or cut; and systems that agree on a line share its rating.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rand::seq::index;
use sha2::{Digest, Sha256};

use super::{System, Task};
use crate::corpus::read_two_columns;
use crate::recipe::random;

pub const CRITERIA: [&str; 3] = ["style", "content", "fluency"];

/// The letter keeps a spreadsheet from reading it as a number.
fn id(task: &Task, source: &str, output: &str) -> String {
    format!(
        "r{:.12x}",
        Sha256::digest([&task.to, source, output].join("\n"))
    )
}

/// Keeps a spreadsheet from running `text` as a formula.
fn inert(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// Writes every system's rewrites of the same `lines` lines of each direction, in the order of their ids.
pub fn write_sheet(path: &Path, systems: &[System], lines: usize) -> Result<()> {
    let mut rows = BTreeMap::new();
    for (task, outputs) in systems.iter().flat_map(|system| &system.outputs) {
        for line in index::sample(
            &mut random(0, task.class, 0),
            outputs.len(),
            lines.min(outputs.len()),
        ) {
            let (source, output) = (&task.sources[line], &outputs[line]);
            rows.insert(
                id(task, source, output),
                [&task.to, source, output].map(|text| inert(text)),
            );
        }
    }
    // The byte order mark tells spreadsheets that it is UTF-8.
    let mut sheet = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    sheet.write_record(
        ["id", "target", "source", "rewrite"]
            .iter()
            .chain(&CRITERIA),
    )?;
    for (id, texts) in &rows {
        sheet.write_record(
            [id].into_iter()
                .chain(texts)
                .map(String::as_str)
                .chain([""; 3]),
        )?;
    }
    Ok(std::fs::write(path, sheet.into_inner()?)?)
}

/// The marks given for each criterion, by id.
#[derive(Default)]
pub struct Ratings(BTreeMap<String, [Vec<f64>; 3]>);

impl Ratings {
    /// Reads filled sheets, one for each rater. Rows left empty are skipped.
    pub fn read(paths: &[PathBuf], systems: &[System]) -> Result<Ratings> {
        let rows = systems
            .iter()
            .flat_map(|system| &system.outputs)
            .flat_map(|(task, outputs)| {
                task.sources
                    .iter()
                    .zip(outputs)
                    .map(|(source, output)| (id(task, source, output), Default::default()))
            });
        let mut ratings = Ratings(if paths.is_empty() {
            BTreeMap::new()
        } else {
            rows.collect()
        });
        for path in paths {
            ratings
                .add(path)
                .with_context(|| path.display().to_string())?;
        }
        ratings
            .0
            .retain(|_, marks| marks.iter().any(|marks| !marks.is_empty()));
        if let Some((id, _)) = ratings
            .0
            .iter()
            .find(|(_, marks)| marks.iter().any(Vec::is_empty))
        {
            bail!(
                "the row {id} lacks a rating; give it one for each of {}, or none",
                CRITERIA.join(", ")
            );
        }
        ensure!(
            paths.is_empty() || !ratings.0.is_empty(),
            "no row has a rating yet; give each criterion a number from 1 to 5"
        );
        Ok(ratings)
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        for (index, criterion) in CRITERIA.into_iter().enumerate() {
            read_two_columns(path, ["id", criterion], |line, id, mark| {
                if mark.trim().is_empty() {
                    return Ok(());
                }
                let number = mark
                    .trim()
                    .replace(',', ".")
                    .parse()
                    .ok()
                    .filter(|number| (1.0..=5.0).contains(number));
                let number = number.with_context(|| {
                    format!("line {line}: {criterion} is {mark:?}; give a number from 1 to 5")
                })?;
                let marks = self.0.get_mut(&id.trim().to_lowercase());
                marks.with_context(|| format!("line {line}: no system wrote the row {id:?}; name the corpus and systems that the sheet was made from"))?[index].push(number);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// The mean mark for each criterion.
    pub(super) fn of(&self, task: &Task, source: &str, output: &str) -> Option<[f64; 3]> {
        let marks = self.0.get(&id(task, source, output))?;
        Some(
            marks
                .each_ref()
                .map(|marks| marks.iter().sum::<f64>() / marks.len() as f64),
        )
    }
}
