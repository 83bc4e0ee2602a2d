//! The user's text with its suggestions, and what the user has decided about each.

use std::ops::Range;
use std::sync::Arc;

use restyle_core::SentenceRewrite;

use crate::finding::{Candidate, Finding};

/// The longest text that is rewritten, in characters: about 50,000 words.
pub const MAX_CHARACTERS: usize = 300_000;

/// A text and its rows, which are ordered, disjoint and always true of that text. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    text: Arc<str>,
    rows: Vec<Row>,
    rows_made: u64,
}

/// One sentence of a draft.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Stays the same while the sentence only moves.
    pub id: u64,
    /// The bytes that hold the finding's source or, once accepted, its rewrite.
    pub span: Range<usize>,
    pub finding: Arc<Finding>,
    /// An index into the finding's candidates.
    pub choice: usize,
    pub decision: Option<Decision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Accepted,
    Rejected,
}

impl Row {
    /// The rewrite that is, or was, on offer.
    pub fn candidate(&self) -> Option<&Candidate> {
        self.finding.candidates.get(self.choice)
    }

    /// The rewrite that waits for a decision.
    pub fn suggestion(&self) -> Option<&Candidate> {
        self.candidate().filter(|_| self.decision.is_none())
    }
}

impl Draft {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn is_too_long(&self) -> bool {
        self.text.len() > MAX_CHARACTERS && self.text.chars().nth(MAX_CHARACTERS).is_some()
    }

    /// The text with every waiting suggestion made.
    pub fn rewritten(&self) -> String {
        let mut accepted = self.clone();
        accepted.decide(Decision::Accepted, None);
        accepted.text.to_string()
    }

    /// Takes a new text. Rows in its unchanged head and tail stay; the ones between are dropped.
    pub fn retype(&mut self, text: &str) {
        let (old, new) = (self.text.as_bytes(), text.as_bytes());
        let head = matching(old.iter(), new.iter());
        let tail = matching(old[head..].iter().rev(), new[head..].iter().rev());
        self.rows.retain_mut(|row| {
            if row.span.end <= head {
                return true;
            }
            let is_in_tail = row.span.start >= old.len() - tail;
            if is_in_tail {
                let moved = |offset: usize| new.len() - (old.len() - offset);
                row.span = moved(row.span.start)..moved(row.span.end);
            }
            is_in_tail
        });
        self.text = text.into();
    }

    /// Drops all rows, which were found by another pack or for another style.
    pub fn forget(&mut self) {
        self.rows.clear();
    }

    /// Takes the sentences that a worker found in the bytes `range`, in place of the rows there.
    ///
    /// A sentence that is already decided stays so: an accepted rewrite is not rewritten again.
    pub fn receive(&mut self, range: Range<usize>, sentences: Vec<SentenceRewrite>) {
        let first = self
            .rows
            .partition_point(|row| row.span.start < range.start);
        let mut free = self.rows[..first].last().map_or(0, |row| row.span.end);
        let mut fresh = Vec::new();
        for sentence in sentences {
            let (start, finding) = Finding::new(&self.text, sentence);
            if start >= free {
                free = start + finding.source.len();
                fresh.push(self.row_for(start..free, finding));
            }
        }
        let end = free.max(range.end);
        let last = self.rows.partition_point(|row| row.span.start < end);
        self.rows.splice(first..last.max(first), fresh);
    }

    fn row_for(&mut self, span: Range<usize>, finding: Finding) -> Row {
        let index = self.rows.partition_point(|row| row.span.start < span.start);
        let id = match self.rows.get(index).filter(|row| row.span == span) {
            Some(row) if row.decision.is_some() || *row.finding == finding => return row.clone(),
            Some(row) => row.id,
            None => {
                self.rows_made += 1;
                self.rows_made
            }
        };
        Row {
            id,
            span,
            finding: Arc::new(finding),
            choice: 0,
            decision: None,
        }
    }

    /// Offers another of a row's candidates.
    pub fn choose(&mut self, id: u64, choice: usize) {
        if let Some(row) = self.rows.iter_mut().find(|row| row.id == id) {
            row.choice = choice;
        }
    }

    /// Decides the waiting suggestion of the row `only`, or all that wait.
    pub fn decide(&mut self, decision: Decision, only: Option<u64>) {
        let mut text = String::with_capacity(self.text.len());
        let mut copied = 0;
        for row in &mut self.rows {
            text += &self.text[copied..row.span.start];
            let (start, source) = (text.len(), &self.text[row.span.clone()]);
            let is_meant = only.is_none_or(|id| id == row.id);
            let suggestion = row.suggestion().filter(|_| is_meant);
            match suggestion {
                Some(candidate) if decision == Decision::Accepted => {
                    text += &candidate.apply(source)
                }
                _ => text += source,
            }
            if suggestion.is_some() {
                row.decision = Some(decision);
            }
            copied = row.span.end;
            row.span = start..text.len();
        }
        self.text = (text + &self.text[copied..]).into();
    }
}

/// How many bytes two runs share before they differ.
fn matching<'a>(old: impl Iterator<Item = &'a u8>, new: impl Iterator<Item = &'a u8>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).count()
}
