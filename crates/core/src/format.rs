//! The table of formats: how each is recognised, dissected and, if it holds files, opened.

use std::rc::Rc;

use crate::gc::{self, Compression, boot, ciso, disc, foreign, gcz, rarc, u8_archive, wia, wii};
use crate::oogl::{self, Expected};
use crate::read::Input;
use crate::ta::map::{sct, tnt};
use crate::ta::{cob, gaf, hpi, palette, pcx, tdf, threedo};
use crate::tp;
use crate::{Archive, Error, ErrorKind, Layer, Result, Source, Span, text};
use crate::{cd, gx, j3d, jpeg, wav};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A Total Annihilation archive: HPI, UFO, CCX, GP3.
    Hpi,
    /// Total Annihilation sprites or textures.
    Gaf,
    /// A PCX picture.
    Pcx,
    /// A Total Annihilation model.
    ThreeDo,
    /// A Total Annihilation palette.
    Pal,
    /// A Total Annihilation unit's compiled script.
    Cob,
    /// Total Annihilation's definitions: TDF, FBI, OTA, GUI, TSF.
    Tdf,
    /// A map of Total Annihilation or Kingdoms.
    Tnt,
    /// A section of ground for Total Annihilation's map editor.
    Sct,
    /// A J3D model.
    Bmd,
    /// A J3D model with its materials repeated as display lists.
    Bdl,
    /// J3D materials and textures that replace a model's.
    Bmt,
    /// A GameCube texture.
    Bti,
    /// A J3D animation of joints by keys.
    Bck,
    /// A J3D animation of joints frame by frame.
    Bca,
    /// A J3D animation of texture matrices.
    Btk,
    /// A J3D animation of TEV colours.
    Brk,
    /// A J3D animation of material colours.
    Bpk,
    /// A J3D animation of texture swaps.
    Btp,
    /// A J3D animation of shape visibility.
    Bva,
    /// A J3D animation of a rarer kind, which is recognised but not read.
    J3dAnimation,
    /// A flat GameCube or Wii disc image: ISO or GCM, also as NKit leaves it.
    Gcm,
    /// A disc image without its empty blocks.
    Ciso,
    /// A disc image in blocks of zlib.
    Gcz,
    /// Dolphin's compressed disc image.
    Rvz,
    /// The disc image that RVZ grew out of.
    Wia,
    /// A Wii disc image that is encrypted, and so is only recognised.
    Wbfs,
    /// A small disc inside a demo disc, which is only recognised.
    Tgc,
    /// A disc's `sys/boot.bin`.
    DiscHeader,
    /// A disc's `sys/bi2.bin`.
    Bi2,
    /// A disc's `sys/apploader.img`.
    Apploader,
    /// A disc's `sys/fst.bin`.
    Fst,
    /// A GameCube or Wii executable.
    Dol,
    /// A Nintendo RARC archive.
    Rarc,
    /// A Nintendo U8 archive.
    U8,
    /// Another program's `.arc`, which is only named.
    OtherArchive,
    /// A Yaz0 stream. [`gc::Compression`] gives the file inside.
    Yaz0,
    /// A Yay0 stream. [`gc::Compression`] gives the file inside.
    Yay0,
    /// A Twilight Princess stage's chunks.
    Dzs,
    /// A Twilight Princess room's chunks.
    Dzr,
    /// A Geomview MESH.
    Mesh,
    /// A Geomview OFF.
    Off,
    /// A Geomview QUAD.
    Quad,
    /// A Geomview VECT.
    Vect,
    /// A Geomview SKEL.
    Skel,
    /// Geomview Bézier patches.
    Bez,
    /// Any other Geomview object, such as a LIST or an INST.
    Oogl,
    /// A Geomview script.
    Gcl,
    /// Another program's `.mesh`, which is only named.
    OtherMesh,
    /// A CD image of 2048 bytes a sector, with or without Joliet.
    Iso9660,
    /// A CD image of raw sectors: the BIN of BIN/CUE.
    RawCd,
    /// A cue sheet. [`cd::Cue`] leads from it to its image.
    Cue,
    /// A RIFF WAVE sound.
    Wav,
    /// A JPEG picture.
    Jpeg,
    /// Plain text.
    Text,
    /// A file of no bytes, which is how a mod hides one of the game's.
    Empty,
    /// None of the others.
    Unknown,
}

/// What a format is recognised by.
struct Clues<'a> {
    name: &'a str,
    head: &'a [u8],
    size: u64,
    has_suffix: bool,
    source: &'a dyn Source,
}

type Shared = Rc<dyn Source>;

struct Row {
    format: Format,
    id: &'static str,
    title: &'static str,
    suffixes: &'static [&'static str],
    /// Whether the content is plainly of this format.
    sniff: fn(&Clues<'_>) -> bool,
    /// Whether a file that only has the suffix is a damaged one of these, not something else.
    owns_suffix: bool,
    layers: fn(Shared) -> Vec<Layer>,
    open: Option<fn(Shared) -> Result<Archive>>,
}

const PLAIN: Row = Row {
    format: Format::Unknown,
    id: "unknown",
    title: "Unknown format",
    suffixes: &[],
    sniff: |_| false,
    owns_suffix: true,
    layers: |source| one_layer(source, |_| Ok(())),
    open: None,
};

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
            layers: j3d_animation_layers,
            ..PLAIN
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
            ..PLAIN
        }
    };
}

fn j3d_animation_layers(source: Shared) -> Vec<Layer> {
    one_layer(source, |input| input.whole(j3d::animation::read).map(drop))
}

/// Surer signs come first.
static ROWS: &[Row] = &[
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
        layers: |source| one_layer(source, |input| input.whole(jpeg::read)),
        ..PLAIN
    },
    Row {
        format: Format::Wav,
        id: "wav",
        title: "WAV sound",
        suffixes: &["wav"],
        sniff: |file| wav::sniff(file.head),
        // Games give this suffix to MP3 and to headerless samples too.
        owns_suffix: false,
        layers: |source| one_layer(source, |input| input.whole(wav::read).map(drop)),
        ..PLAIN
    },
    Row {
        format: Format::Bmd,
        id: "bmd",
        title: "BMD model",
        suffixes: &["bmd"],
        sniff: |file| file.head.starts_with(b"J3D2bmd"),
        layers: |source| one_layer(source, |input| input.whole(j3d::model::read_model).map(drop)),
        ..PLAIN
    },
    Row {
        format: Format::Bdl,
        id: "bdl",
        title: "BDL model",
        suffixes: &["bdl"],
        sniff: |file| file.head.starts_with(b"J3D2bdl"),
        layers: |source| one_layer(source, |input| input.whole(j3d::model::read_model).map(drop)),
        ..PLAIN
    },
    Row {
        format: Format::Bmt,
        id: "bmt",
        title: "BMT materials",
        suffixes: &["bmt"],
        sniff: |file| file.head.starts_with(b"J3D2bmt"),
        layers: |source| one_layer(source, |input| input.whole(j3d::model::read_set).map(drop)),
        ..PLAIN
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
        suffixes: &["blk", "bla", "bxk", "bxa", "bpa"],
        sniff: |file| file.head.starts_with(b"J3D1"),
        owns_suffix: false,
        layers: j3d_animation_layers,
        ..PLAIN
    },
    Row {
        format: Format::Bti,
        id: "bti",
        title: "BTI texture",
        suffixes: &["bti"],
        sniff: |file| file.has_suffix && gx::texture::sniff(file.head),
        layers: |source| one_layer(source, |input| input.whole(gx::texture::read_bti).map(drop)),
        ..PLAIN
    },
    Row {
        format: Format::Rarc,
        id: "rarc",
        title: "RARC archive",
        suffixes: &["arc", "rarc", "szs", "szp", "carc"],
        sniff: |file| rarc::sniff(file.head),
        owns_suffix: false,
        layers: |source| one_layer(source, rarc::read),
        open: Some(rarc::open),
    },
    Row {
        format: Format::U8,
        id: "u8",
        title: "U8 archive",
        suffixes: &["u8"],
        sniff: |file| file.head.starts_with(u8_archive::MAGIC),
        owns_suffix: false,
        layers: |source| one_layer(source, u8_archive::read),
        open: Some(u8_archive::open),
    },
    Row {
        format: Format::Yaz0,
        id: "yaz0",
        title: "Yaz0 stream",
        suffixes: &["szs", "yaz0"],
        sniff: |file| Compression::Yaz0.sniff(file.head),
        layers: |source| one_layer(source, |input| Compression::Yaz0.read(input)),
        ..PLAIN
    },
    Row {
        format: Format::Yay0,
        id: "yay0",
        title: "Yay0 stream",
        suffixes: &["szp", "yay0"],
        sniff: |file| Compression::Yay0.sniff(file.head),
        layers: |source| one_layer(source, |input| Compression::Yay0.read(input)),
        ..PLAIN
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
        ..PLAIN
    },
    Row {
        format: Format::Wia,
        id: "wia",
        title: "WIA disc image",
        suffixes: &["wia"],
        sniff: |file| file.head.starts_with(wia::WIA_MAGIC),
        layers: wia::layers,
        open: Some(|source| wia::image(source)?.open()),
        ..PLAIN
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
    },
    Row {
        format: Format::DiscHeader,
        id: "boot",
        title: "Disc header",
        sniff: |file| boot::sniff_alone(file.name, file.head, file.size),
        layers: |source| one_layer(source, boot::read_header_alone),
        ..PLAIN
    },
    Row {
        format: Format::Gcm,
        id: "gcm",
        title: "Disc image",
        suffixes: &["iso", "gcm"],
        sniff: |file| boot::sniff(file.head),
        layers: |source| vec![disc::Image::flat(source).layer()],
        open: Some(|source| disc::Image::flat(source).open()),
        ..PLAIN
    },
    Row {
        format: Format::Bi2,
        id: "bi2",
        title: "Disc settings",
        sniff: |file| boot::sniff_bi2(file.name, file.size),
        layers: |source| one_layer(source, |input| boot::read_bi2(input, 0)),
        ..PLAIN
    },
    Row {
        format: Format::Apploader,
        id: "apploader",
        title: "Apploader",
        sniff: |file| boot::sniff_apploader(file.name),
        layers: |source| one_layer(source, boot::read_apploader_alone),
        ..PLAIN
    },
    Row {
        format: Format::Fst,
        id: "fst",
        title: "Disc file table",
        sniff: |file| gc::fst::sniff(file.name, file.head),
        layers: |source| one_layer(source, gc::fst::read_alone),
        ..PLAIN
    },
    Row {
        format: Format::Dol,
        id: "dol",
        title: "DOL executable",
        suffixes: &["dol"],
        sniff: |file| gc::dol::sniff(file.head),
        layers: |source| one_layer(source, gc::dol::read),
        ..PLAIN
    },
    Row {
        format: Format::Dzs,
        id: "dzs",
        title: "DZS stage",
        suffixes: &["dzs"],
        sniff: |file| file.has_suffix && tp::chunks::sniff(file.head, file.size),
        layers: |source| one_layer(source, |input| input.whole(tp::chunks::read).map(drop)),
        ..PLAIN
    },
    Row {
        format: Format::Dzr,
        id: "dzr",
        title: "DZR room",
        suffixes: &["dzr"],
        sniff: |file| file.has_suffix && tp::chunks::sniff(file.head, file.size),
        layers: |source| one_layer(source, |input| input.whole(tp::chunks::read).map(drop)),
        ..PLAIN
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
        layers: |source| one_layer(source, |input| input.whole(pcx::read).map(drop)),
        ..PLAIN
    },
    Row {
        format: Format::ThreeDo,
        id: "3do",
        title: "3DO model",
        suffixes: &["3do"],
        sniff: |file| threedo::sniff(file.head, file.size),
        layers: |source| one_layer(source, |input| input.whole(threedo::read).map(drop)),
        ..PLAIN
    },
    Row {
        format: Format::Pal,
        id: "pal",
        title: "Palette",
        suffixes: &["pal"],
        // Many programs call their palettes .pal, and a cut one of ours is shorter.
        sniff: |file| {
            file.has_suffix && file.size <= palette::FILE_SIZE && !text::looks_like_text(file.head)
        },
        owns_suffix: false,
        layers: |source| one_layer(source, |input| input.whole(palette::read).map(drop)),
        ..PLAIN
    },
    Row {
        format: Format::Cob,
        id: "cob",
        title: "COB script",
        suffixes: &["cob"],
        sniff: |file| cob::sniff(file.head),
        layers: |source| one_layer(source, |input| input.whole(cob::read).map(drop)),
        ..PLAIN
    },
    Row {
        format: Format::Tdf,
        id: "tdf",
        title: "TDF definitions",
        suffixes: &["tdf", "fbi", "ota", "gui", "tsf"],
        sniff: |file| file.has_suffix,
        layers: |source| one_layer(source, |input| input.whole(tdf::read).map(drop)),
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
        layers: |source| one_layer(source, |input| input.whole(cd::cue::read)),
        open: Some(cd::cue::refuse_alone),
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
        layers: |source| one_layer(source, |input| input.whole(tnt::read).map(drop)),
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
        layers: |source| one_layer(source, |input| input.whole(sct::read).map(drop)),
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
        layers: |source| one_layer(source, |input| input.whole(text::read_lines)),
        ..PLAIN
    },
];

fn one_layer(source: Shared, parser: fn(Input<'_>) -> Result<()>) -> Vec<Layer> {
    vec![Layer::decoded(source, parser)]
}

impl Row {
    fn has_suffix_of(&self, name: &str) -> bool {
        let suffix = name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
        self.suffixes.iter().any(|known| known.eq_ignore_ascii_case(suffix))
    }
}

impl Format {
    /// Recognises a file by its content first and by its name second.
    pub fn detect(name: &str, source: &dyn Source) -> Result<Self> {
        let (head, size) = (source.read(Span::new(0, 2048))?, source.size());
        let by_content = ROWS.iter().find(|row| {
            let has_suffix = row.has_suffix_of(name);
            (row.sniff)(&Clues { name, head: &head, size, has_suffix, source })
        });
        // Mario Kart's courses have a .kmp of their own.
        let is_owned = |row: &&Row| row.owns_suffix && !head.starts_with(b"RKMD");
        if by_content.is_none()
            && let Some(format) = oogl::parse::sniff::detect(name, source, &head)?
        {
            return Ok(format);
        }
        let by_suffix = || ROWS.iter().filter(is_owned).find(|row| row.has_suffix_of(name));
        Ok(match by_content.or_else(by_suffix) {
            Some(row) => row.format,
            None if text::looks_like_text(&head) => Self::Text,
            None => Self::Unknown,
        })
    }

    /// A guess from the name alone, for listings, which must not read every file.
    pub fn from_name(name: &str) -> Self {
        ROWS.iter().find(|row| row.has_suffix_of(name)).map_or(Self::Unknown, |row| row.format)
    }

    fn row(self) -> &'static Row {
        ROWS.iter().find(|row| row.format == self).unwrap_or(&PLAIN)
    }

    /// A short name that does not change, such as `3do`.
    pub fn id(self) -> &'static str {
        self.row().id
    }

    /// A name for people, such as `3DO model`.
    pub fn title(self) -> &'static str {
        self.row().title
    }

    /// Whether its numbers have their high byte first.
    pub fn is_big_endian(self) -> bool {
        use Format::{Ciso, Empty, Gaf, Gcz, Hpi, OtherArchive, Pal, Pcx, Text, ThreeDo, Unknown};
        let is_pc =
            matches!(self, Hpi | Gaf | Pcx | ThreeDo | Pal | Self::Cob | Self::Tdf | Ciso | Gcz);
        let is_pc = is_pc || matches!(self, Self::Iso9660 | Self::RawCd | Self::Cue | Self::Wav);
        !is_pc && !matches!(self, Self::Tnt | Self::Sct | OtherArchive | Text | Empty | Unknown)
    }

    /// Whether files of this format are read by [`oogl::Document`].
    pub fn is_oogl(self) -> bool {
        use Format::{Bez, Gcl, Mesh, Off, Oogl, Quad, Skel, Vect};
        matches!(self, Mesh | Off | Quad | Vect | Skel | Bez | Oogl | Gcl)
    }

    /// Whether files of this format are lines of text. OOGL may have BINARY data among them.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Cue | Self::Tdf) || self.is_oogl()
    }

    /// Whether files of this format hold other files.
    pub fn is_archive(self) -> bool {
        self.row().open.is_some()
    }

    /// Whether files of this format are a GameCube or Wii disc, in any of its encodings.
    pub fn is_disc(self) -> bool {
        matches!(self, Self::Gcm | Self::Ciso | Self::Gcz | Self::Rvz | Self::Wia | Self::Wbfs)
    }

    /// Reads the directory of a file of this format.
    pub fn open_archive(self, source: Rc<dyn Source>) -> Result<Archive> {
        match self.row().open {
            Some(open) => open(source),
            None => Err(Error::new(ErrorKind::Unsupported, "this is not a folder or an archive")),
        }
    }

    /// The ways to look at a file of this format. The first is [`Layer::DECODED`].
    pub fn layers(self, source: Rc<dyn Source>) -> Vec<Layer> {
        (self.row().layers)(source)
    }
}
