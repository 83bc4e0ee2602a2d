//! Builds the editor: its code with trunk, and then a site of that code and the shipped packs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use safetensors::SafeTensors;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::process::{Run, root};
use crate::setup::wasm::{PROFILE, Toolchain};

/// Builds the page's code, without packs, and returns its folder.
pub fn build_code() -> Result<PathBuf> {
    Toolchain::set_up()?
        .trunk()?
        .current_dir(root().join("web"))
        .args(["build", "--offline", "--cargo-profile", PROFILE])
        .run()?;
    let code = root().join("web/dist");
    write_service_worker(&code)?;
    Ok(code)
}

/// Builds the whole site and returns its folder.
pub fn build() -> Result<PathBuf> {
    let code = build_code()?;
    let site = fresh_folder("site")?;
    for name in file_names(&code)? {
        fs::copy(code.join(&name), site.join(&name))?;
    }
    let mut packs = Vec::new();
    for pack in shipped_packs()? {
        packs.push(add_pack(&pack, &site).with_context(|| pack.display().to_string())?);
    }
    fs::write(site.join("packs.json"), format!("{:#}\n", json!(packs)))?;
    Ok(site)
}

/// The packs in `static/`, in order of name.
pub fn shipped_packs() -> Result<Vec<PathBuf>> {
    let folder = root().join("static");
    let names = file_names(&folder)?.into_iter();
    let packs = names.filter(|name| name.ends_with(".restyle"));
    Ok(packs.map(|name| folder.join(name)).collect())
}

/// An empty folder under `target/`.
pub fn fresh_folder(name: &str) -> Result<PathBuf> {
    let folder = root().join("target").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Copies a pack into the site and returns its entry for `packs.json`.
fn add_pack(pack: &Path, site: &Path) -> Result<Value> {
    let bytes = fs::read(pack)?;
    let card: Value =
        serde_json::from_slice(SafeTensors::deserialize(&bytes)?.tensor("card")?.data())?;
    let is_target = |style: &&Value| match card["directions"].as_array() {
        Some(ways) => ways.iter().any(|way| way["to"] == **style),
        None => true,
    };
    let targets: Vec<&Value> = card["styles"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(is_target)
        .collect();
    let file = pack.file_name().unwrap_or_default().to_string_lossy();
    fs::write(site.join(&*file), &bytes)?;
    Ok(json!({
        "file": file,
        "sha256": format!("{:x}", Sha256::digest(&bytes)),
        "bytes": bytes.len(),
        "name": card["name"],
        "styles": targets,
    }))
}

/// Heads the service worker with the files to keep and their hash: any change to them is a new release.
fn write_service_worker(code: &Path) -> Result<()> {
    let files = file_names(code)?;
    let mut hash = Sha256::new();
    for name in &files {
        hash.update(fs::read(code.join(name))?);
    }
    let release = json!({ "id": format!("{:x}", hash.finalize()), "files": files });
    let script = fs::read_to_string(root().join("web/js/service-worker.js"))?;
    let stamped = format!("const RELEASE = {release};\n{script}");
    Ok(fs::write(code.join("service-worker.js"), stamped)?)
}

fn file_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let entries = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    for entry in entries {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}
