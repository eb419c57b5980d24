use glam::Vec3;

use crate::Bounds;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    /// Whether it passes through the box, or misses it by at most `slope` times its distance.
    pub fn nears(self, bounds: Bounds, slope: f32) -> bool {
        let distance = self.origin.distance(bounds.center()) + bounds.radius();
        // The least margin allows for rounding.
        let margin = (slope + 1e-5) * distance;
        let [a, b] = [bounds.min - margin, bounds.max + margin]
            .map(|corner| (corner - self.origin) / self.direction);
        a.min(b).max_element().max(0.0) <= a.max(b).min_element()
    }

    /// How far along it meets the triangle, and whether on the front.
    pub fn meets(self, [a, b, c]: [Vec3; 3]) -> Option<(f32, bool)> {
        // Keeps a ray from slipping between two triangles that share a side.
        const SLACK: f32 = 1e-5;
        let normal = (b - a).cross(c - a);
        let facing = -self.direction.dot(normal);
        let moment = (self.origin - a).cross(self.direction);
        let (u, v) = ((c - a).dot(moment) / facing, -(b - a).dot(moment) / facing);
        let depth = (self.origin - a).dot(normal) / facing;
        // Rounding grows with the distance, measured in the triangle's own size.
        let slack = SLACK.max(2.0 * f32::EPSILON * depth / (b - a).length().max((c - a).length()));
        (u >= -slack && v >= -slack && u + v <= 1.0 + slack && depth > 0.0 && depth.is_finite())
            .then_some((depth, facing > 0.0))
    }
}
