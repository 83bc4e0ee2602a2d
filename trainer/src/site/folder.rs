//! Writes a site to a folder, or over an earlier one.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use super::{CATALOG, Site, is_pack_name};

/// Marks a folder as one that `write` may update.
const MARK: &str = ".restyle-site";

impl Site {
    /// Refuses a folder with other contents. In an earlier site, removes the packs that are
    /// no longer listed, and leaves alone whatever its owner has added.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let shown = folder.display();
        let old =
            names_in(folder).with_context(|| format!("cannot use {shown} as the site's folder"))?;
        ensure!(
            old.iter().any(|name| name == MARK) || old.iter().all(|name| name.starts_with('.')),
            "{shown} is not empty and holds no restyle site; choose another --out"
        );
        let write = |name: &str, bytes: &[u8]| {
            let path = folder.join(name);
            fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
        };
        write(MARK, b"")?;
        // The list comes last, so that it never names a pack that is not there.
        for (name, bytes) in self.0.iter().filter(|(name, _)| *name != CATALOG) {
            write(name, bytes)?;
        }
        write(CATALOG, &self.0[CATALOG])?;
        for name in old
            .iter()
            .filter(|&name| is_pack_name(name) && !self.0.contains_key(name))
        {
            fs::remove_file(folder.join(name))
                .with_context(|| format!("cannot remove {name} from {shown}"))?;
        }
        Ok(())
    }
}

/// Creates the folder if need be.
fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    fs::create_dir_all(folder)?;
    fs::read_dir(folder)?
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
        .collect()
}
