//! A teacher's answers as a file of JSON Lines, which spares a later run the teacher.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;

use super::RunFolder;
use crate::recipe::Answer;

const FILE: &str = "answers.jsonl";

#[derive(Deserialize)]
struct Row {
    #[serde(flatten)]
    answer: Answer,
    /// Its sentences are ordinary text, as a teacher from elsewhere writes them.
    #[serde(default)]
    is_typed: bool,
}

impl Row {
    fn answers(self) -> Vec<Answer> {
        match self.is_typed {
            true => self.answer.normalized(),
            false => vec![self.answer],
        }
    }
}

pub fn write(folder: &RunFolder, answers: &[Answer]) -> Result<()> {
    let mut bytes = Vec::new();
    for answer in answers {
        serde_json::to_writer(&mut bytes, answer)?;
        bytes.push(b'\n');
    }
    folder.write(FILE, &bytes)
}

pub fn read_answers(path: &Path) -> Result<Vec<Answer>> {
    let read = || {
        let text = crate::corpus::read_text(path)?;
        let rows = serde_json::Deserializer::from_str(&text).into_iter();
        let rows = rows.collect::<Result<Vec<Row>, _>>()?;
        let answers: Vec<Answer> = rows.into_par_iter().flat_map_iter(Row::answers).collect();
        ensure!(!answers.is_empty(), "it has no answers");
        Ok(answers)
    };
    read().with_context(|| {
        format!(
            "--answers takes a run's {FILE}, and {} is not one",
            path.display()
        )
    })
}
