//! Internal to Hexcavate: the engine's bindings for the page's two workers.

#![cfg(target_arch = "wasm32")]

mod loader;
mod tagged;
mod viewport;
