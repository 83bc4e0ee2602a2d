//! Gathers examples by style, in one form whatever file they came from.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use restyle_core::rewrite::MAX_STYLES;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The longest style name, in characters.
const MAX_NAME: usize = 64;

/// The examples of one style, in the order read: NFC, with single spaces and no line breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pile {
    pub style: String,
    pub examples: Vec<String>,
}

impl Pile {
    /// A blank example is left out.
    pub(super) fn add(&mut self, example: &str) {
        if !is_blank(example) {
            self.examples.push(tidy(example));
        }
    }
}

/// Piles by folded name, so that their order does not depend on the order of flags or rows.
#[derive(Default)]
pub struct Piles(BTreeMap<String, Pile>);

impl Piles {
    /// The pile that `--style` names. It keeps the spelling first given.
    pub fn named(&mut self, name: &str) -> Result<&mut Pile> {
        self.entry(label_key(name), Some(name))
    }

    /// The pile for a table's label. Its name is in lower case, however the rows spell it.
    pub fn labelled(&mut self, label: &str) -> Result<&mut Pile> {
        self.entry(label_key(label), None)
    }

    fn entry(&mut self, key: String, spelling: Option<&str>) -> Result<&mut Pile> {
        ensure!(
            !key.is_empty(),
            "an example has no style; label it or remove it"
        );
        ensure!(
            key.chars().count() <= MAX_NAME,
            "a style's name is longer than the limit of {MAX_NAME} characters; check --style-column"
        );
        ensure!(
            self.0.len() < MAX_STYLES || self.0.contains_key(&key),
            "{key:?} is past the limit of {MAX_STYLES} styles; check --style-column"
        );
        Ok(self.0.entry(key).or_insert_with_key(|key| Pile {
            style: spelling.map_or_else(|| key.clone(), tidy),
            examples: Vec::new(),
        }))
    }

    pub fn into_vec(self) -> Vec<Pile> {
        self.0.into_values().collect()
    }
}

/// A name without its letter case, stray spaces and compatibility forms.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        tidy(name).to_ascii_lowercase()
    } else {
        tidy(&name.nfkc().collect::<String>()).to_lowercase()
    }
}

/// Also drops a typed full stop, and the `.0` that a data frame gives a whole number.
fn label_key(label: &str) -> String {
    let mut key = fold(label);
    if let Some((stem, fraction)) = key.rsplit_once('.') {
        let whole_number =
            stem.parse::<i64>().is_ok() && fraction.bytes().all(|digit| digit == b'0');
        if whole_number || (fraction.is_empty() && !stem.contains('.')) {
            key.truncate(stem.trim_end().len());
        }
    }
    key
}

pub fn is_blank(text: &str) -> bool {
    text.chars().all(is_gap)
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{feff}'
}

pub fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        if !tidied.is_empty() {
            tidied.push(' ');
        }
        tidied.push_str(word);
    }
    if tidied.is_ascii() || is_nfc(&tidied) {
        tidied
    } else {
        tidied.nfc().collect()
    }
}
