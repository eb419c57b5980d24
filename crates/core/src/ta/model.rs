//! What a 3DO holds.

use super::Corners;
use super::threedo::{self, VERTEX_SIZE};
use crate::read::Reader;
use crate::{Result, Span, Warning};

/// A 3DO model, with its numbers as stored: 16.16 fixed point in a left-handed space, where +Y
/// is up and the unit faces −Z.
///
/// ```
/// use hexcavate_core::ta::Model;
///
/// # let bytes = hexcavate_samples::ta::sample_game().into_iter()
/// #     .find(|(path, _)| path.ends_with(".3do")).unwrap().1;
/// # /*
/// let bytes = std::fs::read("objects3d/armcom.3do")?;
/// # */
/// let model = Model::parse(&bytes)?;
/// for piece in &model.pieces {
///     let parent = piece.parent.map_or("nothing", |parent| &model.pieces[parent].name);
///     println!("{} hangs from {parent} and has {} faces", piece.name, piece.primitives.len());
/// }
/// for texture in &model.textures {
///     println!("texture {}, named at {:#x}", texture.name, texture.span.start);
/// }
/// # assert!(model.pieces.len() > 1 && !model.textures.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Model {
    /// The pieces in pre-order: a piece, its children, then its sibling. The first is the root.
    pub pieces: Vec<Piece>,
    /// The distinct texture names, in order of first use. Case is kept.
    pub textures: Vec<TextureName>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
}

/// One rigid part of a [`Model`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// The name by which scripts know it. Names can repeat.
    pub name: String,
    /// The index of its parent. `None` for the root and for siblings of the root.
    pub parent: Option<usize>,
    /// Whether it is a sibling of the root, or lies below one. The game draws such pieces with
    /// no origins applied.
    pub detached: bool,
    /// Its place relative to the parent.
    pub origin: [i32; 3],
    /// The index of the selection primitive, or −1. It may be out of range.
    pub selection: i32,
    /// Positions relative to the piece.
    pub vertices: Vec<[i32; 3]>,
    /// Its points, lines and faces.
    pub primitives: Vec<Primitive>,
    /// The piece's own record.
    pub span: Span,
    /// The name's bytes.
    pub name_span: Span,
    /// The vertices' bytes, 12 each.
    pub vertices_span: Span,
}

/// A point, a line or a face.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Primitive {
    /// A palette index, which counts if `flat` is set.
    pub colour: u8,
    /// Whether the face is drawn in `colour`.
    pub flat: bool,
    /// Indices into the piece's vertices, clockwise from outside. They may be out of range.
    pub corners: Corners,
    /// An index into [`Model::textures`].
    pub texture: Option<usize>,
    /// The primitive's own record.
    pub span: Span,
    /// The corner list's bytes.
    pub corners_span: Span,
    /// The bytes of its copy of the texture's name; empty if it points to none.
    pub texture_span: Span,
}

/// The name of a sequence in one of the game's `textures/*.gaf`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureName {
    /// The name. The game compares it without regard to case.
    pub name: String,
    /// The copy that is used first. Many exporters spell a name out again for each face.
    pub span: Span,
}

impl Model {
    /// Reads a whole 3DO file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        threedo::read(&mut Reader::new(bytes))
    }
}

impl Piece {
    /// The bytes of one vertex.
    pub fn vertex_span(&self, index: usize) -> Span {
        let size = VERTEX_SIZE as u64;
        Span::new(self.vertices_span.start + index as u64 * size, size)
    }

    /// From its first byte to its last, texture names aside.
    pub(super) fn reach(&self) -> Span {
        let faces = self.primitives.iter().flat_map(|face| [face.span, face.corners_span]);
        let spans = faces.chain([self.name_span, self.vertices_span]).filter(|span| span.len > 0);
        spans.fold(self.span, Span::hull)
    }
}
