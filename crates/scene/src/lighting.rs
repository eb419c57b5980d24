//! What a model's surroundings give to its materials.

use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lighting {
    /// Materials choose among the first eight by index. One that is missing is black.
    pub lights: Vec<Light>,
    /// Replaces the ambient colour of each material's first channel.
    pub ambient: Option<[u8; 4]>,
    /// Replaces the range and colour of each material's fog. The material keeps its curve.
    pub fog: Option<Fog>,
    /// Whether, without that, materials use their own fog whatever the options say.
    pub has_own_fog: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub colour: [u8; 4],
    /// Whether `position` and `direction` are in view space rather than scene space.
    pub follows_camera: bool,
    pub position: Vec3,
    /// Against a spot light's beam; for a specular light, the half-angle vector.
    pub direction: Vec3,
    /// Brightness is this polynomial in the cosine of the angle from `direction`...
    pub angle: [f32; 3],
    /// ...divided by this one in the distance.
    pub falloff: [f32; 3],
}

/// Distances are from the eye, along the view's axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fog {
    pub start: f32,
    pub end: f32,
    pub colour: [u8; 3],
}

impl Light {
    /// Moves with the camera, and shines equally in every direction and at every distance.
    pub const fn headlamp(colour: [u8; 4], position: Vec3) -> Self {
        let (angle, falloff) = ([1.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
        Self { colour, follows_camera: true, position, direction: Vec3::Z, angle, falloff }
    }
}
