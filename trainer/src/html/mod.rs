//! Reports as single HTML files, with no script and nothing to fetch.

mod plot;

use restyle_core::text::align;

pub use self::plot::{Dot, curve, scatter};

const STYLE: &str = include_str!("report.css");

/// `text` as text, in an element or in a quoted attribute.
pub fn escape(text: &str) -> String {
    let entities = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
    ];
    entities
        .iter()
        .fold(text.to_owned(), |text, (mark, entity)| {
            text.replace(mark, entity)
        })
}

/// `body` is markup.
pub fn page(title: &str, body: &str) -> String {
    let title = escape(title);
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n{body}</html>\n"
    )
}

/// Cells are markup, and the first of each row is its heading.
pub fn table(head: &[String], rows: impl Iterator<Item = Vec<String>>) -> String {
    let head: String = head
        .iter()
        .map(|cell| format!("<th scope=\"col\">{cell}</th>"))
        .collect();
    let cell = |(column, cell): (usize, &String)| match column {
        0 => format!("<th scope=\"row\">{cell}</th>"),
        _ => format!("<td>{cell}</td>"),
    };
    let rows: String = rows
        .map(|row| {
            format!(
                "<tr>{}</tr>\n",
                row.iter().enumerate().map(cell).collect::<String>()
            )
        })
        .collect();
    format!("<div class=\"wide\"><table>\n<tr>{head}</tr>\n{rows}</table></div>\n")
}

/// A sentence with what a rewrite took out and put in.
pub fn marked_edits(before: &[String], after: &[String]) -> String {
    let (mut parts, mut copied) = (Vec::new(), 0);
    let mut add = |tag: &str, words: &[String]| {
        if !words.is_empty() {
            parts.push(format!("<{tag}>{}</{tag}>", escape(&words.join(" "))));
        }
    };
    for hunk in align(before, after) {
        add("span", &before[copied..hunk.source.start]);
        copied = hunk.source.end;
        add("del", &before[hunk.source]);
        add("ins", &after[hunk.target]);
    }
    add("span", &before[copied..]);
    parts.join(" ")
}
