//! Cuts a block of prose into tokens, in one pass and on grapheme boundaries.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::abbreviations::keeps_dot;
use super::delimiters::Delimiters;
use super::markup::{self, Markup};
use super::token::{AMPERSAND, Gap, Kind, Setting, Token, is_apostrophe, normalize};
use super::{clitics, emoticons, literal};

/// The tokens of `text[block]`, with offsets into `text`.
pub(super) fn scan(text: &str, block: Range<usize>) -> Vec<Token> {
    let mut scanner = Scanner {
        text: &text[block.clone()],
        delimiters: Delimiters::new(&text[block.clone()]),
        at: 0,
        gap: Gap::Plain,
        in_underscores: false,
        tokens: Vec::with_capacity(16),
    };
    while let Some(c) = scanner.text[scanner.at..].chars().next() {
        scanner.step(c);
    }
    for token in &mut scanner.tokens {
        token.span = token.span.start + block.start..token.span.end + block.start;
        token.reach += block.start;
    }
    scanner.tokens
}

struct Scanner<'a> {
    text: &'a str,
    delimiters: Delimiters<'a>,
    at: usize,
    /// What has been passed since the last token.
    gap: Gap,
    /// Inside `_emphasis_`.
    in_underscores: bool,
    tokens: Vec<Token>,
}

impl Scanner<'_> {
    fn step(&mut self, c: char) {
        let next = self.at + c.len_utf8();
        if c.is_whitespace() {
            let gap = match c {
                '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Gap::LineEnd,
                // It parts cells, unless it only indents.
                '\t' if self.gap < Gap::LineEnd && !self.tokens.is_empty() => Gap::Wall,
                _ => Gap::Plain,
            };
            self.pass(next, gap);
        } else if let Some(length) = emoticons::standing_length(self.text, self.at) {
            self.pass(self.at + length, Gap::Face);
        } else if c.is_alphanumeric() {
            self.word();
        } else if self.text[self.at..].starts_with(AMPERSAND) && self.text[..self.at].ends_with(' ')
        {
            self.push(self.at + AMPERSAND.len(), Kind::Word, "and".to_owned());
        } else if let Some((end, markup)) =
            markup::recognize(self.text, self.at, &mut self.delimiters)
        {
            match markup {
                Markup::Hidden => self.hide(end),
                Markup::Emoticon => self.pass(end, Gap::Face),
                Markup::Wall => self.pass(end, Gap::Wall),
                Markup::Field => self.protect(end, Kind::Name),
            }
        } else if let Some((end, kind)) = literal::read_prefixed(self.text, self.at) {
            self.protect(end, kind);
        } else if c == '_' {
            self.underscores();
        } else if let Some(end) = clitics::detached_end(self.text, self.at) {
            self.push(end, Kind::Word, normalize(&self.text[self.at..end]));
        } else {
            self.symbol(c, next);
        }
    }

    fn word(&mut self) {
        let (mut end, kind) = literal::read(self.text, self.at);
        if kind != Kind::Word {
            return self.protect(end, kind);
        }
        let rest = &self.text[end..];
        if rest.starts_with('_') && !self.in_underscores {
            return self.protect(end + 1, Kind::Name);
        }
        let written = &self.text[self.at..end];
        let mut word = normalize(written);
        if let Some(after) = rest.strip_prefix('.')
            && !after.starts_with('.')
            && (keeps_dot(&self.text[..self.at], written, &word, after)
                || self.is_short_v(&word, after))
        {
            word.push('.');
            end += 1;
        }
        self.push(end, Kind::Word, word);
    }

    /// Whether it stands for "very" or "versus", and not for a list's fifth item.
    fn is_short_v(&self, word: &str, after: &str) -> bool {
        let follows_word = self.gap == Gap::Plain
            && self
                .tokens
                .last()
                .is_some_and(|last| last.kind == Kind::Word);
        word == "v"
            && follows_word
            && after.starts_with(' ')
            && self.text[self.at..].starts_with('v')
    }

    /// Underscores are emphasis if they come in pairs, and otherwise part of an identifier.
    fn underscores(&mut self) {
        let rest = &self.text[self.at..];
        let after = self.text.len() - rest.trim_start_matches('_').len();
        if rest.starts_with("_num_") {
            return self.protect(literal::compound_end(self.text, self.at + 5), Kind::Number);
        }
        if self.in_underscores || !self.text[after..].starts_with(char::is_alphanumeric) {
            self.in_underscores =
                !self.in_underscores && self.text[after..].starts_with(['*', '[', '"']);
            return self.hide(after);
        }
        let end = literal::compound_end(self.text, after);
        let is_closer = |close: usize| !self.text[close..].starts_with(char::is_alphanumeric);
        let is_special = matches!(
            &self.text[self.at..end],
            "__init" | "__main" | "__name" | "__file" | "__all"
        );
        if !is_special && self.delimiters.find("_", end).is_some_and(is_closer) {
            self.in_underscores = true;
            self.hide(after);
        } else {
            self.protect(
                self.text.len() - self.text[end..].trim_start_matches('_').len(),
                Kind::Name,
            );
        }
    }

    fn symbol(&mut self, c: char, next: usize) {
        let rest = &self.text[self.at..];
        let run_of = |marks: &[char]| &rest[..rest.len() - rest.trim_start_matches(marks).len()];
        let (length, word) = match c {
            '.' | '!' | '?' | '…' => {
                let run = run_of(&['.', '!', '?', '…']);
                // The `!` of an image that follows a full stop directly.
                let is_image =
                    run.len() > 1 && run.ends_with('!') && rest[run.len()..].starts_with('[');
                let run = &run[..run.len() - usize::from(is_image)];
                let mark = ["?", "!"].into_iter().find(|mark| run.contains(mark));
                (
                    run.len(),
                    mark.unwrap_or(if run == "." { "." } else { "..." }),
                )
            }
            '-' | '–' | '—' | '―' => {
                let run = run_of(&['-', '–', '—', '―']);
                (run.len(), if run == "-" { "-" } else { "--" })
            }
            '`' | '\'' if rest.chars().take(3).take_while(|&mark| mark == c).count() == 2 => {
                (2, "\"")
            }
            '`' => return self.hide(self.at + run_of(&[c]).len()),
            '"' | '“' | '”' | '„' | '«' | '»' => (c.len_utf8(), "\""),
            _ if is_apostrophe(c) => (c.len_utf8(), "'"),
            ',' | ';' | ':' | '/' | '&' | '+' | '=' | '@' => (run_of(&[c]).len(), &rest[..1]),
            '(' | ')' => (1, &rest[..1]),
            '$' | '%' | '¢'..='¥' | '₠'..='₿' | '°' | '‰' | '−' | '±' => {
                return self.protect(next, Kind::Number);
            }
            '。' | '！' | '？' | '؟' | '।' => return self.pass(next, Gap::Wall),
            _ if emoticons::is_face(c) => return self.pass(next, Gap::Face),
            '\u{2600}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}' => {
                return self.pass(next, Gap::Emoji);
            }
            '\\' => return self.pass(next, Gap::Plain),
            _ => return self.hide(next),
        };
        self.push(self.at + length, Kind::Punctuation, word.to_owned());
    }

    /// The first grapheme boundary from `end` on.
    fn boundary(&self, end: usize) -> usize {
        let bytes = self.text.as_bytes();
        if bytes[end - 1].is_ascii() && bytes.get(end).is_none_or(u8::is_ascii) {
            return end;
        }
        let mut starts = self.text[self.at..]
            .grapheme_indices(true)
            .map(|(offset, _)| self.at + offset);
        starts.find(|&start| start >= end).unwrap_or(bytes.len())
    }

    fn pass(&mut self, end: usize, gap: Gap) {
        self.gap = self.gap.max(gap);
        self.at = self.boundary(end);
    }

    fn hide(&mut self, end: usize) {
        let start = self.at;
        self.at = self.boundary(end);
        if let Some(last) = self.tokens.last_mut().filter(|last| last.reach == start) {
            last.reach = self.at;
        }
    }

    fn protect(&mut self, end: usize, kind: Kind) {
        self.push(end, kind, String::new());
    }

    fn push(&mut self, end: usize, kind: Kind, word: String) {
        let boundary = self.boundary(end);
        let mut token = Token {
            span: self.at..boundary,
            reach: boundary,
            kind,
            word,
            gap: std::mem::replace(&mut self.gap, Gap::Plain),
            is_quoted: false,
            setting: Setting::Prose,
        };
        // A token that had to grow to a boundary holds more than its normal form says.
        if boundary != end {
            token.protect(Kind::Name);
        } else if token.is_protected() {
            token.protect(kind);
        }
        self.tokens.push(token);
        self.at = boundary;
    }
}
