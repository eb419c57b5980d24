//! Drawn pictures. They need an adapter; a software one will do.

mod animated;
mod gx_state;
mod patches;
mod pictures;
mod plots;
mod reference;
#[path = "../../../scene/tests/scene/support.rs"]
mod support;
mod vectors;
