//! The prefixes decoded for a source, as a tree in which each is computed once.
//!
//! A node is a prefix, and its index is its row in the decoder's caches. Adding nodes costs nothing
//! until a prediction is needed; then all new ones go through the decoder in one pass.

use std::iter::successors;
use std::mem::take;

use super::layers::room;
use super::network::{Network, State, ancestry};
use super::prediction::Prediction;
use super::{END, Hypothesis, Reading, START, beam, greedy, sample};

/// The empty prefix. With several sources, each has the root of its own index.
pub(super) const ROOT: usize = 0;

/// The most rows in one pass, which bounds the buffers and keeps them in the processor's cache.
const PASS_ROWS: usize = 36;

/// The most sources in one encoder pass: enough to hide the fetching of weights, and few enough
/// for their activations to stay in the cache.
const PASS_SOURCES: usize = 4;

pub(super) struct Node {
    pub source: usize,
    pub parent: Option<usize>,
    pub token: u32,
    last_child: Option<usize>,
    elder_sibling: Option<usize>,
    prediction: Option<Prediction>,
}

impl Node {
    fn new(source: usize, parent: Option<usize>, token: u32) -> Self {
        Self {
            source,
            parent,
            token,
            last_child: None,
            elder_sibling: None,
            prediction: None,
        }
    }
}

/// All of a tree's memory. It is reused, so decoding allocates only while it sets a new record.
#[derive(Default)]
pub(super) struct Workspace {
    nodes: Vec<Node>,
    state: State,
    unpredicted: Vec<usize>,
    head_input: Vec<f32>,
    logits: Vec<f32>,
}

/// A text being written: a prefix in the tree and one more token, which may not be a node yet.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tip {
    pub prefix: usize,
    pub token: u32,
    pub log_prob: f32,
}

pub(super) struct Tree<'a> {
    model: &'a dyn Network,
    work: Workspace,
    /// How many nodes have been through the decoder.
    decoded: usize,
}

impl<'a> Tree<'a> {
    pub fn new(model: &'a dyn Network, sources: &[&[u32]]) -> Self {
        let spare = model.spare().lock().ok().and_then(|mut spare| spare.pop());
        let mut work = spare.unwrap_or_default();
        work.state.spans.clear();
        for pass in sources.chunks(PASS_SOURCES) {
            model.encode(pass, &mut work.state);
        }
        work.nodes.clear();
        work.nodes
            .extend((0..sources.len()).map(|source| Node::new(source, None, START)));
        Self {
            model,
            work,
            decoded: 0,
        }
    }

    /// The node for `token` after `parent`, if there is one.
    fn find(&self, parent: usize, token: u32) -> Option<usize> {
        let nodes = &self.work.nodes;
        successors(nodes[parent].last_child, |&child| {
            nodes[child].elder_sibling
        })
        .find(|&child| nodes[child].token == token)
    }

    /// The node for `token` after `parent`, added if it is new.
    pub fn child(&mut self, parent: usize, token: u32) -> usize {
        self.find(parent, token).unwrap_or_else(|| {
            let nodes = &mut self.work.nodes;
            let child = nodes.len();
            let elder_sibling = nodes[parent].last_child.replace(child);
            let node = Node::new(nodes[parent].source, Some(parent), token);
            nodes.push(Node {
                elder_sibling,
                ..node
            });
            child
        })
    }

    pub fn is_predicted(&self, node: usize) -> bool {
        self.work.nodes[node].prediction.is_some()
    }

    /// What follows a node that has been predicted.
    pub fn prediction(&self, node: usize) -> &Prediction {
        self.work.nodes[node]
            .prediction
            .as_ref()
            .expect("nodes are predicted before they are read")
    }

    /// Predicts those of `nodes` that have not been yet.
    pub fn predict(&mut self, nodes: &[usize]) {
        let mut unpredicted = take(&mut self.work.unpredicted);
        unpredicted.clear();
        unpredicted.extend(nodes.iter().filter(|&&node| !self.is_predicted(node)));
        unpredicted.sort_unstable();
        unpredicted.dedup();
        self.visit_logits(&unpredicted, |_, _| {});
        self.work.unpredicted = unpredicted;
    }

    /// Predicts `nodes`, and lends each one's logits, which are too many to keep.
    pub fn visit_logits(&mut self, nodes: &[usize], mut visit: impl FnMut(usize, &mut [f32])) {
        self.decode_new_nodes();
        let (head, work) = (self.model.head(), &mut self.work);
        let width = head.inputs();
        for pass in nodes.chunks(PASS_ROWS) {
            work.head_input.clear();
            for node in pass {
                work.head_input
                    .extend_from_slice(&work.state.outputs[node * width..][..width]);
            }
            work.state.stream.input.fill(&work.head_input, width);
            let logits = room(&mut work.logits, pass.len() * head.outputs());
            head.apply(&work.state.stream.input, logits);
            for (&node, logits) in pass.iter().zip(logits.chunks_mut(head.outputs())) {
                work.nodes[node]
                    .prediction
                    .get_or_insert_with(|| Prediction::new(logits));
                visit(node, logits);
            }
        }
    }

    fn decode_new_nodes(&mut self) {
        let Workspace { nodes, state, .. } = &mut self.work;
        while self.decoded < nodes.len() {
            let rows = self.decoded..nodes.len().min(self.decoded + PASS_ROWS);
            self.decoded = rows.end;
            self.model.decode(nodes, rows, state);
        }
    }

    /// The log-probability of any token after a node that has been predicted.
    pub fn log_prob(&mut self, node: usize, token: u32) -> f32 {
        let (head, prediction) = (self.model.head(), *self.prediction(node));
        if let Some(&(_, log_prob)) = prediction
            .shortlist()
            .iter()
            .find(|listed| listed.0 == token)
        {
            return log_prob;
        }
        if token as usize >= head.outputs() {
            return f32::NEG_INFINITY;
        }
        let State {
            stream, outputs, ..
        } = &mut self.work.state;
        stream.input.fill(
            &outputs[node * head.inputs()..][..head.inputs()],
            head.inputs(),
        );
        prediction.log_prob(head.apply_one(&stream.input, token as usize))
    }

    pub fn hypothesis(&self, tip: Tip) -> Hypothesis {
        let nodes = &self.work.nodes;
        let path = ancestry(nodes, tip.prefix);
        let mut tokens = Vec::with_capacity(path.clone().count());
        tokens.push(tip.token);
        tokens.extend(
            path.filter(|&node| node != ROOT)
                .map(|node| nodes[node].token),
        );
        tokens.reverse();
        Hypothesis {
            tokens,
            log_prob: tip.log_prob,
        }
    }
}

impl Tip {
    pub fn has_ended(&self) -> bool {
        self.token == END
    }
}

impl Reading for Tree<'_> {
    fn greedy(&mut self, draft: &[u32], limit: usize) -> Hypothesis {
        greedy::decode(self, draft, limit)
    }

    fn beam(&mut self, width: usize, limit: usize) -> Vec<Hypothesis> {
        beam::search(self, width, limit)
    }

    fn sample(
        &mut self,
        count: usize,
        temperature: f32,
        seed: u64,
        limit: usize,
    ) -> Vec<Hypothesis> {
        sample::draw(self, count, temperature, seed, limit)
    }

    fn score(&mut self, targets: &[Vec<u32>]) -> Vec<f32> {
        // For each token of each target, the prefix before it.
        let mut prefixes = Vec::with_capacity(targets.iter().map(Vec::len).sum());
        for (_, before_last) in targets.iter().filter_map(|target| target.split_last()) {
            let mut node = ROOT;
            prefixes.push(node);
            for &token in before_last {
                node = self.child(node, token);
                prefixes.push(node);
            }
        }
        self.predict(&prefixes);
        let mut prefixes = prefixes.into_iter();
        let mut score = |target: &Vec<u32>| {
            let steps = target.iter().zip(&mut prefixes);
            steps.fold(0.0, |sum, (&token, prefix)| {
                sum + self.log_prob(prefix, token)
            })
        };
        targets.iter().map(&mut score).collect()
    }
}

impl Drop for Tree<'_> {
    fn drop(&mut self) {
        if let Ok(mut spare) = self.model.spare().lock() {
            spare.push(take(&mut self.work));
        }
    }
}
