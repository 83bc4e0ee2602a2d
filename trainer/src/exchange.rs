//! A model outside its pack: read from a run, a pack or an exported folder, and written as either.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use restyle_core::pack::{Bits, Reader, Writer};
use restyle_core::{Error, MAX_PACK_BYTES, Pack};

use crate::model::Base;
use crate::packs::printable_error;

/// What a finished run holds.
const RUN_PACK: &str = "model.restyle";
const RUN_MODEL: &str = "model";
/// In an exported folder: the pack without its generator.
const OTHER_PARTS: &str = "restyle-parts.bin";

/// A generator in `f32`, and all the other parts of its pack.
pub struct Unpacked {
    generator: Base,
    other_parts: Writer,
}

impl Unpacked {
    /// A run gives its unquantized weights; a pack gives what quantization left of them.
    pub fn read(source: &Path) -> Result<Self> {
        let (parts, model) = if !source.is_dir() {
            (source.to_owned(), source.to_owned())
        } else if source.join(OTHER_PARTS).is_file() {
            (source.join(OTHER_PARTS), source.to_owned())
        } else if source.join(RUN_PACK).is_file() && source.join(RUN_MODEL).is_dir() {
            (source.join(RUN_PACK), source.join(RUN_MODEL))
        } else {
            bail!(
                "{} is neither a finished run (with {RUN_PACK} and {RUN_MODEL}/) nor an exported folder \
                 (with {OTHER_PARTS}); to start from a plain T5, use `restyle train --base`",
                source.display()
            );
        };
        let other_parts = other_parts(&parts).with_context(|| parts.display().to_string())?;
        let model = model
            .to_str()
            .with_context(|| format!("{} is not a Unicode path", model.display()))?;
        Ok(Self {
            generator: Base::load(model)?,
            other_parts,
        })
    }

    /// Writes a folder that Hugging Face transformers loads.
    pub fn export(self, folder: &Path) -> Result<()> {
        self.generator.save(folder)?;
        Ok(fs::write(
            folder.join(OTHER_PARTS),
            self.other_parts.finish()?,
        )?)
    }

    /// The bytes of a pack that is known to open.
    pub fn pack(mut self, bits: Bits) -> Result<Vec<u8>> {
        let Base {
            config, weights, ..
        } = &self.generator;
        self.other_parts
            .generator(config, weights, bits)
            .context("the weights cannot be stored")?;
        let bytes = self.other_parts.finish()?;
        let opened = Pack::from_bytes(&bytes).map_err(printable_error);
        opened.context("the weights do not suit the pack's other parts")?;
        Ok(bytes)
    }
}

fn other_parts(path: &Path) -> Result<Writer> {
    let (length, limit) = (fs::metadata(path)?.len(), MAX_PACK_BYTES);
    ensure!(length <= limit as u64, Error::TooLarge { limit });
    ensure!(path.is_file(), "it is not a file");
    let bytes = fs::read(path)?;
    let mut parts = Writer::from_pack(&Reader::open(&bytes).map_err(printable_error)?);
    parts.remove_generator();
    Ok(parts)
}

/// Has `write` make a file or folder out of sight, and moves it to `out` once it is whole.
pub fn create_whole(out: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let is_empty_folder = fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        is_empty_folder || out.symlink_metadata().is_err(),
        "{} already exists; remove it, or choose another --out",
        out.display()
    );
    let cannot_write = || format!("cannot write {}; choose another --out", out.display());
    let beside = out
        .parent()
        .filter(|parent| *parent != Path::new(""))
        .unwrap_or(Path::new("."));
    let staging = fs::create_dir_all(beside).and_then(|()| tempfile::tempdir_in(beside));
    let staging = staging.with_context(cannot_write)?;
    let staged = staging.path().join("out");
    write(&staged)?;
    fs::rename(staged, out).with_context(cannot_write)
}
