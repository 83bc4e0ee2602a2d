//! The result of a rewrite: edits on the user's text, sentence by sentence, with the reasons for them.

use serde::{Deserialize, Serialize};

use crate::edit::{self, Edit};

/// What became of a whole text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rewrite {
    /// Its sentences, in order.
    pub sentences: Vec<SentenceRewrite>,
}

impl Rewrite {
    /// All edits, ordered and disjoint.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.sentences.iter().flat_map(|sentence| &sentence.edits)
    }

    /// The rewritten text. Every byte outside an edit stays as it was.
    ///
    /// # Panics
    /// May panic if `text` is not the text that was rewritten.
    pub fn apply(&self, text: &str) -> String {
        edit::apply(text, self.edits())
    }
}

/// What became of one sentence, or of one part of a long sentence. Offsets count UTF-8 bytes of the whole text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SentenceRewrite {
    /// Where the sentence starts.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// Whether it changed, and if not, why.
    pub outcome: Outcome,
    /// The best rewrite; empty unless the outcome is [`Outcome::Rewritten`].
    pub edits: Vec<Edit>,
    /// Other good rewrites, best first.
    pub alternatives: Vec<Alternative>,
    /// The words that carry a style other than the one asked for.
    pub markers: Vec<Marker>,
    /// How strongly the sentence read as each of the card's styles; sums to 1.
    pub before: Vec<f32>,
    /// The same, with `edits` applied.
    pub after: Vec<f32>,
}

/// Whether a sentence changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It has edits.
    Rewritten,
    /// It is neutral or already in the style asked for.
    NothingToChange,
    /// It is in another style, but no candidate was good enough, so it stays.
    NoGoodCandidate,
}

/// A rewrite that ranked below the best. Its edits stand in place of the sentence's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Alternative {
    /// Ordered, disjoint edits on the original text.
    pub edits: Vec<Edit>,
    /// How strongly it reads as each of the card's styles.
    pub after: Vec<f32>,
}

/// Words that carry a style.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Marker {
    /// Where they start.
    pub start: usize,
    /// Where they end.
    pub end: usize,
    /// The style they carry.
    pub style: String,
    /// How surely, from 0 to 1.
    pub score: f32,
}
