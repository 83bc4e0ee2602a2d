//! Cuts a draft into marked pieces for display, in chunks so that a keystroke redraws only its own sentence.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use restyle_core::Outcome;

use crate::draft::{Draft, Row};
use crate::finding::{Candidate, Finding};

/// Shorter lines share a block with the next one, which bounds the number of elements.
const MIN_BLOCK_BYTES: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Plain,
    /// Words that a suggestion replaces; empty where it only inserts.
    Old,
    /// Words that a suggestion brings; empty where it only deletes.
    New,
    /// A marker in a sentence that could not be improved.
    Stuck,
}

pub type Piece = (Mark, String);

/// Which text to show.
#[derive(Clone, Copy)]
pub enum Side {
    Source,
    Rewritten,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chunk {
    /// A hash of the content, and the number of equal chunks before this one.
    pub key: (u64, u32),
    pub pieces: Vec<Piece>,
    /// It ends with a line break, so the browser may lay out what follows on its own.
    pub ends_block: bool,
}

/// The whole of one side, in order.
pub fn chunks(draft: &Draft, side: Side) -> Vec<Chunk> {
    let mut chunks = Vec::new();
    let mut copied = 0;
    for row in draft.rows() {
        if let Some(pieces) = marked(row, side) {
            push_plain(&mut chunks, &draft.text()[copied..row.span.start]);
            chunks.push(Chunk {
                pieces,
                ..Chunk::default()
            });
            copied = row.span.end;
        }
    }
    push_plain(&mut chunks, &draft.text()[copied..]);
    let mut seen = HashMap::new();
    for chunk in &mut chunks {
        let mut hasher = DefaultHasher::new();
        (&chunk.pieces, chunk.ends_block).hash(&mut hasher);
        let count = seen.entry(hasher.finish()).or_insert(0);
        chunk.key = (hasher.finish(), *count);
        *count += 1;
    }
    chunks
}

/// A row's sentence with the old and the new words side by side, or else with its markers.
pub fn changes(row: &Row) -> Vec<Piece> {
    match row.candidate() {
        Some(candidate) => difference(&row.finding.source, candidate),
        None => with_markers(&row.finding),
    }
}

fn marked(row: &Row, side: Side) -> Option<Vec<Piece>> {
    let Some(candidate) = row.suggestion() else {
        let is_stuck = row.finding.outcome == Outcome::NoGoodCandidate;
        return is_stuck.then(|| with_markers(&row.finding));
    };
    let hidden = match side {
        Side::Source => Mark::New,
        Side::Rewritten => Mark::Old,
    };
    let mut pieces = difference(&row.finding.source, candidate);
    pieces.retain(|(mark, _)| *mark != hidden);
    Some(pieces)
}

fn difference(source: &str, candidate: &Candidate) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut copied = 0;
    for edit in &candidate.edits {
        pieces.push((Mark::Plain, source[copied..edit.start].to_owned()));
        pieces.push((Mark::Old, source[edit.start..edit.end].to_owned()));
        pieces.push((Mark::New, edit.replacement.clone()));
        copied = edit.end;
    }
    pieces.push((Mark::Plain, source[copied..].to_owned()));
    pieces
}

fn with_markers(finding: &Finding) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut copied = 0;
    for marker in &finding.markers {
        if marker.start >= copied {
            pieces.push((Mark::Plain, finding.source[copied..marker.start].to_owned()));
            pieces.push((
                Mark::Stuck,
                finding.source[marker.start..marker.end].to_owned(),
            ));
            copied = marker.end;
        }
    }
    pieces.push((Mark::Plain, finding.source[copied..].to_owned()));
    pieces
}

fn push_plain(chunks: &mut Vec<Chunk>, text: &str) {
    let (mut start, mut end) = (0, 0);
    for line in text.split_inclusive('\n') {
        // The first line may be the end of a paragraph that began in a marked sentence.
        let ends_block = line.ends_with('\n') && (end == 0 || line.len() >= MIN_BLOCK_BYTES);
        end += line.len();
        if ends_block || end == text.len() {
            let pieces = vec![(Mark::Plain, text[start..end].to_owned())];
            chunks.push(Chunk {
                pieces,
                ends_block,
                ..Chunk::default()
            });
            start = end;
        }
    }
}
