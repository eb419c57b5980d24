//! Encodes pictures as textures, and makes and changes BTI files.
//!
//! ```
//! use hexcavate_core::gx::Texture;
//! use hexcavate_core::gx::write::{self, Settings, TextureFormat};
//! use hexcavate_core::{Picture, Pixels};
//!
//! let picture = Picture::new(2, 1, &[255, 0, 0, 255, 0, 0, 255, 128])?;
//! let settings = Settings::default().in_format(TextureFormat::Rgba8);
//! let bti = write::new_bti(&picture, settings)?.bytes;
//!
//! let read = Texture::parse_bti(&bti)?.decode(&bti, 0)?;
//! assert_eq!(read.pixels, Pixels::Rgba(picture.rgba().to_vec()));
//! # Ok::<(), hexcavate_core::Error>(())
//! ```

mod cmpr;
mod palette;
mod replace;
mod room;
mod texels;

pub(crate) use replace::replace;
pub(crate) use room::{ALIGNMENT, Room};

use super::{Texture, names, texture};
use crate::image::write::Coverage;
use crate::read::{Reader, name_of};
use crate::{Picture, Result, Rewrite};

/// The hardware's limit on a texture's width and height.
pub const LONGEST_SIDE: u32 = 1024;

/// How texels are stored. The numbers are those of [`Texture::format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "the hardware has no others")]
pub enum TextureFormat {
    /// 4 bits of grey, which is also the alpha.
    I4 = 0,
    /// 8 bits of grey, which is also the alpha.
    I8 = 1,
    /// 4 bits each of grey and alpha.
    Ia4 = 2,
    /// 8 bits each of grey and alpha.
    Ia8 = 3,
    /// 16 bits of colour, with no alpha.
    Rgb565 = 4,
    /// 15 bits of colour, or 12 with 3 of alpha.
    Rgb5a3 = 5,
    /// 8 bits a channel.
    Rgba8 = 6,
    /// A palette of 16 colours.
    C4 = 8,
    /// A palette of 256 colours.
    C8 = 9,
    /// A palette of 16,384 colours, which a model cannot load.
    C14x2 = 10,
    /// S3TC, at 4 bits a texel, each opaque or clear.
    Cmpr = 14,
}

impl TextureFormat {
    /// In the order of their numbers.
    #[rustfmt::skip]
    pub const ALL: [Self; 11] = [
        Self::I4, Self::I8, Self::Ia4, Self::Ia8, Self::Rgb565, Self::Rgb5a3, Self::Rgba8,
        Self::C4, Self::C8, Self::C14x2, Self::Cmpr,
    ];

    /// Its usual name, such as `CMPR`.
    pub fn name(self) -> &'static str {
        name_of(names::TEXTURE_FORMAT, self as usize)
    }

    /// The one of this name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    /// How many its palette holds, if it has one.
    fn colours(self) -> Option<usize> {
        match self {
            Self::C4 => Some(16),
            Self::C8 => Some(256),
            Self::C14x2 => Some(1 << 14),
            _ => None,
        }
    }
}

/// What is to differ from the texture that is replaced. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The format.
    pub format: Option<TextureFormat>,
    /// How many levels there are, the picture itself among them. They stop at 1×1.
    pub levels: Option<u8>,
}

impl Settings {
    /// Sets [`format`](Self::format).
    #[must_use]
    pub fn in_format(self, format: TextureFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Sets [`levels`](Self::levels).
    #[must_use]
    pub fn with_levels(self, levels: u8) -> Self {
        Self { levels: Some(levels), ..self }
    }
}

/// A BTI file with `picture` in place of its own. Its sampler is kept. If it holds that picture
/// already, no byte changes.
///
/// A side that repeats or mirrors must be a power of two, as both must with mipmaps.
pub fn replace_bti(bti: &[u8], picture: &Picture, settings: Settings) -> Result<Rewrite> {
    replace(Room::of_file(bti), &[Texture::parse_bti(bti)?], 0, picture, settings)
}

/// A new BTI file. By default it has one level, in CMPR, or in RGB5A3 if the picture is
/// translucent. It is filtered, and repeats along each side that is a power of two.
pub fn new_bti(picture: &Picture, settings: Settings) -> Result<Rewrite> {
    let mut header = [0; texture::HEADER_SIZE as usize];
    header[0] = match Coverage::of(&picture.pixels) {
        Coverage::Translucent => TextureFormat::Rgb5a3,
        _ => TextureFormat::Cmpr,
    } as u8;
    [header[6], header[7]] = picture.size().map(|side| side.is_power_of_two().into());
    [header[0x14], header[0x15]] = [1, 1];
    let mut empty = texture::read_header(&mut Reader::new(&header).big_endian_shift_jis())?;
    (empty.levels, empty.is_placeholder) = (0, false);
    replace(Room::of_file(&header), &[empty], 0, picture, settings)
}
