//! Plain text: an example is a line, or a paragraph where the file is hard-wrapped.

/// The examples of a text file, with white space not yet tidied.
///
/// Blank lines alone say nothing, since files of one-line examples have them too. Lines are
/// joined only when the file's line breaks mostly fall inside sentences.
pub fn read(text: &str, mut add: impl FnMut(&str)) {
    let Some(width) = wrap_width(text) else {
        return text.lines().for_each(add);
    };
    let mut paragraph = String::new();
    for (line, next) in line_breaks(text) {
        paragraph.push_str(line);
        let stops_early = ends_sentence(line) && 5 * reach(line, next) < 3 * width;
        if next.is_empty() || stops_early {
            add(&paragraph);
            paragraph.clear();
        } else if !ends_in_hyphen(line) {
            paragraph.push(' ');
        }
    }
}

pub fn ends_sentence(line: &str) -> bool {
    line.trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', '*', '_', ' '])
        .ends_with(['.', '!', '?', '…', '。'])
}

/// Whether a wrap has split a hyphenated word.
fn ends_in_hyphen(line: &str) -> bool {
    line.strip_suffix('-')
        .is_some_and(|rest| rest.ends_with(char::is_alphabetic))
}

/// Each line of text and the line after it, both trimmed. The second is empty where a block ends.
fn line_breaks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = text.lines().map(str::trim);
    lines
        .clone()
        .zip(lines.skip(1).chain([""]))
        .filter(|(line, _)| !line.is_empty())
}

/// How many characters `line` would have with the first word of `next` on it too.
fn reach(line: &str, next: &str) -> usize {
    line.chars().count() + 1 + next.chars().take_while(|c| !c.is_whitespace()).count()
}

/// The width in characters that `text` is wrapped at, if it is hard-wrapped.
fn wrap_width(text: &str) -> Option<usize> {
    let (mut blocks, mut finished_blocks) = (0, 0);
    let mut inner_lengths = Vec::new();
    let mut mid_sentence_reaches = Vec::new();
    for (line, next) in line_breaks(text) {
        if next.is_empty() {
            blocks += 1;
            finished_blocks += usize::from(ends_sentence(line) || line.ends_with(':'));
            continue;
        }
        inner_lengths.push(line.chars().count());
        if !ends_sentence(line) && !next.starts_with(char::is_uppercase) {
            mid_sentence_reaches.push(reach(line, next));
        }
    }
    let breaks = inner_lengths.len();
    if breaks == 0 || 2 * mid_sentence_reaches.len() < breaks {
        return None;
    }
    // Lower-case examples without full stops break "inside sentences" too. Unlike wrapped
    // prose, their lines stop short of the margin, and their blocks end no better than their lines.
    // A percentile, because a long link overruns any margin.
    let width = *inner_lengths.select_nth_unstable(breaks * 9 / 10).1;
    let at_margin = mid_sentence_reaches
        .iter()
        .filter(|&&reach| 10 * reach >= 9 * width)
        .count();
    let by_machine = 2 * at_margin >= breaks && 2 * finished_blocks >= blocks;
    let by_hand = blocks >= 2 && breaks <= 10 * blocks && 10 * finished_blocks >= 8 * blocks;
    (by_machine || by_hand).then_some(width)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn examples(text: &str) -> Vec<String> {
        let mut examples = Vec::new();
        read(text, |example| examples.push(example.trim().to_owned()));
        examples.retain(|example| !example.is_empty());
        examples
    }

    #[test]
    fn blank_rows_between_one_line_examples_change_nothing() {
        let punctuated = ["It was cold.", "We left early!", "Why?", "Never again."];
        let bare = [
            "the soup was cold",
            "the tea was weak",
            "the pie was dry",
            "the ham was old",
        ];
        for lines in [punctuated, bare] {
            assert_eq!(examples(&lines.join("\n")), lines);
            assert_eq!(examples(&lines.join("\n\n")), lines);
            let [a, b, c, d] = lines;
            assert_eq!(examples(&format!("{a}\n{b}\n \n{c}\n{d}\n\n")), lines);
        }
    }

    #[test]
    fn wrapped_paragraphs_are_joined() {
        let text = "Notes\n\nWe came for the soup, which a well-\nknown guide had praised, and waited\nfor an hour.\n\n\
                    The bread came first and it was dry.\nThe butter never came, though we had\nasked.\n";
        assert_eq!(
            examples(text),
            [
                "Notes",
                "We came for the soup, which a well-known guide had praised, and waited for an hour.",
                "The bread came first and it was dry. The butter never came, though we had asked."
            ]
        );
    }

    #[test]
    fn a_short_last_line_ends_a_paragraph_without_a_blank_row() {
        let text = "We came for the soup and waited for\nan hour.\nThe butter never came, though we had\nasked for it twice and then once more\nat last.";
        assert_eq!(examples(text).len(), 2);
        assert_eq!(
            examples(text)[0],
            "We came for the soup and waited for an hour."
        );
    }
}
