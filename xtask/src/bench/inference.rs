//! What the inference benchmarks share: the same weights for both engines, and the report.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::process::{Run, command, root};
use crate::setup::{cache, once, python};

/// The exporter needs an older transformers than the other Python tools, so it has its own environment.
const PEER_PACKAGES: [&str; 5] = [
    "ctranslate2==4.9.4",
    "onnxruntime==1.32.0",
    "optimum-onnx==0.1.0",
    "torch==2.16.0",
    "transformers==4.57.6",
];
const STOCK_MODEL: &str = "google-t5/t5-small";
/// restyle's side of both benchmarks, an example of restyle-core.
pub const SUBJECT: &str = "bench-subject";

#[derive(clap::Args)]
pub struct Args {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// A pack with the styles `positive` and `negative`, in place of the shipped one
    #[arg(long)]
    pack: Option<PathBuf>,
}

/// The files that a benchmark runs on. All but `pack` are kept in the cache.
pub struct Models {
    pub python: PathBuf,
    pub pack: PathBuf,
    /// The pack's weights at 8 bits, for restyle and for the peer.
    pub eight_bit_pack: PathBuf,
    pub peer_model: PathBuf,
    pub peer_stock_model: PathBuf,
}

pub fn script(name: &str) -> PathBuf {
    root().join("benches/inference").join(name)
}

impl Args {
    /// `peer` is an engine that `convert.py` knows.
    pub fn models(&self, peer: &str) -> Result<Models> {
        let shipped = root().join("static/sentiment.restyle");
        let pack = std::path::absolute(self.pack.as_ref().unwrap_or(&shipped))?;
        let (folder, python) = (folder()?, python::apart("peers", &PEER_PACKAGES)?);
        let (exported, eight_bit_pack) =
            (folder.join("exported"), folder.join("eight-bit.restyle"));
        let weights = hash(&pack)?;
        once(&folder.join("exported.done"), &weights, || {
            if exported.exists() {
                fs::remove_dir_all(&exported)?;
            }
            if eight_bit_pack.exists() {
                fs::remove_file(&eight_bit_pack)?;
            }
            restyle("export", &pack, &exported)?;
            restyle("pack", &exported, &eight_bit_pack)
        })?;
        let convert = |model: &Path, name: String, inputs: &str| -> Result<PathBuf> {
            let (out, scripts) = (folder.join(name), hash(&script("convert.py"))?);
            let request = format!("{inputs} {scripts} {PEER_PACKAGES:?}");
            once(&out.with_extension("done"), &request, || {
                command(&python)
                    .arg(script("convert.py"))
                    .arg(peer)
                    .arg(model)
                    .arg(&out)
                    .run()
            })?;
            Ok(out)
        };
        let sentences = hash(&script("sentences.tsv"))?;
        let peer_model = convert(&exported, peer.to_owned(), &weights)?;
        let peer_stock_model =
            convert(Path::new(STOCK_MODEL), format!("{peer}-stock"), &sentences)?;
        Ok(Models {
            python,
            pack,
            eight_bit_pack,
            peer_model,
            peer_stock_model,
        })
    }

    /// Prints a script's line of JSON, as it is or as a list of figures.
    pub fn print(&self, report: &str) -> Result<()> {
        match self.json {
            true => println!("{report}"),
            false => print_figures("", &serde_json::from_str(report)?),
        }
        Ok(())
    }
}

/// Where converted models and the peers' packages are kept.
pub fn folder() -> Result<PathBuf> {
    let folder = cache()?.join("bench");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn hash(file: &Path) -> Result<String> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(format!("{:x}", Sha256::digest(bytes)))
}

/// Builds the command and the subject, with the features that the tests give their dependencies, and returns their folder.
pub fn build() -> Result<PathBuf> {
    command("cargo")
        .args(["build", "--release", "--workspace"])
        .args(["--bin", "restyle", "--example", SUBJECT])
        .run()?;
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    Ok(root().join(target).join("release"))
}

fn restyle(subcommand: &str, source: &Path, out: &Path) -> Result<()> {
    command(build()?.join("restyle"))
        .arg(subcommand)
        .arg(source)
        .arg("--out")
        .arg(out)
        .run()
}

fn print_figures(name: &str, value: &Value) {
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                print_figures(format!("{name} {key}").trim_start(), value);
            }
        }
        Value::String(text) => println!("{name:<48}{text:>10}"),
        _ => match value.as_f64() {
            Some(number) => println!("{name:<48}{number:>10.2}"),
            None => println!("{name:<48}{:>10}", "unknown"),
        },
    }
}
