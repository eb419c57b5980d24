//! Dices Bézier patches and spheres.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use hexcavate_core::oogl::{Mapping, Patch, Sphere};

use super::figures::colour;
use hexcavate_scene::plot::{Figure, Grid, Triangle, UNSET};

/// The vertices round a sphere and from pole to pole. Many spheres are each small.
pub(super) fn sphere_dice(spheres: u64) -> [u32; 2] {
    let rows = match spheres {
        0..=100 => 32,
        101..=5_000 => 10,
        _ => 4,
    };
    [2 * rows + 1, rows + 1]
}

pub(super) fn add_sphere(figure: &mut Figure, sphere: &Sphere, dice: [u32; 2]) {
    for at in add_grid(figure, 0, dice) {
        let (longitude, latitude) = (at.x * TAU, (at.y - 0.5) * PI);
        let ring = latitude.cos().max(0.0);
        let normal = (Vec2::from_angle(longitude) * ring).extend(latitude.sin());
        let position = Vec3::from(sphere.centre) + normal * sphere.radius.abs();
        figure.coordinates.extend(position.to_array());
        figure.normals.push(normal);
        figure.uvs.extend(sphere.mapping.map(|mapping| match mapping {
            Mapping::Rectangular => Vec2::new(at.x, (normal.z + 1.0) / 2.0),
            Mapping::Sinusoidal => Vec2::new(0.5 + (at.x - 0.5) * ring, at.y),
            Mapping::Stereographic => 0.5 + normal.truncate() / (1.0 + normal.z).max(1e-3),
            Mapping::OneFace => (Vec2::new(normal.x, normal.z) + 1.0) / 2.0,
            _ => at,
        }));
    }
}

pub(super) fn add_patches(figure: &mut Figure, patches: &[Patch], dice: [u32; 2]) {
    let has_colors = patches.iter().any(|patch| patch.colours.is_some());
    let has_uvs = patches.iter().any(|patch| patch.texture.is_some());
    for (face, patch) in (0..).zip(patches) {
        for at in add_grid(figure, face, dice) {
            let [position, du, dv] = evaluate(patch, at);
            let (shorter, longer) = (du.length().min(dv.length()), du.length().max(dv.length()));
            let mut normal = du.cross(dv);
            // Where a side shrinks to a point, or two run together, look just inside.
            if shorter <= 1e-4 * longer || normal.length() <= 1e-4 * shorter * longer {
                let [_, du, dv] = evaluate(patch, at.lerp(Vec2::splat(0.5), 0.01));
                normal = du.cross(dv);
            }
            figure.coordinates.extend(position.to_array());
            figure.normals.push(normal.normalize_or_zero());
            let blend = |[a, b, c, d]: [Vec4; 4]| a.lerp(b, at.x).lerp(c.lerp(d, at.x), at.y);
            if has_colors {
                let blended = patch.colours.map(|corners| blend(corners.map(Vec4::from)));
                figure.colours[0].push(blended.map_or(UNSET, |it| colour(it.into())));
            }
            if has_uvs {
                let corners = patch.texture.unwrap_or_default();
                figure.uvs.push(blend(corners.map(|[s, t]| Vec4::new(s, t, 0.0, 0.0))).xy());
            }
        }
    }
}

/// Adds the triangles of one face, and gives the parameters of the vertices that must follow.
fn add_grid(figure: &mut Figure, face: u32, size: [u32; 2]) -> impl Iterator<Item = Vec2> + use<> {
    let (grid, first) = (Grid { size, wraps: [false; 2] }, figure.vertex_count() as u32);
    figure.triangles.extend((0..2 * grid.face_count()).map(|index| {
        let Triangle { corners, sides, .. } = grid.triangle(index);
        Triangle { corners: corners.map(|corner| first + corner), face, sides }
    }));
    let [across, up] = size;
    let last = Vec2::new(across as f32, up as f32) - 1.0;
    (0..up).flat_map(move |v| (0..across).map(move |u| Vec2::new(u as f32, v as f32) / last))
}

/// The point, and its derivatives by u and v. Dividing comes last, since a control point's w may be 0.
fn evaluate(patch: &Patch, at: Vec2) -> [Vec3; 3] {
    let [across, up] = patch.degrees;
    let rows = patch.points.chunks_exact((across + 1) * patch.dimension).map(|row| {
        let points = row.chunks_exact(patch.dimension);
        let points = points.map(|it| Vec3::from_slice(it).extend(it.get(3).map_or(1.0, |&w| w)));
        on_curve(points, across, at.x)
    });
    let (points, slopes): (Vec<_>, Vec<_>) = rows.unzip();
    let (point, dv) = on_curve(points.into_iter(), up, at.y);
    let (du, _) = on_curve(slopes.into_iter(), up, at.y);
    let position = point.xyz() / point.w;
    let derivative = |it: Vec4| (it.xyz() - position * it.w) / point.w;
    [position, derivative(du), derivative(dv)]
}

/// De Casteljau's construction: the point at `t`, and the derivative there.
fn on_curve(points: impl Iterator<Item = Vec4>, degree: usize, t: f32) -> (Vec4, Vec4) {
    const MOST_POINTS: usize = 13;
    let mut work = [Vec4::ZERO; MOST_POINTS];
    work.iter_mut().zip(points).for_each(|(slot, point)| *slot = point);
    for count in (2..=degree).rev() {
        (0..count).for_each(|n| work[n] = work[n].lerp(work[n + 1], t));
    }
    (work[0].lerp(work[1], t), (work[1] - work[0]) * degree as f32)
}
