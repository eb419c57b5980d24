//! The kinds of file, and what can be done with any of them.

mod rows;

use std::rc::Rc;

use crate::{Archive, Error, ErrorKind, Layer, Result, Source, Span, oogl, text};
use rows::{Clues, PLAIN, ROWS, Row};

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
    /// A Yaz0 stream. [`gc::Compression`](crate::gc::Compression) gives the file inside.
    Yaz0,
    /// A Yay0 stream. [`gc::Compression`](crate::gc::Compression) gives the file inside.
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
    /// A cue sheet. [`cd::Cue`](crate::cd::Cue) leads from it to its image.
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
        self.row().is_big_endian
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
