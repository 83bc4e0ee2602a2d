//! What CSV, TSV and JSON Lines share: named columns, and rows of a text and its label.

use std::borrow::Cow;

use anyhow::{Result, bail};

use super::piles::fold;

/// A column as the user named it.
pub struct Column<'a> {
    name: &'a str,
    folded: String,
    /// The flag that names it, for messages.
    flag: &'static str,
}

/// The columns to read. There is no style column when the whole table is one pile.
pub struct Columns<'a> {
    pub text: Column<'a>,
    pub style: Option<Column<'a>>,
}

pub struct Row<'a> {
    /// Where it starts, counted from 1.
    pub line: usize,
    pub text: Cow<'a, str>,
    /// Empty when no style column was asked for.
    pub label: Cow<'a, str>,
}

impl<'a> Column<'a> {
    pub fn new(name: &'a str, flag: &'static str) -> Self {
        let folded = fold(name);
        Self { name, folded, flag }
    }

    pub fn matches(&self, name: &str) -> bool {
        name == self.name || fold(name) == self.folded
    }

    /// Its place among `names`. Letter case and stray spaces matter only to settle a tie.
    pub fn find(&self, names: &[impl AsRef<str>]) -> Result<usize> {
        let Self { name, flag, .. } = self;
        let places_where = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..names.len())
                .filter(|&place| test(names[place].as_ref()))
                .collect()
        };
        let mut places = places_where(&|other| other == *name);
        if places.is_empty() {
            places = places_where(&|other| self.matches(other));
        }
        match places[..] {
            [place] => Ok(place),
            [] => bail!(
                "no column {name:?}; name one with {flag} (found: {})",
                listed(names)
            ),
            _ => bail!("more than one column is named {name:?}; rename all but one"),
        }
    }
}

impl<'a> Columns<'a> {
    pub fn iter(&self) -> impl Iterator<Item = &Column<'a>> {
        [&self.text].into_iter().chain(&self.style)
    }
}

/// The first few names, each cut short: in a file with no header they are whole examples.
fn listed(names: &[impl AsRef<str>]) -> String {
    let shown = names.iter().take(20).map(|name| {
        let start: String = name.as_ref().trim().chars().take(40).collect();
        format!("{start:?}")
    });
    shown.collect::<Vec<_>>().join(", ")
}
