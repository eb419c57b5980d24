use hexcavate_core::gx;
use serde::{Deserialize, Serialize};

use crate::ByteRange;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    pub name: String,
    pub shading: Shading,
    /// Whether it is drawn after everything that is not.
    pub translucent: bool,
    /// Whether the game uses it only to mask other materials, so that it does not show by default.
    pub mask: bool,
    /// Below 1 where its stages multiply their light up, as for a game's dim lights, and the scene
    /// has only a stand-in for those: the share of full light that gives its textures' own colours.
    pub exposure: f32,
    /// The bytes that define or name the material. For GX those are its entry and then, if they are
    /// in the same file, each stage, the first channel, the alpha test, the fog and the blending.
    pub spans: Vec<ByteRange>,
}

/// How a surface is coloured. The renderer has a family of pipelines for each kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shading {
    /// One-sided, lit from the camera: `colour` times the texture, cut out where that is clear.
    Basic {
        colour: [u8; 3],
        /// An index into the model's textures.
        texture: Option<u32>,
    },
    /// One-sided and of one colour, with each triangle outlined. Its mesh's first `uvs` are (0, 0),
    /// (1, 0) and (0, 1) at the corners. If translucent, it is a tint that [stands
    /// out](Shading::lifted) from whatever lies in about the same place.
    Outlined([u8; 3]),
    /// The GameCube's pipeline. Its front faces are the scene's: counter-clockwise.
    Gx(Box<gx::Material>),
}

impl Shading {
    /// How far away a tint counts as being. `outlined.wgsl` does the same.
    pub fn lifted(depth: f32) -> f32 {
        (depth * 0.99 - 25.0).max(depth * 0.5)
    }
}

impl Material {
    /// An opaque material that has no bytes.
    pub fn new(name: String, shading: Shading) -> Self {
        Self { name, shading, translucent: false, mask: false, exposure: 1.0, spans: Vec::new() }
    }

    /// The first of its textures.
    pub fn texture(&self) -> Option<usize> {
        self.textures().next()
    }

    /// Indices into the model's textures.
    pub fn textures(&self) -> impl Iterator<Item = usize> {
        let (basic, maps) = match &self.shading {
            Shading::Basic { texture, .. } => (*texture, &[][..]),
            Shading::Outlined(_) => (None, &[][..]),
            Shading::Gx(state) => (None, &state.maps[..]),
        };
        let maps = maps.iter().flatten().map(|&index| u32::from(index));
        basic.into_iter().chain(maps).map(|index| index as usize)
    }

    /// Whether the front of a face is drawn, or else its back.
    pub fn draws_side(&self, front: bool) -> bool {
        match &self.shading {
            Shading::Basic { .. } | Shading::Outlined(_) => front,
            Shading::Gx(state) => state.cull & if front { 1 } else { 2 } == 0,
        }
    }
}
