//! One file, and the ways in which it leads to others.

use super::{Appearance, Image, Lighting, Material, Object, Texture, Transform, parse};
use crate::read::{Input, Trace};
use crate::{Result, Source, Span, Warning};

/// What one OOGL file or gcl script holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Document {
    /// The file's object. A script's is a list of what it shows and loads, each placed and styled
    /// as the script leaves it. It is empty in a file that holds only a [`Part`].
    pub root: Object,
    /// What is not shown: all that a script only defines, or the one bare transform, appearance
    /// or the like that was [`Expected`].
    pub parts: Vec<Part>,
    /// Whether the file is a gcl script.
    pub is_script: bool,
    /// What was odd but could be read.
    pub warnings: Vec<Warning>,
    pub(super) references: Vec<Reference>,
}

impl Document {
    /// Reads an object or a script.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_as(bytes, Expected::Object)
    }

    /// Reads a file whose name, or the reference to it, says what it holds.
    pub fn parse_as(bytes: &[u8], expected: Expected) -> Result<Self> {
        parse::parse(bytes, expected, Trace::OFF)
    }

    /// As [`parse_as`](Self::parse_as), but a large MESH is read without holding its file whole.
    pub fn read(source: &dyn Source, expected: Expected) -> Result<Self> {
        parse::read(Input::untraced(source), expected)
    }

    /// Every file that this one names, in order. A name may come more than once.
    pub fn references(&self) -> &[Reference] {
        &self.references
    }
}

/// A thing that a file holds or defines without showing it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Part {
    /// Geometry.
    Object(Object),
    /// A matrix.
    Transform(Transform),
    /// An appearance.
    Appearance(Box<Appearance>),
    /// A material.
    Material(Box<Material>),
    /// A set of lights.
    Lighting(Lighting),
    /// A texture.
    Texture(Box<Texture>),
    /// An `image { }` block.
    Image(Image),
    /// The RGBA rows of a colour map.
    ColourMap(Vec<[f32; 4]>),
}

/// What a file should hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Expected {
    /// An object or a script.
    Object,
    /// The same, but bare numbers are an OFF without its keyword.
    Off,
    /// The same, but bare numbers are a TLIST without its keyword.
    TList,
    /// A [`Part::Transform`].
    Transform,
    /// A [`Part::Appearance`].
    Appearance,
    /// A [`Part::Material`].
    Material,
    /// A [`Part::Lighting`].
    Lighting,
    /// A [`Part::Texture`].
    Texture,
    /// A [`Part::Image`].
    Image,
    /// A [`Part::ColourMap`]: the `cmap.fmap` that indexed face colours imply. It is seldom there.
    ColourMap,
    /// A picture file, such as PPM or JPEG, perhaps compressed. It is not OOGL.
    Picture,
    /// Something that is not needed for drawing, such as a group's word acceptor.
    Other,
}

impl Expected {
    /// The kind of object that a file of this name holds. Only a few suffixes excuse a keyword.
    pub fn by_name(name: &str) -> Self {
        let suffix = name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
        match suffix.to_ascii_lowercase().as_str() {
            "off" => Self::Off,
            "prj" | "tl" | "grp" => Self::TList,
            _ => Self::Object,
        }
    }

    /// Whether the file is read into [`Document::root`].
    pub fn is_object(self) -> bool {
        matches!(self, Self::Object | Self::Off | Self::TList)
    }
}

/// The name of another file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// The name as written, less quotes and escapes. It may be absolute, or start with `$VAR`.
    pub name: String,
    /// Where the name stands.
    pub span: Span,
    /// What the file should hold.
    pub expected: Expected,
}

/// Something that is written elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Link {
    /// `: name`. Each kind of thing has its own names, shared by all files. The last definition
    /// counts, wherever it stands; a name that is never defined stands for nothing.
    Handle(String),
    /// `< file`.
    File(Reference),
}
