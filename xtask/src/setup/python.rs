//! A Python virtual environment for linters, reference values and benchmark peers.

use std::path::PathBuf;

use anyhow::Result;

use super::{cache, system};
use crate::process::{Run, command};

/// Installs `requirements`, given as to pip, and returns the environment's interpreter.
pub fn with(requirements: &[&str]) -> Result<PathBuf> {
    apart("python", requirements)
}

/// As [`with`], in the environment `name`, for packages whose versions conflict with the usual ones.
pub fn apart(name: &str, requirements: &[&str]) -> Result<PathBuf> {
    let folder = cache()?.join(name);
    if !folder.join("bin/pip").exists() {
        let python = system::PYTHON.find_or_install()?;
        // Debian ships Python without the part that gives an environment its pip.
        let probe = command(&python).args(["-c", "import ensurepip"]).output()?;
        if !probe.status.success() {
            system::PYTHON.install()?;
        }
        command(python).args(["-m", "venv"]).arg(&folder).run()?;
    }
    let python = folder.join("bin/python");
    command(&python)
        .args(["-m", "pip", "install", "--quiet"])
        .args(requirements)
        .run()?;
    Ok(python)
}
