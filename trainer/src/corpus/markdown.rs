//! Markdown: an example is the prose of a paragraph, heading, list item or table cell.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::plain::ends_sentence;

/// The examples of a Markdown file. Code blocks, front matter, HTML and images are left out.
pub fn read(text: &str, mut add: impl FnMut(&str)) {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let mut block = String::new();
    let mut hidden_depth = 0;
    for event in Parser::new_ext(without_front_matter(text), options) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. }) => hidden_depth += 1,
            Event::End(TagEnd::Image) => hidden_depth -= 1,
            Event::End(TagEnd::CodeBlock) => {
                hidden_depth -= 1;
                finish(&mut block, &mut add);
            }
            _ if hidden_depth > 0 => {}
            Event::Text(words) => block.push_str(&words),
            // The backticks stay, so that the code is a placeholder in its sentence as it is in a rewrite.
            Event::Code(code) => block.extend(["`", &code.replace('`', "'"), "`"]),
            Event::SoftBreak | Event::HardBreak => block.push('\n'),
            Event::Start(tag) if !is_inline(tag.to_end()) => finish(&mut block, &mut add),
            Event::End(tag) if !is_inline(tag) => finish(&mut block, &mut add),
            _ => {}
        }
    }
}

/// pulldown-cmark's own option also hides prose between two rules further down a page.
fn without_front_matter(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n');
    let Some(first) = lines
        .next()
        .filter(|line| matches!(line.trim_end(), "---" | "+++"))
    else {
        return text;
    };
    let mut length = first.len();
    for line in lines {
        length += line.len();
        if line.trim_end() == first.trim_end() {
            return &text[length..];
        }
    }
    text
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(
        tag,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link
    )
}

/// A block whose lines all end sentences is a list of one-line examples, as in a text file.
fn finish(block: &mut String, add: &mut impl FnMut(&str)) {
    if block.lines().all(ends_sentence) {
        block.lines().for_each(add);
    } else {
        add(block);
    }
    block.clear();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_prose_is_an_example() {
        let page = "---\ntitle: Hidden\n---\n# Setting *up*\n\nRun `make` and open [the\npage](a.html).![logo](l.png)\n\n\
                    ```sh\nmake all\n```\n\n    indented code\n\n<div>\nmarkup\n</div>\n\n- One\n  - Two\n\n\
                    | Cell |\n|---|\n| Other |\n\nFirst line.\nSecond line.\n";
        let mut examples = Vec::new();
        read(page, |example| examples.push(example.replace('\n', " ")));
        assert_eq!(
            examples,
            [
                "Setting up",
                "Run `make` and open the page.",
                "One",
                "Two",
                "Cell",
                "Other",
                "First line.",
                "Second line."
            ]
        );
    }
}
