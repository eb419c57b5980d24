//! The Legend of Zelda: Twilight Princess: the DZS and DZR files that lay out a stage.
//!
//! The layouts follow the game's decompilation. No index that a record holds is checked here.

pub(crate) mod chunks;
pub(crate) mod lighting;
mod markers;
mod others;
mod records;
mod summary;
pub(crate) mod tables;

pub use chunks::Chunks;
pub use lighting::{LightingSet, Palette, RoomLight, Sky};
pub use markers::{Camera, CameraPoint, Path, PathPoint, PointLight, Sound};
pub use records::{Actor, ActorKind, Exit, Placement, RoomList, RoomSettings, StageSettings};

/// The game's id, for [`Format::layers_in_game`](crate::Format::layers_in_game).
pub const GAME: &str = "twilight-princess";

/// The number of story states, and of lighting sets.
pub const LAYERS: usize = 15;
