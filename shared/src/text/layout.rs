//! Finds the blocks of prose in a document, one line at a time: paragraphs, list items, headings and table rows.

use std::ops::Range;

use super::{listings, markup};

/// A paragraph longer than this ends at the next line that ends a sentence, so that a stream can be cut there.
const LONG_BLOCK: usize = 16 * 1024;
/// A paragraph longer than this ends at the next line end.
const LONGEST_BLOCK: usize = 64 * 1024;
/// The spaces by which Markdown indents code.
const CODE_INDENT: usize = 4;

/// What a line is to the blocks of prose. A block is rewritten the same alone as within its document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineRole {
    /// It holds no prose: a blank line, a rule, code, front matter.
    Verbatim,
    /// It is the first line of a block.
    Starts,
    /// It belongs to the block of the line before, as its next line or its underline.
    Continues,
}

/// Reads a document's lines in order, in constant memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout(State);

#[derive(Clone, Copy, Debug, Default)]
enum State {
    #[default]
    Top,
    /// The document opened with `---`.
    BelowTopRule,
    FrontMatter,
    Between,
    Paragraph {
        quoted: bool,
        /// The last line ended inside an HTML tag.
        in_tag: bool,
        bytes: usize,
    },
    Fence {
        mark: char,
        length: usize,
    },
    /// After a line of code without a fence, which was indented by so many bytes.
    Listing {
        indent: usize,
    },
    /// Inside an HTML comment or code element, until this text.
    Raw(&'static str),
}

impl Layout {
    /// Takes the next line, with its line end.
    pub fn read(&mut self, line: &str) -> LineRole {
        let bare = line.trim_start_matches('\u{feff}').trim();
        self.0 = match self.0 {
            State::Top if bare == "---" => State::BelowTopRule,
            State::BelowTopRule if is_setting(bare) => State::FrontMatter,
            State::FrontMatter if matches!(bare, "---" | "..." | "") => State::Between,
            State::Fence { mark, length } if closes_fence(bare, mark, length) => State::Between,
            State::Raw(closer) if bare.to_ascii_lowercase().contains(closer) => State::Between,
            State::FrontMatter | State::Fence { .. } | State::Raw(_) => self.0,
            State::Paragraph { .. } if is_underline(bare) => {
                self.0 = State::Between;
                return LineRole::Continues;
            }
            _ => return self.read_outside_code(line, bare),
        };
        LineRole::Verbatim
    }

    fn read_outside_code(&mut self, line: &str, bare: &str) -> LineRole {
        let prefix = Prefix::of(line);
        let content = line[prefix.length..].trim_end();
        if let Some(state) = opens_code(content) {
            self.0 = state;
            return LineRole::Verbatim;
        }
        if let Some(indent) = self.listing_indent(line, content) {
            self.0 = State::Listing { indent };
            return LineRole::Verbatim;
        }
        let was_in_tag =
            matches!(self.0, State::Paragraph { in_tag: true, .. }) && !bare.is_empty();
        let closes_tag = was_in_tag && bare.starts_with('>');
        if !closes_tag
            && (is_rule_or_blank(content) || is_link_definition(content) || is_directive(content))
        {
            self.0 = State::Between;
            return LineRole::Verbatim;
        }
        let stands_alone = prefix.heading || content.starts_with('|') || content.contains(" | ");
        let (role, quoted, bytes) = match self.0 {
            State::Paragraph { quoted, bytes, .. }
                if !stands_alone && !prefix.item && (quoted || !prefix.quoted || closes_tag) =>
            {
                (LineRole::Continues, quoted, bytes + line.len())
            }
            _ => (LineRole::Starts, prefix.quoted, line.len()),
        };
        let is_full =
            bytes > LONGEST_BLOCK || (bytes > LONG_BLOCK && content.ends_with(['.', '!', '?']));
        self.0 = if stands_alone || is_full {
            State::Between
        } else {
            let in_tag = match bare.rfind(['<', '>']) {
                Some(last) => bare[last..]
                    .strip_prefix('<')
                    .is_some_and(|tag| tag.starts_with(char::is_alphabetic)),
                None => was_in_tag && role == LineRole::Continues,
            };
            State::Paragraph {
                quoted,
                in_tag,
                bytes,
            }
        };
        role
    }

    /// The indentation of the listing that a line opens or goes on with.
    fn listing_indent(&self, line: &str, content: &str) -> Option<usize> {
        let own = line.len() - line.trim_start_matches([' ', '\t']).len();
        match self.0 {
            _ if content.is_empty() => None,
            State::Listing { indent }
                if own > indent || own >= CODE_INDENT || listings::is_report(content) =>
            {
                Some(indent)
            }
            _ => listings::is_listing(content).then_some(own),
        }
    }
}

pub(super) struct Block {
    /// Without the markers that open its first line, and without an underline.
    pub span: Range<usize>,
    /// It is one line with an underline, and so a heading.
    pub is_underlined: bool,
}

pub(super) fn blocks(text: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut layout = Layout::default();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        match (layout.read(line), blocks.last_mut()) {
            (LineRole::Verbatim, _) => {}
            (LineRole::Continues, Some(block)) if is_underline(line.trim()) => {
                block.is_underlined = text[block.span.clone()].lines().count() == 1;
            }
            (LineRole::Continues, Some(block)) => block.span.end = end,
            _ => {
                // The block keeps the last character before its content, since a combining mark may belong to it.
                let markers = line[..Prefix::of(line).length].char_indices().next_back();
                blocks.push(Block {
                    span: start + markers.map_or(0, |(last, _)| last)..end,
                    is_underlined: false,
                });
            }
        }
        start = end;
    }
    blocks
}

/// The indentation and Markdown markers at the start of a line.
#[derive(Default)]
struct Prefix {
    length: usize,
    quoted: bool,
    item: bool,
    heading: bool,
}

impl Prefix {
    fn of(line: &str) -> Prefix {
        let mut prefix = Prefix::default();
        let mut rest = line.trim_start_matches('\u{feff}');
        loop {
            rest = rest.trim_start();
            if let Some(quoted) = rest.strip_prefix('>') {
                prefix.quoted = true;
                rest = quoted;
                continue;
            }
            let (marker, after) = rest.split_once([' ', '\t']).unwrap_or_default();
            if (1..=6).contains(&marker.len()) && marker.bytes().all(|b| b == b'#') {
                prefix.heading = true;
                rest = after;
            } else if is_item_marker(marker) {
                prefix.item = true;
                let task = ["[ ] ", "[x] ", "[X] "]
                    .iter()
                    .find_map(|tick| after.strip_prefix(tick));
                rest = task.unwrap_or(after);
            } else {
                prefix.length = line.len() - rest.len();
                return prefix;
            }
        }
    }
}

pub(super) fn is_item_marker(marker: &str) -> bool {
    let is_number =
        |label: &str| (1..=3).contains(&label.len()) && label.bytes().all(|b| b.is_ascii_digit());
    matches!(marker, "-" | "*" | "+" | "•" | "◦" | "‣")
        || marker.strip_suffix(['.', ')']).is_some_and(is_number)
        || (marker.starts_with("[^") && marker.ends_with("]:"))
}

fn opens_code(content: &str) -> Option<State> {
    let mark = content.chars().next()?;
    if mark == '<' {
        return markup::unclosed_raw_element(content).map(State::Raw);
    }
    let info = content.trim_start_matches(mark);
    let length = content.len() - info.len();
    let is_fence = matches!(mark, '`' | '~') && length >= 3 && !info.contains(mark);
    (is_fence || content == "$$").then_some(State::Fence { mark, length })
}

fn closes_fence(bare: &str, mark: char, length: usize) -> bool {
    let marks = bare.trim_start_matches(['>', ' ', '\t']);
    marks.len() >= length && marks.chars().all(|c| c == mark)
}

/// Two dashes open a signature.
fn is_underline(bare: &str) -> bool {
    let is_all = |mark| bare.chars().all(|c| c == mark);
    bare.len() >= 3 && ['=', '-'].into_iter().any(is_all)
}

fn is_rule_or_blank(content: &str) -> bool {
    content.chars().all(|c| "-=*_|:+#~ \t".contains(c))
}

/// What opens a box in a manual: `:::tip`, `!!! note "Title"`, `.. image:: a.png`.
fn is_directive(content: &str) -> bool {
    let mut words = content.split(' ');
    match (words.next(), words.next(), words.next()) {
        (Some("!!!" | "???"), Some(kind), title) => {
            matches!(
                kind,
                "note" | "tip" | "info" | "warning" | "danger" | "example"
            ) && title.is_none_or(|title| title.starts_with('"'))
        }
        (Some(".."), Some(name), _) => name.ends_with("::"),
        _ => content.starts_with(":::"),
    }
}

/// `[label]: target "title"`
fn is_link_definition(content: &str) -> bool {
    let Some((label, target)) = content
        .strip_prefix('[')
        .and_then(|rest| rest.split_once("]:"))
    else {
        return false;
    };
    let title = target.split_whitespace().nth(1);
    !label.contains(']') && title.is_none_or(|title| title.starts_with(['"', '\'', '(']))
}

/// `key: value`, as the first line of front matter.
fn is_setting(bare: &str) -> bool {
    let is_key = |key: &str| {
        key.bytes()
            .all(|b| b.is_ascii_lowercase() || b == b'_' || b == b'-')
    };
    bare.split_once(':').is_some_and(|(key, _)| is_key(key))
}
