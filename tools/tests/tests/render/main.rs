//! Drawn pictures. They need an adapter; a software one will do.

mod animated;
mod atmosphere;
mod frames;
mod gx_state;
mod levels;
mod patches;
mod pictures;
mod pixel_engine;
mod plots;
mod reference;
#[path = "../scene/support.rs"]
mod support;
#[path = "../scene/tiny_stage.rs"]
mod tiny_stage;
mod vectors;
