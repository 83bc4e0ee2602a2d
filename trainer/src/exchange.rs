//! A model outside its pack: read from a run, a pack or an exported folder, and written as either.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use restyle_core::pack::{Bits, Reader, Writer};
use restyle_core::{Error, MAX_PACK_BYTES, Pack};

use crate::model::Base;
use crate::packs::printable_error;

/// What a finished run holds.
pub const RUN_PACK: &str = "model.restyle";
/// Its unquantized generators, each as a folder. An exported folder is the first, with any second inside it.
pub const RUN_MODELS: [&str; 2] = ["model", "model2"];
/// In an exported folder: the pack without its generator.
const OTHER_PARTS: &str = "restyle-parts.bin";

/// A pack's generators in `f32`, and all its other parts.
pub struct Unpacked {
    generators: Vec<Base>,
    other_parts: Writer,
}

impl Unpacked {
    /// A run gives its unquantized weights; a pack gives what quantization left of them.
    pub fn read(source: &Path) -> Result<Self> {
        let [first, second] = RUN_MODELS.map(|name| source.join(name));
        let (parts, folders) = if !source.is_dir() {
            (source.to_owned(), Vec::new())
        } else if source.join(OTHER_PARTS).is_file() {
            (source.join(OTHER_PARTS), vec![source.to_owned(), second])
        } else if source.join(RUN_PACK).is_file() && first.is_dir() {
            (source.join(RUN_PACK), vec![first, second])
        } else {
            bail!(
                "{} is neither a finished run (with {RUN_PACK} and model/) nor an exported folder \
                 (with {OTHER_PARTS}); to start from a plain T5, use `restyle train --base`",
                source.display()
            );
        };
        let named = || parts.display().to_string();
        let bytes = read_pack(&parts).with_context(named)?;
        let pack = Reader::open(&bytes)
            .map_err(printable_error)
            .with_context(named)?;
        let load = |folder: &PathBuf| {
            Base::load(
                folder
                    .to_str()
                    .with_context(|| format!("{} is not a Unicode path", folder.display()))?,
            )
        };
        let generators: Result<Vec<Base>> = match source.is_dir() {
            true => folders
                .iter()
                .filter(|folder| folder.is_dir())
                .map(load)
                .collect(),
            false => (0..pack.generators())
                .map(|index| Base::from_pack(&named(), &pack, index).with_context(named))
                .collect(),
        };
        Ok(Self {
            generators: generators?,
            other_parts: Writer::without_generators(&pack),
        })
    }

    /// Writes a folder that Hugging Face transformers loads.
    pub fn export(self, folder: &Path) -> Result<()> {
        for (generator, folder) in self
            .generators
            .iter()
            .zip([folder, &folder.join(RUN_MODELS[1])])
        {
            generator.save(folder)?;
        }
        Ok(fs::write(
            folder.join(OTHER_PARTS),
            self.other_parts.finish()?,
        )?)
    }

    /// The bytes of a pack that is known to open.
    pub fn pack(mut self, bits: Bits) -> Result<Vec<u8>> {
        for Base {
            config, weights, ..
        } in &self.generators
        {
            self.other_parts
                .generator(config, weights, bits)
                .context("the weights cannot be stored")?;
        }
        let bytes = self.other_parts.finish()?;
        let opened = Pack::from_bytes(&bytes).map_err(printable_error);
        opened.context("the weights do not suit the pack's other parts")?;
        Ok(bytes)
    }
}

pub fn read_pack(path: &Path) -> Result<Vec<u8>> {
    let (length, limit) = (fs::metadata(path)?.len(), MAX_PACK_BYTES);
    ensure!(length <= limit as u64, Error::TooLarge { limit });
    ensure!(path.is_file(), "it is not a file");
    Ok(fs::read(path)?)
}

/// Writes the pack that `make` gives to `out`, the value of `--out`, and says so.
pub fn create_pack(out: &Path, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
    let shown = out.display();
    create_whole(out, "--out", |file| {
        fs::write(file, make()?).with_context(|| format!("cannot write {shown}"))
    })?;
    let megabytes = fs::metadata(out)?.len() as f64 / 1e6;
    eprintln!("wrote {shown} ({megabytes:.1} MB)");
    Ok(())
}

/// Has `write` make a file or folder out of sight, and moves it to `out` once it is whole.
/// `flag` is the one that named `out`.
pub fn create_whole(out: &Path, flag: &str, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let is_empty_folder = fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        is_empty_folder || out.symlink_metadata().is_err(),
        "{} already exists; remove it, or choose another {flag}",
        out.display()
    );
    let cannot_write = || format!("cannot write {}; choose another {flag}", out.display());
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
