//! Drawn pictures. They need an adapter; a software one will do.

mod animated;
mod atmosphere;
mod frames;
mod gx_state;
mod patches;
mod pictures;
mod plots;
mod reference;
#[path = "../../../engine/tests/scene/support.rs"]
mod support;
#[path = "../../../engine/tests/scene/tiny_stage.rs"]
mod tiny_stage;
mod vectors;
