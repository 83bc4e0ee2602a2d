//! A Rust compiler for WebAssembly, with wasm-bindgen, trunk and wasm-pack.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::{cache, conda};
use crate::process::{Run, command, root};

pub const TARGET: &str = "wasm32-unknown-unknown";
/// The one profile of every wasm build; see the workspace's `Cargo.toml`.
pub const PROFILE: &str = "wasm";

/// Must equal the version of the `wasm-bindgen` crate.
const BINDGEN: &str = "0.2.130";
const TRUNK: &str = "0.21.14";
const WASM_PACK: &str = "0.14.0";
/// conda-forge has no wasm library for the workspace's oldest supported compiler.
const CONDA_RUST: &str = "1.96.0";

/// The tools, found through a `PATH` of their own so that native builds keep the user's compiler.
pub struct Toolchain {
    path: OsString,
    /// Holds a folder for each tool, with its `bin`.
    tools: PathBuf,
}

impl Toolchain {
    /// Takes the wasm target from rustup or, where rustup cannot get it, a whole compiler from conda-forge.
    pub fn set_up() -> Result<Self> {
        let tools = cache()?.join("wasm");
        let compiler = tools.join("rust");
        if !compiler.join("bin/rustc").exists() && !has_target()? {
            let added = command("rustup").args(["target", "add", TARGET]).run();
            added.or_else(|_| install_compiler(&compiler))?;
        }
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = ["rust", "wasm-bindgen-cli", "trunk", "wasm-pack"]
            .map(|tool| tools.join(tool).join("bin"));
        let path = env::join_paths(folders.into_iter().chain(env::split_paths(&inherited)))?;
        let toolchain = Self { path, tools };
        if !toolchain.has("wasm-bindgen", BINDGEN) {
            // Its published lock file does not resolve.
            toolchain.compile("wasm-bindgen-cli", BINDGEN, "--no-default-features")?;
        }
        Ok(toolchain)
    }

    /// A command that sees these tools, and builds into [`target_dir`].
    pub fn command(&self, program: &str) -> Command {
        let mut command = command(program);
        command.env("PATH", &self.path);
        command.env("CARGO_TARGET_DIR", target_dir());
        command
    }

    /// `trunk`, installed if need be.
    pub fn trunk(&self) -> Result<Command> {
        self.require("trunk", TRUNK)
    }

    /// `wasm-pack`, installed if need be.
    pub fn wasm_pack(&self) -> Result<Command> {
        self.require("wasm-pack", WASM_PACK)
    }

    fn has(&self, program: &str, version: &str) -> bool {
        let found = self.command(program).arg("--version").read();
        found.is_ok_and(|line| line.split(' ').any(|word| word == version))
    }

    /// conda-forge's build of a tool saves minutes of compiling it.
    fn require(&self, program: &str, version: &str) -> Result<Command> {
        if !self.has(program, version) {
            match conda::is_available() {
                true => conda::install(
                    &self.tools.join(program),
                    &[&format!("{program}={version}")],
                )?,
                false => self.compile(program, version, "--locked")?,
            }
        }
        Ok(self.command(program))
    }

    /// Unoptimized, these tools build several times sooner and still run in seconds.
    fn compile(&self, package: &str, version: &str, flag: &str) -> Result<()> {
        command("cargo")
            .env("CARGO_PROFILE_DEV_DEBUG", "0")
            .args(["install", "--debug", package, "--version", version, flag])
            .arg("--root")
            .arg(self.tools.join(package))
            .run()
    }
}

/// `RESTYLE_WASM_TARGET_DIR`, or `target/wasm`: apart from native builds, whose compiler may differ.
pub fn target_dir() -> PathBuf {
    root().join(env::var_os("RESTYLE_WASM_TARGET_DIR").unwrap_or("target/wasm".into()))
}

fn has_target() -> Result<bool> {
    let library = command("rustc")
        .args(["--print", "target-libdir", "--target", TARGET])
        .read()?;
    Ok(Path::new(&library).is_dir())
}

fn install_compiler(prefix: &Path) -> Result<()> {
    ensure!(
        conda::is_available(),
        "Rust's {TARGET} target is missing and rustup could not add it; \
         add it, or install micromamba to take a compiler from conda-forge"
    );
    eprintln!("rustup could not add the target; taking a compiler from conda-forge");
    let compiler = format!("rust={CONDA_RUST}");
    conda::install(
        prefix,
        &[&compiler, &format!("rust-std-{TARGET}={CONDA_RUST}")],
    )
}
