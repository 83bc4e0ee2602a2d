//! Where packs come from: the site's `packs.json`, and the browser's cache, which holds them by content hash.

use js_sys::{Array, ArrayBuffer, Uint8Array};
use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Blob, Cache, ReadableStreamDefaultReader, ReadableStreamReadResult, Request, RequestCache,
    RequestInit, Response,
};

use super::browser::{self, reason, resolve};
use super::settings::site_path;

/// The header of a stored pack that holds its entry, as escaped JSON.
const ENTRY_HEADER: &str = "Restyle-Entry";

/// A line of `packs.json`, or the same facts about a pack that the user brought.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    /// Its address, relative to the page; none for the user's own.
    pub file: Option<String>,
    pub sha256: String,
    pub bytes: u64,
    pub name: String,
    /// The styles it can write, if the site lists them.
    #[serde(default)]
    pub styles: Vec<String>,
}

/// A pack's bytes twice over: the buffer goes to a worker, and the blob stays to start another.
pub struct Contents {
    pub blob: Blob,
    pub buffer: ArrayBuffer,
    /// None on a plain HTTP origin, where browsers neither hash nor cache. Packs also check themselves.
    pub sha256: Option<String>,
}

impl Contents {
    pub async fn read(blob: Blob) -> Result<Self, JsValue> {
        let buffer = browser::read(&blob).await?;
        let sha256 = sha256(&buffer).await.ok();
        Ok(Self {
            blob,
            buffer,
            sha256,
        })
    }

    fn belongs_to(&self, entry: &Entry) -> bool {
        self.sha256
            .as_ref()
            .is_none_or(|hash| *hash == entry.sha256)
    }
}

async fn sha256(buffer: &ArrayBuffer) -> Result<String, JsValue> {
    let subtle = window().crypto()?.subtle();
    let digest: JsValue =
        resolve(subtle.digest_with_str_and_buffer_source("SHA-256", buffer)?).await?;
    let bytes = Uint8Array::new(&digest).to_vec();
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// The packs that the site offers, its default first.
pub async fn catalog() -> Result<Vec<Entry>, String> {
    let json = async { resolve::<JsValue>(fetch("packs.json").await?.text()?).await };
    let json = json.await.map_err(|error| {
        let reason = reason(&error);
        format!("The list of packs could not be fetched ({reason}). Check your connection.")
    })?;
    serde_json::from_str(&json.as_string().unwrap_or_default())
        .map_err(|error| format!("This site's packs.json is damaged ({error})."))
}

/// Downloads a pack, and tells `progress` how many bytes have come.
pub async fn download(entry: &Entry, progress: impl Fn(u64)) -> Result<Contents, String> {
    let Some(file) = &entry.file else {
        return Err("This pack is no longer stored here. Open its file again.".to_owned());
    };
    let contents =
        async { Contents::read(receive(fetch(file).await?, entry.bytes, progress).await?).await };
    let contents = contents.await.map_err(|error| {
        let reason = reason(&error);
        format!("The download did not finish ({reason}). Check your connection.")
    })?;
    if contents.belongs_to(entry) {
        Ok(contents)
    } else {
        Err("The pack arrived damaged: it is not the file that this site lists.".to_owned())
    }
}

async fn fetch(address: &str) -> Result<Response, JsValue> {
    // The page has its own cache; the browser's would hold a second copy, perhaps a stale one.
    let options = RequestInit::new();
    options.set_cache(RequestCache::NoStore);
    let response: Response = resolve(window().fetch_with_str_and_init(address, &options)).await?;
    if !response.ok() {
        return Err(format!("the server answered {}", response.status()).into());
    }
    Ok(response)
}

async fn receive(
    response: Response,
    expected: u64,
    progress: impl Fn(u64),
) -> Result<Blob, JsValue> {
    let reader = ReadableStreamDefaultReader::new(&response.body().ok_or("it was empty")?)?;
    let (parts, mut received) = (Array::new(), 0);
    while received < expected {
        let next: ReadableStreamReadResult = resolve(reader.read()).await?;
        let part: Uint8Array = next.get_value().dyn_into().or(Err("it was cut short"))?;
        received += u64::from(part.length());
        parts.push(&part);
        progress(received);
    }
    Blob::new_with_u8_array_sequence(&parts)
}

/// The packs kept on this device for this site.
pub struct Store(Cache);

impl Store {
    pub async fn open() -> Result<Self, JsValue> {
        let caches = window().caches()?;
        if caches.is_undefined() {
            return Err("the page is not served over HTTPS".into());
        }
        let name = format!("restyle packs {}", site_path());
        Ok(Self(resolve(caches.open(&name)).await?))
    }

    pub async fn entries(&self) -> Result<Vec<Entry>, JsValue> {
        let mut entries = Vec::new();
        for request in resolve::<Array>(self.0.keys()).await? {
            let escaped = request
                .unchecked_into::<Request>()
                .headers()
                .get(ENTRY_HEADER)?;
            let json = String::from(js_sys::decode_uri_component(&escaped.unwrap_or_default())?);
            entries.extend(serde_json::from_str::<Entry>(&json));
        }
        Ok(entries)
    }

    /// The pack, if it is stored and whole.
    pub async fn get(&self, entry: &Entry) -> Option<Contents> {
        let found: JsValue = resolve(self.0.match_with_str(&key(entry))).await.ok()?;
        let blob = found.dyn_into::<Response>().ok()?.blob().ok()?;
        let contents = Contents::read(resolve(blob).await.ok()?).await.ok()?;
        contents.belongs_to(entry).then_some(contents)
    }

    pub async fn put(&self, entry: &Entry, blob: &Blob) -> Result<(), JsValue> {
        let request = Request::new_with_str(&key(entry))?;
        let escaped = js_sys::encode_uri_component(&serde_json::json!(entry).to_string());
        request
            .headers()
            .set(ENTRY_HEADER, &String::from(escaped))?;
        let response = Response::new_with_opt_blob(Some(blob))?;
        resolve::<JsValue>(self.0.put_with_request(&request, &response))
            .await
            .map(drop)
    }

    pub async fn remove(&self, entry: &Entry) -> Result<(), JsValue> {
        resolve::<JsValue>(self.0.delete_with_str(&key(entry)))
            .await
            .map(drop)
    }
}

fn key(entry: &Entry) -> String {
    format!("sha256/{}", entry.sha256)
}
