//! Super Mario Sunshine: an episode's [`Tree`] of objects, its [`Rails`], and its collision, [`Col`].

pub(crate) mod col;
pub(crate) mod ral;
pub(crate) mod tables;
pub(crate) mod tree;
mod write;

pub use col::{Col, Group, Triangle};
pub use ral::{Rail, RailNode, Rails};
pub use tree::{Node, Placement, Tree};
