//! Turns a rewrite of a sentence's words into edits on the user's own text.

use super::align::{Hunk, align, with_hunks};
use super::editor::Editor;
use super::fit::{Fitter, clings};
use super::holes::{refilled, with_marks_held};
use super::joints::mended;
use super::sentence::{Sentence, corpus_words};
use super::token::AMPERSAND;
use super::{Conventions, clitics, elisions, is_fixed, is_placeholder, is_punctuation};
use crate::Edit;

/// The ordered, disjoint edits that make `sentence` read as `target`. `text` is what the sentence was read from.
///
/// Returns `None` if that would change or invent protected content, let a corpus artefact through, or leave a
/// line, link or emphasis empty. Only plain spaces are ever removed from between words.
pub fn project(
    text: &str,
    sentence: &Sentence,
    target: &[String],
    conventions: &Conventions,
) -> Option<Vec<Edit>> {
    project_with(
        &Fitter {
            text,
            sentence,
            conventions,
            tidies: None,
        },
        target,
    )
}

pub(super) fn project_with(fitter: &Fitter, target: &[String]) -> Option<Vec<Edit>> {
    let Fitter { text, sentence, .. } = *fitter;
    let target = with_hunks(&sentence.words, target, |hunk| {
        let mut changed = sentence.tokens[hunk.source.clone()].iter();
        !changed.any(|token| token.written(text) == AMPERSAND)
    });
    let target = &mended(text, sentence, &target);
    let tokenized = fitter.is_tokenized();
    let hunks = align(&sentence.words, target);
    let is_allowed = |hunk: &Hunk| {
        let drops_owner =
            hunk.target.is_empty() && elisions::is_possessive(&sentence.tokens, hunk.source.end);
        !drops_owner
            && sentence.words[hunk.source.clone()]
                .iter()
                .all(|word| can_remove(word, tokenized))
            && target[hunk.target.clone()]
                .iter()
                .all(|word| can_write(word, tokenized))
    };
    if target.iter().all(|word| is_punctuation(word)) || !hunks.iter().all(is_allowed) {
        return None;
    }
    let written = fitter.write(target, &hunks);
    let editor = || Editor {
        text,
        tokens: &sentence.tokens,
        target,
        written: &written,
        tokenized,
        tidies: fitter.tidies.is_some(),
        edits: Vec::new(),
    };
    let edits = editor().place(&hunks).or_else(|| {
        let hunks = with_marks_held(&sentence.tokens, target, &hunks);
        let has_place = |hunk: &Hunk| editor().hunk(hunk).is_some();
        editor().place(&refilled(&sentence.tokens, &hunks, has_place))
    })?;
    let is_sound = edits.iter().all(|edit| edit.keeps_graphemes(text));
    is_sound.then_some(edits)
}

/// Quotes and brackets come in pairs that may span sentences, so in ordinary prose they stay as they are.
fn can_remove(word: &str, tokenized: bool) -> bool {
    !is_fixed(word) || tokenized && !is_placeholder(word)
}

fn can_write(word: &str, tokenized: bool) -> bool {
    let is_safe_mark = || clings(word) || matches!(word, "-" | "--" | "&" | "/" | "\"" | "'" | "(");
    // Anything that would be protected on the way in, such as a number or a sentinel, does not read back as itself.
    let is_plain_word =
        || !clitics::is_detached(word) && !word.contains(' ') && corpus_words(word) == [word];
    can_remove(word, tokenized)
        && if is_punctuation(word) {
            is_safe_mark()
        } else {
            is_plain_word()
        }
}
