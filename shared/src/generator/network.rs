//! What the decoding algorithms need of a model.

use std::iter::successors;
use std::ops::Range;
use std::sync::Mutex;

use super::layers::{Cache, Stream};
use super::tree::{Node, Workspace};
use crate::kernels::Matrix;

/// The buffers of finished readings, for later ones to reuse.
pub(super) type Spare = Mutex<Vec<Workspace>>;

/// What the passes over some sources leave behind.
#[derive(Default)]
pub(super) struct State {
    pub stream: Stream,
    /// What the head reads for each of the decoder's rows, `[rows, width]`.
    pub outputs: Vec<f32>,
    /// The rows of each source in the caches of the sources.
    pub spans: Vec<Range<usize>>,
    pub encoder_cache: Cache,
    /// For each decoder block, the caches of its own rows and of the sources.
    pub decoder_caches: Vec<(Cache, Cache)>,
}

pub(super) trait Network {
    /// Runs the encoder on more sources, and leaves what the decoder attends to.
    fn encode(&self, sources: &[&[u32]], state: &mut State);

    /// Runs the decoder on the new `rows` of `nodes`, which follow all earlier ones.
    fn decode(&self, nodes: &[Node], rows: Range<usize>, state: &mut State);

    fn head(&self) -> &Matrix;

    fn spare(&self) -> &Spare;
}

/// Notes the spans of more sources, and returns the rows of them all.
pub(super) fn add_spans(
    spans: &mut Vec<Range<usize>>,
    lengths: impl Iterator<Item = usize>,
) -> Range<usize> {
    let first = spans.last().map_or(0, |span| span.end);
    let mut end = first;
    for length in lengths {
        spans.push(end..end + length);
        end += length;
    }
    first..end
}

/// An encoder row sees its own source. Rows count from `first`.
pub(super) fn within_source(
    spans: &[Range<usize>],
    first: usize,
) -> impl Fn(usize, &mut Vec<usize>) -> usize {
    move |row, seen| {
        let span = &spans[spans.partition_point(|span| span.end <= first + row)];
        seen.extend(span.start - first..span.end - first);
        first + row - span.start
    }
}

/// A node and the prefixes before it, back to the root.
pub(super) fn ancestry(nodes: &[Node], node: usize) -> impl Iterator<Item = usize> + Clone {
    successors(Some(node), |&node| nodes[node].parent)
}

/// A decoder row sees its own prefix. Rows count from `first`.
pub(super) fn along_prefix(
    nodes: &[Node],
    first: usize,
) -> impl Fn(usize, &mut Vec<usize>) -> usize {
    move |row, seen| {
        seen.extend(ancestry(nodes, first + row));
        seen.reverse();
        seen.len() - 1
    }
}

/// A decoder row sees its source. Rows count from the first of `nodes`.
pub(super) fn across(
    nodes: &[Node],
    spans: &[Range<usize>],
) -> impl Fn(usize, &mut Vec<usize>) -> usize {
    move |row, seen| {
        seen.extend(spans[nodes[row].source].clone());
        row
    }
}

/// Appends a token's row. One outside the table is read as padding.
pub(super) fn embed(table: &Matrix, token: u32, out: &mut Vec<f32>) {
    let known = (token as usize) < table.outputs();
    table.append_row(if known { token } else { super::START } as usize, out);
}
