//! Gets a pack from the cache, the site or a file, opens it in a lane, and stores it for next time.

use std::sync::Arc;

use leptos::prelude::*;
use restyle_core::MAX_PACK_BYTES;
use restyle_web::draft::Draft;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use super::browser::reason;
use super::editor::Editor;
use super::lane::{Lane, OpenPack, Problem};
use super::library::{self, Contents, Entry, Store};
use super::link::Link;

#[derive(Clone)]
pub enum Source {
    /// The pack last used, or else the site's first.
    Usual,
    Listed(Entry),
    /// A file that the user has just brought.
    File(web_sys::File),
    /// The pack of a worker that died.
    Held(Entry, Blob),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Loading {
    Downloading { received: u64, bytes: u64 },
    Opening,
}

/// One attempt to fill a lane. Until it succeeds, the lane keeps the pack that it has.
#[derive(Clone, Copy)]
struct Load {
    editor: Editor,
    lane: Lane,
    number: u32,
}

impl Editor {
    pub fn load(self, lane: Lane, source: Source) {
        lane.load.update_value(|load| *load += 1);
        let load = Load {
            editor: self,
            lane,
            number: lane.load.get_value(),
        };
        if !matches!(source, Source::File(_)) {
            lane.problem.set(None);
        }
        load.report(Some(Loading::Opening));
        spawn_local(async move {
            let result = load.run(source.clone()).await;
            load.report(None);
            match (result, source) {
                (Err(message), Source::File(file)) if lane.has_worker() => {
                    self.warn(format!("{}: {message}", file.name()));
                }
                (Err(message), Source::Listed(entry)) if lane.has_worker() => {
                    self.warn(format!("{}: {message}", entry.name));
                }
                (Err(message), source) if load.is_latest() => {
                    let retry = if let Source::File(_) = source {
                        Source::Usual
                    } else {
                        source
                    };
                    lane.problem.set(Some(Problem {
                        message,
                        retry: Some(retry),
                    }));
                }
                _ => {}
            }
        });
    }

    /// Removes a pack from the device. A lane that has it open keeps it until the page closes.
    pub fn remove(self, entry: Entry) {
        spawn_local(async move {
            let removal = async { Store::open().await?.remove(&entry).await };
            match removal.await {
                Ok(()) => self
                    .stored
                    .update(|stored| stored.retain(|other| other.sha256 != entry.sha256)),
                Err(error) => self.warn(format!(
                    "The pack could not be removed ({}).",
                    reason(&error)
                )),
            }
        });
    }

    /// The site's packs, and then the user's own.
    pub fn known_packs(self) -> Vec<Entry> {
        let open = [self.main, self.other].map(|lane| lane.pack.get());
        let open = open.into_iter().flatten().map(|pack| pack.entry.clone());
        let mut known = self.catalog.get();
        for entry in self.stored.get().into_iter().chain(open) {
            if known.iter().all(|other| other.sha256 != entry.sha256) {
                known.push(entry);
            }
        }
        known
    }

    pub fn is_stored(self, entry: &Entry) -> bool {
        self.stored
            .read()
            .iter()
            .any(|other| other.sha256 == entry.sha256)
    }

    /// Stores a pack, and removes those that the site once offered and no longer does.
    async fn store(self, entry: &Entry, blob: &Blob) -> Result<(), JsValue> {
        let store = Store::open().await?;
        store.put(entry, blob).await?;
        let catalog = self.catalog.get_untracked();
        for old in store.entries().await? {
            let is_offered = catalog.iter().any(|offered| offered.sha256 == old.sha256);
            if entry.file.is_some() && old.file.is_some() && !is_offered {
                store.remove(&old).await?;
            }
        }
        self.stored.set(store.entries().await?);
        Ok(())
    }
}

impl Load {
    fn is_latest(self) -> bool {
        self.lane.load.get_value() == self.number
    }

    fn report(self, loading: Option<Loading>) {
        if self.is_latest() {
            self.lane.loading.set(loading);
        }
    }

    async fn run(self, source: Source) -> Result<(), String> {
        let (mut entry, contents, is_new) = match source {
            Source::Usual => self.fetch(self.usual().await?).await?,
            Source::Listed(entry) => self.fetch(entry).await?,
            Source::Held(entry, blob) => (entry, read(blob).await?, false),
            Source::File(file) => {
                let contents = read(file.clone().into()).await?;
                let entry = Entry {
                    file: None,
                    sha256: contents.sha256.clone().unwrap_or_else(|| file.name()),
                    bytes: file.size() as u64,
                    name: file.name(),
                    styles: Vec::new(),
                };
                (entry, contents, true)
            }
        };
        self.report(Some(Loading::Opening));
        let (link, card, replies) = Link::open(&contents.buffer).await?;
        if !self.is_latest() {
            return Ok(());
        }
        if entry.file.is_none() && !card.name.is_empty() {
            entry.name.clone_from(&card.name);
        }
        let Self { editor, lane, .. } = self;
        lane.attach(
            link,
            replies,
            Source::Held(entry.clone(), contents.blob.clone()),
        );
        lane.problem.set(None);
        self.report(None);
        if !untrack(|| lane.runs(&entry)) {
            lane.draft.update(Draft::forget);
            lane.pack.set(Some(Arc::new(OpenPack {
                entry: entry.clone(),
                card,
            })));
            editor.adopt_pack(lane);
        }
        lane.refresh();
        if is_new && let Err(error) = editor.store(&entry, &contents.blob).await {
            editor.warn(format!(
                "This browser would not store the pack ({}). It works now, but must be fetched again next time.",
                reason(&error)
            ));
        }
        Ok(())
    }

    async fn usual(self) -> Result<Entry, String> {
        let editor = self.editor;
        let stored = async { Store::open().await?.entries().await };
        editor.stored.set(stored.await.unwrap_or_default());
        editor.catalog.set(library::catalog().await?);
        let known = untrack(|| editor.known_packs());
        let last = editor.settings.read_untracked().pack.clone();
        // A pack that the site has since replaced gives way to the site's first.
        let is_current =
            |entry: &Entry| entry.file.is_none() || editor.catalog.read_untracked().contains(entry);
        let usual = known
            .iter()
            .find(|entry| entry.sha256 == last && is_current(entry));
        let usual = usual.or(known.first()).cloned();
        usual.ok_or_else(|| {
            "This site has no pack. Drop a .restyle file here to use your own.".to_owned()
        })
    }

    /// The pack, and whether it had to be downloaded.
    async fn fetch(self, entry: Entry) -> Result<(Entry, Contents, bool), String> {
        let stored = async { Store::open().await.ok()?.get(&entry).await };
        if let Some(contents) = stored.await {
            return Ok((entry, contents, false));
        }
        let bytes = entry.bytes;
        let progress = |received| self.report(Some(Loading::Downloading { received, bytes }));
        progress(0);
        let contents = library::download(&entry, progress).await?;
        Ok((entry, contents, true))
    }
}

async fn read(blob: Blob) -> Result<Contents, String> {
    if blob.size() > MAX_PACK_BYTES as f64 {
        let limit = MAX_PACK_BYTES / 1_000_000;
        return Err(format!(
            "This file is larger than the limit for a pack, {limit} MB."
        ));
    }
    let contents = Contents::read(blob).await;
    contents.map_err(|error| format!("The pack could not be read ({}).", reason(&error)))
}
