//! One word of the model's, and where it lies in the user's text.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::{NAME, NUMBER, is_terminal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Punctuation,
    Number,
    Name,
    /// Capitals that would be a name, but that a set phrase writes out.
    Initials,
    /// The `'s` of a name.
    Ending,
}

/// The strongest thing that lies between a token and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Plain,
    Emoji,
    /// An emoticon, or an emoji that is a face.
    Face,
    LineEnd,
    /// Markup that no sentence crosses, such as `</p>` or the bar between table cells.
    Wall,
}

/// The kind of line that a token stands in, where its block's shape shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Prose,
    /// A heading with a line of `=` or `-` under it.
    Underlined,
    /// A row of a table that spaces align.
    Row,
    /// A line of an email's header.
    Field,
    /// A letter's salutation or sign-off.
    Courtesy,
    Signature,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub span: Range<usize>,
    /// The end of the markup that clings to its right, as in `word**`: the first place where a word may be inserted.
    pub reach: usize,
    pub kind: Kind,
    /// Its normal form.
    pub word: String,
    pub gap: Gap,
    /// It lies within quotation marks, or is the closing one.
    pub is_quoted: bool,
    pub setting: Setting,
}

impl Token {
    pub fn written<'a>(&self, text: &'a str) -> &'a str {
        &text[self.span.clone()]
    }

    /// Hides the token behind the placeholder of `kind`.
    pub fn protect(&mut self, kind: Kind) {
        self.kind = kind;
        self.word = if kind == Kind::Number { NUMBER } else { NAME }.to_owned();
    }

    /// Grows over the token that follows.
    pub fn absorb(&mut self, next: &Token) {
        self.span.end = next.span.end;
        self.reach = next.reach;
    }

    pub fn is_protected(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Name)
    }

    /// Whether it can end a sentence, as a last mark or an abbreviation can.
    pub fn is_stop(&self) -> bool {
        is_terminal(&self.word) || self.word.ends_with('.')
    }

    /// Whether it is an `@name` or a `[note]`, which may stand before a sentence without being part of it.
    pub fn is_tag(&self, text: &str) -> bool {
        self.kind == Kind::Name && self.written(text).starts_with(['@', '['])
    }

    /// Whether it is an `@name`, or several.
    pub fn is_handle(&self, text: &str) -> bool {
        self.kind == Kind::Name && self.written(text).starts_with('@')
    }

    /// Whether it is a `#topic`, an `@name` or a link, which may follow a post without being part of its last sentence.
    pub fn is_pointer(&self, text: &str) -> bool {
        let written = self.written(text);
        self.kind == Kind::Name && (written.starts_with(['#', '@']) || written.contains("://"))
    }

    /// Whether a face or another emoji lies before it, on the line of the token before.
    pub fn follows_emoji(&self) -> bool {
        matches!(self.gap, Gap::Emoji | Gap::Face)
    }

    /// Whether nothing at all lies between this token and `next`.
    pub fn touches(&self, next: &Token) -> bool {
        self.span.end == next.span.start
    }

    /// Whether only white space, or nothing, lies between this token and `next`.
    pub fn adjoins(&self, next: &Token, text: &str) -> bool {
        text[self.span.end..next.span.start].trim().is_empty()
    }
}

/// The tokens on each line that has some.
pub(super) fn lines(text: &str, tokens: &[Token]) -> Vec<Range<usize>> {
    let shares_line = |last: &Token, next: &Token| {
        next.gap < Gap::LineEnd || !text[last.span.end..next.span.start].contains(['\n', '\r'])
    };
    let mut end = 0;
    let range = |line: &[Token]| {
        end += line.len();
        end - line.len()..end
    };
    tokens.chunk_by(shares_line).map(range).collect()
}

/// Gives a line its setting, and lets no sentence run into it or out of it.
pub(super) fn set_apart(tokens: &mut [Token], line: Range<usize>, setting: Setting) {
    for edge in [line.start, line.end] {
        if let Some(first) = tokens.get_mut(edge) {
            first.gap = Gap::Wall;
        }
    }
    for token in &mut tokens[line] {
        token.setting = setting;
    }
}

/// The letter case of a written word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Lower,
    /// `Word`, `Word-Word`, and a single capital.
    Title,
    Upper,
    /// `iPhone`, `McAllister`.
    Mixed,
}

impl Shape {
    pub fn of(written: &str) -> Shape {
        let written = with_apostrophes(written);
        let written = written.trim_start_matches(is_apostrophe);
        let (mut capitals, mut small, mut inner) = (0, 0, false);
        let mut previous = ' ';
        for c in written.chars() {
            capitals += usize::from(c.is_uppercase());
            small += usize::from(c.is_lowercase());
            inner |= c.is_uppercase() && previous.is_alphabetic();
            previous = c;
        }
        match (capitals, small) {
            (0, _) => Shape::Lower,
            (2.., 0) => Shape::Upper,
            _ if inner || !written.starts_with(char::is_uppercase) => Shape::Mixed,
            _ => Shape::Title,
        }
    }
}

/// Whether the shift key may have been let go a letter late, as in `THanks`. `PCs` is a plural.
pub(super) fn has_late_shift(written: &str) -> bool {
    let (head, tail) = written.split_at_checked(2).unwrap_or_default();
    Shape::of(head) == Shape::Upper
        && Shape::of(tail) == Shape::Lower
        && !matches!(tail, "" | "s" | "'s" | "’s")
}

pub(super) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | 'ʼ' | '´')
}

/// Between words it is read as "and", and never changed.
pub(super) const AMPERSAND: &str = "&amp;";
/// Other ways to write an apostrophe within a word.
pub(super) const APOSTROPHES: [&str; 7] = [
    "&#39;", "&#039;", "&#x27;", "&#8217;", "&apos;", "&rsquo;", "`",
];

/// `written` with a plain apostrophe for each of those.
pub(super) fn with_apostrophes(written: &str) -> Cow<'_, str> {
    let plain = |word: String, other: &&str| word.replace(other, "'");
    match written.contains(['&', '`']) {
        true => APOSTROPHES.iter().fold(written.to_owned(), plain).into(),
        false => written.into(),
    }
}

/// The normal form of a written word.
pub(super) fn normalize(written: &str) -> String {
    let written = with_apostrophes(written);
    if written.is_ascii() {
        return written.to_ascii_lowercase();
    }
    let plain = |c| match c {
        '‐' | '‑' => '-',
        c if is_apostrophe(c) => '\'',
        c => c,
    };
    written.to_lowercase().nfc().map(plain).collect()
}
