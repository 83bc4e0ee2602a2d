//! Beam search that drops hypotheses far below the best, so a confident step costs one row.

use std::mem::swap;

use super::Hypothesis;
use super::prediction::MARGIN;
use super::tree::{ROOT, Tip, Tree};

pub(super) fn search(tree: &mut Tree, width: usize, limit: usize) -> Vec<Hypothesis> {
    // Best first. A finished hypothesis keeps its place for as long as it is among the best.
    let mut beam: Vec<Tip> = Vec::new();
    let mut candidates: Vec<Tip> = Vec::new();
    let (mut nodes, mut log_probs) = (vec![ROOT], vec![0.0]);
    for step in 0..limit {
        if step > 0 {
            nodes.clear();
            log_probs.clear();
            for tip in beam.iter().filter(|tip| !tip.has_ended()) {
                nodes.push(tree.child(tip.prefix, tip.token));
                log_probs.push(tip.log_prob);
            }
        }
        if nodes.is_empty() {
            break;
        }
        tree.predict(&nodes);
        candidates.clear();
        candidates.extend(beam.iter().filter(|tip| tip.has_ended()));
        for (&prefix, so_far) in nodes.iter().zip(&log_probs) {
            for &(token, log_prob) in tree.prediction(prefix).shortlist().iter().take(width) {
                let tip = Tip {
                    prefix,
                    token,
                    log_prob: so_far + log_prob,
                };
                let place = candidates.partition_point(|other| other.log_prob >= tip.log_prob);
                candidates.insert(place, tip);
                candidates.truncate(width);
            }
        }
        let floor = candidates
            .first()
            .map_or(0.0, |best| best.log_prob - MARGIN);
        candidates.retain(|tip| tip.log_prob >= floor);
        swap(&mut beam, &mut candidates);
    }
    beam.into_iter().map(|tip| tree.hypothesis(tip)).collect()
}
