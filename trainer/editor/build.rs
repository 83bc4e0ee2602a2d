//! Lists the files in `web/dist` for embedding.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let path_of = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets it"));
    let web = path_of("CARGO_MANIFEST_DIR").join("../../web");
    let built = web.join("dist");
    // Cargo takes a missing path for one that has always changed.
    let watched = if built.is_dir() { &built } else { &web };
    println!("cargo::rerun-if-changed={}", watched.display());

    let mut entries = Vec::new();
    // The editor's build writes this file last.
    if built.join("service-worker.js").is_file() {
        for entry in fs::read_dir(&built)? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                let (name, path) = (entry.file_name(), entry.path());
                entries.push(format!("({name:?}, include_bytes!({path:?}))"));
            }
        }
    }
    entries.sort();
    fs::write(
        path_of("OUT_DIR").join("files.rs"),
        format!("&[{}]", entries.join(", ")),
    )
}
