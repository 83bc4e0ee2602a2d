//! Keeps the draft and the user's choices across reloads.

use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::Storage;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The content hash of the pack last used.
    pub pack: String,
    pub to: String,
    pub strength: f32,
}

impl Settings {
    pub fn load() -> Self {
        let saved = get("settings").and_then(|json| serde_json::from_str(&json).ok());
        saved.unwrap_or(Self {
            pack: String::new(),
            to: String::new(),
            strength: 0.5,
        })
    }

    pub fn save(&self) {
        // Not worth a message of its own: where this fails, saving the draft fails too and says so.
        set("settings", &serde_json::json!(self).to_string()).ok();
    }
}

pub fn load_draft() -> String {
    get("draft").unwrap_or_default()
}

pub fn save_draft(text: &str) -> Result<(), JsValue> {
    set("draft", text)
}

/// The site's folder on its host, which other sites may share.
pub fn site_path() -> String {
    let path = window().location().pathname().unwrap_or_default();
    path.trim_end_matches(|letter| letter != '/').to_owned()
}

fn key(name: &str) -> String {
    format!("restyle {name} {}", site_path())
}

/// The tab's own store comes first, so that two tabs each keep their draft.
fn stores() -> [Result<Storage, JsValue>; 2] {
    [window().session_storage(), window().local_storage()].map(|store| store?.ok_or(JsValue::NULL))
}

fn get(name: &str) -> Option<String> {
    let mut stores = stores().into_iter().flatten();
    stores.find_map(|store| store.get_item(&key(name)).ok()?)
}

fn set(name: &str, value: &str) -> Result<(), JsValue> {
    let [tab, device] = stores().map(|store| store?.set_item(&key(name), value));
    tab.and(device)
}
