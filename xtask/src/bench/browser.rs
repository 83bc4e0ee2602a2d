//! `cargo xtask bench browser`: restyle beside onnxruntime-web. `benches/inference/browser.js` times both.

use std::path::PathBuf;

use anyhow::Result;

use super::inference::{self, SUBJECT, script};
use crate::process::{Run, command};
use crate::setup::wasm::{PROFILE, TARGET, Toolchain, target_dir};
use crate::setup::{node, once, system};
use crate::site::fresh_folder;

const PEER: &str = "onnxruntime-web@1.31.1";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    inference: inference::Args,
    /// Report only the product's wasm memory, after this many distinct sentences
    #[arg(long, value_name = "SENTENCES")]
    soak: Option<usize>,
}

pub fn run(args: &Args) -> Result<()> {
    let models = args.inference.models("onnxruntime")?;
    let mounts = [
        ("subject", build_subject()?),
        ("ort", install_peer()?),
        ("pack", models.pack),
        ("eight-bit", models.eight_bit_pack),
        ("model", models.peer_model),
        ("stock", models.peer_stock_model),
    ];
    // Asking for any tool installs the workspace's packages, of which the script needs puppeteer.
    node::tool("tsc")?;
    let report = command("node")
        .arg(script("browser.js"))
        .arg(system::CHROMIUM.find_or_install()?)
        .arg(args.soak.unwrap_or(0).to_string())
        .args(mounts.map(|(name, path)| format!("{name}={}", path.display())))
        .read()?;
    args.inference.print(&report)
}

/// Builds restyle's side with the page's own settings, and returns its folder.
fn build_subject() -> Result<PathBuf> {
    let (toolchain, folder) = (Toolchain::set_up()?, fresh_folder(SUBJECT)?);
    toolchain
        .command("cargo")
        .args([
            "build",
            "--profile",
            PROFILE,
            "--target",
            TARGET,
            "--example",
            SUBJECT,
        ])
        .args(["--package", "restyle-core", "--package", "restyle-web"])
        .run()?;
    let module = target_dir().join(format!("{TARGET}/{PROFILE}/examples/{SUBJECT}.wasm"));
    toolchain
        .command("wasm-bindgen")
        .args([
            "--target",
            "web",
            "--no-typescript",
            "--remove-name-section",
            "--out-dir",
        ])
        .args([&folder, &module])
        .run()?;
    Ok(folder)
}

/// Returns the folder of onnxruntime-web's scripts and modules.
fn install_peer() -> Result<PathBuf> {
    let folder = inference::folder()?;
    once(&folder.join("npm.done"), PEER, || {
        let flags = [
            "install",
            "--no-audit",
            "--no-fund",
            "--ignore-scripts",
            PEER,
            "--prefix",
        ];
        node::npm()?.args(flags).arg(&folder).run()
    })?;
    Ok(folder.join("node_modules/onnxruntime-web/dist"))
}
