//! Internal to Hexcavate: draws a scene with wgpu.
//!
//! It keeps to WebGL2's limits and draws to non-sRGB targets, so that one code path gives the same
//! picture everywhere. It knows materials, not file formats.

mod basic;
mod effects;
mod error;
mod gpu;
mod grid;
mod gx;
mod list;
mod overlay;
mod owned;
mod pipeline;
mod plot;
mod pose;
mod renderer;
#[cfg(not(target_arch = "wasm32"))]
mod snapshot;
mod surfaces;
mod targets;
mod texture;
pub mod trace;
mod view;

pub use error::{Error, Result};
pub use gpu::Gpu;
pub use pipeline::Target;
pub use renderer::{Counters, Renderer};
#[cfg(not(target_arch = "wasm32"))]
pub use snapshot::{Film, Snapshot, film, snapshot, snapshot_on, trace_pixels};
pub use view::View;
