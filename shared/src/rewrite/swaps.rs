//! Proposes rewrites without the generator, by trading markers for their counterparts.

use crate::rank::{Candidate, Judge};

/// How many partial rewrites are carried from one marker to the next.
const WIDTH: usize = 4;
/// A marker that clashes less than this is left alone.
const QUIET: f32 = 0.16;

/// A rewrite of the sentence up to `done`, followed by the rest as it was.
struct Partial {
    candidate: Candidate,
    done: usize,
}

/// The best ways to swap the sentence's markers, best first, by a beam search from left to right.
pub fn swap_candidates(judge: &Judge) -> Vec<Candidate> {
    let source = judge.source;
    let mut beam: Vec<Partial> = Vec::new();
    for marker in judge.markers.iter().filter(|marker| marker.clash > QUIET) {
        let span = &marker.found.words;
        let open = beam
            .iter()
            .filter(|partial| partial.done <= span.start)
            .take(WIDTH);
        let mut grown = Vec::new();
        for words in open
            .map(|partial| &partial.candidate.words[..])
            .chain([source])
        {
            // Everything from the marker on is still the source's, so it is found by counting from the end.
            let head = &words[..words.len() - (source.len() - span.start)];
            let swaps = marker.found.entry.swaps.iter();
            let scored =
                swaps.filter_map(|swap| judge.score([head, &swap.0, &source[span.end..]].concat()));
            grown.extend(scored.map(|candidate| Partial {
                candidate,
                done: span.end,
            }));
        }
        // Rewrites that end sooner stay, as an overlapping marker may yet extend them.
        grown.sort_by(|a, b| b.candidate.score.total_cmp(&a.candidate.score));
        beam.extend(grown.into_iter().take(WIDTH));
        beam.sort_by(|a, b| b.candidate.score.total_cmp(&a.candidate.score));
    }
    let mut best: Vec<Candidate> = Vec::new();
    for Partial { candidate, .. } in beam {
        if best.len() < WIDTH && best.iter().all(|other| other.words != candidate.words) {
            best.push(candidate);
        }
    }
    best
}
