//! Which primitives are drawn, and how.

use hexcavate_core::ta::{Piece, Primitive};

use super::{TEAMS, Texture};
use crate::{Layer, Options, control::read_toggle};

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
    textures: &'a [Option<Texture>],
}

impl<'a> Rules<'a> {
    pub fn new(textures: &'a [Option<Texture>], options: &Options) -> Self {
        let team = options.get("team").and_then(|team| team.parse().ok());
        Self {
            team: team.filter(|&team| team < TEAMS.len()).unwrap_or(0),
            lenient: read_toggle(options, "lenient", false),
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
            Some(name) => (Paint::Texture(name), corners.len() == 4 || self.lenient),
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
