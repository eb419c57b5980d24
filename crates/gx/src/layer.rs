//! The textures that a material's stages read.

use glam::{Affine2, Vec2, Vec4};
use hexcavate_core::gx::{Material, Stage};

use crate::evaluate::sample;
use crate::unit;
use hexcavate_scene::{Filter, Frame, Model, Texture};

/// The kind of generator that looks a colour up in a ramp, for toon shading.
const FROM_COLOUR: u8 = 10;

/// A texture that the vertices' coordinates place.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub map: usize,
    pub texture: &'a Texture,
    pub frame: &'a Frame,
    pub set: usize,
    /// To the texture, from its set of coordinates or from the canvas that it is put on.
    pub placing: Affine2,
}

pub fn texture_of<'a>(model: &'a Model, state: &Material, stage: &Stage) -> Option<&'a Texture> {
    let index = (*state.maps.get(usize::from(stage.map))?)?;
    model.textures.get(model.drawn_texture(index.into())?)
}

pub fn is_ramp(state: &Material, stage: &Stage) -> bool {
    let generator = state.program.tex_gens.get(usize::from(stage.coordinate));
    generator.is_some_and(|generator| generator.kind == FROM_COLOUR)
}

/// A texel to stand for each map: its average, or a ramp's lit end.
pub fn average_texels(model: &Model, state: &Material) -> [Vec4; 8] {
    let mut texels = [Vec4::ONE; 8];
    for stage in &state.program.stages {
        let Some(texture) = texture_of(model, state, stage) else { continue };
        let Some(frame) = model.frames_of(texture).first() else { continue };
        let all = frame.rgba.as_chunks().0;
        texels[usize::from(stage.map)] = if is_ramp(state, stage) {
            unit(all[frame.width as usize - 1])
        } else {
            // An odd step does not keep to a few columns.
            let some = all.iter().step_by((all.len() / 1024) | 1).map(|&texel| unit(texel));
            some.clone().sum::<Vec4>() / some.len() as f32
        };
    }
    texels
}

impl<'a> Layer<'a> {
    pub fn of(model: &'a Model, state: &Material, stage: &Stage) -> Option<Self> {
        let texture = texture_of(model, state, stage).filter(|it| !it.is_frame_copy)?;
        let generator = state.program.tex_gens.get(usize::from(stage.coordinate))?;
        let set = generator.uv_set()?;
        let matrix = generator.matrix_slot().and_then(|slot| state.tex_matrices[slot]);
        let placing = matrix.map_or(Affine2::IDENTITY, |matrix| {
            let [s, t] = crate::tex_matrix::tex_plane(&matrix);
            Affine2::from_cols_array(&[s[0], t[0], s[1], t[1], s[2], t[2]])
        });
        let frame = model.frames_of(texture).first()?;
        Some(Self { map: stage.map.into(), texture, frame, set, placing })
    }

    /// A texture as it lies under the first set of coordinates.
    pub fn plain(model: &'a Model, index: usize) -> Option<Self> {
        let texture = model.textures.get(index)?;
        let frame = model.frames_of(texture).first()?;
        Some(Self { map: 0, texture, frame, set: 0, placing: Affine2::IDENTITY })
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.frame.width as f32, self.frame.height as f32)
    }

    /// Its colour at a point, between the four nearest texels.
    pub fn sample(&self, at: Vec2) -> Vec4 {
        let at = (self.placing.transform_point2(at) * self.size() * 128.0).floor().as_ivec2();
        unit(sample(self.frame, self.texture.sampler.wrap, Filter::Linear, at))
    }
}
