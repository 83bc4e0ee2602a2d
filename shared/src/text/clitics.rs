//! Contractions as tokenized corpora write them: joined on the way in, and split again for a writer who splits them.

use serde::{Deserialize, Serialize};

use super::english;
use super::token::{Gap, Kind, Token, is_apostrophe};

/// How a contraction is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Contractions {
    /// `do n't`, `it 's`
    #[default]
    Treebank,
    /// `don 't`, `it 's`
    BeforeApostrophe,
    /// `don ' t`, `it ' s`
    AroundApostrophe,
    /// `don t`, `it s`
    NoApostrophe,
    /// `don't`, `it's`
    Joined,
}

impl Contractions {
    /// The way that a word shows, if it is a contraction that tells them apart.
    pub fn of(word: &str, written: &str) -> Option<Contractions> {
        if !word.contains('\'') || !is_ending(word.rsplit('\'').next()?) {
            return None;
        }
        let Some((_, tail)) = written.split_once(' ') else {
            return Some(Contractions::Joined);
        };
        match (
            tail.contains(is_apostrophe),
            tail.contains(' '),
            word.ends_with("n't"),
        ) {
            (false, ..) => Some(Contractions::NoApostrophe),
            (_, true, _) => Some(Contractions::AroundApostrophe),
            (.., true) if tail.starts_with(is_apostrophe) => Some(Contractions::BeforeApostrophe),
            (.., true) => Some(Contractions::Treebank),
            _ => None,
        }
    }

    /// Writes a normalized word this way.
    pub fn write(self, word: &str) -> String {
        let Some((stem, ending)) = word
            .rsplit_once('\'')
            .filter(|(_, ending)| is_ending(ending))
        else {
            return word.to_owned();
        };
        match (self, word.strip_suffix("n't")) {
            (Contractions::Treebank, Some(verb)) => format!("{verb} n't"),
            (Contractions::Treebank | Contractions::BeforeApostrophe, _) => {
                format!("{stem} '{ending}")
            }
            (Contractions::AroundApostrophe, _) => format!("{stem} ' {ending}"),
            (Contractions::NoApostrophe, _) => format!("{stem} {ending}"),
            (Contractions::Joined, _) => word.to_owned(),
        }
    }
}

fn is_ending(letters: &str) -> bool {
    matches!(letters, "s" | "t" | "m" | "d" | "re" | "ve" | "ll")
}

/// Whether a normalized word is the loose half of a contraction.
pub(super) fn is_detached(word: &str) -> bool {
    word == "n't" || word.strip_prefix('\'').is_some_and(is_ending)
}

/// The end of an ending such as `'s` that starts at `at`.
pub(super) fn detached_end(text: &str, at: usize) -> Option<usize> {
    let rest = text[at..].strip_prefix(is_apostrophe)?;
    Some(text.len() - rest.len() + ending_length(rest)?)
}

/// The length of the letters of an ending, if `rest` starts with one.
pub(super) fn ending_length(rest: &str) -> Option<usize> {
    let (letters, after) = rest.split_at(
        rest.bytes()
            .take(3)
            .take_while(u8::is_ascii_alphabetic)
            .count(),
    );
    let is_whole =
        !after.starts_with(|c: char| c.is_alphanumeric() || is_apostrophe(c) || c == '-');
    (is_whole && is_ending(&letters.to_ascii_lowercase())).then_some(letters.len())
}

/// Joins what a tokenizer took apart: contractions, `gon na`, and `! ! !`.
pub(super) fn join(text: &str, tokens: Vec<Token>) -> Vec<Token> {
    let mut joined: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.into_iter().peekable();
    let is_near = |left: &Token, right: &Token| {
        right.gap == Gap::Plain && matches!(&text[left.span.end..right.span.start], " " | "")
    };
    while let Some(mut token) = tokens.next() {
        let Some(last) = joined.last_mut().filter(|last| is_near(last, &token)) else {
            joined.push(token);
            continue;
        };
        let is_spaced_ending =
            |next: &Token| is_ending(&next.word) && &text[token.span.end..next.span.start] == " ";
        if token.word == "'"
            && last.kind == Kind::Word
            && let Some(ending) = tokens.next_if(is_spaced_ending)
        {
            token.absorb(&ending);
            token.word.push_str(&ending.word);
        }
        match (last.kind, last.word.as_str(), token.word.as_str()) {
            (Kind::Punctuation, "!", "!") | (Kind::Punctuation, "?", "?" | "!") => {}
            (Kind::Punctuation, "." | "...", ".") => last.word = "...".to_owned(),
            (Kind::Punctuation, "!", "?") => last.word = "?".to_owned(),
            (Kind::Name | Kind::Number, _, "'s") => {}
            (Kind::Word, "gon" | "wan", "na") | (Kind::Word, "got", "ta") => {
                last.word.push_str(&token.word)
            }
            (Kind::Word, stem, ending) if is_detached(ending) && stem.len() < 32 => {
                last.word.push_str(ending)
            }
            (Kind::Word, stem, ending)
                if lost_apostrophe(stem, ending) && token.written(text) == ending =>
            {
                last.word = format!("{stem}'{ending}");
            }
            _ => {
                joined.push(token);
                continue;
            }
        }
        last.absorb(&token);
    }
    joined
}

fn lost_apostrophe(stem: &str, ending: &str) -> bool {
    let is_pronoun = matches!(
        stem,
        "i" | "you" | "we" | "they" | "he" | "she" | "it" | "that" | "there" | "who"
    );
    match ending {
        "t" => stem.strip_suffix('n').is_some_and(|verb| {
            english::is_auxiliary(verb)
                || matches!(verb, "do" | "ca" | "wo" | "ai" | "must" | "need")
        }),
        "m" => stem == "i",
        "s" => {
            is_pronoun
                || !(english::leads_on(stem)
                    || stem.contains('\'')
                    || matches!(stem, "letter" | "size"))
        }
        "ve" => is_pronoun || stem.ends_with("ould"),
        "d" | "re" | "ll" => is_pronoun,
        _ => false,
    }
}
