//! What the fuzz targets share: a tiny whole pack, and the promises that every list of edits must keep.

mod toy;

use restyle_core::Edit;
use unicode_segmentation::UnicodeSegmentation;

pub use toy::toy_pack;

/// Panics unless the edits are ordered, disjoint and on grapheme boundaries, and leave line ends and markup alone.
pub fn check_edits<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) {
    let starts = text.grapheme_indices(true).map(|(start, _)| start);
    let boundaries: Vec<usize> = starts.chain([text.len()]).collect();
    let mut done = 0;
    for edit in edits {
        assert!(done <= edit.start && edit.start <= edit.end, "{edit:?}");
        assert!(boundaries.binary_search(&edit.start).is_ok(), "{edit:?}");
        assert!(boundaries.binary_search(&edit.end).is_ok(), "{edit:?}");
        for changed in [&text[edit.start..edit.end], &edit.replacement] {
            assert!(
                !changed.contains(|c: char| c.is_control() || "<>[]{}_|\\%".contains(c)),
                "{edit:?}"
            );
            // A disguised marker such as `me$$y` may go, and money may not.
            let follows_letter = |at| {
                changed.as_bytes()[..at]
                    .iter()
                    .rev()
                    .take(2)
                    .any(u8::is_ascii_alphabetic)
            };
            assert!(
                changed.match_indices('$').all(|(at, _)| follows_letter(at)),
                "{edit:?}"
            );
        }
        done = edit.end;
    }
}
