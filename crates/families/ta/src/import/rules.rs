//! Which primitives are drawn, and how.

use hexcavate_core::Span;
use hexcavate_core::ta::{Model, Piece, Primitive};

use super::Texture;
use crate::keys::{KINGDOMS, LENIENT, TEAM};
use hexcavate_scene::{Layer, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Paint {
    /// By index into the model's texture names, found or not.
    Texture(usize),
    /// By palette index.
    Flat(u8),
    /// Neither a texture nor a colour.
    Bare,
}

pub struct Rules<'a> {
    pub team: usize,
    lenient: bool,
    is_kingdoms: bool,
    textures: &'a [Option<Texture>],
}

impl<'a> Rules<'a> {
    pub fn new(textures: &'a [Option<Texture>], options: &Options) -> Self {
        Self {
            team: TEAM.whole(options) as usize,
            lenient: LENIENT.is_on(options),
            is_kingdoms: KINGDOMS.is_on(options),
            textures,
        }
    }

    pub fn texture(&self, index: usize) -> Option<&'a Texture> {
        self.textures.get(index)?.as_ref().filter(|texture| !texture.frames.is_empty())
    }

    /// The index of the primitive that is hidden as the piece's selection primitive.
    pub fn selection(&self, piece: &Piece, is_root: bool) -> Option<usize> {
        let named =
            usize::try_from(piece.selection).ok().filter(|&index| index < piece.primitives.len());
        match (self.lenient, piece.selection) {
            (true, _) => named.filter(|_| is_root),
            (false, -1) => None,
            // The game takes any index that is out of range for 0.
            (false, _) => named.or(Some(0)),
        }
    }

    /// `None` for a primitive that has no shape: no corners, or one that the piece lacks.
    pub fn decide(
        &self,
        piece: &Piece,
        primitive: &Primitive,
        is_selection: bool,
    ) -> Option<(Layer, Paint)> {
        let corners = &primitive.corners;
        if usize::from(*corners.iter().max()?) >= piece.vertices.len() {
            return None;
        }
        let (paint, drawn) = match primitive.texture {
            Some(name) if self.texture(name).is_none() => (Paint::Texture(name), true),
            _ if primitive.flat => (Paint::Flat(primitive.colour), true),
            Some(name) => {
                (Paint::Texture(name), corners.len() == 4 || self.is_kingdoms || self.lenient)
            }
            None => (Paint::Bare, self.lenient),
        };
        let layer = if corners.len() < 3 {
            Layer::Anchor
        } else if drawn && !is_selection && piece.vertices.len() >= 3 {
            Layer::Surface
        } else {
            Layer::Undrawn
        };
        Some((layer, paint))
    }
}

/// The faces that are not drawn only because they have a texture and are not quads.
pub fn undrawn_faces<'a>(
    model: &'a Model,
    textures: &[Option<Texture>],
    options: &Options,
) -> Vec<(&'a Piece, Span)> {
    let rules = Rules::new(textures, options);
    let mut faces = Vec::new();
    for (place, piece) in model.pieces.iter().enumerate().filter(|it| it.1.vertices.len() >= 3) {
        let selection = rules.selection(piece, place == 0);
        let others = piece.primitives.iter().enumerate().filter(|it| selection != Some(it.0));
        let is_lost = |it: &&Primitive| {
            matches!(rules.decide(piece, it, false), Some((Layer::Undrawn, Paint::Texture(_))))
        };
        faces.extend(others.map(|it| it.1).filter(is_lost).map(|it| (piece, it.span)));
    }
    faces
}
