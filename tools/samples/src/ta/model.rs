//! 3DO models. Everything here is in file space: left-handed, +Y up, the unit facing -Z.

use std::collections::HashMap;

use crate::put::Put;

const PIECE_SIZE: usize = 52;

/// A piece and its subtree.
///
/// ```
/// use hexcavate_samples::ta::{Piece, Primitive};
///
/// let model = Piece::new("base")
///     .vertices([[0., 0., 0.], [0., 0., 8.], [8., 0., 8.], [8., 0., 0.]])
///     .primitive(Primitive::textured("plate", [0, 1, 2, 3]))
///     .child(Piece::new("muzzle").origin([0., 4., -8.]))
///     .to_bytes();
/// assert_eq!(model[..8], [1, 0, 0, 0, 4, 0, 0, 0]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub name: String,
    /// Relative to the parent, in world units.
    pub origin: [f32; 3],
    /// The index of the selection primitive, or -1. Written as given, even when out of range.
    pub selection: i32,
    pub vertices: Vec<[f32; 3]>,
    pub primitives: Vec<Primitive>,
    pub children: Vec<Piece>,
}

/// A face, line or point. Corners run clockwise as seen from outside.
#[derive(Clone, Debug, Default)]
pub struct Primitive {
    pub corners: Vec<u16>,
    /// `Some("")` writes an offset to an empty string.
    pub texture: Option<String>,
    pub colour: u32,
    /// Bit 0 means flat colour; the game ignores the rest.
    pub flags: u32,
}

impl Primitive {
    /// A primitive with neither texture nor colour, which the game does not draw.
    pub fn bare(corners: impl Into<Vec<u16>>) -> Self {
        Self { corners: corners.into(), ..Self::default() }
    }

    pub fn coloured(palette_index: u8, corners: impl Into<Vec<u16>>) -> Self {
        Self { colour: palette_index.into(), flags: 1, ..Self::bare(corners) }
    }

    pub fn textured(texture: &str, corners: impl Into<Vec<u16>>) -> Self {
        Self { texture: Some(texture.into()), ..Self::bare(corners) }
    }
}

impl Piece {
    /// An empty piece with no selection primitive.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), selection: -1, ..Self::default() }
    }

    pub fn origin(self, origin: [f32; 3]) -> Self {
        Self { origin, ..self }
    }

    pub fn selection(self, selection: i32) -> Self {
        Self { selection, ..self }
    }

    pub fn vertices(mut self, vertices: impl IntoIterator<Item = [f32; 3]>) -> Self {
        self.vertices.extend(vertices);
        self
    }

    pub fn primitive(mut self, primitive: Primitive) -> Self {
        self.primitives.push(primitive);
        self
    }

    pub fn child(mut self, child: Piece) -> Self {
        self.children.push(child);
        self
    }

    /// The 3DO file that has this piece as its root.
    pub fn to_bytes(&self) -> Vec<u8> {
        model(std::slice::from_ref(self))
    }
}

/// The 3DO file whose root is the first piece, with the others as the root's siblings.
///
/// The order is Cavedog's: the root's record, all texture names, then each piece's corner lists,
/// vertices, primitives and name, followed by the next piece's record.
pub fn model(roots: &[Piece]) -> Vec<u8> {
    let mut writer = Writer { out: vec![0; PIECE_SIZE], textures: HashMap::new() };
    writer.put_texture_names(roots);
    writer.put_siblings(0, roots);
    writer.out
}

struct Writer<'a> {
    out: Vec<u8>,
    textures: HashMap<&'a str, usize>,
}

impl<'a> Writer<'a> {
    fn put_texture_names(&mut self, pieces: &'a [Piece]) {
        for piece in pieces {
            for name in piece.primitives.iter().filter_map(|face| face.texture.as_deref()) {
                self.textures.entry(name).or_insert_with(|| {
                    let at = self.out.len();
                    self.out.put_cstr(name);
                    at
                });
            }
            self.put_texture_names(&piece.children);
        }
    }

    /// `record` is the place already set aside for the first piece.
    fn put_siblings(&mut self, mut record: usize, pieces: &[Piece]) {
        for (index, piece) in pieces.iter().enumerate() {
            if index > 0 {
                record = self.link_new_record(record + 44);
            }
            self.put_piece(record, piece);
            if !piece.children.is_empty() {
                let child = self.link_new_record(record + 48);
                self.put_siblings(child, &piece.children);
            }
        }
    }

    fn link_new_record(&mut self, pointer: usize) -> usize {
        self.out.point_here(pointer);
        self.out.put_gap(PIECE_SIZE)
    }

    fn put_piece(&mut self, record: usize, piece: &Piece) {
        let out = &mut self.out;
        let mut corner_lists = Vec::new();
        for primitive in &piece.primitives {
            corner_lists.push(out.len());
            out.put_u16s(&primitive.corners);
        }
        out.point_here(record + 36);
        piece.vertices.iter().for_each(|&vertex| put_point(out, vertex));
        out.point_here(record + 40);
        for (primitive, corners) in piece.primitives.iter().zip(corner_lists) {
            out.put_u32(primitive.colour);
            let texture = primitive.texture.as_deref().map_or(0, |name| self.textures[name]);
            out.put_sizes([primitive.corners.len(), 0, corners, texture, 0, 0]);
            out.put_u32(primitive.flags);
        }
        out.point_here(record + 28);
        out.put_cstr(&piece.name);

        let mut head = Vec::new();
        head.put_sizes([1, piece.vertices.len(), piece.primitives.len()]);
        head.extend(piece.selection.to_le_bytes());
        put_point(&mut head, piece.origin);
        out[record..record + head.len()].copy_from_slice(&head);
    }
}

fn put_point(out: &mut Vec<u8>, point: [f32; 3]) {
    for value in point {
        out.extend(((value * 65536.).round() as i32).to_le_bytes());
    }
}
