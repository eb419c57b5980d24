//! Materials: each becomes a colour, one picture and the vertices' colours, multiplied.

use glam::{Affine2, Vec3, Vec4};
use gltf_json::material::{AlphaCutoff, AlphaMode, PbrBaseColorFactor, StrengthFactor};
use gltf_json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};
use hexcavate_core::gx;

use super::File;
use super::tev::Approximation;
use crate::{Filter, Model, Shading, Texture, Wrap};

pub(super) struct Look {
    pub material: Index<json::Material>,
    /// The set of coordinates that its picture uses, and what is done to them.
    pub mapping: Option<(usize, Affine2)>,
    pub shows_backs_only: bool,
    /// What vertices' colours are multiplied by, or 0 for a part that is not used.
    gain: Vec4,
}

/// What glTF has of a material. Colours are sRGB.
pub(super) struct Finish<'a> {
    pub name: &'a str,
    pub color: Vec4,
    pub picture: Option<(&'a Texture, [u32; 2], Vec<u8>)>,
    pub is_blended: bool,
    pub cutoff: Option<f32>,
    pub is_two_sided: bool,
}

pub(super) fn linear(color: Vec4) -> [f32; 4] {
    let color = color.clamp(Vec4::ZERO, Vec4::ONE);
    let decode =
        |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
    color.truncate().map(decode).min(Vec3::ONE).extend(color.w).into()
}

pub(super) fn unit(color: [u8; 4]) -> Vec4 {
    Vec4::from(color.map(f32::from)) / 255.0
}

/// A texture with its first frame.
pub(super) fn picture(model: &Model, index: usize) -> Option<(&Texture, [u32; 2], Vec<u8>)> {
    let texture = model.textures.get(index)?;
    let frame = model.frames_of(texture).first()?;
    Some((texture, [frame.width, frame.height], frame.rgba.clone()))
}

impl Look {
    /// `None` for one that shows nothing of its own.
    pub fn add(file: &mut File, model: &Model, index: u32) -> Option<Self> {
        let material = &model.materials[index as usize];
        let sides = [true, false].map(|front| material.draws_side(front));
        let copies =
            |texture| model.textures.get(texture).is_some_and(|it: &Texture| it.is_frame_copy);
        if sides == [false; 2] || material.textures().any(copies) {
            return None;
        }
        let (name, is_two_sided) = (&material.name, sides == [true; 2]);
        let (finish, mapping, gain) = match &material.shading {
            &Shading::Basic { color: [red, green, blue], texture } => {
                let picture = texture.and_then(|index| picture(model, index as usize));
                let has_holes = picture.iter().any(|it| it.2.chunks(4).any(|texel| texel[3] < 128));
                let (color, cutoff) = (unit([red, green, blue, 255]), has_holes.then_some(0.5));
                let finish =
                    Finish { name, color, picture, is_blended: false, cutoff, is_two_sided };
                (finish, (0, Affine2::IDENTITY), Vec4::ZERO)
            }
            Shading::Gx(state) => {
                let Approximation { color, picture, mapping, gain } =
                    Approximation::of(model, state);
                let is_blended = state.blend.mode == 1 && state.blend.destination != 0;
                let is_blended = is_blended && material.translucent;
                (
                    Finish {
                        name,
                        color,
                        picture,
                        is_blended,
                        cutoff: cutoff(state),
                        is_two_sided,
                    },
                    mapping,
                    gain,
                )
            }
        };
        let mapping = finish.picture.is_some().then_some(mapping);
        Some(Self { material: finish.add(file), mapping, shows_backs_only: !sides[0], gain })
    }

    pub fn tint(&self, color: Option<&[u8; 4]>) -> Option<[f32; 4]> {
        let color = unit(*color.filter(|_| self.gain != Vec4::ZERO)?);
        Some(linear(Vec4::select(self.gain.cmpeq(Vec4::ZERO), Vec4::ONE, color * self.gain)))
    }
}

/// The least alpha that passes the test, if some do not.
fn cutoff(state: &gx::Material) -> Option<f32> {
    let test = state.program.alpha_test;
    let passes = |alpha: u8| {
        // A function has a bit each for less, equal and greater.
        let [a, b] = [0, 1]
            .map(|n| test.functions[n] >> (alpha.cmp(&test.references[n]) as i8 + 1) & 1 == 1);
        [a && b, a || b, a != b, a == b][usize::from(test.op & 3)]
    };
    (0..=255)
        .find(|&alpha| passes(alpha))
        .filter(|&it| it > 0)
        .map(|it| (f32::from(it) - 0.5) / 255.0)
}

impl Finish<'_> {
    pub fn add(self, file: &mut File) -> Index<json::Material> {
        let mut material =
            json::Material { name: Some(self.name.to_owned()), ..json::Material::default() };
        material.double_sided = self.is_two_sided;
        match self.cutoff {
            _ if self.is_blended => material.alpha_mode = Valid(AlphaMode::Blend),
            Some(cutoff) => {
                (material.alpha_mode, material.alpha_cutoff) =
                    (Valid(AlphaMode::Mask), Some(AlphaCutoff(cutoff)));
            }
            None => {}
        }
        let surface = &mut material.pbr_metallic_roughness;
        surface.base_color_factor = PbrBaseColorFactor(linear(self.color));
        surface.metallic_factor = StrengthFactor(0.0);
        surface.base_color_texture =
            self.picture.map(|(texture, size, rgba)| json::texture::Info {
                index: add_texture(file, texture, size, rgba),
                tex_coord: 0,
                extensions: None,
                extras: Extras::default(),
            });
        file.root.push(material)
    }
}

fn add_texture(
    file: &mut File,
    texture: &Texture,
    size: [u32; 2],
    rgba: Vec<u8>,
) -> Index<json::Texture> {
    let [wrap_s, wrap_t] = texture.sampler.wrap.map(|wrap| {
        Valid(match wrap {
            Wrap::Clamp => WrappingMode::ClampToEdge,
            Wrap::Repeat => WrappingMode::Repeat,
            Wrap::Mirror => WrappingMode::MirroredRepeat,
        })
    });
    let is_sharp = texture.sampler.crisp || texture.sampler.magnify == Filter::Nearest;
    let sampler = file.root.push(json::texture::Sampler {
        mag_filter: Some(Valid(if is_sharp { MagFilter::Nearest } else { MagFilter::Linear })),
        min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
        wrap_s,
        wrap_t,
        ..json::texture::Sampler::default()
    });
    let (source, extras) = (file.image(&texture.name, size, rgba), Extras::default());
    file.root.push(json::Texture {
        sampler: Some(sampler),
        source,
        name: None,
        extensions: None,
        extras,
    })
}
