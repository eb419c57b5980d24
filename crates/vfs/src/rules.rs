//! What a tree is told of the games and formats that it may meet.

use std::rc::Rc;

use hexcavate_core::Format;

use crate::{Entry, Listing, Pending};

/// How a game lays its archives, and a mod, over its own files.
pub trait MergeRule {
    /// A folder as the game sees it, given what is stored there. `None` if it is not the game's.
    fn merge<'a>(&self, name: &'a str, own: &'a Rc<Listing>) -> Option<Pending<'a, Listing>>;

    /// Whether a copy in a lower layer wins all the same.
    fn beats(&self, lower: &Entry, upper: &Entry) -> bool;

    /// Whether the game would take `copy` rather than that in an archive of this name beside its own.
    fn prefers(&self, copy: &Entry, archive: &str) -> bool;

    /// How surely a source is the game's own folder rather than a mod. A surer one lies lower.
    fn depth<'a>(&self, root: &'a Listing) -> Pending<'a, u8>;
}

pub struct Rules {
    pub merges: Vec<&'static dyn MergeRule>,
    /// The id of the game that a file is of, given its disc's code and its full path.
    pub game_of: fn(Option<&str>, &str) -> Option<&'static str>,
    /// Awaited before a file of a format is handed out, so that its code can be fetched.
    pub prepare: Box<dyn Fn(Format) -> Pending<'static, ()>>,
}
