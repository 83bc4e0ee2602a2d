//! The lists of `--words`, as a pack's dictionary.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use restyle_core::text::{Dictionary, MOST_WORDS};

use super::read_text;

/// Any word that a dictionary lacks may be taken for a misspelling, so a short one would spoil good text.
const FEWEST_WORDS: usize = 10_000;

fn entries(text: &str) -> impl Iterator<Item = &str> {
    let entries = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"'));
    entries.filter(|entry| !entry.is_empty())
}

fn read_list(path: &Path) -> Result<Dictionary> {
    let text = read_text(path)?;
    let count = entries(&text).count();
    ensure!(count <= 2 * MOST_WORDS, too_many());
    ensure!(
        entries(&text).filter(|entry| entry.contains('/')).count() * 10 <= count,
        "its words have Hunspell's affix flags; give a plain list with every form written out"
    );
    let list = Dictionary::new(entries(&text));
    ensure!(!list.is_empty(), "no words in it");
    Ok(list)
}

fn too_many() -> String {
    format!("a dictionary holds at most {MOST_WORDS} words")
}

pub fn read_word_lists(paths: &[PathBuf]) -> Result<Vec<Dictionary>> {
    let read = |path: &PathBuf| read_list(path).with_context(|| path.display().to_string());
    paths.iter().map(read).collect()
}

/// The dictionary of a pack that has the words of all `lists`. Without any it is empty.
pub fn joined_words(lists: &[Dictionary]) -> Result<Dictionary> {
    let all = Dictionary::new(lists.iter().flat_map(Dictionary::words));
    let count = all.words().count();
    ensure!(count <= MOST_WORDS, too_many());
    ensure!(
        count == 0 || count >= FEWEST_WORDS,
        "--words gives {count} words, and at least {FEWEST_WORDS} are needed, since a word that is not listed \
         may be taken for a misspelling; add a list of the whole language"
    );
    Ok(all)
}
