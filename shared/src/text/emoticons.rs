//! Recognizes faces that are typed as marks and letters.

/// The most bytes of one that stands alone.
const LONGEST: usize = 8;

/// `:)`, `;-P` and short codes such as `:thumbs_up:`, which may touch a word.
pub(super) fn length(rest: &str) -> Option<usize> {
    const MOUTHS: &[u8] = b")(DPpOoS/";
    let is_code = |b: &u8| b.is_ascii_lowercase() || b.is_ascii_digit() || b"_+-".contains(b);
    let code = rest.bytes().skip(1).take(40).take_while(is_code).count();
    let length = match rest.as_bytes() {
        [b':', ..] if code > 0 && rest[1 + code..].starts_with(':') => code + 2,
        [_, b'-' | b'\'', mouth, ..] if MOUTHS.contains(mouth) => 3,
        [_, mouth, ..] if MOUTHS.contains(mouth) => 2,
        _ => return None,
    };
    (!rest[length..].starts_with(char::is_alphanumeric)).then_some(length)
}

/// Those that are faces only between spaces, such as `:@`, `xD` and `-_-`, and the `/s` of sarcasm. A last mark may follow.
pub(super) fn standing_length(text: &str, at: usize) -> Option<usize> {
    if at > 0 && !text[..at].ends_with(char::is_whitespace) {
        return None;
    }
    let head = text.as_bytes()[at..].iter().take(LONGEST + 1);
    let chunk = &text.as_bytes()[at..at + head.take_while(|b| b.is_ascii_graphic()).count()];
    let is_whole = !text[at + chunk.len()..].starts_with(|c: char| !c.is_whitespace());
    let face = match chunk {
        [face @ .., b'.' | b',' | b'!' | b'?'] => face,
        face => face,
    };
    (is_whole && (is_sideways(face) || is_upright(face))).then_some(face.len())
}

fn is_sideways(face: &[u8]) -> bool {
    let (mouths, mouth): (&[u8], _) = match face.strip_prefix(b">").unwrap_or(face) {
        b"):" | b"(:" | b"</3" | b"&lt;3" | b"&lt;/3" | b"/s" => return true,
        [b':' | b';', b'-' | b'\'', mouth @ ..] | [b':', mouth @ ..] => {
            (b")(][DPpOoSs/\\|*$@3xXc", mouth)
        }
        [b';' | b'=', mouth @ ..] => (b")(][DP/\\*", mouth),
        [b'x', mouth @ ..] => (b"D", mouth),
        _ => return false,
    };
    matches!(mouth, [first, more @ ..] if mouths.contains(first) && more.iter().all(|b| b == first))
}

fn is_upright(face: &[u8]) -> bool {
    let are_eyes = |left: &u8, right: &u8| {
        left.eq_ignore_ascii_case(right) && b"^-;><oOTxX*@".contains(left)
            || [*left, *right] == *b"><"
    };
    match face {
        b"\\o/" | b"*-*" | b"^-^" => true,
        [left, mouth @ .., right] if are_eyes(left, right) => {
            mouth == b"." || !mouth.is_empty() && mouth.iter().all(|&b| b == b'_')
        }
        _ => false,
    }
}

/// Whether an emoji is a face. Writers end a sentence with those, and use the others as words too.
pub(super) fn is_face(emoji: char) -> bool {
    matches!(emoji, '\u{1f600}'..='\u{1f644}' | '\u{1f910}'..='\u{1f92f}' | '\u{1f970}'..='\u{1f97a}')
}
