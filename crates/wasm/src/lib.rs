//! Internal to Hexcavate.

#[cfg(target_arch = "wasm32")]
mod viewport;
