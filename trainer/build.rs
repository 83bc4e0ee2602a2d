//! Lists the packs in `static/` for embedding, if the `shipped` feature is on, and compiles the CUDA kernels if `cuda` is.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const KERNELS: &str = "src/model/cuda/kernels.cu";

fn compile_kernels(out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={KERNELS}");
    let mut nvcc = Command::new("nvcc");
    let status = nvcc.args(["--ptx", KERNELS, "-o"]).arg(out).status()?;
    match status.success() {
        true => Ok(()),
        false => Err(io::Error::other(format!("nvcc failed on {KERNELS}"))),
    }
}

fn main() -> io::Result<()> {
    let path_of = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets it"));
    let mut packs = Vec::new();
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_CUDA").is_some() {
        compile_kernels(&path_of("OUT_DIR").join("kernels.ptx"))?;
    }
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
