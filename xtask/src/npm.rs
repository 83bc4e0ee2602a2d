//! Builds the npm package from `web/npm` and the page's own worker.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::process::{Run, root};
use crate::setup::node;
use crate::site;

/// What the package takes as it is, from the root of the workspace.
const COPIED: [&str; 4] = [
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "web/npm/README.md",
    "web/npm/package.json",
];
const WORKER: [&str; 3] = ["worker-main.js", "worker.js", "worker_bg.wasm"];

/// Takes the worker from the built page in `code`, and returns the path of the tarball.
pub fn pack(code: &Path) -> Result<PathBuf> {
    let folder = site::fresh_folder("npm")?;
    node::tool("tsc")?
        .args(["--project", "web/npm", "--outDir"])
        .arg(&folder)
        .run()?;
    let copied = COPIED.map(|file| root().join(file));
    for file in copied.into_iter().chain(WORKER.map(|file| code.join(file))) {
        fs::copy(&file, folder.join(file.file_name().unwrap_or_default()))?;
    }
    let tarball = node::npm()?
        .current_dir(&folder)
        .args(["pack", "--silent"])
        .read()?;
    Ok(folder.join(tarball))
}
