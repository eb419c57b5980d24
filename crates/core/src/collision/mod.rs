//! What a level's characters stand on and bump into, in the formats of Nintendo's games.
//!
//! | File | Games | Holds |
//! |---|---|---|
//! | [`Kcl`] | Twilight Princess, Super Mario Galaxy | Triangles, each with the number of a property |
//! | [`Plc`] | Twilight Princess | The properties of the KCL that has its name |
//! | [`Dzb`] | The Wind Waker, and Twilight Princess's objects | Both |
//!
//! Space is right-handed with y up, and a triangle's front is counter-clockwise. The octrees that
//! the games search are only dissected.

mod codes;
pub(crate) mod dzb;
pub(crate) mod kcl;
mod octree;
pub(crate) mod plc;
mod property;

pub use dzb::{Dzb, Group, Triangle};
pub use kcl::{Kcl, Prism};
pub use plc::Plc;
pub use property::{Layout, Property, Surface};
