//! Which of a GX material's textures can be drawn into one picture, and how they lie in it.

use glam::{Affine2, DMat3, DVec2, DVec3, Mat2, Vec2, Vec4};
use hexcavate_core::gx::{Material, Stage};

use super::looks::unit;
use crate::{Frame, Mesh, Model, Texture, Wrap};

/// In tiles: how far a texture may be from where a flat map would put it.
const MOST_DRIFT: f32 = 0.04;
/// A mesh that covers more tiles than this gets a picture that repeats.
const WIDEST_WINDOW: f32 = 2.0;
/// Of a picture that several textures are drawn into, unless its main one is larger.
const LONGEST_SIDE: f32 = 512.0;

/// A texture that the vertices' coordinates place.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub map: usize,
    pub texture: &'a Texture,
    pub frame: &'a Frame,
    set: usize,
    /// To the texture, from its set of coordinates or, once in a [`Canvas`], from that.
    placing: Affine2,
}

pub(super) struct Canvas<'a> {
    /// The main one first.
    pub layers: Vec<Layer<'a>>,
    pub size: [u32; 2],
    /// The set of coordinates that it uses, and what is done to them.
    pub mapping: (usize, Affine2),
    /// Whether it holds just the part that the meshes show, rather than a tile.
    pub is_window: bool,
}

pub(super) fn texture_of<'a>(
    model: &'a Model,
    state: &Material,
    stage: &Stage,
) -> Option<&'a Texture> {
    let index = (*state.maps.get(usize::from(stage.map))?)?;
    model.textures.get(model.drawn_texture(index.into())?)
}

impl<'a> Layer<'a> {
    fn of(model: &'a Model, state: &Material, stage: &Stage) -> Option<Self> {
        let texture = texture_of(model, state, stage).filter(|it| !it.is_frame_copy)?;
        let generator = state.program.tex_gens.get(usize::from(stage.coordinate))?;
        let set = usize::from(generator.source).checked_sub(4).filter(|&set| set < 8)?;
        let slot = usize::from(generator.matrix).checked_sub(30).map(|row| row / 3);
        let matrix = slot.and_then(|slot| *state.tex_matrices.get(slot)?);
        let placing = matrix.map_or(Affine2::IDENTITY, |matrix| {
            let [s, t] = crate::gx::tex_plane(&matrix);
            Affine2::from_cols_array(&[s[0], t[0], s[1], t[1], s[2], t[2]])
        });
        let frame = model.frames_of(texture).first()?;
        Some(Self { map: stage.map.into(), texture, frame, set, placing })
    }

    fn size(&self) -> Vec2 {
        Vec2::new(self.frame.width as f32, self.frame.height as f32)
    }

    /// Where each vertex lies in the texture.
    fn points(&self, meshes: &[&Mesh]) -> Vec<Vec2> {
        let uvs = meshes.iter().flat_map(|mesh| {
            (0..mesh.positions.len())
                .map(|it| mesh.uvs[self.set].get(it).copied().unwrap_or_default())
        });
        uvs.map(|uv| self.placing.transform_point2(uv)).collect()
    }

    /// Its colour at a point of the canvas, between the four nearest texels.
    pub fn sample(&self, at: Vec2) -> Vec4 {
        let at = self.placing.transform_point2(at) * self.size() - 0.5;
        let sides = [self.frame.width, self.frame.height].map(i64::from);
        let texel = |x: f32, y: f32| {
            let corner = at.floor() + Vec2::new(x, y);
            let [x, y] = [0, 1].map(|axis| {
                let (index, side) = (corner[axis] as i64, sides[axis]);
                let there_and_back = index.rem_euclid(2 * side);
                match self.texture.sampler.wrap[axis] {
                    Wrap::Clamp => index.clamp(0, side - 1),
                    Wrap::Repeat => index.rem_euclid(side),
                    Wrap::Mirror => there_and_back.min(2 * side - 1 - there_and_back),
                }
            });
            unit(self.frame.rgba.as_chunks().0[(y * sides[0] + x) as usize])
        };
        let share = at - at.floor();
        let row = |y| texel(0.0, y).lerp(texel(1.0, y), share.x);
        row(0.0).lerp(row(1.0), share.y)
    }

    /// Whether it looks the same in every tile of `main`.
    fn tiles_with(&self, main: &Self) -> bool {
        let (turn, wrap) = (self.placing.matrix2, self.texture.sampler.wrap);
        let is_whole = turn.to_cols_array().iter().all(|it| (it - it.round()).abs() < 1e-3);
        wrap == main.texture.sampler.wrap
            && (self.placing.abs_diff_eq(Affine2::IDENTITY, 1e-3)
                || is_whole && wrap == [Wrap::Repeat; 2])
    }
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
        let points = if all.is_empty() { Vec::new() } else { main.points(meshes) };
        let fitted = all.iter().filter_map(|&layer| {
            Some(Layer { placing: fit(&points, &layer.points(meshes))?, ..layer })
        });
        let mut layers = vec![Layer { placing: Affine2::IDENTITY, ..main }];
        layers.extend(fitted);

        let least = points.iter().copied().fold(Vec2::INFINITY, Vec2::min);
        let extent = points.iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max) - least;
        let is_window = !layers.iter().all(|layer| layer.tiles_with(&main))
            && extent.max_element() <= WIDEST_WINDOW;
        let mut window = Affine2::IDENTITY;
        if is_window {
            window = Affine2::from_scale_angle_translation(extent, 0.0, least);
            layers.iter_mut().for_each(|layer| layer.placing *= window);
        } else {
            layers.retain(|layer| layer.tiles_with(&main));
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
