//! Internal to Hexcavate: the drawing worker's bindings again, on wgpu's WebGL2 back end.
//!
//! That back end brings a shader compiler, which most browsers have no need to download.

#![cfg(target_arch = "wasm32")]

#[path = "../../wasm/src/tagged.rs"]
mod tagged;
#[path = "../../wasm/src/viewport.rs"]
mod viewport;
