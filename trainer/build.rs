//! Lists the packs in `static/` for embedding, if the `shipped` feature is on.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let path_of = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets it"));
    let mut packs = Vec::new();
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_SHIPPED").is_some() {
        println!("cargo::rerun-if-changed=../static");
        let folder = path_of("CARGO_MANIFEST_DIR").join("../static");
        if folder.is_dir() {
            for entry in fs::read_dir(folder)? {
                packs.push(entry?.path());
            }
        }
    }
    packs.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "restyle")
    });
    packs.sort();
    let entries: Vec<String> = packs
        .iter()
        .map(|path| format!("include_bytes!({path:?})"))
        .collect();
    fs::write(
        path_of("OUT_DIR").join("shipped.rs"),
        format!("&[{}]", entries.join(", ")),
    )
}
