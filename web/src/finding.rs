//! What a pack found in one sentence, with offsets from the sentence's start so that it can move as the user types.

use std::ops::Range;

use restyle_core::{Edit, Marker, Outcome, SentenceRewrite};

#[derive(Debug, PartialEq)]
pub struct Finding {
    /// The sentence as it was read.
    pub source: String,
    pub outcome: Outcome,
    /// Its rewrites, best first.
    pub candidates: Vec<Candidate>,
    pub markers: Vec<Marker>,
    /// How strongly `source` reads as each style.
    pub before: Vec<f32>,
}

#[derive(Debug, PartialEq)]
pub struct Candidate {
    pub edits: Vec<Edit>,
    /// How strongly the rewrite reads as each style.
    pub after: Vec<f32>,
}

impl Finding {
    /// The finding for a sentence of `text`, and the offset at which its source starts.
    pub fn new(text: &str, sentence: SentenceRewrite) -> (usize, Self) {
        // A deletion may take a space from beside the sentence.
        let widen =
            |span: Range<usize>, edit: &Edit| span.start.min(edit.start)..span.end.max(edit.end);
        let Range { start, end } = sentence
            .edits
            .iter()
            .fold(sentence.start..sentence.end, widen);
        let is_inside = |edit: &Edit| start <= edit.start && edit.end <= end;

        let others = sentence.alternatives.into_iter();
        let candidates = [(sentence.edits, sentence.after)]
            .into_iter()
            .chain(others.map(|other| (other.edits, other.after)))
            .filter(|(edits, _)| !edits.is_empty() && edits.iter().all(is_inside))
            .map(|(mut edits, after)| {
                for edit in &mut edits {
                    (edit.start, edit.end) = (edit.start - start, edit.end - start);
                }
                Candidate { edits, after }
            });
        let mut markers = sentence.markers;
        for marker in &mut markers {
            (marker.start, marker.end) = (marker.start - start, marker.end - start);
        }
        let is_rewritten = sentence.outcome == Outcome::Rewritten;
        let finding = Self {
            source: text[start..end].to_owned(),
            outcome: sentence.outcome,
            candidates: candidates.filter(|_| is_rewritten).collect(),
            markers,
            before: sentence.before,
        };
        (start, finding)
    }
}

impl Candidate {
    /// `source` with the edits made.
    pub fn apply(&self, source: &str) -> String {
        let mut text = source.to_owned();
        for edit in self.edits.iter().rev() {
            text.replace_range(edit.start..edit.end, &edit.replacement);
        }
        text
    }

    /// The changes alone, to tell candidates apart at a glance.
    pub fn summary(&self, source: &str) -> String {
        let describe = |edit: &Edit| match edit.replacement.trim() {
            "" => format!("no “{}”", source[edit.start..edit.end].trim()),
            words => words.to_owned(),
        };
        let changes: Vec<_> = self.edits.iter().map(describe).collect();
        changes.join(" … ")
    }
}
