//! Opens packs, from files and from this binary, and makes what they say safe to print.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use restyle_core::pack::MAX_PACK_BYTES;
use restyle_core::{Card, Error, Pack};
use safetensors::SafeTensors;

/// The bytes of each pack in `static/`.
pub static SHIPPED: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// Opens a pack file. One past the size limit is refused before it is read.
pub fn open(path: &Path) -> Result<Pack> {
    let read = || {
        let file = File::open(path).context("cannot be opened")?;
        let (length, limit) = (file.metadata()?.len(), MAX_PACK_BYTES);
        ensure!(length <= limit as u64, Error::TooLarge { limit });
        // A pipe or a device has no length to go by.
        let mut bytes = Vec::with_capacity(length as usize);
        file.take(limit as u64 + 1)
            .read_to_end(&mut bytes)
            .context("cannot be read")?;
        Pack::from_bytes(&bytes).map_err(printable_error)
    };
    read().with_context(|| path.display().to_string())
}

fn shipped_bytes() -> Result<&'static [&'static [u8]]> {
    ensure!(
        !SHIPPED.is_empty(),
        "this build of restyle holds no packs; name a .restyle file, or build with the `shipped` feature"
    );
    Ok(SHIPPED)
}

/// The packs in this binary, each opened when it is reached.
pub fn shipped() -> Result<impl Iterator<Item = Result<Pack>>> {
    Ok(shipped_bytes()?
        .iter()
        .map(|bytes| Ok(Pack::from_bytes(bytes)?)))
}

/// The first pack in this binary that can write `style`.
pub fn shipped_with(style: &str) -> Result<Pack> {
    Ok(Pack::from_bytes(shipped_bytes_with(style)?)?)
}

/// That pack's bytes. Only cards are read to find it.
pub fn shipped_bytes_with(style: &str) -> Result<&'static [u8]> {
    let mut known = Vec::new();
    for bytes in shipped_bytes()? {
        let card: Card =
            serde_json::from_slice(SafeTensors::deserialize(bytes)?.tensor("card")?.data())?;
        if card
            .targets()
            .any(|target| target.to_lowercase() == style.to_lowercase())
        {
            return Ok(bytes);
        }
        known.extend(card.targets().cloned());
    }
    Err(anyhow!(
        "no shipped pack has the style {style:?}; choose one of: {}, or name a pack of your own with --pack",
        known.join(", ")
    ))
}

/// An error whose message may quote a pack.
pub fn printable_error(error: Error) -> anyhow::Error {
    anyhow!(printable(&error.to_string()))
}

/// `text` on one line, with whatever could steer a terminal written as a JSON escape.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders {
            safe.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            safe.push(c);
        }
    }
    safe
}
