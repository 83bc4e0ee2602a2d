//! Tells the line ends that wrapping made from those that a writer typed, by the shape of a block.

use std::ops::Range;

use super::english;
use super::leads::Lead;
use super::token::{Gap, Kind, Token};

/// Nobody wraps text narrower than this many bytes without capitals or full stops to show for it.
const NARROWEST_WRAP: usize = 60;
/// So many short lines without a stop make a list of messages. One does where no line has a stop, and may else be a greeting or a title.
const LIST_LINES: usize = 2;

/// What a line's length and the lines after it say of its end.
#[derive(Clone, Copy, Debug)]
pub(super) struct LineEnd {
    /// The next line's first token.
    next: usize,
    length: usize,
    /// A wrapper would have put the next word on this line, give or take a ragged edge.
    pub had_room: bool,
    /// The line has only figures and marks, as a subtitle's times do.
    pub is_figures: bool,
    /// The next line opens as the one before or after it does.
    pub opens_item: bool,
    /// The first stop that wrapped lines lead on to.
    pub stop_ahead: Option<usize>,
}

pub(super) struct Wraps {
    ends: Vec<LineEnd>,
    /// Whether the block has a message on each line.
    pub is_list: bool,
}

impl Wraps {
    pub fn of(text: &str, block: Range<usize>, tokens: &[Token]) -> Wraps {
        let mut ends = line_ends(text, block, tokens);
        let is_prose = is_prose(text, tokens);
        let (mut stop_ahead, mut line_end, mut typed) = (None, tokens.len(), 0);
        for end in ends.iter_mut().rev() {
            let own_stop = (end.next..line_end).find(|&index| tokens[index].is_stop());
            end.stop_ahead = own_stop.or(stop_ahead);
            let (last, next) = (&tokens[end.next - 1], &tokens[end.next]);
            let is_typed = !is_prose
                && end.had_room
                && last.kind == Kind::Word
                && !last.is_stop()
                && !english::leads_on(&last.word)
                && !english::is_conjunction(&next.word);
            typed += usize::from(is_typed);
            stop_ahead = end.stop_ahead.filter(|_| !is_typed);
            line_end = end.next;
        }
        let is_list = typed >= LIST_LINES || typed > 0 && !tokens.iter().any(Token::is_stop);
        Wraps { ends, is_list }
    }

    /// The end of the line before the token at `next`, which must open one.
    pub fn before(&self, next: usize) -> LineEnd {
        self.ends[self.ends.partition_point(|end| end.next < next)]
    }

    pub fn looks_wrapped(&self, end: LineEnd) -> bool {
        !end.had_room && (end.stop_ahead.is_some() || end.length >= NARROWEST_WRAP && !self.is_list)
    }
}

/// Whether a block opens with a capital and ends with a stop. Its short lines may be edited, or a clause each.
fn is_prose(text: &str, tokens: &[Token]) -> bool {
    let first = tokens.iter().find(|token| token.kind != Kind::Punctuation);
    let last = (tokens.iter()).rfind(|token| !matches!(&token.word[..], "\"" | "'" | ")"));
    first.is_some_and(|token| !token.written(text).starts_with(char::is_lowercase))
        && last.is_some_and(|token| token.is_stop() || token.word == ":")
}

fn line_ends(text: &str, block: Range<usize>, tokens: &[Token]) -> Vec<LineEnd> {
    let width = text[block.clone()].lines().map(str::len).max().unwrap_or(0);
    let (mut line_start, mut first) = (block.start, 0);
    let is_figure = |token: &Token| !token.written(text).contains(char::is_alphabetic);
    let lead_at = |start: usize| Lead::of(text[start..block.end].lines().next()?);
    let mut lead = lead_at(line_start);
    let mut ends: Vec<LineEnd> = Vec::new();
    for next in (1..tokens.len()).filter(|&next| tokens[next].gap >= Gap::LineEnd) {
        let (reach, span) = (tokens[next - 1].reach, &tokens[next].span);
        let length = reach - line_start;
        let mut opens_item = false;
        if let Some(end) = text[reach..span.start].rfind('\n') {
            line_start = reach + end + 1;
            let before = std::mem::replace(&mut lead, lead_at(line_start));
            opens_item = lead.is_some() && lead == before;
        }
        if let Some(last) = ends.last_mut() {
            last.opens_item |= opens_item;
        }
        ends.push(LineEnd {
            next,
            length,
            had_room: length + 1 + span.len() + width / 4 <= width,
            is_figures: tokens[first..next].iter().all(is_figure),
            opens_item,
            stop_ahead: None,
        });
        first = next;
    }
    ends
}
