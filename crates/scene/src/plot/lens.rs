//! From a plot's dimensions to the scene's three.

use glam::{Vec3, Vec4};

use super::{Extent, Point, Turn, turn::Matrix};

/// How far a perspective's eye is from the plot's centre, in radii.
const EYE_DISTANCE: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    /// By the coordinate that is not shown. Only for four dimensions.
    Divide,
    Orthogonal,
    /// From an eye on each axis that is not shown.
    Perspective,
    /// Onto the sphere round the plot, then from its pole on the first axis that is not shown.
    Stereographic,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lens {
    /// `None` leaves it to the plot.
    pub projection: Option<Projection>,
    /// The three that are shown, counting from 0. `None` is the first three.
    pub axes: Option<[usize; 3]>,
    /// Whether the third of them points up, rather than the second.
    pub z_up: bool,
    pub turn: Turn,
}

/// A lens, made ready for one plot.
pub(super) struct Focused<'a> {
    pub projection: Projection,
    extent: &'a Extent,
    /// The shown axes, then the others.
    order: Vec<usize>,
    rotation: Option<Matrix>,
    z_up: bool,
}

impl Projection {
    pub const ALL: [Self; 4] =
        [Self::Divide, Self::Orthogonal, Self::Perspective, Self::Stereographic];
}

impl Lens {
    /// What is asked for, if it suits the plot, and otherwise the plot's default.
    pub fn projection_for(&self, extent: &Extent) -> Projection {
        match self.projection {
            _ if extent.dimension <= 3 => Projection::Divide,
            Some(asked) if asked != Projection::Divide || extent.dimension == 4 => asked,
            _ if extent.divides => Projection::Divide,
            _ => Projection::Orthogonal,
        }
    }

    pub(super) fn focus<'a>(&self, extent: &'a Extent) -> Focused<'a> {
        let are_usable = |&[a, b, c]: &[usize; 3]| {
            a != b && b != c && a != c && a.max(b).max(c) < extent.dimension
        };
        let shown = self.axes.filter(are_usable).unwrap_or([0, 1, 2]);
        let others = (0..extent.dimension.max(4)).filter(|axis| !shown.contains(axis));
        Focused {
            projection: self.projection_for(extent),
            extent,
            order: shown.into_iter().chain(others).collect(),
            rotation: (!self.turn.is_empty()).then(|| self.turn.matrix()),
            z_up: self.z_up,
        }
    }
}

impl Focused<'_> {
    /// Whether it shows the first three coordinates as they are, but for standing them up.
    pub fn is_plain(&self) -> bool {
        let is_linear = matches!(self.projection, Projection::Divide | Projection::Orthogonal);
        is_linear && self.rotation.is_none() && self.order[..3] == [0, 1, 2]
    }

    pub fn stand_up(&self, it: Vec3) -> Vec3 {
        if self.z_up { Vec3::new(it.x, it.z, -it.y) } else { it }
    }

    /// The point in scene space, and the divisor. It turns about the origin.
    pub fn divide(&self, point: Vec4) -> (Vec3, f32) {
        let turned = |axis: usize| match &self.rotation {
            Some(rows) => Vec4::from_slice(&rows[axis]).dot(point),
            None => point[axis],
        };
        let [x, y, z, w] = [0, 1, 2, 3].map(|n| turned(self.order[n]));
        (self.stand_up(Vec3::new(x, y, z) / w), w)
    }

    /// For every projection but dividing.
    pub fn flatten(&self, point: &Point) -> Vec3 {
        let Extent { dimension, center, radius, .. } = self.extent;
        let turned = |&axis: &usize| match &self.rotation {
            Some(rows) => (0..*dimension).map(|n| rows[axis][n] * (point[n] - center[n])).sum(),
            None => point[axis] - center[axis],
        };
        let (shown, others) = self.order.split_at(3);
        let offset = Vec3::from_array(std::array::from_fn(|n| turned(&shown[n])));
        let scale = match self.projection {
            _ if *radius == 0.0 => 1.0,
            Projection::Divide | Projection::Orthogonal => 1.0,
            Projection::Perspective => {
                let eye = EYE_DISTANCE * radius;
                others.iter().map(|axis| eye / (eye - turned(axis))).product()
            }
            Projection::Stereographic => {
                let height = turned(&others[0]);
                let gap = offset.length().hypot(height) - height;
                // The pole has no image.
                if gap > 1e-6 * radius { radius / gap } else { f32::NAN }
            }
        };
        self.stand_up(offset * scale + Vec3::from_array(std::array::from_fn(|n| center[shown[n]])))
    }
}
