//! Reads the page's messages.

use js_sys::{Object, Reflect};
use serde_wasm_bindgen::{Error, from_value};
use wasm_bindgen::JsValue;

/// Reads an enum whose variant is named by the property `tag`. Serde's own `tag` would buffer the
/// message, with code that is 25 KB of download.
pub fn read<T: serde::de::DeserializeOwned>(message: &JsValue, tag: &str) -> Result<T, Error> {
    let (variant, named) = (Reflect::get(message, &tag.into())?, Object::new());
    // A variant with no fields is its bare name. Failing to read one would fetch the errors' part.
    if Reflect::own_keys(message)?.length() == 1
        && let Ok(bare) = from_value(variant.clone())
    {
        return Ok(bare);
    }
    Reflect::set(&named, &variant, message)?;
    from_value(named.into())
}
