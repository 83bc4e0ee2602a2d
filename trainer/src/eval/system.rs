//! What is to be rewritten, and what each system made of it.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use restyle_core::Pack;

use crate::corpus::{Corpus, Split, read_aligned};
use crate::packs::printable_error;

/// The lines of one style, to be rewritten in the other.
pub struct Task {
    pub from: String,
    pub to: String,
    /// The place of `to` among the corpus's two styles.
    pub class: usize,
    pub sources: Vec<String>,
    /// By line. Each has equally many, perhaps none.
    pub references: Vec<Vec<String>>,
}

impl Task {
    /// Both directions. In a `paired` corpus, each style's file is the other's reference.
    pub fn both(corpus: &Corpus, split: Split, paired: bool) -> Result<Vec<Arc<Task>>> {
        let styles = &corpus.styles;
        ensure!(
            styles.len() == 2,
            "the corpus has the styles {}; name two with --styles A,B",
            styles.join(", ")
        );
        let task = |class: usize| {
            let (from, to) = (styles[1 - class].clone(), styles[class].clone());
            let sources = corpus.lines(split, &from)?;
            let mut references = corpus.references(split, &from, sources.len())?;
            if paired && references[0].is_empty() {
                references = read_aligned(&corpus.path(split, &to), sources.len())?
                    .into_iter()
                    .map(|line| vec![line])
                    .collect();
            }
            Ok(Arc::new(Task {
                from,
                to,
                class,
                sources,
                references,
            }))
        };
        [1, 0].into_iter().map(task).collect()
    }
}

pub struct System {
    pub name: String,
    /// An output for each source of each task that it did.
    pub outputs: Vec<(Arc<Task>, Vec<String>)>,
}

impl System {
    pub const COPY: &str = "(copy)";

    pub fn copy(tasks: &[Arc<Task>]) -> System {
        let outputs = tasks
            .iter()
            .map(|task| (task.clone(), task.sources.clone()))
            .collect();
        System {
            name: Self::COPY.into(),
            outputs,
        }
    }

    /// A folder with a file for either task or both, named as its sources are.
    pub fn read(folder: &Path, tasks: &[Arc<Task>], split: Split) -> Result<System> {
        let whole = folder
            .canonicalize()
            .with_context(|| format!("cannot open the outputs in {}", folder.display()))?;
        let mut outputs = Vec::new();
        for task in tasks {
            let path = folder.join(split.file(&task.from));
            if path.exists() {
                outputs.push((task.clone(), read_aligned(&path, task.sources.len())?));
            }
        }
        let files: Vec<String> = tasks.iter().map(|task| split.file(&task.from)).collect();
        ensure!(
            !outputs.is_empty(),
            "{} has neither {}; name each file after its source style",
            folder.display(),
            files.join(" nor ")
        );
        let name = folder
            .file_name()
            .or(whole.file_name())
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(System { name, outputs })
    }

    /// What `transfer --lines` gives.
    pub fn run(name: &str, pack: &Pack, tasks: &[Arc<Task>]) -> Result<System> {
        let run = |task: &Arc<Task>| {
            let rewriter = pack.rewriter(&task.to).map_err(printable_error)?;
            Ok((
                task.clone(),
                task.sources
                    .par_iter()
                    .map(|line| rewriter.rewrite(line).apply(line))
                    .collect(),
            ))
        };
        Ok(System {
            name: name.into(),
            outputs: tasks.iter().map(run).collect::<Result<_>>()?,
        })
    }

    /// Writes the files that `read` takes.
    pub fn save(&self, folder: &Path, split: Split) -> Result<()> {
        fs::create_dir(folder)?;
        for (task, lines) in &self.outputs {
            fs::write(folder.join(split.file(&task.from)), lines.join("\n") + "\n")?;
        }
        Ok(())
    }

    pub fn outputs_for(&self, task: &Arc<Task>) -> Option<&[String]> {
        self.outputs
            .iter()
            .find(|(own, _)| Arc::ptr_eq(own, task))
            .map(|(_, lines)| &lines[..])
    }
}
