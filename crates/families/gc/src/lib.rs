//! Internal to Hexcavate: GameCube and Wii discs and archives. `vfs` mounts them.

use hexcavate_core::Format::{
    Apploader, Bi2, Ciso, DiscHeader, Dol, Fst, Gcm, Gcz, OtherArchive, Rarc, Rvz, Tgc, U8, Wbfs,
    Wia, Yay0, Yaz0,
};
use hexcavate_document::{Family, Kind, Support, archive, bytes_alone};

pub const FAMILY: Family = Family::new(
    "gc",
    &[
        Support::new(
            &[Gcm, Ciso, Gcz, Rvz, Wia, Wbfs, Tgc, Rarc, U8, OtherArchive],
            Kind::Archive,
            &archive,
        ),
        Support::new(
            &[DiscHeader, Bi2, Apploader, Fst, Dol, Yaz0, Yay0],
            Kind::Other,
            &bytes_alone,
        ),
    ],
);
