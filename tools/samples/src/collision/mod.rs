//! Collision files: KCL with PLC, and DZB.

mod attributes;
mod dzb;
mod kcl;

pub use attributes::{Attributes, plc};
pub use dzb::{Group, dzb};
pub use kcl::kcl;

/// Corners that go counter-clockwise seen from the front, and the index of a property.
pub type Face = ([glam::Vec3; 3], u16);
