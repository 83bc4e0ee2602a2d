//! Installs what a task needs and the machine lacks. All but system packages go into one cache folder.

mod conda;
pub mod cuda;
pub mod node;
pub mod python;
pub mod system;
pub mod wasm;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

/// Where tools are installed: `RESTYLE_CACHE`, or `~/.cache/restyle`.
pub fn cache() -> Result<PathBuf> {
    let folder = env::var_os("RESTYLE_CACHE")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cache/restyle")))
        .context("there is no home folder; set RESTYLE_CACHE to a folder for tools")?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(std::path::absolute(folder)?)
}

/// Runs `install` unless the file `stamp` shows that it has succeeded for the same `request`.
pub fn once(stamp: &Path, request: &str, install: impl FnOnce() -> Result<()>) -> Result<()> {
    if fs::read_to_string(stamp).is_ok_and(|done| done == request) {
        return Ok(());
    }
    install()?;
    Ok(fs::write(stamp, request)?)
}
