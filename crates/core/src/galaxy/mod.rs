//! Super Mario Galaxy: BCSV, the table that nearly all of its data is in.

pub(crate) mod bcsv;
mod codes;
mod columns;
mod write;

pub use bcsv::{Bcsv, Column, Row};
pub use codes::describe_surface;
pub use columns::hash;
