//! Programs from conda-forge, where the machine has micromamba.

use std::path::Path;

use anyhow::Result;

use crate::process::{Run, command, find_program};

pub fn is_available() -> bool {
    find_program(&["micromamba"]).is_some()
}

/// Installs `packages`, each with its version, into the folder `prefix`.
pub fn install(prefix: &Path, packages: &[&str]) -> Result<()> {
    command("micromamba")
        .args(["create", "--yes", "--quiet", "--channel", "conda-forge"])
        .arg("--prefix")
        .arg(prefix)
        .args(packages)
        .run()
}
