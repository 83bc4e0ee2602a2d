//! How much each criterion counts in a candidate's score.

use serde::{Deserialize, Serialize};

use super::Judge;

/// The ranker's weights. A pack stores its own, so that it rewrites the same in every release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RankWeights {
    /// Gained for each nat by which the sentence moves toward the target style.
    pub style: f32,
    /// Gained when it comes to read as the target style.
    pub arrive: f32,
    /// Gained for each marker of another style that no longer clashes.
    pub marker: f32,
    /// Lost for each word removed or added.
    pub edit: f32,
    /// Lost for each content word, other than a marker, removed or added.
    pub content: f32,
    /// Lost for each marker replaced by something other than its counterpart.
    pub mismatch: f32,
    /// Lost for each nat by which a new word is too seldom said of its noun.
    pub misfit: f32,
    /// Gained for each nat of fluency by the target style's language model.
    pub fluency: f32,
    /// Gained for each nat of the generator's log-probability.
    pub generator: f32,
    /// The score that a candidate needs at the default strength. The unchanged sentence has 0.
    pub accept: f32,
    /// The need from which a sentence is touched at the default strength.
    pub gate: f32,
}

impl Default for RankWeights {
    fn default() -> Self {
        Self {
            style: 1.2,
            arrive: 12.0,
            marker: 7.5,
            edit: 0.5,
            content: 4.0,
            mismatch: 2.0,
            misfit: 1.6,
            fluency: 0.6,
            generator: 0.5,
            accept: -2.0,
            gate: 0.15,
        }
    }
}

/// The weights for a direction that learned from pairs, where the generator leads and the critics advise.
/// Scores are in nats of the generator's preference for a candidate over the unchanged sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PairedWeights {
    /// The share of the critics' gains that counts, in a sentence that surely needs changing.
    pub gains: f32,
    /// Gained in such a sentence for each nat of wholeness. Above 0 it also widens the search.
    #[serde(skip_serializing_if = "is_zero")]
    pub clauses: f32,
    /// The share of the critics' costs that counts.
    pub costs: f32,
    /// Lost for each nat by which the sentence reads as the target style already.
    pub restraint: f32,
    /// Lost for each word of the sentence, as each is one more chance for a needless change.
    #[serde(skip_serializing_if = "is_zero")]
    pub length: f32,
    /// Lost for each change that says a word of content in other words, or not at all.
    #[serde(skip_serializing_if = "is_zero")]
    pub rewording: f32,
    /// The score that a candidate needs at the default strength.
    pub accept: f32,
    /// The log-odds for the target style below which even a sentence without markers is tried.
    pub gate: f32,
}

pub(crate) fn is_zero(weight: &f32) -> bool {
    *weight == 0.0
}

impl PairedWeights {
    /// Whether sentences are judged clause by clause.
    pub(crate) fn minds_clauses(&self) -> bool {
        self.clauses > 0.0
    }

    /// Whether saying a thing in other words costs anything.
    pub fn minds_rewording(&self) -> bool {
        self.rewording > 0.0
    }

    /// What every candidate for the judge's sentence loses.
    pub(crate) fn held_back(&self, judge: &Judge) -> f32 {
        self.restraint * judge.log_odds().max(0.0) + self.length * judge.source.len() as f32
    }
}

impl Default for PairedWeights {
    fn default() -> Self {
        Self {
            gains: 0.5,
            clauses: 0.0,
            costs: 0.3,
            restraint: 1.0,
            length: 0.0,
            rewording: 0.0,
            accept: 0.0,
            gate: 0.0,
        }
    }
}
