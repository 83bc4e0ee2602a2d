//! A static site: the editor, some packs, their list and their credits, all in one flat folder.

mod folder;
mod server;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use restyle_core::{Card, MAX_PACK_BYTES, Pack};
use serde_json::json;
use sha2::{Digest, Sha256};

pub use server::Server;

use crate::packs::{SHIPPED, printable, printable_error};

/// The list of packs that the editor fetches.
const CATALOG: &str = "packs.json";

type Bytes = Cow<'static, [u8]>;

/// A pack that is known to open.
pub struct SitePack {
    bytes: Bytes,
    card: Card,
}

/// Files by name.
pub struct Site(BTreeMap<String, Bytes>);

impl SitePack {
    fn new(bytes: Bytes) -> Result<SitePack> {
        let card = Pack::from_bytes(&bytes)
            .map_err(printable_error)?
            .card()
            .clone();
        Ok(SitePack { bytes, card })
    }

    pub fn read(path: &Path) -> Result<SitePack> {
        let read = || {
            let mut bytes = Vec::new();
            let file = File::open(path).context("cannot be opened")?;
            file.take(MAX_PACK_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
                .context("cannot be read")?;
            SitePack::new(bytes.into())
        };
        read().with_context(|| path.display().to_string())
    }

    fn credit(&self) -> String {
        let Card {
            name,
            base_model,
            data,
            licence,
            notices,
            ..
        } = &self.card;
        let stated = |text: &str| {
            if text.is_empty() {
                "not stated".into()
            } else {
                printable(&text.trim().replace('\n', " "))
            }
        };
        let [name, base_model, data, licence] =
            [name, base_model, data, licence].map(|text| stated(text));
        let mut credit =
            format!("Pack: {name}\nData: {data}\nLicence: {licence}\nBase model: {base_model}\n");
        for notice in notices {
            credit += "Notice:\n";
            for line in notice.lines() {
                credit += format!("    {}", printable(&line.replace('\t', " "))).trim_end();
                credit.push('\n');
            }
        }
        credit
    }
}

impl Site {
    /// This binary's editor with the packs at `paths`, or with the shipped ones if there are none.
    pub fn embedded(paths: &[PathBuf]) -> Result<Site> {
        ensure!(
            !restyle_editor::FILES.is_empty(),
            "this restyle was built without the editor; use the one in a release archive, or in a clone of \
             the repository run `cargo xtask site` and then `cargo install --path trainer`"
        );
        let packs: Vec<SitePack> = if paths.is_empty() {
            SHIPPED
                .iter()
                .map(|&bytes| SitePack::new(bytes.into()))
                .collect::<Result<_>>()?
        } else {
            paths
                .iter()
                .map(|path| SitePack::read(path))
                .collect::<Result<_>>()?
        };
        ensure!(
            !packs.is_empty(),
            "this build of restyle holds no packs; name one with --pack"
        );
        Ok(Site::new(restyle_editor::FILES, packs))
    }

    /// The editor opens with the first of `packs`.
    pub fn new(editor: &[(&str, &'static [u8])], packs: Vec<SitePack>) -> Site {
        let editor = editor
            .iter()
            .map(|&(name, bytes)| (name.to_owned(), bytes.into()));
        let mut files: BTreeMap<String, Bytes> = editor.collect();
        let (mut catalog, mut credits) = (Vec::new(), Vec::new());
        for pack in packs {
            let sha256 = format!("{:x}", Sha256::digest(&pack.bytes));
            // Every run's pack is called model.restyle, and a name by content suits any host's cache.
            let file = format!("pack-{}.restyle", &sha256[..16]);
            if files.contains_key(&file) {
                continue;
            }
            catalog.push(json!({ "file": file, "sha256": sha256, "bytes": pack.bytes.len(), "name": pack.card.name, "styles": pack.card.targets().collect::<Vec<_>>() }));
            credits.push(pack.credit());
            files.insert(file, pack.bytes);
        }
        credits.push(format!(
            "The editor is part of restyle.\n\n{}",
            include_str!("../../../LICENSE-MIT")
        ));
        files.insert(
            CATALOG.into(),
            format!("{:#}\n", json!(catalog)).into_bytes().into(),
        );
        files.insert("CREDITS.txt".into(), credits.join("\n").into_bytes().into());
        Site(files)
    }
}

/// Whether [`Site::new`] could have given a pack this name.
fn is_pack_name(name: &str) -> bool {
    let hash = name
        .strip_prefix("pack-")
        .and_then(|rest| rest.strip_suffix(".restyle"));
    hash.is_some_and(|hash| hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
