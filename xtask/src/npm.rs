//! Builds the npm package from `web/npm` and the page's own worker.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::process::{Run, root};
use crate::setup::node;
use crate::site;

/// What the package takes as it is, from the root of the workspace.
const COPIED: [&str; 7] = [
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "web/npm/README.md",
    "web/npm/package.json",
    "web/dist/worker-main.js",
    "web/dist/worker.js",
    "web/dist/worker_bg.wasm",
];

/// Returns the path of the tarball.
pub fn pack() -> Result<PathBuf> {
    site::build_code()?;
    let folder = site::fresh_folder("npm")?;
    node::tool("tsc")?
        .args(["--project", "web/npm", "--outDir"])
        .arg(&folder)
        .run()?;
    for file in COPIED.map(|file| root().join(file)) {
        fs::copy(&file, folder.join(file.file_name().unwrap_or_default()))?;
    }
    let tarball = node::npm()?
        .current_dir(&folder)
        .args(["pack", "--silent"])
        .read()?;
    Ok(folder.join(tarball))
}
