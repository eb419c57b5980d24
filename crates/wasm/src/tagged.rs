//! Reads the page's messages.

use js_sys::{Object, Reflect};
use serde_wasm_bindgen::{Error, from_value};
use wasm_bindgen::JsValue;

/// Reads an enum whose variant is named by the property `tag`. Serde's own `tag` would buffer the
/// message, with code that is 25 KB of download.
pub fn read<T: serde::de::DeserializeOwned>(message: &JsValue, tag: &str) -> Result<T, Error> {
    let (variant, named) = (Reflect::get(message, &tag.into())?, Object::new());
    Reflect::set(&named, &variant, message)?;
    // A variant with no fields is its bare name.
    from_value(named.into()).or_else(|error| from_value(variant).map_err(|_| error))
}
