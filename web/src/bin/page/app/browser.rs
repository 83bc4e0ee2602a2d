//! Small conveniences over the browser's interfaces.

use js_sys::{ArrayBuffer, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

/// Awaits a promise whose value has a type known from the web's standards.
pub async fn resolve<T: JsCast>(promise: Promise) -> Result<T, JsValue> {
    Ok(JsFuture::from(promise).await?.unchecked_into())
}

pub async fn read(blob: &Blob) -> Result<ArrayBuffer, JsValue> {
    resolve(blob.array_buffer()).await
}

/// What a thrown value says, to stand inside a message.
pub fn reason(error: &JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => error
            .as_string()
            .unwrap_or_else(|| "no reason given".to_owned()),
    }
}
