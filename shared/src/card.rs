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
    /// The styles it knows. Per-style scores elsewhere follow this order.
    pub styles: Vec<String>,
    /// The rewrites it offers. If none is listed, it offers every style to every other.
    pub directions: Vec<Direction>,
    /// The training recipe, such as `refine`.
    pub recipe: String,
    /// The model that training started from.
    pub base_model: String,
    /// Credit for the training data.
    pub data: String,
    /// The licence that the pack carries; empty when its author stated none.
    pub licence: String,
    /// Texts that the data's terms require in every copy, such as a copyright notice.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// Training sentences by style.
    pub sentences: BTreeMap<String, usize>,
    /// How many phrases have a set replacement, by the style that they are rewritten toward.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub phrases: BTreeMap<String, usize>,
    /// The training settings, as TOML.
    pub config: String,
    /// Figures on held-out sentences, by name, from 0 to 100.
    pub dev_scores: BTreeMap<String, f32>,
    /// Rewrites of held-out sentences.
    pub samples: Vec<Sample>,
    /// Held-out sentences that it left in their style, wholly or in part.
    pub failures: Vec<Sample>,
}

impl Card {
    /// The styles it can write.
    pub fn targets(&self) -> impl Iterator<Item = &String> {
        let is_target = |style: &&String| {
            self.directions.is_empty() || self.directions.iter().any(|way| way.to == **style)
        };
        self.styles.iter().filter(is_target)
    }
}

/// A rewrite that a pack offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Direction {
    /// The style it changes.
    pub from: String,
    /// The style it writes.
    pub to: String,
    /// How many paired sentences it learned from; 0 if it learned from unpaired piles alone.
    pub pairs: usize,
}

impl Direction {
    #[doc(hidden)]
    pub fn new(from: String, to: String, pairs: usize) -> Self {
        Self { from, to, pairs }
    }
}

impl std::fmt::Display for Direction {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} → {}", self.from, self.to)?;
        match self.pairs {
            0 => write!(formatter, " (unpaired)"),
            pairs => write!(formatter, " ({pairs} pairs)"),
        }
    }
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
