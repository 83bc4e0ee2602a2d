//! What is kept of the logits after a prefix: their normalizer and a shortlist of tokens.

use super::END;
use crate::kernels::float::softmax_terms;

/// How far below the best, in nats, a token or a hypothesis is still followed.
pub(super) const MARGIN: f32 = 7.0;

const SHORTLIST: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Prediction {
    /// The log of the sum of `exp(logit)`.
    normalizer: f32,
    /// The likeliest tokens within the margin and their log-probabilities, best first.
    shortlist: [(u32, f32); SHORTLIST],
    len: usize,
}

impl Prediction {
    pub fn new(logits: &[f32]) -> Self {
        let (largest, total) = softmax_terms(logits);
        let normalizer = largest + libm::logf(total);
        let mut prediction = Self {
            normalizer,
            shortlist: [(END, f32::NEG_INFINITY); SHORTLIST],
            len: 0,
        };
        // Weights so large that they overflow leave the end token alone on the list.
        if normalizer.is_finite() {
            let floor = largest - MARGIN;
            for (first, chunk) in (0..).step_by(32).zip(logits.chunks(32)) {
                // Nearly all chunks fail this test, which has no branches and so is vectorized.
                if chunk
                    .iter()
                    .fold(false, |any, &logit| any | (logit >= floor))
                {
                    for (token, &logit) in
                        (first..).zip(chunk).filter(|(_, logit)| **logit >= floor)
                    {
                        prediction.offer(token, logit - normalizer);
                    }
                }
            }
        }
        prediction
    }

    /// Of equally likely tokens, the one offered first stays ahead.
    fn offer(&mut self, token: u32, log_prob: f32) {
        let place = self.shortlist[..self.len].partition_point(|&(_, other)| other >= log_prob);
        if place < SHORTLIST {
            self.shortlist.copy_within(place..SHORTLIST - 1, place + 1);
            self.shortlist[place] = (token, log_prob);
            self.len = SHORTLIST.min(self.len + 1);
        }
    }

    /// Never empty.
    pub fn shortlist(&self) -> &[(u32, f32)] {
        &self.shortlist[..self.len.max(1)]
    }

    pub fn log_prob(&self, logit: f32) -> f32 {
        let log_prob = logit - self.normalizer;
        if log_prob.is_finite() {
            log_prob
        } else {
            f32::NEG_INFINITY
        }
    }
}
