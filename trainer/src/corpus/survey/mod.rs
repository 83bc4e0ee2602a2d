//! What the piles hold and how they differ, found in seconds and without a model.
//!
//! A survey depends on the examples alone: not on their files, and not on their order.

mod contrast;
mod measure;
mod report;
mod warnings;

use serde::Serialize;

use super::Pile;
use contrast::{Contrast, Pair};
use measure::Measures;

/// The most sentences, over all styles, that markers and the classifier are fitted to.
const SAMPLE: usize = 60_000;

/// The report of `train --dry-run`. Its JSON is a stable format.
#[derive(Debug, Serialize)]
pub struct Survey {
    styles: Vec<Style>,
    pairs: Vec<Pair>,
    #[serde(skip)]
    directions: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Style {
    name: String,
    #[serde(flatten)]
    measures: Measures,
    /// Strongest first.
    markers: Vec<String>,
}

pub fn survey(piles: &[Pile]) -> Survey {
    let measure = |pile: &Pile| measure::measure(&pile.examples, SAMPLE / piles.len());
    let (measures, samples): (Vec<_>, Vec<_>) = piles.iter().map(measure).unzip();
    let contrast = Contrast::new(samples);
    let ids = (0..piles.len())
        .flat_map(|first| (first + 1..piles.len()).map(move |second| [first, second]));
    let pairs: Vec<Pair> = ids
        .map(|ids| contrast.pair(ids, ids.map(|id| piles[id].style.clone())))
        .collect();
    let styles = piles.iter().zip(measures).enumerate();
    let styles = styles.map(|(style, (pile, measures))| Style {
        name: pile.style.clone(),
        measures,
        markers: contrast.strongest_markers(style, &pairs),
    });
    Survey {
        styles: styles.collect(),
        pairs,
        directions: Vec::new(),
    }
}

/// `part` of `whole` from 0 to 100, to one decimal.
fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 {
        (1000.0 * part / whole).round() / 10.0
    } else {
        0.0
    }
}
