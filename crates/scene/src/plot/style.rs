//! How a figure is drawn.

use glam::{Mat4, Vec2, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub faces: bool,
    pub edges: bool,
    /// Whether lines and points that are no edge of a face are drawn.
    pub lines: bool,
    pub normals: bool,
    /// Whether normals are drawn on the side that faces the camera.
    pub everts: bool,
    /// Whether alpha counts.
    pub transparent: bool,
    pub culls_backs: bool,
    pub lit: bool,
    /// `None` leaves it to the figure.
    pub smooth: Option<bool>,
    /// For the front and the back. `None` leaves the front to the renderer, and the back to the front.
    pub colours: [Option<Vec3>; 2],
    pub alpha: f32,
    pub edge_color: Option<Vec3>,
    pub normal_color: Option<Vec3>,
    /// Whether `colours` wins over the figure's own. Likewise for the next two.
    pub forces_color: bool,
    pub forces_alpha: bool,
    pub forces_edge_color: bool,
    /// Scales the colour of a lit face.
    pub diffuse: f32,
    pub specular: Vec3,
    pub shininess: f32,
    pub emission: Vec3,
    /// In CSS pixels.
    pub line_width: f32,
    /// `None` suits the length of drawn normals to the plot.
    pub normal_length: Option<f32>,
    pub texture: Option<Mapping>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    /// An index into the model's textures.
    pub texture: u32,
    pub apply: Apply,
    /// Takes (s, t, 0, 1).
    pub picture_from_uv: Mat4,
}

impl Mapping {
    /// Where a figure's coordinates lie in the picture, from its top left.
    pub fn place(&self, uv: Vec2) -> Vec2 {
        let at = self.picture_from_uv * uv.extend(0.0).extend(1.0);
        Vec2::new(at.x / at.w, 1.0 - at.y / at.w)
    }
}

/// How a texel combines with the surface's colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Apply {
    Modulate,
    /// The texel is laid over the surface, unlit.
    Decal,
    /// The texel chooses between the surface's colour, at 0, and this one.
    Blend(Vec3),
    Replace,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            faces: true,
            edges: false,
            lines: true,
            normals: false,
            everts: true,
            transparent: false,
            culls_backs: false,
            lit: true,
            smooth: None,
            colours: [None; 2],
            alpha: 1.0,
            edge_color: None,
            normal_color: None,
            forces_color: false,
            forces_alpha: false,
            forces_edge_color: false,
            diffuse: 1.0,
            specular: Vec3::splat(0.3),
            shininess: 15.0,
            emission: Vec3::ZERO,
            line_width: 1.0,
            normal_length: None,
            texture: None,
        }
    }
}
