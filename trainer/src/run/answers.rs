//! A teacher's answers as a file of JSON Lines, which spares a later run the teacher.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::RunFolder;
use crate::recipe::Answer;

const FILE: &str = "answers.jsonl";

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
        let answers = serde_json::Deserializer::from_str(&text).into_iter();
        let answers = answers.collect::<Result<Vec<Answer>, _>>()?;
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
