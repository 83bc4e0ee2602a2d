//! Places new words among the writer's white space and markup, as edits.

use std::ops::Range;

use super::align::Hunk;
use super::fit::clings;
use super::has_content;
use super::pauses::around_emoji;
use super::token::{Kind, Token, is_apostrophe};
use crate::Edit;

/// Collects one sentence's edits, from left to right.
pub(super) struct Editor<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    pub target: &'a [String],
    /// The target's words as they are to be written.
    pub written: &'a [String],
    pub tokenized: bool,
    /// The spaces around marks are mended too.
    pub tidies: bool,
    pub edits: Vec<Edit>,
}

impl Editor<'_> {
    /// The edits for `hunks` and for the words kept between them, unless one has no place.
    pub fn place(mut self, hunks: &[Hunk]) -> Option<Vec<Edit>> {
        let (mut old, mut new) = (0, 0);
        for hunk in hunks {
            self.keep(old, new..hunk.target.start);
            self.hunk(hunk)?;
            (old, new) = (hunk.source.end, hunk.target.end);
        }
        self.keep(old, new..self.target.len());
        Some(self.edits)
    }

    /// Writes the target's `words` over the source's from `old`, which they differ from only in their spelling.
    fn keep(&mut self, old: usize, words: Range<usize>) {
        for (index, written) in (old..).zip(&self.written[words]) {
            let span = &self.tokens[index].span;
            let stray = self.stray_spaces(index, &self.tokens[index].word);
            let space = if self.lacks_space(index, stray) {
                " "
            } else {
                ""
            };
            self.push(span.start - stray..span.end, &[written, space].concat());
        }
    }

    /// How many spaces would part `word` from the one before, if it is a mark in the place of the one at `index` and that is
    /// to be mended. It would become part of an address.
    fn stray_spaces(&self, index: usize, word: &str) -> usize {
        let mark = &self.tokens[index];
        let is_stray = self.tidies
            && !mark.is_quoted
            && matches!(word, "," | "." | "!" | "?" | ";")
            && self.gap(index) == Some(" ")
            && !self.text[mark.span.end..].starts_with(['(', ')', '-'])
            && self.tokens[index - 1]
                .written(self.text)
                .chars()
                .all(|c| c.is_alphanumeric() || is_apostrophe(c));
        usize::from(is_stray)
    }

    /// Whether a word is run onto the mark at `index`, which loses `stray` spaces before it, where that is to be mended.
    fn lacks_space(&self, index: usize, stray: usize) -> bool {
        let mark = &self.tokens[index];
        let is_word = |token: &Token| {
            token.kind == Kind::Word || token.written(self.text).chars().all(char::is_alphabetic)
        };
        let follows_word = self.tokens[..index].last().is_some_and(is_word) || stray > 0;
        self.tidies
            && !mark.is_quoted
            && follows_word
            && matches!(&mark.word[..], "," | "." | "!" | "?")
            && self.text[mark.span.end..].starts_with(char::is_alphabetic)
    }

    /// The text between the source word at `index` and the one before it; `None` at either end of the sentence.
    fn gap(&self, index: usize) -> Option<&str> {
        let (before, after) = (
            self.tokens.get(index.checked_sub(1)?)?,
            self.tokens.get(index)?,
        );
        Some(&self.text[before.span.end..after.span.start])
    }

    /// How many plain spaces stand before the source word at `index`, unless they indent a line.
    fn spaces_before(&self, index: usize) -> usize {
        let gap = self.gap(index).unwrap_or_default();
        let rest = gap.trim_end_matches(' ');
        let indents = rest
            .trim_end_matches(['>', ' ', '\t'])
            .ends_with(['\n', '\r']);
        if indents { 0 } else { gap.len() - rest.len() }
    }

    /// How many plain spaces follow the source word before `index`, unless they end a line.
    fn spaces_after(&self, index: usize) -> usize {
        let gap = self.gap(index).unwrap_or_default();
        let rest = gap.trim_start_matches(' ');
        if rest.starts_with(['\n', '\r']) {
            0
        } else {
            gap.len() - rest.len()
        }
    }

    /// Whether a word follows `words` with nothing between, even if it belongs to the next sentence.
    fn touches_word(&self, words: &Range<usize>) -> bool {
        match self.tokens.get(words.end) {
            Some(next) => self.gap(words.end) == Some("") && next.kind != Kind::Punctuation,
            None => self.text[self.span(words).end..].starts_with(char::is_alphanumeric),
        }
    }

    fn clings(&self, word: &str) -> bool {
        !self.tokenized && clings(word)
    }

    fn span(&self, words: &Range<usize>) -> Range<usize> {
        self.tokens[words.start].span.start..self.tokens[words.end - 1].span.end
    }

    fn phrase(&self, words: Range<usize>) -> String {
        let mut phrase = String::new();
        for index in words {
            if !phrase.is_empty() && !self.clings(&self.target[index]) {
                phrase.push(' ');
            }
            phrase.push_str(&self.written[index]);
        }
        phrase
    }

    /// Writes a hunk, on both sides of an emoji that comes between its clauses.
    pub fn hunk(&mut self, hunk: &Hunk) -> Option<()> {
        let Some([before, after]) = around_emoji(self.tokens, self.target, hunk) else {
            return self.spread(hunk);
        };
        self.spread(&before)?;
        match after.source.is_empty() && !after.target.is_empty() {
            true => self.prepend(after.source.start, after.target),
            false => self.spread(&after)?,
        }
        Some(())
    }

    /// Shares a hunk's new words among the stretches of old ones that markup, emoji or white space set apart.
    fn spread(&mut self, hunk: &Hunk) -> Option<()> {
        if hunk.source.is_empty() {
            if !hunk.target.is_empty() {
                self.insert(hunk.source.start, hunk.target.clone());
            }
            return Some(());
        }
        let mut stretches = self.stretches(&hunk.source, |gap| {
            gap.len() <= 1 && gap.trim_matches(' ').is_empty()
        });
        if stretches.len() > hunk.target.len() {
            let is_plain = |gap: &str| gap == "-" || gap.trim_matches(' ').is_empty();
            stretches = self.stretches(&hunk.source, is_plain);
        }
        // First a word for each stretch that cannot go, then as many as each had; the last takes what is left.
        let mut shares: Vec<usize> = stretches
            .iter()
            .map(|old| usize::from(self.deletion(old).is_none()))
            .collect();
        let mut left = hunk.target.len().checked_sub(shares.iter().sum())?;
        for (index, share) in shares.iter_mut().enumerate() {
            let is_last = index + 1 == stretches.len();
            let more = if is_last {
                left
            } else {
                left.min(stretches[index].len() - *share)
            };
            *share += more;
            left -= more;
        }
        let mut next = hunk.target.start;
        for (old, share) in stretches.iter().zip(shares) {
            if share == 0 {
                let (span, filler) = self.deletion(old)?;
                self.push(span, filler);
            } else {
                self.replace(old, next..next + share)?;
            }
            next += share;
        }
        Some(())
    }

    fn stretches(
        &self,
        words: &Range<usize>,
        is_plain: impl Fn(&str) -> bool,
    ) -> Vec<Range<usize>> {
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for index in words.clone() {
            match stretches.last_mut() {
                Some(last) if self.gap(index).is_some_and(&is_plain) => last.end += 1,
                _ => stretches.push(index..index + 1),
            }
        }
        stretches
    }

    fn insert(&mut self, index: usize, new: Range<usize>) {
        let first_clings = self.clings(&self.target[new.start]);
        // The next word, if no space leads up to it: `"word`, `(word`.
        let touching = self.tokens.get(index).filter(|next| {
            index == 0
                || (self.tokens[index - 1].reach == next.span.start
                    && next.kind != Kind::Punctuation)
        });
        match (
            index.checked_sub(1).map(|before| &self.tokens[before]),
            touching,
        ) {
            (Some(before), _)
                if touching.is_none() || before.kind != Kind::Punctuation || first_clings =>
            {
                let phrase = self.phrase(new);
                let lead = if first_clings { "" } else { " " };
                let trail = if touching.is_some() { " " } else { "" };
                self.push(
                    before.reach..before.reach,
                    &format!("{lead}{phrase}{trail}"),
                );
            }
            _ => self.prepend(index, new),
        }
    }

    fn prepend(&mut self, index: usize, new: Range<usize>) {
        let at = self.tokens[index].span.start;
        self.push(at..at, &(self.phrase(new) + " "));
    }

    fn replace(&mut self, old: &Range<usize>, new: Range<usize>) -> Option<()> {
        let mut span = self.span(old);
        let mut phrase = self.phrase(new.clone());
        let was_mark = |index: usize| self.tokens[index].kind == Kind::Punctuation;
        let follows_space = self.text[..span.start].ends_with(char::is_whitespace);
        if self.clings(&self.target[new.start]) && !clings(&self.tokens[old.start].word) {
            let spaces = self.spaces_before(old.start);
            // Punctuation cannot open a line, a sentence or an emphasis.
            if spaces == 0 && self.gap(old.start) != Some("") {
                return None;
            }
            span.start -= spaces;
        } else if self.clings(&self.target[new.start]) {
            span.start -= self.stray_spaces(old.start, &self.target[new.start]);
        } else if (was_mark(old.start) || self.tokens[old.start].kind == Kind::Ending)
            && old.start > 0
            && !follows_space
        {
            phrase.insert(0, ' ');
        }
        // A compound takes no word of grammar: `not-so-fresh` becomes `very fresh`.
        let is_parted = self.gap(old.end) == Some("-") && !has_content(&self.target[new.end - 1]);
        span.end += usize::from(is_parted);
        let runs_into_face = phrase.ends_with('.') && self.text[span.end..].starts_with([':', ';']);
        if is_parted || runs_into_face || self.touches_word(old) && was_mark(old.end - 1) {
            phrase.push(' ');
        }
        self.push(span, &phrase);
        Some(())
    }

    /// The bytes that go with deleted words, and what takes their place. `None` if they would leave a hole.
    fn deletion(&self, old: &Range<usize>) -> Option<(Range<usize>, &'static str)> {
        let Range { start, end } = self.span(old);
        let (before, after) = (self.spaces_before(old.start), self.spaces_after(old.end));
        let touches_word = self.touches_word(old);
        let is_attached_mark = old.start > 0
            && self.tokens[old.start].kind == Kind::Punctuation
            && self.tokens[old.start - 1].reach == start;
        match (before, after) {
            // Part of a compound goes with one of its hyphens.
            _ if self.gap(old.start) == Some("-") => Some((start - 1..end, "")),
            _ if self.gap(old.end) == Some("-") => Some((start..end + 1, "")),
            _ if is_attached_mark => Some((start..end, if touches_word { " " } else { "" })),
            (1.., _) if touches_word => Some((start..end, "")),
            (1, _) | (2.., 0) => Some((start - before..end, "")),
            (_, 1..) => Some((start..end + after, "")),
            (0, 0) => None,
        }
    }

    /// Adds an edit. One that only a space parts from the last joins it, so that "an awful" is accepted as a whole.
    fn push(&mut self, span: Range<usize>, replacement: &str) {
        if self.text[span.clone()] == *replacement {
            return;
        }
        match self.edits.last_mut() {
            Some(last) if span.start <= last.end || &self.text[last.end..span.start] == " " => {
                last.replacement
                    .push_str(&self.text[last.end..span.start.max(last.end)]);
                last.replacement.push_str(replacement);
                last.end = span.end;
            }
            _ => self.edits.push(Edit {
                start: span.start,
                end: span.end,
                replacement: replacement.to_owned(),
            }),
        }
    }
}
