//! Greedy decoding that checks a run of drafted tokens in each decoder pass.
//!
//! A rewrite is mostly a copy. The draft only chooses which prefixes are computed ahead of need;
//! every token is still the model's own choice, so the output is that of plain greedy decoding.

use super::tree::{ROOT, Tree};
use super::{END, Hypothesis, T5};

/// The rows that a pass aims for. Fewer wait on memory, and more are mostly lost at the next edit.
const RUN: usize = 6;

/// The most draft tokens that one edit is expected to skip.
const REACH: usize = 8;

/// One source of a batch, with the arguments of [`Reading::greedy`](super::Reading::greedy).
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub source: &'a [u32],
    pub draft: &'a [u32],
    pub limit: usize,
}

pub(super) fn decode(tree: &mut Tree, draft: &[u32], limit: usize) -> Hypothesis {
    let mut lines = [Line::new(ROOT, draft, limit)];
    write(tree, &mut lines);
    let [line] = lines;
    line.output
}

pub(super) fn decode_batch<'a>(model: &T5, requests: &[Request<'a>]) -> Vec<Hypothesis> {
    let sources: Vec<_> = requests.iter().map(|request| request.source).collect();
    let line =
        |(root, request): (usize, &Request<'a>)| Line::new(root, request.draft, request.limit);
    let mut lines: Vec<_> = requests.iter().enumerate().map(line).collect();
    write(&mut Tree::new(model, &sources), &mut lines);
    lines.into_iter().map(|line| line.output).collect()
}

fn write(tree: &mut Tree, lines: &mut [Line]) {
    let mut pass = Vec::with_capacity(lines.len() + RUN);
    loop {
        lines.iter_mut().for_each(|line| line.advance(tree));
        let open = lines.iter().filter(|line| line.node.is_some()).count();
        if open == 0 {
            return;
        }
        pass.clear();
        for line in lines.iter() {
            line.plan(tree, RUN.div_ceil(open), &mut pass);
        }
        tree.predict(&pass);
    }
}

/// An output in the making, and how far it has come through its draft.
struct Line<'a> {
    output: Hypothesis,
    limit: usize,
    /// The output so far as a prefix, or `None` once it is finished.
    node: Option<usize>,
    /// The part of the draft that has not been written or skipped.
    draft: &'a [u32],
    /// How many tokens have been written since the last one that was found in the draft.
    astray: usize,
}

impl<'a> Line<'a> {
    fn new(root: usize, draft: &'a [u32], limit: usize) -> Self {
        let tokens = Vec::with_capacity(limit.min(256));
        let output = Hypothesis {
            tokens,
            log_prob: 0.0,
        };
        Self {
            output,
            limit,
            node: (limit > 0).then_some(root),
            draft,
            astray: 0,
        }
    }

    /// Writes tokens for as long as their predictions are at hand.
    fn advance(&mut self, tree: &mut Tree) {
        while let Some(node) = self.node.filter(|&node| tree.is_predicted(node)) {
            let (token, log_prob) = tree.prediction(node).shortlist()[0];
            self.output.tokens.push(token);
            self.output.log_prob += log_prob;
            match self
                .draft
                .iter()
                .take(REACH)
                .position(|&drafted| drafted == token)
            {
                Some(place) => (self.draft, self.astray) = (&self.draft[place + 1..], 0),
                None => self.astray += 1,
            }
            let goes_on = token != END && self.output.tokens.len() < self.limit;
            self.node = goes_on.then(|| tree.child(node, token));
        }
    }

    /// Adds up to `rows` prefixes to a pass: the one that is needed, and those that the draft expects.
    fn plan(&self, tree: &mut Tree, rows: usize, pass: &mut Vec<usize>) {
        let Some(mut node) = self.node else { return };
        pass.push(node);
        // Most edits put one token in place of one. Within a longer edit there is no telling.
        let expected = match self.astray {
            0 | 1 => self.draft.get(self.astray..).unwrap_or_default(),
            _ => &[],
        };
        let rows = rows.min(self.limit - self.output.tokens.len());
        for &token in expected
            .iter()
            .take_while(|&&token| token != END)
            .take(rows - 1)
        {
            node = tree.child(node, token);
            pass.push(node);
        }
    }
}
