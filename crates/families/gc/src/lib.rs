//! Internal to Hexcavate: GameCube and Wii discs and archives. `vfs` mounts them.

mod write;

use hexcavate_core::Compression;
use hexcavate_core::Format::{
    Apploader, Bi2, Ciso, DiscHeader, Fst, Gcm, Gcz, OtherArchive, Rarc, Rvz, Tgc, U8, Wbfs, Wia,
    Yay0, Yaz0,
};
use hexcavate_document::{Family, Kind, Loading, Packing, Support, archive, bytes_alone};

pub const FAMILY: Family = Family {
    packings: &[
        Packing::new("arc", Rarc, Loading::Whole),
        Packing::new("rarc", Rarc, Loading::Whole),
        Packing::new("szs", Rarc, Loading::Whole).under(Compression::Yaz0),
        Packing::new("szp", Rarc, Loading::Whole).under(Compression::Yay0),
        Packing::new("u8", U8, Loading::Whole),
        Packing::new("arc", U8, Loading::Whole),
        Packing::new("szs", U8, Loading::Whole).under(Compression::Yaz0),
        Packing::new("iso", Gcm, Loading::Disc),
        Packing::new("gcm", Gcm, Loading::Disc),
    ],
    ..Family::new("gc", SUPPORTS)
};

const SUPPORTS: &[Support] = &[
    Support::new(&[Gcm, Ciso, Gcz, Rvz, Wia, Wbfs, Tgc], Kind::Archive, &archive)
        .written_by(&write::Discs, &[]),
    Support::new(&[Rarc, U8, OtherArchive], Kind::Archive, &archive),
    Support::new(&[DiscHeader, Bi2, Apploader, Fst, Yaz0, Yay0], Kind::Other, &bytes_alone),
];
