//! The flags that name a corpus, and reading all that they name.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::file::{Format, read_text};
use super::layout::{Corpus, Split};
use super::pairs::{Pairs, PairsFile};
use super::piles::{Pile, Piles, is_blank};
use super::table::{Column, Columns, Row};
use super::{delimited, json_lines, markdown, plain};

/// Where the examples are.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Sources {
    /// A style and its examples: a text file, a folder of .txt and .md files, or a table. Repeat for each style
    #[arg(long = "style", value_name = "NAME=PATH", value_parser = name_and_path, required_unless_present_any = ["data", "corpus", "pairs", "drill"])]
    styles: Vec<(String, PathBuf)>,
    /// A CSV, TSV or JSON Lines table with an example and its style in each row
    #[arg(long, value_name = "FILE")]
    data: Vec<PathBuf>,
    /// A folder with train.STYLE.txt for each style, and perhaps dev.STYLE.txt
    #[arg(long, value_name = "DIR", conflicts_with_all = ["styles", "data"])]
    corpus: Option<PathBuf>,
    /// Use only these styles of --corpus
    #[arg(
        long = "styles",
        value_name = "A,B",
        value_delimiter = ',',
        requires = "corpus"
    )]
    chosen: Vec<String>,
    /// A CSV, TSV or JSON Lines table with one sentence in two styles on each row. Repeat for more
    #[arg(long, value_name = "SOURCE:TARGET=FILE", value_parser = PairsFile::parse)]
    pairs: Vec<PairsFile>,
    /// Like --pairs, for rewrites that must be right: training comes back to each until it is learned. Repeat for more
    #[arg(long, value_name = "SOURCE:TARGET=FILE", value_parser = PairsFile::parse)]
    drill: Vec<PairsFile>,
    /// More text, on any subject, for the config's teacher to rewrite from that style. Repeat for more
    #[arg(long, value_name = "NAME=PATH", value_parser = name_and_path)]
    extra: Vec<(String, PathBuf)>,
    /// The column of a table that holds the examples
    #[arg(long, value_name = "COLUMN", default_value = "text")]
    text_column: String,
    /// The column of --data that holds the styles
    #[arg(long, value_name = "COLUMN", default_value = "style")]
    style_column: String,
}

pub fn name_and_path(value: &str) -> Result<(String, PathBuf), &'static str> {
    match value.split_once('=') {
        Some((name, path)) if !name.trim().is_empty() && !path.is_empty() => {
            Ok((name.to_owned(), path.into()))
        }
        _ => Err("expected a name and a path, as in formal=letters.txt"),
    }
}

impl Sources {
    pub fn corpus(&self) -> Result<Option<Corpus>> {
        self.corpus
            .as_ref()
            .map(|folder| Corpus::open(folder, Split::Train, &self.chosen))
            .transpose()
    }

    /// The piles, none of them empty, ordered by name; and the pairs, whose sides are in the piles too.
    pub fn read(&self) -> Result<(Vec<Pile>, Vec<Pairs>)> {
        let mut styles = self.styles.clone();
        if let Some(corpus) = self.corpus()? {
            styles.extend(
                corpus
                    .styles
                    .iter()
                    .map(|style| (style.clone(), corpus.path(Split::Train, style))),
            );
        }
        let mut piles = self.read_named("--style", &styles)?;
        for path in &self.data {
            self.read_labelled(path, &mut piles)
                .with_context(|| path.display().to_string())?;
        }
        let mut pairs = Vec::new();
        for (files, is_drilled) in [(&self.pairs, false), (&self.drill, true)] {
            for file in files {
                pairs.push(read_pairs(file, is_drilled, &mut piles)?);
            }
        }
        Ok((piles.into_vec(), pairs))
    }

    /// The piles of `--extra`.
    pub fn read_extra(&self) -> Result<Vec<Pile>> {
        Ok(self.read_named("--extra", &self.extra)?.into_vec())
    }

    fn read_named(&self, flag: &str, styles: &[(String, PathBuf)]) -> Result<Piles> {
        let mut piles = Piles::default();
        for (name, path) in styles {
            let pile = piles
                .named(name)
                .with_context(|| format!("{flag} {name}"))?;
            let before = pile.examples.len();
            if path.is_dir() {
                self.read_folder(path, pile)?;
            } else {
                self.read_file(path, pile)?;
            }
            ensure!(
                pile.examples.len() > before,
                "{}: no examples in it for the style {name:?}",
                path.display()
            );
        }
        Ok(piles)
    }

    fn read_folder(&self, folder: &Path, pile: &mut Pile) -> Result<()> {
        let is_visible = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut others = Vec::new();
        for entry in WalkDir::new(folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_visible)
        {
            let entry = entry?;
            match Format::of(entry.path()) {
                _ if !entry.file_type().is_file() => {}
                Some(Format::Plain | Format::Markdown) => self.read_file(entry.path(), pile)?,
                _ => others.push(entry.into_path()),
            }
        }
        if let Some(first) = others.first() {
            writeln!(
                io::stderr(),
                "note: only .txt and .md files are read from a folder; left out {}, such as {}",
                others.len(),
                first.display()
            )?;
        }
        Ok(())
    }

    /// Reads a file whose examples all have one style.
    fn read_file(&self, path: &Path, pile: &mut Pile) -> Result<()> {
        let named = || path.display().to_string();
        let text = read_text(path).with_context(named)?;
        match Format::of(path).unwrap_or(Format::Plain) {
            Format::Plain => plain::read(&text, |example| pile.add(example)),
            Format::Markdown => markdown::read(&text, |example| pile.add(example)),
            _ => read_table(path, &text, &self.columns(false), |row| {
                pile.add(&row.text);
                Ok(())
            })
            .with_context(named)?,
        }
        Ok(())
    }

    fn read_labelled(&self, path: &Path, piles: &mut Piles) -> Result<()> {
        ensure!(
            !path.is_dir(),
            "--data takes a table; give a folder as --style NAME=PATH"
        );
        let text = read_text(path)?;
        let mut any = false;
        read_table(
            path,
            &text,
            &self.columns(true),
            |Row { line, text, label }| {
                if !is_blank(&text) {
                    piles
                        .labelled(&label)
                        .with_context(|| format!("line {line}"))?
                        .add(&text);
                    any = true;
                }
                Ok(())
            },
        )?;
        ensure!(any, "no examples in the column {:?}", self.text_column);
        Ok(())
    }

    fn columns(&self, labelled: bool) -> Columns<'_> {
        Columns {
            text: Column::new(&self.text_column, "--text-column"),
            style: labelled.then(|| Column::new(&self.style_column, "--style-column")),
        }
    }
}

fn read_pairs(file: &PairsFile, is_drilled: bool, piles: &mut Piles) -> Result<Pairs> {
    let flag = if is_drilled { "--drill" } else { "--pairs" };
    let (rows, mut styles) = (file.rows(flag)?, file.styles.clone());
    for (side, style) in styles.iter_mut().enumerate() {
        let pile = piles.named(style).context(flag)?;
        rows.iter().for_each(|row| pile.add(&row[side]));
        style.clone_from(&pile.style);
    }
    ensure!(
        styles[0] != styles[1],
        "{flag} names the style {:?} twice",
        styles[0]
    );
    Ok(Pairs {
        styles,
        rows,
        is_drilled,
    })
}

fn read_table(
    path: &Path,
    text: &str,
    columns: &Columns,
    add: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    match Format::table_of(path, text) {
        Format::Delimited { usual_separator } => {
            delimited::read(text, usual_separator, columns, add)
        }
        _ => json_lines::read(text, columns, add),
    }
}

/// Calls `add` with the line and the cells of two columns, for each row of a table.
pub fn read_two_columns(
    path: &Path,
    [first, second]: [&str; 2],
    mut add: impl FnMut(usize, &str, &str) -> Result<()>,
) -> Result<()> {
    let columns = Columns {
        text: Column::new(first, "that heading"),
        style: Some(Column::new(second, "that heading")),
    };
    read_table(path, &read_text(path)?, &columns, |row| {
        add(row.line, &row.text, &row.label)
    })
}
