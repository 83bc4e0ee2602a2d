//! What each line of a list or a chat opens with, where Markdown has no such marker: `(1)`, `b)`, `–`, `[10:02] Sam:`.

/// Lines open alike if their leads are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lead {
    /// A dash, a bracket, an arrow, an emoji or the like.
    Sign,
    /// A number or a letter that counts, or a time.
    Count,
    Speaker,
    /// A cell that a tab ends.
    Cell,
}

/// The most bytes that a speaker's name has.
const LONGEST_NAME: usize = 24;

/// Whether an item may be counted with `label`: one letter or digit, two digits, or a small Roman numeral.
pub(super) fn is_count(label: &str) -> bool {
    label.len() == 1 && label.starts_with(char::is_alphanumeric)
        || label.len() == 2 && label.parse::<u8>().is_ok()
        || is_roman(label)
}

pub(super) fn is_roman(label: &str) -> bool {
    matches!(
        label,
        "i" | "ii" | "iii" | "iv" | "v" | "vi" | "vii" | "viii" | "ix" | "x"
    )
}

impl Lead {
    /// Marks that every line of a wrapped quotation or comment has are none.
    pub fn of(line: &str) -> Option<Lead> {
        let line = line.trim_start_matches(['>', ' ', '\t']);
        let first = line.chars().next()?;
        let head = line.split(' ').next()?;
        let is_letter = head.strip_suffix([')', '.']).is_some_and(is_count);
        let is_sign = "-([<@".contains(first) && !line.starts_with("--")
            || !first.is_ascii() && !first.is_alphanumeric() && !"“‘«│".contains(first);
        if line.contains('\t') {
            Some(Lead::Cell)
        } else if is_sign {
            Some(Lead::Sign)
        } else if first.is_ascii_digit() && head.contains([':', '/'])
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
