//! Greedy decoding that checks a run of drafted tokens in each decoder pass.
//!
//! A rewrite is mostly a copy. The draft only chooses which prefixes are computed ahead of need;
//! every token is still the model's own choice, so the output is that of plain greedy decoding.

use super::tree::{ROOT, Tree};
use super::{END, Hypothesis};

/// The rows of one pass. More would mostly be thrown away at the next edit.
const RUN: usize = 6;

/// The most draft tokens that one edit is expected to skip.
const REACH: usize = 8;

pub(super) fn decode(tree: &mut Tree, draft: &[u32], limit: usize) -> Hypothesis {
    let mut output = Hypothesis {
        tokens: Vec::with_capacity(limit.min(256)),
        log_prob: 0.0,
    };
    let mut place = Place {
        draft,
        next: 0,
        in_step: true,
    };
    let mut node = ROOT;
    while output.tokens.len() < limit {
        if !tree.is_predicted(node) {
            let ahead = place.guess().iter().take_while(|&&token| token != END);
            let (mut run, mut len) = ([node; RUN], 1);
            for &token in ahead.take((RUN - 1).min(limit - output.tokens.len() - 1)) {
                run[len] = tree.child(run[len - 1], token);
                len += 1;
            }
            tree.predict(&run[..len]);
        }
        let (token, log_prob) = tree.prediction(node).shortlist()[0];
        output.tokens.push(token);
        output.log_prob += log_prob;
        if token == END || output.tokens.len() == limit {
            break;
        }
        place.follow(token);
        node = tree.child(node, token);
    }
    output
}

/// How far the output has come through the draft.
struct Place<'a> {
    draft: &'a [u32],
    next: usize,
    /// Whether the last token written was found in the draft.
    in_step: bool,
}

impl Place<'_> {
    /// The tokens likely to come next. Inside an edit there is no telling.
    fn guess(&self) -> &[u32] {
        if self.in_step {
            &self.draft[self.next..]
        } else {
            &[]
        }
    }

    fn follow(&mut self, written: u32) {
        let skipped = self.draft[self.next..]
            .iter()
            .take(REACH)
            .position(|&token| token == written);
        self.in_step = skipped.is_some();
        self.next += skipped.map_or(0, |skipped| skipped + 1);
    }
}
