//! Materials: each becomes a colour, one picture and the vertices' colours, multiplied.

use std::collections::VecDeque;

use glam::{Affine2, Vec3, Vec4};
use gltf_json::extensions::material::{Specular, SpecularFactor, Unlit};
use gltf_json::material::{AlphaCutoff, AlphaMode, PbrBaseColorFactor, StrengthFactor};
use gltf_json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};

use super::File;
use super::approximation::Approximation;
use hexcavate_gx::unit;
use hexcavate_scene::{Filter, Mesh, Model, Result, Shading, Texture, Wrap};

pub(super) struct Look {
    pub material: Index<json::Material>,
    /// The set of coordinates that its picture uses, and what is done to them.
    pub mapping: Option<(usize, Affine2)>,
    pub shows_backs_only: bool,
    gain: Vec4,
    glows: bool,
}

/// What glTF has of a material. Colours are sRGB.
#[derive(Default)]
pub(super) struct Finish<'a> {
    pub name: &'a str,
    pub colour: Vec4,
    pub picture: Option<(&'a Texture, [u32; 2], Vec<u8>)>,
    /// Whether the picture must not wrap as its texture does.
    pub clamps: bool,
    pub is_blended: bool,
    pub cutoff: Option<f32>,
    pub is_two_sided: bool,
    pub is_unlit: bool,
}

pub(super) fn linear(colour: Vec4) -> [f32; 4] {
    let colour = Vec4::select(colour.is_nan_mask(), Vec4::ONE, colour).clamp(Vec4::ZERO, Vec4::ONE);
    let decode =
        |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
    colour.truncate().map(decode).min(Vec3::ONE).extend(colour.w).into()
}

/// A texture with its first frame.
pub(super) fn picture(model: &Model, index: usize) -> Option<(&Texture, [u32; 2], Vec<u8>)> {
    let texture = model.textures.get(index)?;
    let frame = model.frames_of(texture).first()?;
    Some((texture, [frame.width, frame.height], frame.rgba.clone()))
}

impl Look {
    /// `meshes` are those that have the material. `None` if it draws neither side.
    pub fn add(
        file: &mut File,
        model: &Model,
        index: u32,
        meshes: &[&Mesh],
    ) -> Result<Option<Self>> {
        let material = &model.materials[index as usize];
        let sides = [true, false].map(|front| material.draws_side(front));
        if sides == [false; 2] {
            return Ok(None);
        }
        let Approximation { finish, mapping, gain, glows } = match &material.shading {
            Shading::Gx(state) => Approximation::of(model, material, state, meshes),
            &(Shading::Basic { colour: [red, green, blue], .. }
            | Shading::Outlined([red, green, blue])) => {
                let picture = material.texture().and_then(|index| picture(model, index));
                let has_holes = picture.iter().any(|it| it.2.chunks(4).any(|texel| texel[3] < 128));
                let (colour, cutoff) = (unit([red, green, blue, 255]), has_holes.then_some(0.5));
                let finish = Finish { colour, picture, cutoff, ..Finish::default() };
                let mapping = (0, Affine2::IDENTITY);
                Approximation { finish, mapping, gain: Vec4::ZERO, glows: false }
            }
        };
        let mapping = finish.picture.is_some().then_some(mapping);
        let finish = Finish { name: &material.name, is_two_sided: sides == [true; 2], ..finish };
        let material = finish.add(file)?;
        Ok(Some(Self { material, mapping, shows_backs_only: !sides[0], gain, glows }))
    }

    pub fn tint(&self, colour: Option<&[u8; 4]>) -> Option<[f32; 4]> {
        let colour = unit(*colour.filter(|_| self.gain != Vec4::ZERO)?);
        let colour = Vec4::select(self.gain.cmpeq(Vec4::ZERO), Vec4::ONE, colour * self.gain);
        // Dim light adds little, where dim paint would cover.
        let level = if self.glows { colour.truncate().max_element().clamp(1e-3, 1.0) } else { 1.0 };
        Some(linear((colour / level).with_w(colour.w * level)))
    }
}

impl Finish<'_> {
    pub fn add(mut self, file: &mut File) -> Result<Index<json::Material>> {
        let mut material =
            json::Material { name: Some(self.name.to_owned()), ..json::Material::default() };
        material.double_sided = self.is_two_sided;
        let extensions = material.extensions.insert(Default::default());
        let used = if self.is_unlit {
            extensions.unlit = Some(Unlit {});
            "KHR_materials_unlit"
        } else {
            // The usual sheen would grey every colour.
            let specular_factor = SpecularFactor(0.0);
            extensions.specular = Some(Specular { specular_factor, ..Specular::default() });
            "KHR_materials_specular"
        };
        if !file.root.extensions_used.iter().any(|name| name == used) {
            file.root.extensions_used.push(used.into());
        }
        if let Some((_, [width, _], rgba)) = &mut self.picture {
            let texels = rgba.as_chunks_mut().0;
            match self.is_blended || self.cutoff.is_some() {
                true => bleed(texels, *width as usize),
                false => texels.iter_mut().for_each(|texel| texel[3] = 255),
            }
        }
        if self.is_blended {
            material.alpha_mode = Valid(AlphaMode::Blend);
        } else if let Some(cutoff) = self.cutoff {
            material.alpha_mode = Valid(AlphaMode::Mask);
            material.alpha_cutoff = Some(AlphaCutoff(cutoff));
        }
        let surface = &mut material.pbr_metallic_roughness;
        surface.base_color_factor = PbrBaseColorFactor(linear(self.colour));
        surface.metallic_factor = StrengthFactor(0.0);
        if let Some((texture, size, rgba)) = self.picture {
            surface.base_color_texture = Some(json::texture::Info {
                index: add_texture(file, texture, size, rgba, self.clamps)?,
                tex_coord: 0,
                extensions: None,
                extras: Extras::default(),
            });
        }
        Ok(file.root.push(material))
    }
}

/// Gives each clear texel the colour of the nearest that is not, since readers filter them together.
fn bleed(texels: &mut [[u8; 4]], width: usize) {
    let mut is_set: Vec<_> = texels.iter().map(|texel| texel[3] != 0).collect();
    let mut edge: VecDeque<_> = (0..texels.len()).filter(|&at| is_set[at]).collect();
    while let Some(at) = edge.pop_front() {
        let across = [at - usize::from(at % width > 0), at + usize::from(at % width + 1 < width)];
        for next in across.into_iter().chain([at.wrapping_sub(width), at + width]) {
            if is_set.get(next) == Some(&false) {
                let [red, green, blue, _] = texels[at];
                (texels[next], is_set[next]) = ([red, green, blue, 0], true);
                edge.push_back(next);
            }
        }
    }
}

fn add_texture(
    file: &mut File,
    texture: &Texture,
    size: [u32; 2],
    rgba: Vec<u8>,
    clamps: bool,
) -> Result<Index<json::Texture>> {
    let [wrap_s, wrap_t] = texture.sampler.wrap.map(|wrap| {
        Valid(match if clamps { Wrap::Clamp } else { wrap } {
            Wrap::Clamp => WrappingMode::ClampToEdge,
            Wrap::Repeat => WrappingMode::Repeat,
            Wrap::Mirror => WrappingMode::MirroredRepeat,
        })
    });
    let is_sharp = texture.sampler.crisp || texture.sampler.magnify == Filter::Nearest;
    let sampler = Some(file.root.push(json::texture::Sampler {
        mag_filter: Some(Valid(if is_sharp { MagFilter::Nearest } else { MagFilter::Linear })),
        min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
        wrap_s,
        wrap_t,
        ..json::texture::Sampler::default()
    }));
    let (source, extras) = (file.image(&texture.name, size, rgba)?, Extras::default());
    Ok(file.root.push(json::Texture { sampler, source, name: None, extensions: None, extras }))
}
