//! Recognizes inline Markdown, HTML, entities, template fields and emoticons.

use super::delimiters::Delimiters;
use super::{emoticons, literal};

/// How a stretch of markup appears to the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Markup {
    /// Not at all.
    Hidden,
    /// Not at all, but it may end a sentence as an emoji does.
    Emoticon,
    /// As the end of a sentence.
    Wall,
    /// As a name: code and template fields.
    Field,
}

/// Elements whose content is not prose: opener, closer, and how they appear.
const RAW_ELEMENTS: [(&str, &str, Markup); 11] = [
    ("<!--", "-->", Markup::Hidden),
    ("<![cdata[", "]]>", Markup::Wall),
    ("<?", "?>", Markup::Field),
    ("<%", "%>", Markup::Field),
    ("<pre", "</pre>", Markup::Wall),
    ("<script", "</script>", Markup::Wall),
    ("<style", "</style>", Markup::Wall),
    ("<code", "</code>", Markup::Field),
    ("<kbd", "</kbd>", Markup::Field),
    ("<samp", "</samp>", Markup::Field),
    ("<tt", "</tt>", Markup::Field),
];

/// Square brackets around more than this many bytes, with no link target, hold prose and not a field.
const LONGEST_BRACKETED_FIELD: usize = 32;

/// The markup that starts at `at`, and where it ends.
pub(super) fn recognize(
    text: &str,
    at: usize,
    delimiters: &mut Delimiters,
) -> Option<(usize, Markup)> {
    let rest = &text[at..];
    let field = |end| (literal::compound_end(text, end), Markup::Field);
    match rest.as_bytes() {
        [b'`', ..] => {
            code_span(text, at, delimiters).map(|end| (with_ending(text, end), Markup::Field))
        }
        [b'<', b'3', ..] if ends_word(&rest[2..]) => Some((at + 2, Markup::Emoticon)),
        [b'<', ..] => element(text, at, delimiters),
        [b'{', ..] => delimiters.partner(at).map(field),
        [b'$' | b'#' | b'%' | b'@', b'{', ..] | [b'$' | b'%', b'(', ..] => {
            delimiters.partner(at + 1).map(field)
        }
        [b'!', b'[', ..] if has_target(text, at + 1, delimiters) => Some((at + 2, Markup::Hidden)),
        [b'[', ..] => bracketed(text, at, delimiters),
        [b']', b'(' | b'[', ..] => delimiters.partner(at + 1).map(|end| (end, Markup::Hidden)),
        [b'&', ..] if letter_entity_length(rest).is_some() => Some(field(at)),
        [b'&', ..] => entity_length(rest).map(|length| (at + length, Markup::Hidden)),
        [
            b'\\',
            b'*' | b'_' | b'`' | b'[' | b']' | b'<' | b'>' | b'#' | b'|' | b'!' | b'-',
            ..,
        ] => Some((at + 2, Markup::Hidden)),
        [b'|', ..] => Some((at + 1, Markup::Wall)),
        // Against a word, its bar would be a table's.
        [b':', b'|', ..] if text[..at].ends_with(' ') => Some((at + 2, Markup::Emoticon)),
        [b':' | b';' | b'=', ..] => {
            emoticons::length(rest).map(|length| (at + length, Markup::Emoticon))
        }
        _ => None,
    }
}

/// The closer of a comment or code element that `line` opens and does not close.
pub(super) fn unclosed_raw_element(line: &str) -> Option<&'static str> {
    let line = line.to_ascii_lowercase();
    RAW_ELEMENTS.iter().find_map(|&(opener, closer, _)| {
        let last = &line[line.rfind(opener)?..];
        // Fields such as `<code>` are often mentioned in passing, and must not swallow the rest of the document.
        let is_block = opens(last, opener) && !matches!(opener, "<code" | "<kbd" | "<samp" | "<tt");
        (is_block && !last.contains(closer)).then_some(closer)
    })
}

/// The length of the entity, such as `&amp;` or `&#39;`, that `rest` starts with.
pub(super) fn entity_length(rest: &str) -> Option<usize> {
    let name = rest.strip_prefix('&')?.bytes().take(32);
    let length = name
        .take_while(|b| b.is_ascii_alphanumeric() || *b == b'#')
        .count();
    (length >= 2 && rest[1 + length..].starts_with(';')).then_some(length + 2)
}

/// The same for an accented letter, such as `&eacute;`, which is part of a word.
pub(super) fn letter_entity_length(rest: &str) -> Option<usize> {
    let accents = ["acute;", "grave;", "uml;", "circ;", "tilde;", "cedil;"];
    entity_length(rest).filter(|&length| {
        accents
            .iter()
            .any(|accent| rest[..length].ends_with(accent))
    })
}

fn ends_word(rest: &str) -> bool {
    !rest.starts_with(char::is_alphanumeric)
}

fn opens(rest: &str, opener: &str) -> bool {
    let is_named = opener.ends_with(char::is_alphabetic);
    rest.get(..opener.len())
        .is_some_and(|head| head.eq_ignore_ascii_case(opener))
        && (!is_named
            || rest[opener.len()..]
                .chars()
                .next()
                .is_none_or(|c| c == '>' || c.is_whitespace()))
}

fn code_span(text: &str, at: usize, delimiters: &mut Delimiters) -> Option<usize> {
    let end = delimiters.partner(at)?;
    // Older typography opens quotations with backticks: `so' and ``so''. Then the partner opens the next one.
    let closer = match text[at..].bytes().take_while(|&b| b == b'`').count() {
        1 if !ends_word(&text[end..]) && text[..end - 1].ends_with(char::is_whitespace) => "'",
        2 if text[..end - 2].ends_with(char::is_whitespace) => "''",
        _ => return Some(end),
    };
    let is_quotation = delimiters.find(closer, at).is_some_and(|close| close < end);
    (!is_quotation).then_some(end)
}

/// The end of a code span with the ending that is run onto it, as in `` `Result`s ``.
fn with_ending(text: &str, end: usize) -> usize {
    let is_ending = |ending: &&str| text[end..].strip_prefix(ending).is_some_and(ends_word);
    end + ["s", "es", "ed", "ing"]
        .into_iter()
        .find(is_ending)
        .map_or(0, str::len)
}

fn element(text: &str, at: usize, delimiters: &mut Delimiters) -> Option<(usize, Markup)> {
    let rest = &text[at..];
    if let Some(&(opener, closer, markup)) =
        RAW_ELEMENTS.iter().find(|(opener, ..)| opens(rest, opener))
        && let Some(end) = delimiters.find(closer, at + opener.len())
    {
        return Some((end, markup));
    }
    let inside = rest[1..]
        .strip_prefix(['/', '!', '|', '@', '#'])
        .unwrap_or(&rest[1..]);
    if !inside.starts_with(char::is_alphabetic) {
        return None;
    }
    let length = tag_length(rest)?;
    let name = inside
        .split(|c: char| c == '>' || c == '/' || c.is_whitespace())
        .next()?;
    Some((at + length, tag_markup(&name.to_ascii_lowercase())))
}

fn tag_length(rest: &str) -> Option<usize> {
    let (mut quote, mut previous, mut nested) = (None, b'<', 0);
    for (index, byte) in rest.bytes().enumerate().skip(1) {
        match (quote, byte) {
            (None, b'>') => return Some(index + 1),
            (None, b'"' | b'\'') if previous == b'=' => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            // Giving up after a few keeps a line of unclosed tags linear.
            (Some(_), b'<') if nested < 4 => nested += 1,
            (_, b'<') => return None,
            _ => {}
        }
        previous = byte;
    }
    None
}

#[rustfmt::skip]
fn tag_markup(name: &str) -> Markup {
    match name {
        "a" | "abbr" | "b" | "big" | "cite" | "del" | "em" | "font" | "i" | "img" | "ins" | "mark" | "q" | "s" | "small"
        | "span" | "strike" | "strong" | "sub" | "sup" | "time" | "u" | "wbr" => Markup::Hidden,
        "article" | "aside" | "blockquote" | "body" | "br" | "button" | "caption" | "center" | "dd" | "details" | "div"
        | "dl" | "doctype" | "dt" | "figcaption" | "figure" | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"
        | "head" | "header" | "hr" | "html" | "label" | "li" | "link" | "main" | "meta" | "nav" | "ol" | "option" | "p"
        | "section" | "summary" | "table" | "tbody" | "td" | "tfoot" | "th" | "thead" | "title" | "tr" | "ul" => Markup::Wall,
        _ => Markup::Field,
    }
}

/// Whether the square bracket at `at` holds the text of a link.
fn has_target(text: &str, at: usize, delimiters: &Delimiters) -> bool {
    let is_target = |end: usize| {
        text[end..].starts_with(['(', '['])
            && !text[end..].starts_with("[]")
            && delimiters.partner(end).is_some()
    };
    delimiters.partner(at).is_some_and(is_target)
}

fn bracketed(text: &str, at: usize, delimiters: &Delimiters) -> Option<(usize, Markup)> {
    let end = delimiters.partner(at)?;
    let inside = &text[at + 1..end - 1];
    let is_wiki_link = inside.starts_with('[') && inside.ends_with(']');
    if has_target(text, at, delimiters) || (inside.len() > LONGEST_BRACKETED_FIELD && !is_wiki_link)
    {
        return None;
    }
    let is_note = inside.starts_with('^') || inside.bytes().all(|b| b.is_ascii_digit());
    let is_forum_tag = inside.starts_with('/') || matches!(inside, "b" | "i" | "u");
    Some((
        end,
        if is_note || is_forum_tag {
            Markup::Hidden
        } else {
            Markup::Field
        },
    ))
}
