//! PowerPC modules, and the linker's maps that name what is in them. The main program is a
//! [`Dol`](crate::gc::Dol).

pub(crate) mod map;
pub(crate) mod rel;

pub use map::{Symbol, SymbolMap};
pub use rel::{Rel, Relocation, Section};
