//! A corpus as a folder of `<split>.<style>.txt` files, with rewrites in `<split>.<style>.ref<N>.txt`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::file::read_text;
use super::piles::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Split {
    #[value(skip)]
    Train,
    Dev,
    Test,
}

impl Split {
    pub fn name(self) -> &'static str {
        match self {
            Split::Train => "train",
            Split::Dev => "dev",
            Split::Test => "test",
        }
    }

    /// The name of a style's file, in a corpus and in a folder of outputs.
    pub fn file(self, style: &str) -> String {
        format!("{}.{style}.txt", self.name())
    }
}

#[derive(Clone, Debug)]
pub struct Corpus {
    pub folder: PathBuf,
    /// In order of name.
    pub styles: Vec<String>,
}

/// Every line of a file, empty ones too, since lines are matched by their place.
pub fn read_lines(path: &Path) -> Result<Vec<String>> {
    let text = read_text(path).with_context(|| path.display().to_string())?;
    Ok(text.lines().map(String::from).collect())
}

/// A file with a line for each of `count` sources. Empty lines after those are left out.
pub fn read_aligned(path: &Path, count: usize) -> Result<Vec<String>> {
    let mut lines = read_lines(path)?;
    while lines.len() > count && lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    ensure!(
        lines.len() == count,
        "{} has {} lines for {count} sources; it needs one for each",
        path.display(),
        lines.len()
    );
    Ok(lines)
}

impl Corpus {
    /// The styles that have a file for `split`, or only those `wanted`.
    pub fn open(folder: &Path, split: Split, wanted: &[String]) -> Result<Corpus> {
        let shown = folder.display();
        let mut styles = Vec::new();
        for entry in
            fs::read_dir(folder).with_context(|| format!("cannot open the corpus {shown}"))?
        {
            if let [start, style, "txt"] = entry?
                .file_name()
                .to_string_lossy()
                .split('.')
                .collect::<Vec<_>>()[..]
                && start == split.name()
            {
                styles.push(style.to_owned());
            }
        }
        styles.sort_by_key(|style| fold(style));
        for style in wanted {
            ensure!(
                styles.iter().any(|found| fold(found) == fold(style)),
                "{shown} has no {}; its styles are: {}",
                split.file(style),
                styles.join(", ")
            );
        }
        styles.retain(|found| {
            wanted.is_empty() || wanted.iter().any(|style| fold(found) == fold(style))
        });
        ensure!(
            styles.len() >= 2,
            "{shown} needs a file {} for each of two styles or more",
            split.file("STYLE")
        );
        Ok(Corpus {
            folder: folder.to_owned(),
            styles,
        })
    }

    pub fn path(&self, split: Split, style: &str) -> PathBuf {
        self.folder.join(split.file(style))
    }

    /// A style's lines, without empty ones at the end.
    pub fn lines(&self, split: Split, style: &str) -> Result<Vec<String>> {
        let path = self.path(split, style);
        let mut lines = read_lines(&path)?;
        while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
        ensure!(!lines.is_empty(), "{} is empty", path.display());
        Ok(lines)
    }

    /// For each of a style's `count` lines, its rewrites from `ref0` on. There may be none.
    pub fn references(&self, split: Split, style: &str, count: usize) -> Result<Vec<Vec<String>>> {
        let mut references = vec![Vec::new(); count];
        let paths = (0..).map(|number| (number, self.path(split, &format!("{style}.ref{number}"))));
        // Numbers may start at 1.
        for (_, path) in paths
            .skip_while(|(number, path)| *number == 0 && !path.exists())
            .take_while(|(_, path)| path.exists())
        {
            for (row, line) in references.iter_mut().zip(read_aligned(&path, count)?) {
                row.push(line);
            }
        }
        Ok(references)
    }
}
