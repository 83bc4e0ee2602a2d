//! Finds the text that markup makes a link, a heading, a button or the like.

use std::ops::Range;

/// Whether `text[span]` begins a link's or an image's text, and ends one.
pub(super) fn is_linked(text: &str, span: Range<usize>) -> bool {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    before.ends_with('[') && after.starts_with(']')
        || before.ends_with('>') && after.starts_with("</a>")
}

/// Whether it is that, or ends an HTML element for a few words.
#[rustfmt::skip]
pub(super) fn is_caption(text: &str, span: Range<usize>) -> bool {
    let after = &text[span.end..];
    let closes = |name: &&str| after.strip_prefix("</").is_some_and(|tag| tag.starts_with(name));
    is_linked(text, span)
        || ["h1", "h2", "h3", "h4", "h5", "h6", "title", "td", "th", "dt", "li", "button", "label", "option", "summary",
            "caption"].iter().any(closes)
}
