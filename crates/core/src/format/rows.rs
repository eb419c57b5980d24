//! The table of formats: how each is recognised, dissected and, if it holds files, opened.

use std::rc::Rc;

use super::Format;
use crate::gc::{self, Compression, boot, ciso, disc, foreign, gcz, rarc, u8_archive, wia, wii};
use crate::oogl::{self, Expected};
use crate::read::Input;
use crate::ta::map::{sct, tnt};
use crate::ta::{cob, gaf, hpi, palette, pcx, tdf, threedo};
use crate::{Archive, Layer, Result, Source};
use crate::{archive, cd, gx, j3d, jpeg, text, tp, wav};

/// What a format is recognised by.
pub(super) struct Clues<'a> {
    pub(super) name: &'a str,
    pub(super) head: &'a [u8],
    pub(super) size: u64,
    pub(super) has_suffix: bool,
    pub(super) source: &'a dyn Source,
}

type Shared = Rc<dyn Source>;

pub(super) struct Row {
    pub(super) format: Format,
    pub(super) id: &'static str,
    pub(super) title: &'static str,
    suffixes: &'static [&'static str],
    /// Whether the content is plainly of this format.
    pub(super) sniff: fn(&Clues<'_>) -> bool,
    /// Whether a file that only has the suffix is a damaged one of these, not something else.
    pub(super) owns_suffix: bool,
    pub(super) is_big_endian: bool,
    pub(super) layers: fn(Shared) -> Vec<Layer>,
    pub(super) open: Option<fn(Shared) -> Result<Archive>>,
}

pub(super) const PLAIN: Row = Row {
    format: Format::Unknown,
    id: "unknown",
    title: "Unknown format",
    suffixes: &[],
    sniff: |_| false,
    owns_suffix: true,
    is_big_endian: false,
    layers: |source| one_layer(source, |_| Ok(())),
    open: None,
};

const BIG_ENDIAN: Row = Row { is_big_endian: true, ..PLAIN };

/// The layers of a format whose parser takes the whole file.
macro_rules! whole {
    ($parser:path) => {
        |source| one_layer(source, |input| input.whole($parser).map(drop))
    };
}

macro_rules! j3d_animation {
    ($format:ident, $id:literal, $title:literal) => {
        Row {
            format: Format::$format,
            id: $id,
            title: $title,
            suffixes: &[$id],
            sniff: |file| file.head.starts_with(concat!("J3D1", $id).as_bytes()),
            // Backups and other programs' files have these suffixes too.
            owns_suffix: false,
            layers: whole!(j3d::animation::read),
            ..BIG_ENDIAN
        }
    };
}

/// These have no `sniff`: [`oogl::parse::sniff::detect`] tells them apart in one look.
macro_rules! oogl {
    ($format:ident, $id:literal, $title:literal, $suffixes:expr, $expected:ident) => {
        Row {
            format: Format::$format,
            id: $id,
            title: $title,
            suffixes: $suffixes,
            layers: |source| {
                one_layer(source, |input| oogl::parse::read(input, Expected::$expected).map(drop))
            },
            ..BIG_ENDIAN
        }
    };
}

/// Surer signs come first.
pub(super) static ROWS: &[Row] = &[
    Row {
        format: Format::Empty,
        id: "empty",
        title: "Empty file",
        // An empty MESH is a failed export, which deserves its error.
        sniff: |file| {
            let named = Format::from_name(file.name);
            file.size == 0 && !(named.is_oogl() && named.row().owns_suffix)
        },
        ..PLAIN
    },
    Row {
        format: Format::Hpi,
        id: "hpi",
        title: "HPI archive",
        suffixes: &["hpi", "ufo", "ccx", "gp3", "gpf", "kmp"],
        sniff: |file| hpi::sniff(file.head),
        layers: hpi::layers,
        open: Some(hpi::open),
        ..PLAIN
    },
    Row {
        format: Format::Jpeg,
        id: "jpeg",
        title: "JPEG picture",
        suffixes: &["jpg", "jpeg"],
        sniff: |file| jpeg::sniff(file.head),
        owns_suffix: false,
        layers: whole!(jpeg::read),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Wav,
        id: "wav",
        title: "WAV sound",
        suffixes: &["wav"],
        sniff: |file| wav::sniff(file.head),
        // Games give this suffix to MP3 and to headerless samples too.
        owns_suffix: false,
        layers: whole!(wav::read),
        ..PLAIN
    },
    Row {
        format: Format::Bmd,
        id: "bmd",
        title: "BMD model",
        suffixes: &["bmd"],
        sniff: |file| file.head.starts_with(b"J3D2bmd"),
        layers: whole!(j3d::model::read_model),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Bdl,
        id: "bdl",
        title: "BDL model",
        suffixes: &["bdl"],
        sniff: |file| file.head.starts_with(b"J3D2bdl"),
        layers: whole!(j3d::model::read_model),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Bmt,
        id: "bmt",
        title: "BMT materials",
        suffixes: &["bmt"],
        sniff: |file| file.head.starts_with(b"J3D2bmt"),
        layers: whole!(j3d::model::read_set),
        ..BIG_ENDIAN
    },
    j3d_animation!(Bck, "bck", "BCK joint animation"),
    j3d_animation!(Bca, "bca", "BCA joint animation"),
    j3d_animation!(Btk, "btk", "BTK texture animation"),
    j3d_animation!(Brk, "brk", "BRK colour animation"),
    j3d_animation!(Bpk, "bpk", "BPK colour animation"),
    j3d_animation!(Btp, "btp", "BTP texture swaps"),
    j3d_animation!(Bva, "bva", "BVA visibility animation"),
    Row {
        format: Format::J3dAnimation,
        id: "j3d-animation",
        title: "J3D animation",
        suffixes: &["blk", "bla", "bls", "bxk", "bxa", "bpa"],
        sniff: |file| file.head.starts_with(b"J3D1"),
        owns_suffix: false,
        layers: whole!(j3d::animation::read_unplayed),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Bti,
        id: "bti",
        title: "BTI texture",
        suffixes: &["bti"],
        sniff: |file| file.has_suffix && gx::texture::sniff(file.head),
        layers: whole!(gx::texture::read_bti),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Rarc,
        id: "rarc",
        title: "RARC archive",
        suffixes: &["arc", "rarc", "szs", "szp", "carc"],
        sniff: |file| rarc::sniff(file.head),
        owns_suffix: false,
        layers: |source| one_layer(source, |input| archive::dissect(input, rarc::read_directory)),
        open: Some(|source| archive::open(source, rarc::read_directory)),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::U8,
        id: "u8",
        title: "U8 archive",
        suffixes: &["u8"],
        sniff: |file| file.head.starts_with(u8_archive::MAGIC),
        owns_suffix: false,
        layers: |source| {
            one_layer(source, |input| archive::dissect(input, u8_archive::read_directory))
        },
        open: Some(|source| archive::open(source, u8_archive::read_directory)),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Yaz0,
        id: "yaz0",
        title: "Yaz0 stream",
        suffixes: &["szs", "yaz0"],
        sniff: |file| Compression::Yaz0.sniff(file.head),
        layers: |source| one_layer(source, |input| Compression::Yaz0.read(input)),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Yay0,
        id: "yay0",
        title: "Yay0 stream",
        suffixes: &["szp", "yay0"],
        sniff: |file| Compression::Yay0.sniff(file.head),
        layers: |source| one_layer(source, |input| Compression::Yay0.read(input)),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::OtherArchive,
        id: "other-archive",
        title: "Another program's archive",
        suffixes: &["arc"],
        sniff: |file| foreign::sniff(file.head),
        layers: |source| one_layer(source, foreign::read),
        open: Some(|source| foreign::refuse(&*source)),
        ..PLAIN
    },
    Row {
        format: Format::Rvz,
        id: "rvz",
        title: "RVZ disc image",
        suffixes: &["rvz"],
        sniff: |file| file.head.starts_with(wia::RVZ_MAGIC),
        layers: wia::layers,
        open: Some(|source| wia::image(source)?.open()),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Wia,
        id: "wia",
        title: "WIA disc image",
        suffixes: &["wia"],
        sniff: |file| file.head.starts_with(wia::WIA_MAGIC),
        layers: wia::layers,
        open: Some(|source| wia::image(source)?.open()),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Gcz,
        id: "gcz",
        title: "GCZ disc image",
        suffixes: &["gcz"],
        sniff: |file| file.head.starts_with(gcz::MAGIC),
        layers: gcz::layers,
        open: Some(|source| gcz::image(source)?.open()),
        ..PLAIN
    },
    Row {
        format: Format::Ciso,
        id: "ciso",
        title: "CISO disc image",
        suffixes: &["ciso"],
        sniff: |file| file.head.starts_with(ciso::MAGIC) && !text::looks_like_text(file.head),
        layers: ciso::layers,
        open: Some(|source| ciso::image(source)?.open()),
        ..PLAIN
    },
    Row {
        format: Format::Wbfs,
        id: "wbfs",
        title: "WBFS disc image",
        suffixes: &["wbfs"],
        sniff: |file| file.head.starts_with(wii::WBFS_MAGIC) && !text::looks_like_text(file.head),
        owns_suffix: false,
        layers: |source| one_layer(source, wii::read_wbfs),
        open: Some(|_| wii::refuse_wbfs()),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Tgc,
        id: "tgc",
        title: "TGC disc image",
        suffixes: &["tgc"],
        sniff: |file| file.head.starts_with(disc::TGC_MAGIC),
        owns_suffix: false,
        layers: |source| one_layer(source, |_| disc::refuse_tgc()),
        open: Some(|_| disc::refuse_tgc()),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::DiscHeader,
        id: "boot",
        title: "Disc header",
        sniff: |file| boot::sniff_alone(file.name, file.head, file.size),
        layers: |source| one_layer(source, boot::read_header_alone),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Gcm,
        id: "gcm",
        title: "Disc image",
        suffixes: &["iso", "gcm"],
        sniff: |file| boot::sniff(file.head),
        layers: |source| vec![disc::Image::flat(source).layer()],
        open: Some(|source| disc::Image::flat(source).open()),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Bi2,
        id: "bi2",
        title: "Disc settings",
        sniff: |file| boot::sniff_bi2(file.name, file.size),
        layers: |source| one_layer(source, |input| boot::read_bi2(input, 0)),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Apploader,
        id: "apploader",
        title: "Apploader",
        sniff: |file| boot::sniff_apploader(file.name),
        layers: |source| one_layer(source, boot::read_apploader_alone),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Fst,
        id: "fst",
        title: "Disc file table",
        sniff: |file| gc::fst::sniff(file.name, file.head),
        layers: |source| one_layer(source, gc::fst::read_alone),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Dol,
        id: "dol",
        title: "DOL executable",
        suffixes: &["dol"],
        sniff: |file| gc::dol::sniff(file.head),
        layers: |source| one_layer(source, gc::dol::read),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Dzs,
        id: "dzs",
        title: "DZS stage",
        suffixes: &["dzs"],
        sniff: |file| file.has_suffix && tp::chunks::sniff(file.head, file.size),
        layers: whole!(tp::chunks::read),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Dzr,
        id: "dzr",
        title: "DZR room",
        suffixes: &["dzr"],
        sniff: |file| file.has_suffix && tp::chunks::sniff(file.head, file.size),
        layers: whole!(tp::chunks::read),
        ..BIG_ENDIAN
    },
    Row {
        format: Format::Gaf,
        id: "gaf",
        title: "GAF images",
        suffixes: &["gaf", "taf"],
        sniff: |file| gaf::sniff(file.head, file.size),
        layers: |source| one_layer(source, gaf::read_all),
        ..PLAIN
    },
    Row {
        format: Format::Pcx,
        id: "pcx",
        title: "PCX picture",
        suffixes: &["pcx"],
        sniff: |file| pcx::sniff(file.head),
        layers: whole!(pcx::read),
        ..PLAIN
    },
    Row {
        format: Format::ThreeDo,
        id: "3do",
        title: "3DO model",
        suffixes: &["3do"],
        sniff: |file| threedo::sniff(file.head, file.size),
        layers: whole!(threedo::read),
        ..PLAIN
    },
    Row {
        format: Format::Pal,
        id: "pal",
        title: "Palette",
        suffixes: &["pal"],
        // Many programs call their palettes .pal, and a cut one of ours is shorter.
        sniff: |file| {
            let is_small = file.size <= palette::FILE_SIZE && !text::looks_like_text(file.head);
            file.has_suffix && is_small || palette::passes_for_pcx(file.name, file.head)
        },
        owns_suffix: false,
        layers: whole!(palette::read),
        ..PLAIN
    },
    Row {
        format: Format::Cob,
        id: "cob",
        title: "COB script",
        suffixes: &["cob"],
        sniff: |file| cob::sniff(file.head),
        layers: whole!(cob::read),
        ..PLAIN
    },
    Row {
        format: Format::Tdf,
        id: "tdf",
        title: "TDF definitions",
        suffixes: &["tdf", "fbi", "ota", "gui", "tsf"],
        sniff: |file| file.has_suffix && tdf::sniff(file.name, file.head),
        owns_suffix: false,
        layers: whole!(tdf::read),
        ..PLAIN
    },
    Row {
        format: Format::Cue,
        id: "cue",
        title: "Cue sheet",
        suffixes: &["cue"],
        // A disc that stands in for its folder has no name.
        sniff: |file| (file.has_suffix || file.name.is_empty()) && cd::cue::sniff(file.head),
        owns_suffix: false,
        layers: whole!(cd::cue::read),
        open: Some(cd::cue::refuse_alone),
        ..PLAIN
    },
    // These two come late, since they read on past the head.
    Row {
        format: Format::Iso9660,
        id: "iso9660",
        title: "CD image",
        sniff: |file| cd::sectors::sniff_plain(file.source),
        layers: cd::layers,
        open: Some(cd::open),
        ..PLAIN
    },
    Row {
        format: Format::RawCd,
        id: "raw-cd",
        title: "CD image in raw sectors",
        sniff: |file| !text::looks_like_text(file.head) && cd::sectors::sniff_raw(file.source),
        layers: cd::layers,
        open: Some(cd::open),
        ..PLAIN
    },
    Row {
        format: Format::Tnt,
        id: "tnt",
        title: "TNT map",
        suffixes: &["tnt"],
        sniff: |file| tnt::sniff(file.head, file.size),
        layers: whole!(tnt::read),
        ..PLAIN
    },
    Row {
        format: Format::Sct,
        id: "sct",
        title: "SCT map section",
        suffixes: &["sct"],
        // Scriptlets and linker scripts have the suffix too.
        sniff: |file| file.has_suffix && !text::looks_like_text(file.head),
        owns_suffix: false,
        layers: whole!(sct::read),
        ..PLAIN
    },
    oogl!(Mesh, "mesh", "Geomview MESH", &["mesh", "3mesh", "4mesh", "meshc"], Object),
    oogl!(Off, "off", "Geomview OFF", &["off", "4off"], Off),
    oogl!(Quad, "quad", "Geomview QUAD", &["quad"], Object),
    oogl!(Vect, "vect", "Geomview VECT", &["vect"], Object),
    oogl!(Skel, "skel", "Geomview SKEL", &["skel"], Object),
    oogl!(Bez, "bez", "Geomview patches", &["bez", "bbp"], Object),
    Row {
        owns_suffix: false,
        ..oogl!(Oogl, "oogl", "Geomview object", oogl::parse::sniff::SUFFIXES, TList)
    },
    Row { owns_suffix: false, ..oogl!(Gcl, "gcl", "Geomview script", &["gcl"], Object) },
    Row {
        format: Format::OtherMesh,
        id: "other-mesh",
        title: "Another program's mesh",
        layers: |source| one_layer(source, oogl::parse::sniff::refuse_foreign),
        ..PLAIN
    },
    Row {
        format: Format::Text,
        id: "text",
        title: "Text",
        suffixes: &["txt", "bos", "h", "ini"],
        layers: whole!(text::read_lines),
        ..PLAIN
    },
];

fn one_layer(source: Shared, parser: fn(Input<'_>) -> Result<()>) -> Vec<Layer> {
    vec![Layer::decoded(source, parser)]
}

impl Row {
    pub(super) fn has_suffix_of(&self, name: &str) -> bool {
        let suffix = name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
        self.suffixes.iter().any(|known| known.eq_ignore_ascii_case(suffix))
    }
}
