//! Reads a text file into what a text area can hold, and writes text back as that file was written.

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The name and conventions of the file that a draft came from.
#[derive(Clone, Debug, PartialEq)]
pub struct TextFile {
    pub name: String,
    has_byte_order_mark: bool,
    has_carriage_returns: bool,
}

impl Default for TextFile {
    fn default() -> Self {
        Self {
            name: "restyled.txt".to_owned(),
            has_byte_order_mark: false,
            has_carriage_returns: false,
        }
    }
}

impl TextFile {
    /// The file and its text with plain line feeds, or `None` if it is not UTF-8 text.
    pub fn decode(name: &str, bytes: &[u8]) -> Option<(Self, String)> {
        let whole = str::from_utf8(bytes)
            .ok()
            .filter(|text| !text.contains('\0'))?;
        let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
        let file = Self {
            name: name.to_owned(),
            has_byte_order_mark: text.len() < whole.len(),
            has_carriage_returns: text.contains("\r\n"),
        };
        Some((file, text.replace("\r\n", "\n").replace('\r', "\n")))
    }

    pub fn encode(&self, text: &str) -> String {
        let mark = if self.has_byte_order_mark {
            BYTE_ORDER_MARK
        } else {
            ""
        };
        let line_end = if self.has_carriage_returns {
            "\r\n"
        } else {
            "\n"
        };
        format!("{mark}{}", text.replace('\n', line_end))
    }
}
