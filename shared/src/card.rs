//! What a pack says about itself: its styles and where it came from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A pack's styles and provenance. Every string is its author's text: show it as text, never as markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Card {
    /// A short title.
    pub name: String,
    /// The styles it can write. Per-style scores elsewhere follow this order.
    pub styles: Vec<String>,
    /// The training recipe, such as `refine`.
    pub recipe: String,
    /// The model that training started from.
    pub base_model: String,
    /// Credit for the training data.
    pub data: String,
    /// The licence that the pack carries; empty when its author stated none.
    pub licence: String,
    /// Training sentences by style.
    pub sentences: BTreeMap<String, usize>,
    /// The training settings, as TOML.
    pub config: String,
    /// Figures on held-out sentences, by name, from 0 to 100.
    pub dev_scores: BTreeMap<String, f32>,
    /// Rewrites of held-out sentences.
    pub samples: Vec<Sample>,
}

/// One sentence before and after a rewrite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// The style asked for.
    pub to: String,
    /// The sentence given.
    pub before: String,
    /// The sentence returned.
    pub after: String,
}

impl Sample {
    #[doc(hidden)]
    pub fn new(to: String, before: String, after: String) -> Self {
        Self { to, before, after }
    }
}
