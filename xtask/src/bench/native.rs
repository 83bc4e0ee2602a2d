//! `cargo xtask bench native`: restyle beside CTranslate2. `benches/inference/native.py` times both.

use std::env;

use anyhow::Result;

use super::inference::{Args, SUBJECT, script};
use crate::process::{Run, command, root};

pub fn run(args: &Args) -> Result<()> {
    let models = args.models("ctranslate2")?;
    command("cargo")
        .args(["build", "--release", "--example", SUBJECT])
        .run()?;
    let target = root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
    let report = command(models.python)
        .arg(script("native.py"))
        .arg(target.join("release/examples").join(SUBJECT))
        .args([
            models.pack,
            models.eight_bit_pack,
            models.peer_model,
            models.peer_stock_model,
        ])
        .read()?;
    args.print(&report)
}
