//! Text in and out of the editor: opened files, saved files and the clipboard.

use std::time::Duration;

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use restyle_web::draft::MAX_CHARACTERS;
use restyle_web::text_file::TextFile;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, File, HtmlAnchorElement, Url};

use super::browser::{self, reason, resolve};
use super::editor::Editor;
use super::lane::Lane;
use super::loading::Source;

impl Editor {
    /// Opens a pack or a text, by the file's name.
    pub fn open(self, file: File) {
        if file.name().to_lowercase().ends_with(".restyle") {
            return self.load(self.main, Source::File(file));
        }
        spawn_local(async move {
            match read_text(&file).await {
                Ok((file, text)) => self.replace_text(&text, file),
                Err(reason) => self.warn(format!("{} was not opened: {reason}.", file.name())),
            }
        });
    }

    pub fn copy(self, lane: Lane) {
        let text = lane.draft.read_untracked().rewritten();
        let is_whole = untrack(|| lane.is_settled());
        let clipboard = window().navigator().clipboard();
        spawn_local(async move {
            // A plain HTTP origin has no clipboard.
            if clipboard.is_undefined()
                || resolve::<JsValue>(clipboard.write_text(&text))
                    .await
                    .is_err()
            {
                self.warn(
                    "This browser would not copy. Select the rewritten text and copy it yourself."
                        .to_owned(),
                );
            } else {
                self.tell(if is_whole {
                    "Copied"
                } else {
                    "Copied, before the rewrite was complete"
                });
            }
        });
    }

    pub fn save(self, lane: Lane) {
        let file = self.file.get_value();
        let text = file.encode(&lane.draft.read_untracked().rewritten());
        match download(&file.name, &text) {
            Ok(()) if untrack(|| lane.is_settled()) => self.tell("Saved"),
            Ok(()) => self.tell("Saved, before the rewrite was complete"),
            Err(error) => self.warn(format!("The text could not be saved ({}).", reason(&error))),
        }
    }
}

/// The limit in words that a reader can picture.
pub fn length_limit() -> String {
    format!(
        "the limit of {},000 characters (about 50,000 words)",
        MAX_CHARACTERS / 1000
    )
}

async fn read_text(file: &File) -> Result<(TextFile, String), String> {
    let too_long = || format!("it is longer than {}", length_limit());
    if file.size() > (MAX_CHARACTERS * char::MAX.len_utf8()) as f64 {
        return Err(too_long());
    }
    let buffer = browser::read(file).await.map_err(|error| reason(&error))?;
    let (file, text) = TextFile::decode(&file.name(), &Uint8Array::new(&buffer).to_vec())
        .ok_or("it is not plain text; save it as .txt or .md in UTF-8")?;
    if text.chars().count() > MAX_CHARACTERS {
        return Err(too_long());
    }
    Ok((file, text))
}

fn download(name: &str, text: &str) -> Result<(), JsValue> {
    let blob = Blob::new_with_str_sequence(&Array::of1(&text.into()))?;
    let address = Url::create_object_url_with_blob(&blob)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&address);
    link.set_download(name);
    link.click();
    // The browser reads the blob some time after the click.
    set_timeout(
        move || drop(Url::revoke_object_url(&address)),
        Duration::from_secs(60),
    );
    Ok(())
}
