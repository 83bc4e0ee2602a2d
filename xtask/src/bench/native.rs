//! `cargo xtask bench native`: restyle beside CTranslate2. `benches/inference/native.py` times both.

use anyhow::Result;

use super::inference::{Args, SUBJECT, build, script};
use crate::process::{Run, command};

pub fn run(args: &Args) -> Result<()> {
    let models = args.models("ctranslate2")?;
    let subject = build()?.join("examples").join(SUBJECT);
    let report = command(models.python)
        .arg(script("native.py"))
        .arg(subject)
        .args([
            models.pack,
            models.eight_bit_pack,
            models.peer_model,
            models.peer_stock_model,
        ])
        .read()?;
    args.print(&report)
}
