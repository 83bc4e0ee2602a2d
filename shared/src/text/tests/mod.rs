//! Tests of the text path, with a word list in place of a pack.

mod projecting;
#[cfg(not(target_arch = "wasm32"))]
mod properties;
mod protecting;
mod splitting;

use super::{Conventions, Lexicon, MAX_WORDS, project, sentences};
use crate::edit;

const MARKERS: &str = "awful terrible rude bad good great best happy loved log wifi wi-fi joy kfc u wtf gtfo mess messy";
const COMMON: &str = "food staff service soup click buy garden dinner waiter room café see run nice \
                      really sadly thai order slow call open button menu use day cause ask will";

struct WordList;

impl Lexicon for WordList {
    fn can_spell(&self, word: &str) -> bool {
        !word.contains('ß')
    }

    fn is_marker(&self, word: &str) -> bool {
        MARKERS.split(' ').any(|marker| marker == word)
    }

    fn is_common(&self, word: &str) -> bool {
        COMMON.split(' ').any(|common| common == word)
    }

    fn plain_form(&self, word: &str) -> Option<String> {
        super::unstretched(word, |word| self.is_marker(word).into())
    }

    fn tidies(&self) -> bool {
        true
    }

    fn turns_every_marker(&self) -> bool {
        true
    }

    fn is_label(&self, word: &str) -> bool {
        word == "waiter"
    }
}

fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(str::to_owned).collect()
}

/// What the model sees of `text`, with ` | ` between sentences.
fn seen(text: &str) -> String {
    let sentences = sentences(text, &WordList, MAX_WORDS);
    let lines: Vec<String> = sentences
        .iter()
        .map(|sentence| sentence.words.join(" "))
        .collect();
    lines.join(" | ")
}

/// `text` with its first sentence rewritten to `target`.
fn rewritten(text: &str, target: &str, conventions: &Conventions) -> Option<String> {
    let sentence = &sentences(text, &WordList, MAX_WORDS)[0];
    let edits = project(text, sentence, &words(target), conventions)?;
    Some(edit::apply(text, &edits))
}

/// Checks a whole table, and reports every row that fails.
#[track_caller]
fn assert_seen(table: &[(&str, &str)]) {
    let wrong = table
        .iter()
        .filter(|(text, expected)| seen(text) != *expected);
    let report: Vec<String> = wrong
        .map(|(text, _)| format!("{text:?} gave {:?}", seen(text)))
        .collect();
    assert!(report.is_empty(), "{}", report.join("\n"));
}
