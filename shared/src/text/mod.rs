//! Between the user's bytes and the model's words.
//!
//! On the way in, `layout` finds the prose blocks, `scan` their tokens, `split` the sentences, and `names` what else
//! must be protected. On the way out, `align` finds the words that changed and `project` makes edits of them.
//!
//! The model's normal form: lower case and NFC; a contraction or hyphenated word is one word, written with `'`; each
//! punctuation run is one word; protected content is a placeholder; markup and emoji lie unseen between words.

mod abbreviations;
mod acronyms;
mod align;
mod capitals;
mod captions;
mod cells;
mod clitics;
mod compounds;
mod conventions;
mod delimiters;
mod dictionary;
mod disguises;
mod editor;
mod elisions;
mod emoticons;
mod endings;
mod english;
mod fit;
mod frames;
mod headings;
mod holes;
mod joints;
mod languages;
mod layout;
mod leads;
mod letters;
mod listings;
mod literal;
mod markup;
mod names;
mod near_words;
mod numbers;
mod parts;
mod pauses;
mod people;
mod project;
mod quotations;
mod scan;
mod secrets;
mod sentence;
mod split;
mod stretches;
mod symbols;
mod terms;
#[cfg(test)]
mod tests;
mod tidy;
mod token;
mod typos;
mod wraps;

pub use align::{Hunk, align, with_hunks};
pub use conventions::Conventions;
pub use dictionary::{Dictionary, MOST_WORDS};
pub use english::is_conjunction;
pub(crate) use english::{
    is_adverb, is_auxiliary, is_contrast, is_denial, is_determiner, is_function_word,
    is_interjection, is_inverted, is_negation, is_particle, is_personal_subject, is_question_word,
    is_regular_past, is_skeleton, is_you, may_open_question, negates, opens_subject, uncontracted,
    writes_out,
};
pub use fit::prose;
pub use layout::{Layout, LineRole};
pub(crate) use near_words::near_words;
pub(crate) use parts::Role;
pub(crate) use people::is_finite;
pub use project::project;
pub(crate) use quotations::is_quoted;
pub use sentence::{Sentence, corpus_sentences, corpus_words, phrase_words, sentences};
pub use split::is_terminal;
pub(crate) use stretches::unstretched;
pub use tidy::project_tidily;
pub use typos::meant;

/// Stands for a number, an amount of money, a date or a time, in digits or in words.
pub const NUMBER: &str = "<num>";
/// Stands for all other protected content that lies where a word would.
pub const NAME: &str = "<name>";
/// The model's window in words. Longer sentences are handled in parts.
pub const MAX_WORDS: usize = 32;

/// Whether a normalized word stands for protected content.
pub fn is_placeholder(word: &str) -> bool {
    word == NUMBER || word == NAME
}

/// Whether a normalized word is never changed: a placeholder, or a quotation mark or bracket, whose partner may be sentences away.
pub fn is_fixed(word: &str) -> bool {
    is_placeholder(word) || matches!(word, "\"" | "'" | "(" | ")")
}

/// Whether a normalized word is punctuation.
pub fn is_punctuation(word: &str) -> bool {
    !word.is_empty() && !word.chars().any(char::is_alphanumeric)
}

/// Whether a normalized word is neither punctuation nor a function word. A placeholder has content.
pub(crate) fn has_content(word: &str) -> bool {
    !is_punctuation(word) && !is_function_word(word)
}

/// Whether a normalized word stands between clauses.
pub fn parts_clauses(word: &str) -> bool {
    is_punctuation(word) || is_conjunction(word)
}

/// Whether nothing follows the byte `at` on its line, or in its cell.
pub(crate) fn ends_line(text: &str, at: usize) -> bool {
    text[at..].chars().next().is_none_or(char::is_control)
}

/// What a pack knows about normalized words.
pub trait Lexicon {
    /// The generator's vocabulary can write it.
    fn can_spell(&self, word: &str) -> bool;
    /// It carries one of the pack's styles.
    fn is_marker(&self, word: &str) -> bool;
    /// The piles use it often.
    fn is_common(&self, word: &str) -> bool;
    /// The piles would have it if it were an everyday word of their language, and they do not.
    fn is_strange(&self, _word: &str) -> bool {
        false
    }
    /// The piles use it as a noun.
    fn is_noun(&self, _word: &str) -> bool {
        false
    }
    /// A dictionary lists it, or what it surely misspells, and never as a name.
    fn is_ordinary(&self, _word: &str) -> bool {
        false
    }
    /// It is no part of a name with `next`, and has no place in the target style, as an oath has none in a civil one.
    fn is_unwanted(&self, _word: &str, _next: &str) -> bool {
        false
    }
    /// It marks a style, and a dictionary lacks it, even as a name.
    fn is_slang(&self, _word: &str) -> bool {
        false
    }
    /// The word that it draws out, as `sooo` does, or the marker that it misspells.
    fn plain_form(&self, _word: &str) -> Option<String> {
        None
    }
    /// The target style mends capitals and marks, and leaves quotations.
    fn tidies(&self) -> bool {
        false
    }
    /// The target style is judged clause by clause, as an opinion is. For others, `fool-proof` does not say what its parts do.
    fn turns_every_marker(&self) -> bool {
        false
    }
    /// Before a colon it only says who speaks or what follows.
    fn is_label(&self, _word: &str) -> bool {
        false
    }
    /// A set phrase that was typed with these initials replaces the word at `place`.
    fn spells_out(&self, _words: &[String], _place: usize) -> bool {
        false
    }
    /// One that has it as a number in letters, or as a number's unit, replaces the word at `place`.
    fn replaces_number(&self, _words: &[String], _place: usize) -> bool {
        false
    }
}
