//! Materials: each becomes a colour, one picture and the vertices' colours, multiplied.

use std::collections::VecDeque;

use glam::{Affine2, Vec4};
use gltf_json::extensions::material::{Specular, SpecularFactor, Unlit};
use gltf_json::extensions::texture as placing;
use gltf_json::material::{AlphaCutoff, AlphaMode, PbrBaseColorFactor, StrengthFactor};
use gltf_json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};

use super::File;
use super::approximation::Approximation;
use super::file::extras;
use super::tint::{Tint, linear};
use hexcavate_gx::unit;
use hexcavate_scene::{Filter, Mesh, Model, Result, Shading, Texture, Wrap};

pub(super) struct Look {
    pub material: Index<json::Material>,
    /// The set of coordinates that its picture uses, and what is done to them.
    pub mapping: Option<(usize, Affine2)>,
    pub shows_backs_only: bool,
    pub tint: Tint,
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
    /// The set of coordinates that the picture uses and what is done to them, where the vertices
    /// have them as they are stored.
    pub mapping: Option<(usize, Affine2)>,
}

/// A texture with its first frame.
pub(super) fn picture(model: &Model, index: usize) -> Option<(&Texture, [u32; 2], Vec<u8>)> {
    let texture = model.textures.get(index)?;
    let frame = model.frames_of(texture).first()?;
    Some((texture, [frame.width, frame.height], frame.rgba.clone()))
}

/// How a material is exported.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// Only to be looked at.
    Shown,
    /// With its vertices as they are stored, so that they can come back.
    Kept,
    /// Likewise, but wholly clear.
    Unseen,
}

impl Look {
    /// `meshes` are those that have the material. `None` if it draws neither side, and is not kept.
    pub fn add(
        file: &mut File,
        model: &Model,
        index: u32,
        meshes: &[&Mesh],
        purpose: Use,
    ) -> Result<Option<Self>> {
        let material = &model.materials[index as usize];
        let sides = [true, false].map(|front| material.draws_side(front));
        if sides == [false; 2] && purpose == Use::Shown {
            return Ok(None);
        }
        let Approximation { mut finish, mapping, tint } = match &material.shading {
            Shading::Gx(state) => Approximation::of(model, material, state, meshes),
            &(Shading::Basic { colour: [red, green, blue], .. }
            | Shading::Outlined([red, green, blue])) => {
                let picture = material.texture().and_then(|index| picture(model, index));
                let has_holes = picture.iter().any(|it| it.2.chunks(4).any(|texel| texel[3] < 128));
                let (colour, cutoff) = (unit([red, green, blue, 255]), has_holes.then_some(0.5));
                let finish = Finish { colour, picture, cutoff, ..Finish::default() };
                let mapping = (0, Affine2::IDENTITY);
                Approximation { finish, mapping, tint: Tint::default() }
            }
        };
        let is_unseen = purpose == Use::Unseen || sides == [false; 2];
        if is_unseen {
            finish = Finish {
                colour: finish.colour.with_w(0.0),
                cutoff: Some(0.5),
                is_blended: false,
                ..finish
            };
        }
        let mapping = finish.picture.is_some().then_some(mapping);
        finish.mapping = mapping.filter(|_| purpose != Use::Shown);
        let finish = Finish { name: &material.name, is_two_sided: sides == [true; 2], ..finish };
        let material = finish.add(file)?;
        if purpose != Use::Shown {
            file.root.materials[material.value()].extras =
                extras(serde_json::json!({ "material": index, "unseen": is_unseen }));
        }
        Ok(Some(Self { material, mapping, shows_backs_only: sides == [false, true], tint }))
    }
}

/// It has no shear.
fn transform(file: &mut File, (set, map): (usize, Affine2)) -> Option<placing::Info> {
    let (scale, angle, offset) = Some(map)
        .filter(|it| it.matrix2.determinant().is_normal() && it.is_finite())?
        .to_scale_angle_translation();
    (!map.abs_diff_eq(Affine2::IDENTITY, 1e-6)).then(|| {
        file.uses("KHR_texture_transform");
        let texture_transform = Some(placing::TextureTransform {
            offset: placing::TextureTransformOffset(offset.into()),
            rotation: placing::TextureTransformRotation(-angle),
            scale: placing::TextureTransformScale(scale.into()),
            // Without one, the library writes a null.
            tex_coord: Some(set as u32),
            ..Default::default()
        });
        placing::Info { texture_transform }
    })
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
        file.uses(used);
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
                tex_coord: self.mapping.map_or(0, |it| it.0 as u32),
                extensions: self.mapping.and_then(|it| transform(file, it)),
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
