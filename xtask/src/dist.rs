//! Builds the release archive: one binary with the editor and the shipped packs, and their licences.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{Run, command, root};
use crate::site;

/// What goes into the archive as it is in the repository.
const COPIED: [&str; 6] = [
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "configs",
    "docs",
    "examples",
];

/// Builds the archive and returns its path.
pub fn build() -> Result<PathBuf> {
    site::build_code()?;
    command("cargo")
        .args(["build", "--release", "--locked", "--bin", "restyle"])
        .run()?;
    let metadata = metadata()?;
    let target = metadata["target_directory"]
        .as_str()
        .context("cargo names no target folder")?;
    let program = format!("restyle{EXE_SUFFIX}");

    let dist = site::fresh_folder("dist")?;
    let name = format!("restyle-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let folder = dist.join(&name);
    fs::create_dir(&folder)?;
    fs::copy(
        Path::new(target).join("release").join(&program),
        folder.join(&program),
    )?;
    for path in COPIED {
        copy(&root().join(path), &folder.join(path)).context(path)?;
    }
    // This fails unless the binary holds the editor and packs that open.
    let site = dist.join("site");
    command(folder.join(&program))
        .args(["site", "--out"])
        .arg(&site)
        .run()?;
    fs::copy(site.join("CREDITS.txt"), folder.join("CREDITS.txt"))?;
    fs::write(
        folder.join("THIRD-PARTY.txt"),
        third_party_notices(&metadata)?,
    )?;

    let archive = format!("{name}.tar.gz");
    command("tar")
        .current_dir(&dist)
        .args(["-czf", &archive, &name])
        .run()?;
    Ok(dist.join(archive))
}

/// The packages that the command and the editor are built from.
fn metadata() -> Result<Value> {
    let platforms =
        ["host-tuple", "wasm32-unknown-unknown"].map(|name| format!("--filter-platform={name}"));
    let json = command("cargo")
        .args(["metadata", "--format-version=1", "--locked"])
        .args(platforms)
        .read()?;
    Ok(serde_json::from_str(&json)?)
}

/// Each library with its licence, then each distinct licence text under the libraries that carry it.
fn third_party_notices(metadata: &Value) -> Result<String> {
    let mut notices = String::from("restyle is built with these libraries.\n\n");
    let mut texts: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    let packages = metadata["packages"].as_array().into_iter().flatten();
    for package in packages.filter(|package| !package["source"].is_null()) {
        let field = |name| package[name].as_str().unwrap_or_default();
        notices += &format!(
            "{} {}: {} {}\n",
            field("name"),
            field("version"),
            field("license"),
            field("repository")
        );
        for entry in fs::read_dir(Path::new(field("manifest_path")).with_file_name(""))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_uppercase();
            let is_notice = ["LICEN", "COPYING", "NOTICE"]
                .iter()
                .any(|start| name.starts_with(start));
            if is_notice && entry.file_type()?.is_file() {
                let text = String::from_utf8_lossy(&fs::read(entry.path())?)
                    .trim()
                    .to_owned();
                texts.entry(text).or_default().push(field("name"));
            }
        }
    }
    for (text, libraries) in texts {
        notices += &format!("\n==== {}\n\n{text}\n", libraries.join(", "));
    }
    Ok(notices)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return Ok(fs::copy(from, to).map(drop)?);
    }
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}
