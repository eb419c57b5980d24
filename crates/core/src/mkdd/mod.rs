//! Mario Kart: Double Dash: a course's layout, [`Bol`], and its collision, [`Bco`].

pub(crate) mod bco;
pub(crate) mod bol;
pub(crate) mod bridge;

pub use bco::{Bco, Triangle};
pub use bol::{Area, Bol, Checkpoint, CheckpointGroup, Object, Placement, Point, Route};
