//! Super Mario Galaxy: BCSV, the table that nearly all of its data is in.

pub(crate) mod bcsv;
pub(crate) mod camera;
mod codes;
mod columns;
mod write;

pub use bcsv::{Bcsv, Column, Row};
pub use codes::describe_surface;
pub use columns::hash;
