//! Measures the sentences that have no marker, as the baseline for telling implied style from plain fact.

use restyle_core::detect::{MarkerEntry, StyleId, keys, ramp};
use restyle_core::rank::{Critics, Unmarked};
use restyle_core::rewrite::masks::QUIET;

use super::Words;

/// How many sentences of each style are looked at.
const SAMPLE: usize = 4000;
/// A style with this many sure one-word markers has more than its pile shows.
const MANY_MARKERS: (f32, f32) = (80.0, 160.0);
const SURE: f32 = 0.5;

pub fn is_sure_word(entry: &MarkerEntry) -> bool {
    entry.words.len() == 1 && entry.strength >= SURE
}

/// For each target style.
pub fn measure(piles: &[Vec<Words>], critics: &Critics) -> Vec<Unmarked> {
    let styles = piles.len();
    let sample = piles.iter().flat_map(|pile| pile.iter().take(SAMPLE));
    let plain: Vec<_> = sample
        .map(|words| (words, keys(words)))
        .filter(|(words, keys)| {
            let mut markers = (0..styles).flat_map(|to| critics.active_markers(words, keys, to));
            markers.all(|marker| marker.voice < QUIET)
        })
        .collect();
    let toward = |to: StyleId| {
        let mut log_odds: Vec<f32> = plain
            .iter()
            .map(|(_, keys)| critics.log_odds_apart_from_topic(keys, to))
            .collect();
        log_odds.sort_by(f32::total_cmp);
        let entries = critics.markers.entries().iter();
        let sure = entries.filter(|entry| entry.to == to && is_sure_word(entry));
        Unmarked {
            log_odds: log_odds
                .get(log_odds.len() / 2)
                .copied()
                .unwrap_or_default(),
            openness: ramp(
                sure.count() as f32 / (styles - 1) as f32,
                MANY_MARKERS.0,
                MANY_MARKERS.1,
            ),
        }
    };
    (0..styles).map(toward).collect()
}
