//! Geomview's OOGL formats.

mod mesh;

pub use mesh::{Keyword, Mesh, benchmark_mesh};
