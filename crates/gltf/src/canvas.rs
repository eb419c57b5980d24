//! Which of a GX material's textures can be drawn into one picture, and how they lie in it.

use glam::{Affine2, DMat3, DVec2, DVec3, Mat2, Vec2};
use hexcavate_core::gx::Material;

use hexcavate_gx::Layer;
use hexcavate_scene::{Mesh, Model, Wrap};

/// In tiles: how far a texture may be from where a flat map would put it.
const MOST_DRIFT: f32 = 0.04;
/// A mesh that covers more tiles than this gets a picture that repeats.
const WIDEST_WINDOW: f32 = 2.0;
/// Of a picture that several textures are drawn into, unless its main one is larger.
const LONGEST_SIDE: f32 = 512.0;

pub(super) struct Canvas<'a> {
    /// The main one first.
    pub layers: Vec<Layer<'a>>,
    pub size: [u32; 2],
    /// The set of coordinates that it uses, and what is done to them.
    pub mapping: (usize, Affine2),
    /// Whether it holds just the part that the meshes show, rather than a tile.
    pub is_window: bool,
}

/// Where each vertex lies in the texture.
fn points(layer: &Layer<'_>, meshes: &[&Mesh]) -> Vec<Vec2> {
    let uvs = meshes.iter().flat_map(|mesh| {
        (0..mesh.positions.len()).map(|it| mesh.uvs[layer.set].get(it).copied().unwrap_or_default())
    });
    uvs.map(|uv| layer.placing.transform_point2(uv)).collect()
}

/// Whether it looks the same in every tile of `main`.
fn tiles_with(layer: &Layer<'_>, main: &Layer<'_>) -> bool {
    let (turn, wrap) = (layer.placing.matrix2, layer.texture.sampler.wrap);
    let is_whole = turn.to_cols_array().iter().all(|it| (it - it.round()).abs() < 1e-3);
    wrap == main.texture.sampler.wrap
        && (layer.placing.abs_diff_eq(Affine2::IDENTITY, 1e-3)
            || is_whole && wrap == [Wrap::Repeat; 2])
}

impl<'a> Canvas<'a> {
    /// It is laid out as the largest texture is, or the first of those.
    pub fn of(model: &'a Model, state: &Material, meshes: &[&Mesh]) -> Option<Self> {
        let mut all: Vec<_> =
            state.program.stages.iter().filter_map(|it| Layer::of(model, state, it)).collect();
        let main = *all.iter().rev().max_by_key(|layer| layer.frame.rgba.len())?;
        let mut seen = 1_u32 << main.map;
        all.retain(|layer| {
            let is_new = seen >> layer.map & 1 == 0;
            seen |= 1 << layer.map;
            is_new
        });
        let points = if all.is_empty() { Vec::new() } else { points(&main, meshes) };
        let fitted = all.iter().filter_map(|&layer| {
            Some(Layer { placing: fit(&points, &self::points(&layer, meshes))?, ..layer })
        });
        let mut layers = vec![Layer { placing: Affine2::IDENTITY, ..main }];
        layers.extend(fitted);

        let least = points.iter().copied().fold(Vec2::INFINITY, Vec2::min);
        let extent = points.iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max) - least;
        let is_window = !layers.iter().all(|layer| tiles_with(layer, &main))
            && extent.max_element() <= WIDEST_WINDOW;
        let mut window = Affine2::IDENTITY;
        if is_window {
            window = Affine2::from_scale_angle_translation(extent, 0.0, least);
            layers.iter_mut().for_each(|layer| layer.placing *= window);
        } else {
            layers.retain(|layer| tiles_with(layer, &main));
        }
        let needs = layers.iter().map(|layer| {
            let texels = |axis| (layer.placing.matrix2.col(axis) * layer.size()).length();
            Vec2::new(texels(0), texels(1))
        });
        let size = needs.fold(Vec2::ONE, Vec2::max).min(main.size().max(Vec2::splat(LONGEST_SIDE)));
        let mapping = (main.set, window.inverse() * main.placing);
        Some(Self { layers, size: size.round().as_uvec2().into(), mapping, is_window })
    }
}

/// The flat map that takes each of `from` to its fellow in `to`, if there is one, by least squares.
fn fit(from: &[Vec2], to: &[Vec2]) -> Option<Affine2> {
    let (mut squares, mut sums) = (DMat3::ZERO, [DVec3::ZERO; 2]);
    for (from, to) in from.iter().zip(to) {
        let (point, DVec2 { x, y }) = (from.as_dvec2().extend(1.0), to.as_dvec2());
        squares += DMat3::from_cols(point * point.x, point * point.y, point);
        sums = [sums[0] + point * x, sums[1] + point * y];
    }
    let [s, t] = sums.map(|sum| (squares.inverse() * sum).as_vec3());
    let turn = Mat2::from_cols(s.truncate(), t.truncate()).transpose();
    let map = Affine2::from_mat2_translation(turn, Vec2::new(s.z, t.z));
    let is_near = |(&from, &to)| map.transform_point2(from).distance(to) < MOST_DRIFT;
    (map.is_finite() && from.iter().zip(to).all(is_near)).then_some(map)
}
