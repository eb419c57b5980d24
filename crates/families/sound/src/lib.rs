//! Internal to Hexcavate: streamed sounds, films, and the banks that say what a wave file holds.

mod banks;
mod streams;

use hexcavate_core::Format::{Aaf, Afc, Ast, Aw, Baa, Bas, Bms, RawSound, Thp};
use hexcavate_document::{Family, Kind, Support, bytes_alone, table};

pub const FAMILY: Family = Family::new(
    "sound",
    &[
        Support::new(&[Ast, Afc, RawSound], Kind::Sound, &streams::sound)
            .exported()
            .without_names(),
        Support::new(&[Thp], Kind::Film, &streams::film)
            .exported()
            .without_names()
            .self_contained(),
        Support::new(&[Aw], Kind::Sound, &banks::waves).exported().without_names(),
        Support::new(&[Baa, Aaf], Kind::Other, &banks::bank).without_names(),
        Support::new(&[Bas], Kind::Other, &table).without_names(),
        Support::new(&[Bms], Kind::Other, &bytes_alone).without_names(),
    ],
);
