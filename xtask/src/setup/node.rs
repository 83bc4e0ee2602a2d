//! Node.js and the packages of the workspace's `package.json`.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::{once, system};
use crate::process::{Run, command, root};

/// `npm`, installed if need be.
pub fn npm() -> Result<Command> {
    Ok(command(system::NPM.find_or_install()?))
}

/// A program from the workspace's packages, such as `tsc`, installed if need be.
pub fn tool(name: &str) -> Result<Command> {
    let modules = root().join("node_modules");
    let lock = fs::read_to_string(root().join("package-lock.json"))?;
    once(&modules.join(".installed"), &lock, || {
        npm()?.args(["ci", "--no-audit", "--no-fund"]).run()
    })?;
    Ok(command(modules.join(".bin").join(name)))
}
