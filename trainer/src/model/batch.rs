//! Examples laid end to end as rows, without padding, and which rows attend to which.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;
use restyle_core::generator::{START, T5Config};

use super::backend::select;

/// Token ids. Both sides include their end token.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Example {
    pub source: Vec<u32>,
    pub target: Vec<u32>,
}

/// One side of a batch: a row for each token.
#[derive(Default)]
pub struct Lines {
    pub ids: Vec<u32>,
    /// The rows of each line.
    pub spans: Vec<Range<usize>>,
}

impl Lines {
    pub fn sources(examples: &[Example]) -> Self {
        Self::new(examples.iter().map(|example| example.source.iter()))
    }

    pub fn targets(examples: &[Example]) -> Self {
        Self::new(examples.iter().map(|example| example.target.iter()))
    }

    /// What the decoder reads: the start token, then each target but for its last token.
    pub fn shifted_targets(examples: &[Example]) -> Self {
        let shifted = examples
            .iter()
            .map(|e| [&START].into_iter().chain(&e.target).take(e.target.len()));
        Self::new(shifted)
    }

    pub fn new<'a>(lines: impl Iterator<Item = impl Iterator<Item = &'a u32>>) -> Self {
        Self::of(lines.map(Iterator::copied))
    }

    pub fn of(lines: impl Iterator<Item = impl IntoIterator<Item = u32>>) -> Self {
        let mut packed = Self::default();
        for line in lines {
            let start = packed.ids.len();
            packed.ids.extend(line);
            packed.spans.push(start..packed.ids.len());
        }
        packed
    }

    /// One row for each line: its first.
    pub fn firsts(&self) -> Self {
        Self::new(
            self.spans
                .iter()
                .map(|span| self.ids[span.start..][..1].iter()),
        )
    }

    /// Each row's place in its line.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        self.spans.iter().flat_map(|span| 0..span.len())
    }

    pub fn longest(&self) -> usize {
        self.spans.iter().map(Range::len).max().unwrap_or(0)
    }
}

/// The queries of each line see the keys of the same line.
pub struct Pattern {
    pub queries: Arc<Lines>,
    pub keys: Arc<Lines>,
    /// Whether a query sees no key that comes after it.
    pub causal: bool,
    pub positions: Option<Positions>,
}

impl Pattern {
    /// Self-attention, with the position bias in the weight named `bias`.
    pub fn within(lines: &Arc<Lines>, causal: bool, bias: String, config: &T5Config) -> Self {
        let last = lines.longest() - 1;
        let buckets = (0..=2 * last)
            .map(|key| config.position_bucket(last, key, !causal))
            .collect();
        let positions = Some(Positions {
            bias,
            buckets,
            last,
        });
        Self {
            queries: lines.clone(),
            keys: lines.clone(),
            causal,
            positions,
        }
    }

    /// Self-attention for the last token of lines that are all as long.
    pub fn latest(queries: Lines, keys: Lines, bias: String, config: &T5Config) -> Self {
        let place = keys.longest() - 1;
        let buckets = (0..=place).map(|key| config.position_bucket(place, key, false));
        Self {
            positions: Some(Positions {
                bias,
                buckets: buckets.collect(),
                last: 0,
            }),
            ..Self::across(&queries.into(), &keys.into())
        }
    }

    /// The rows of `x` that the keys' ids name.
    pub fn recalled(&self, x: &Tensor) -> Result<Tensor> {
        select(x, self.keys.ids.iter().map(|&row| row as usize))
    }

    /// Self-attention without a position bias, in which a row sees no later one.
    pub fn causal(lines: &Arc<Lines>) -> Self {
        Self {
            causal: true,
            ..Self::across(lines, lines)
        }
    }

    /// Attention in which each query sees all keys of its line, without a position bias.
    pub fn across(queries: &Arc<Lines>, keys: &Arc<Lines>) -> Self {
        Self {
            queries: queries.clone(),
            keys: keys.clone(),
            causal: false,
            positions: None,
        }
    }

    /// How many of a line's `keys`, from the first, the query at this position sees.
    #[inline(always)]
    pub fn visible(&self, query: usize, keys: usize) -> usize {
        if self.causal {
            keys.min(query + 1)
        } else {
            keys
        }
    }
}

pub struct Positions {
    /// The name of the [buckets, heads] weight.
    pub bias: String,
    /// By `last + key - query`.
    pub buckets: Vec<usize>,
    pub last: usize,
}

impl Positions {
    #[inline(always)]
    pub fn bucket(&self, query: usize, key: usize) -> usize {
        self.buckets[self.last + key - query]
    }
}
