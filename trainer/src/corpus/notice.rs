//! The text of a `--notice`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::read_text;

/// The longest licences in common use are about a third of this.
const MOST_BYTES: usize = 100_000;

pub fn read_notice(path: &Path) -> Result<String> {
    let read = || {
        let text = read_text(path)?;
        ensure!(!text.trim().is_empty(), "no text in it");
        ensure!(
            text.len() <= MOST_BYTES,
            "a notice holds at most {MOST_BYTES} bytes"
        );
        Ok(text.trim_end().to_owned())
    };
    read().with_context(|| path.display().to_string())
}
