//! Internal to Hexcavate: CD images. `vfs` mounts them.

use hexcavate_core::Format::{Cue, Iso9660, RawCd};
use hexcavate_document::{Family, Kind, Support, archive};

pub const FAMILY: Family =
    Family::new("cd", &[Support::new(&[Iso9660, RawCd, Cue], Kind::Archive, &archive)]);
