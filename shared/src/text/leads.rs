//! What each line of a list or a chat opens with, where Markdown has no such marker: `(1)`, `b)`, `–`, `[10:02] Sam:`.

/// Lines open alike if their leads are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lead {
    /// A dash, a bracket, an arrow, an emoji or the like.
    Sign,
    /// A number or a letter that counts, or a time.
    Count,
    Speaker,
}

/// The most bytes that a speaker's name has.
const LONGEST_NAME: usize = 24;

impl Lead {
    /// Marks that every line of a wrapped quotation or comment has are none.
    pub fn of(line: &str) -> Option<Lead> {
        let line = line.trim_start_matches(['>', ' ', '\t']);
        let first = line.chars().next()?;
        let head = line.split(' ').next()?;
        let is_letter = head.len() == 2 && head.ends_with([')', '.']);
        let is_sign = "-([<@".contains(first) && !line.starts_with("--")
            || !first.is_ascii() && !first.is_alphanumeric() && !"“‘«│".contains(first);
        if is_sign {
            Some(Lead::Sign)
        } else if first.is_ascii_digit() && head.contains([':', '/', '\t'])
            || first.is_ascii_alphabetic() && is_letter
        {
            Some(Lead::Count)
        } else {
            let (name, _) = line.split_once(": ")?;
            let is_name = name.len() <= LONGEST_NAME && name.split(' ').count() <= 2;
            (is_name && first.is_alphabetic()).then_some(Lead::Speaker)
        }
    }
}
