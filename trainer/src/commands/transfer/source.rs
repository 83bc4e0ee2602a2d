//! Cuts the input into pieces that can be rewritten apart from each other.

use anyhow::{Result, bail, ensure};
use restyle_core::text::{Layout, LineRole};

use super::delimited::Header;
use super::json_lines;
use super::lines::{Excerpt, Lines};
use super::piece::{Content, Piece};

/// A column must be found within this many lines: titles may stand above a header, and records may lack a key.
const MAX_SEARCH: usize = 100;

/// What the input is.
pub enum Source {
    Document,
    /// A text on each line.
    Lines,
    /// A table, or JSON Lines, with texts in the column of this name.
    Column(String),
}

type Emit<'a> = &'a mut dyn FnMut(Piece) -> Result<()>;

impl Source {
    /// Emits pieces that together are the whole input.
    pub fn cut(&self, mut lines: Lines, emit: Emit) -> Result<()> {
        match self {
            Source::Document => cut_document(lines, emit),
            Source::Column(name) => cut_column(lines, name, emit),
            Source::Lines => {
                while let Some(line) = lines.read()? {
                    emit(Piece::new(line, Content::Prose))?;
                }
                Ok(())
            }
        }
    }
}

fn cut_document(mut lines: Lines, emit: Emit) -> Result<()> {
    let mut layout = Layout::default();
    let mut block: Option<Excerpt> = None;
    while let Some(line) = lines.read()? {
        let role = layout.read(&line.text);
        if let (LineRole::Continues, Some(block)) = (role, &mut block) {
            block.text.push_str(&line.text);
            continue;
        }
        if let Some(finished) = block.take() {
            emit(Piece::new(finished, Content::Prose))?;
        }
        match role {
            LineRole::Verbatim => emit(Piece::new(line, Content::Verbatim))?,
            _ => block = Some(line),
        }
    }
    block.map_or(Ok(()), |last| emit(Piece::new(last, Content::Prose)))
}

/// Nothing is emitted until the column is found, so a mistyped name prints only the error.
fn cut_column(mut lines: Lines, name: &str, emit: Emit) -> Result<()> {
    let mut held: Vec<Excerpt> = Vec::new();
    let mut first_line: Option<String> = None;
    while held.len() < MAX_SEARCH
        && let Some(line) = lines.read()?
    {
        let bare = line.text.trim_start_matches('\u{feff}').trim();
        if first_line.is_none() && !bare.is_empty() {
            ensure!(
                !bare.starts_with("[{") && bare != "[",
                "this is a JSON array; write one object on each line"
            );
            first_line = Some(bare.chars().take(120).collect());
        }
        let is_json = first_line
            .as_ref()
            .is_some_and(|first| first.starts_with('{'));
        let header = if is_json {
            None
        } else {
            Header::find(&line, name)?
        };
        let content = if is_json {
            json_lines::content(&line, name)?
        } else {
            Content::Verbatim
        };
        if header.is_none() && matches!(content, Content::Verbatim) {
            held.push(line);
            continue;
        }
        for line in held {
            emit(Piece::new(line, Content::Verbatim))?;
        }
        emit(Piece::new(line, content))?;
        while let Some(mut line) = lines.read()? {
            let content = match &header {
                Some(header) => header.read_row(&mut line, &mut lines)?,
                None => json_lines::content(&line, name)?,
            };
            emit(Piece::new(line, content))?;
        }
        return Ok(());
    }
    if let Some(first) = first_line {
        bail!(
            "no column {name:?} with text in it; give --column a name from the first line, which starts {first:?}"
        );
    }
    held.into_iter()
        .try_for_each(|line| emit(Piece::new(line, Content::Verbatim)))
}

/// The place of the column `wanted` among `names`. Letter case and stray spaces matter only to settle a tie.
pub fn find_column(names: &[String], wanted: &str, line: usize) -> Result<Option<usize>> {
    let fold = |name: &str| name.trim().to_lowercase();
    let has_exact = names.iter().any(|name| name == wanted);
    let is_wanted = |name: &str| {
        if has_exact {
            name == wanted
        } else {
            fold(name) == fold(wanted)
        }
    };
    let mut places = (0..names.len()).filter(|&place| is_wanted(&names[place]));
    let first = places.next();
    ensure!(
        places.next().is_none(),
        "line {line}: more than one column is named {wanted:?}; rename all but one"
    );
    Ok(first)
}
