//! Tells words from what only looks like them: links, addresses, handles, paths, identifiers and numbers.

use unicode_normalization::char::is_combining_mark;

use super::token::{APOSTROPHES, Kind, is_apostrophe, with_apostrophes};
use super::{clitics, english, markup};

/// Anything longer, in bytes, is not a word.
const LONGEST_WORD: usize = 48;
/// The longest run of symbols that can open or join the pieces of a literal, as `../../` does.
const LONGEST_JOINT: usize = 16;
/// How many bytes back an emphasis is looked for.
const LONGEST_EMPHASIS: usize = 200;

/// Reads the word or literal that starts with a letter or digit at `at`. Returns its end and kind.
pub(super) fn read(text: &str, at: usize) -> (usize, Kind) {
    let end = compound_end(text, at);
    let written = &text[at..end];
    if written.len() <= LONGEST_WORD && is_word(&with_apostrophes(written)) {
        return match &text.as_bytes()[end..] {
            [b'/', ..] if written == "w" => (end + 1, Kind::Word),
            [b'/', b' ' | b'\n' | b'\r' | b'.' | b',', ..] | [b'/'] => (end + 1, Kind::Name),
            [b'+', b'+', ..] => (end + 2, Kind::Name),
            [b'#', ..] if written.len() == 1 => (end + 1, Kind::Name),
            [b'(', ..] => call_end(text, end).map_or((end, Kind::Word), |end| (end, Kind::Name)),
            [b'=', b'"' | b'\'', ..] => (address_end(text, end + 2), Kind::Name),
            [b'*', b'*', ..] if written.len() <= 2 && !follows_emphasis(&text[..at]) => {
                (end + stars(&text[end..]), Kind::Word)
            }
            _ => (end, Kind::Word),
        };
    }
    // The corpora of style transfer write numbers as `num_num` and `num_extend`.
    let is_number =
        written.starts_with(char::is_numeric) || matches!(written, "num_num" | "num_extend");
    let is_address = written.contains(['/', '\\', '@'])
        || written.starts_with("www.")
        || (written.contains('.') && text[end..].starts_with(['/', '?']));
    match (is_address, is_number && !written.contains('@')) {
        (_, true) if !written.contains('.') || !is_address => (end, Kind::Number),
        (true, _) => (address_end(text, end), Kind::Name),
        _ => (call_end(text, end).unwrap_or(end), Kind::Name),
    }
}

/// Reads a literal that opens with symbols: `@handle`, `#tag`, `/path`, `.dotfile`, `--flag`, `%s`, `$HOME`, `-5`.
pub(super) fn read_prefixed(text: &str, at: usize) -> Option<(usize, Kind)> {
    let symbols = text[at..].bytes().take(LONGEST_JOINT);
    let length = symbols.take_while(|b| b"@#$%\\/~.:-+".contains(b)).count();
    let (prefix, body) = text[at..].split_at(length);
    let first = body
        .chars()
        .next()
        .filter(|&c| c.is_alphanumeric() || c == '_')?;
    let before = text[..at].chars().next_back();
    let stands_free = before.is_none_or(|c| c.is_whitespace() || "([*\"“'‘".contains(c));
    let is_path = prefix.contains(['/', '\\']) && !before.is_some_and(char::is_alphanumeric);
    let kind = match prefix {
        "$" | "#" | "-$" | "~$" | "$." if first.is_numeric() => Kind::Number,
        "-" | "+" | "." | "~" if first.is_numeric() && stands_free => Kind::Number,
        "@" | "#" | "$" | "%" | "%." | "%-" | "%+" | "%%" => Kind::Name,
        "." | ":" | "::" | "--" if stands_free && first.is_lowercase() => Kind::Name,
        "-" if stands_free && first_word(body).len() < 3 && !is_bullet(&text[..at], body) => {
            Kind::Name
        }
        _ if is_path => return Some((address_end(text, at + length), Kind::Name)),
        _ => return None,
    };
    let end = compound_end(text, at + length + usize::from(first == '_'));
    Some((end, kind))
}

/// Whether a dash between these opens a line of prose, as in `-I liked it`, and no flag, as in `-i ignores case`.
fn is_bullet(before: &str, after: &str) -> bool {
    let (word, rest) = after.split_at(first_word(after).len());
    let rest = rest.strip_prefix(' ').unwrap_or(rest);
    let opens = match word {
        "i" => rest.starts_with(is_apostrophe) || english::is_auxiliary(first_word(rest)),
        "A" | "An" | "No" | "So" | "an" | "no" | "so" => true,
        _ => english::opens_subject(&word.to_lowercase()),
    };
    opens
        && rest.starts_with(|c: char| c.is_lowercase() || is_apostrophe(c))
        && before
            .trim_end_matches([' ', '\t'])
            .chars()
            .next_back()
            .is_none_or(|c| c == '\n')
}

/// The end of the letters and digits from `at` on, with all that single joints tie to them: `a_b.c-d`.
pub(super) fn compound_end(text: &str, at: usize) -> usize {
    // Scripts written without spaces run straight into Latin words, which stay words of their own.
    let is_wide = |c: char| c >= '\u{2e80}' && !('\u{fb00}'..='\u{fb06}').contains(&c);
    let wide = text[at..].starts_with(|c: char| is_wide(c) && c.is_alphanumeric());
    let is_part = |c: char| {
        c.is_ascii_alphanumeric() && !wide
            || !c.is_ascii() && (is_combining_mark(c) || c.is_alphanumeric() && is_wide(c) == wide)
    };
    let mut end = at;
    loop {
        end += text[end..]
            .find(|c| !is_part(c))
            .unwrap_or(text.len() - end);
        if let Some(length) = markup::letter_entity_length(&text[end..]) {
            end += length;
            continue;
        }
        match joint_length(text, at, end) {
            Some(length) if text[end + length..].starts_with(char::is_alphanumeric) => {
                end += length
            }
            _ => return end,
        }
    }
}

/// The length of the symbols at `at`, if they can tie the compound that began at `start` to more letters.
fn joint_length(text: &str, start: usize, at: usize) -> Option<usize> {
    let (before, rest) = (&text[start..at], &text[at..]);
    let first = rest.chars().next()?;
    if let Some(length) = markup::entity_length(rest) {
        let entity = &rest[..length];
        let is_inner = entity == "&shy;" || APOSTROPHES.contains(&entity);
        return is_inner.then_some(length);
    }
    if is_apostrophe(first) || matches!(first, '‐' | '‑' | '\u{ad}') {
        return Some(first.len_utf8());
    }
    if first == '`' {
        return clitics::ending_length(&rest[1..]).map(|_| 1);
    }
    if first == ',' || first == '–' {
        let length = first.len_utf8();
        return (before.ends_with(char::is_numeric)
            && rest[length..].starts_with(char::is_numeric))
        .then_some(length);
    }
    if first == '*' {
        // A censored word such as `f**k` or `bullsh*t`, unless the stars close an emphasis.
        let is_censored = match before.len() {
            0 => false,
            1 | 2 => !text[..start].ends_with('*'),
            _ => before.chars().all(char::is_alphabetic) && !follows_emphasis(&text[..start]),
        };
        return is_censored.then(|| stars(rest));
    }
    if rest.starts_with("->") {
        return Some(2);
    }
    let symbols = rest.bytes().take(LONGEST_JOINT);
    let joint = &rest[..symbols
        .take_while(|b| b"._-/\\@:+=&#%~^$".contains(b))
        .count()];
    let ties = match joint {
        "" => false,
        // A missing space between sentences: `awful.The`.
        "." => !(before.ends_with(char::is_lowercase) && opens_sentence(&rest[1..])),
        "::" => true,
        _ => joint.len() == 1 || joint.contains(['/', '\\', '_', '=', '@']),
    };
    ties.then_some(joint.len())
}

/// How many stars `text` starts with.
fn stars(text: &str) -> usize {
    let start = text.bytes().take(LONGEST_JOINT);
    start.take_while(|&b| b == b'*').count()
}

/// Whether stars open a word shortly before the end of `text`.
fn follows_emphasis(text: &str) -> bool {
    let mut words = text.as_bytes()[text.len().saturating_sub(LONGEST_EMPHASIS)..]
        .split(|&b| b != b'*' && !b.is_ascii_alphanumeric());
    words.any(|word| word.starts_with(b"*"))
}

/// The plain letters that `text` starts with.
fn first_word(text: &str) -> &str {
    let start = text.bytes().take(LONGEST_WORD);
    &text[..start.take_while(u8::is_ascii_alphabetic).count()]
}

fn opens_sentence(rest: &str) -> bool {
    let (word, after) = rest.split_at(first_word(rest).len());
    word.starts_with(char::is_uppercase)
        && after.starts_with([' ', '\'', '’'])
        && english::is_function_word(&word.to_ascii_lowercase())
}

fn is_word(written: &str) -> bool {
    let is_inner = |c| is_apostrophe(c) || matches!(c, '-' | '‐' | '‑' | '*');
    let is_letter = |piece: &str| piece.len() == 1 && piece.starts_with(char::is_alphabetic);
    written
        .chars()
        .all(|c| c.is_alphabetic() || is_inner(c) || is_combining_mark(c))
        || matches!(written, "and/or" | "w/o" | "b/c")
        || english::is_rebus(written)
        || (written.split('.').all(is_letter) && !written.ends_with(['c', 'h', 'o']))
}

/// The end of the arguments in `name(arguments)`.
fn call_end(text: &str, at: usize) -> Option<usize> {
    let inside = text[at..].strip_prefix('(')?.bytes().take(LONGEST_WORD);
    let length = inside.take_while(|&b| b != b')' && b != b' ').count();
    (text.as_bytes().get(at + 1 + length) == Some(&b')')).then_some(at + length + 2)
}

/// The end of a link or path that reaches at least to `at`, without the punctuation of the sentence around it.
fn address_end(text: &str, at: usize) -> usize {
    let mut depth = 0usize;
    let mut end = at;
    for (offset, c) in text[at..].char_indices() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ')' | ']' | '}' | '<' | '>' | '"' | '`' | '|' => break,
            _ if c.is_whitespace()
                || !(c.is_ascii() || c.is_alphanumeric() || is_combining_mark(c)) =>
            {
                break;
            }
            _ => {}
        }
        if !".,;:!?'*_~([{".contains(c) {
            end = at + offset + c.len_utf8();
        }
    }
    end
}
