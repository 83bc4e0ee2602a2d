//! Finds a pretrained model's files, in a folder or on the Hugging Face hub.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hf_hub::{HFClientSync, HFError};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

pub fn find(name_or_folder: &str, file: &str) -> Result<PathBuf> {
    match Path::new(name_or_folder) {
        folder if folder.is_dir() => in_folder(folder, file),
        _ => download(name_or_folder, file),
    }
}

fn in_folder(dir: &Path, file: &str) -> Result<PathBuf> {
    let path = dir.join(file);
    ensure!(
        path.is_file(),
        "the folder has no {file}; it needs {CONFIG}, {TOKENIZER} and {WEIGHTS}"
    );
    Ok(path)
}

/// Whether `name` could be on the hub, so that a mistyped path is never sent there.
fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split('/').count() <= 2 && name.split('/').all(is_part) && !name.ends_with(".restyle")
}

/// The file from the hub's cache on this machine, fetched only if it is not there.
fn download(name: &str, file: &str) -> Result<PathBuf> {
    ensure!(is_hub_name(name), "there is no such file or folder");
    let (owner, model) = hf_hub::split_id(name);
    let repository = HFClientSync::new()?.model(owner, model);
    let get = |cached| {
        repository
            .download_file()
            .filename(file)
            .local_files_only(cached)
            .send()
    };
    match get(true).or_else(|_| get(false)) {
        Ok(path) => Ok(path),
        Err(HFError::EntryNotFound { .. } | HFError::RepoNotFound { .. }) => bail!(
            "it is not a folder here, and the Hugging Face hub has no {file} under that name; \
             check the spelling, which is like google-t5/t5-small"
        ),
        Err(error) => Err(error).context(format!(
            "{file} could not be downloaded from the Hugging Face hub; check the name and the network \
             (a private model needs HF_TOKEN), or in its place, as with `--base`, name a folder with {CONFIG}, {TOKENIZER} and {WEIGHTS}"
        )),
    }
}
