//! How much of a plot can be drawn or exported. Every copy is laid out in full for both.

use super::{Plot, Style};
use crate::Result;

/// Vertices, triangles and lines together. Each takes up to 150 bytes while it is drawn.
pub const MOST_PARTS: u64 = 8_000_000;

pub fn check_parts(parts: u64) -> Result<()> {
    crate::limits::require(parts <= MOST_PARTS, || {
        format!("the scene needs {parts} vertices, triangles and lines; the limit is {MOST_PARTS}")
    })
}

impl Plot {
    /// Refuses what edges, normals and faces' own colours take past the limit.
    pub fn check_size(
        &self,
        has_edges: impl Fn(&Style) -> bool,
        has_normals: impl Fn(&Style) -> bool,
    ) -> Result<()> {
        let parts = self.placements.iter().map(|placement| {
            let (figure, style) = (self.figure(placement), self.style(placement));
            let [stored, triangles, segments] =
                [figure.vertex_count(), figure.triangle_count(), figure.segments.len()]
                    .map(|count| count as u64);
            // A face with a colour of its own cannot share its vertices.
            let shares = figure.face_colours.iter().all(Vec::is_empty);
            let vertices = if shares { stored } else { stored.max(3 * triangles) };
            // Counting them would take longer than refusing may.
            let edges = if has_edges(style) { (3 * triangles).min(stored + triangles) } else { 0 };
            vertices + triangles + segments + edges + if has_normals(style) { stored } else { 0 }
        });
        check_parts(parts.sum())
    }
}
