//! Finds closing delimiters in a block without ever reading the same stretch twice, however many are left open.

use rustc_hash::FxHashMap;

pub(super) struct Delimiters<'a> {
    text: &'a str,
    /// From an opening bracket or run of backticks to just past its partner.
    partners: FxHashMap<usize, usize>,
    /// The last answer of `find` for each needle.
    found: FxHashMap<&'static str, Option<usize>>,
}

impl<'a> Delimiters<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let mut partners = FxHashMap::default();
        let mut open: [Vec<usize>; 3] = Default::default();
        let mut last_run_of_length = FxHashMap::default();
        let mut at = 0;
        while at < bytes.len() {
            let mut length = 1;
            let family =
                usize::from(matches!(bytes[at], b'[' | b']')) + 2 * usize::from(bytes[at] > b']');
            match bytes[at] {
                b'(' | b'[' | b'{' => open[family].push(at),
                b')' | b']' | b'}' => {
                    partners.extend(open[family].pop().map(|start| (start, at + 1)))
                }
                b'`' => {
                    length = bytes[at..].iter().take_while(|&&b| b == b'`').count();
                    partners.extend(
                        last_run_of_length
                            .insert(length, at)
                            .map(|start| (start, at + length)),
                    );
                }
                _ => {}
            }
            at += length;
        }
        Self {
            text,
            partners,
            found: FxHashMap::default(),
        }
    }

    /// The offset just past the partner of the bracket or backticks at `at`.
    pub fn partner(&self, at: usize) -> Option<usize> {
        self.partners.get(&at).copied()
    }

    /// The offset just past the first `needle` (ASCII, in any case) from `from` on. `from` must not go back between calls.
    pub fn find(&mut self, needle: &'static str, from: usize) -> Option<usize> {
        let start = match self.found.get(needle) {
            Some(&known) if known.is_none_or(|start| start >= from) => known,
            _ => {
                let mut windows = self.text.as_bytes()[from..].windows(needle.len());
                let offset =
                    windows.position(|window| window.eq_ignore_ascii_case(needle.as_bytes()));
                let start = offset.map(|offset| from + offset);
                self.found.insert(needle, start);
                start
            }
        };
        start.map(|start| start + needle.len())
    }
}
