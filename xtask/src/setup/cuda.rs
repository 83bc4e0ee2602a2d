//! NVIDIA's CUDA toolkit: the machine's own, or else conda-forge's.

use std::env;
use std::process::Command;

use anyhow::{Result, ensure};

use super::{cache, conda, once};
use crate::process::{command, find_program, root};

const PACKAGES: [&str; 8] = [
    "cuda-version=13.0",
    "cuda-nvcc-tools=13.0.*",
    "cuda-nvcc-impl=13.0.*",
    "cuda-cudart-dev=13.0.*",
    "cuda-driver-dev",
    "cuda-nvrtc-dev",
    "libcublas-dev",
    "libcurand-dev",
];

/// cargo with the toolkit in reach. It builds into `target/cuda`, since candle's kernels are slow
/// to compile and other builds must not disturb them.
pub fn cargo() -> Result<Command> {
    let mut cargo = command("cargo");
    cargo.env("CARGO_TARGET_DIR", root().join("target/cuda"));
    if env::var_os("CUDA_COMPUTE_CAP").is_none() && find_program(&["nvidia-smi"]).is_none() {
        // With no GPU to ask, build for an H100.
        cargo.env("CUDA_COMPUTE_CAP", "90");
    }
    if find_program(&["nvcc"]).is_some() {
        return Ok(cargo);
    }
    let prefix = cache()?.join("cuda");
    once(&prefix.join("installed"), &PACKAGES.join(" "), || {
        ensure!(
            conda::is_available(),
            "nvcc is needed: install NVIDIA's CUDA toolkit, or micromamba to take it from conda-forge"
        );
        conda::install(&prefix, &PACKAGES)
    })?;
    let home = prefix.join("targets/x86_64-linux");
    for (variable, folders) in [
        ("PATH", vec![prefix.join("bin"), prefix.join("nvvm/bin")]),
        (
            "LIBRARY_PATH",
            vec![home.join("lib"), home.join("lib/stubs")],
        ),
        ("LD_LIBRARY_PATH", vec![home.join("lib")]),
    ] {
        let inherited = env::var_os(variable);
        let inherited = inherited.iter().flat_map(env::split_paths);
        cargo.env(variable, env::join_paths(inherited.chain(folders))?);
    }
    cargo.env("CUDA_HOME", &home).env("CUDA_ROOT", &home);
    Ok(cargo)
}
