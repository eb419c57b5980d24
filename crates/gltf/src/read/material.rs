//! A material's base colour and its picture, which is all that these games can show of one.

use std::io::Cursor;

use glam::{Affine2, Vec4};
use gltf_json::material::AlphaMode;
use gltf_json::texture::WrappingMode;
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Index};
use hexcavate_scene::{Frame, Wrap};
use image::imageops::FilterType;

use super::Glb;
use crate::tint::srgb;

const LONGEST_SIDE: u32 = 8192;

#[derive(Clone)]
pub struct Material {
    pub name: String,
    /// In sRGB.
    pub colour: Vec4,
    pub picture: Option<Picture>,
    pub is_two_sided: bool,
    pub is_blended: bool,
    pub cutoff: Option<f32>,
    pub is_unlit: bool,
}

#[derive(Clone)]
pub struct Picture {
    pub name: String,
    /// The set of coordinates that it uses, and what is done to them.
    pub mapping: (usize, Affine2),
    pub wrap: [Wrap; 2],
    pub image: usize,
}

impl Default for Material {
    fn default() -> Self {
        let (picture, is_two_sided, is_blended, cutoff, is_unlit) = Default::default();
        let colour = Vec4::new(0.6, 0.6, 0.6, 1.0);
        Self {
            name: "no material".into(),
            colour,
            picture,
            is_two_sided,
            is_blended,
            cutoff,
            is_unlit,
        }
    }
}

impl Material {
    pub(super) fn of(root: &json::Root, index: usize) -> Self {
        let own = &root.materials[index];
        let surface = &own.pbr_metallic_roughness;
        Self {
            name: own
                .name
                .clone()
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| format!("material{index}")),
            colour: srgb(surface.base_color_factor.0.into()),
            picture: surface.base_color_texture.as_ref().and_then(|it| Picture::of(root, it)),
            is_two_sided: own.double_sided,
            is_blended: own.alpha_mode == Valid(AlphaMode::Blend),
            cutoff: (own.alpha_mode == Valid(AlphaMode::Mask))
                .then(|| own.alpha_cutoff.map_or(0.5, |it| it.0)),
            is_unlit: own.extensions.as_ref().is_some_and(|it| it.unlit.is_some()),
        }
    }
}

impl Picture {
    fn of(root: &json::Root, info: &json::texture::Info) -> Option<Self> {
        let texture = root.get(info.index)?;
        let sampler = texture.sampler.and_then(|it| root.get(it));
        let wrap = sampler.map_or([Wrap::Repeat; 2], |own| {
            [own.wrap_s, own.wrap_t].map(|mode| match mode {
                Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                _ => Wrap::Repeat,
            })
        });
        let placing = info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref());
        let map = placing.map(|it| {
            Affine2::from_scale_angle_translation(
                it.scale.0.into(),
                -it.rotation.0,
                it.offset.0.into(),
            )
        });
        let set = placing.and_then(|it| it.tex_coord).unwrap_or(info.tex_coord) as usize;
        let name = root.get(texture.source).and_then(|it| it.name.clone()).unwrap_or_default();
        Some(Self {
            name,
            mapping: (set, map.unwrap_or_default()),
            wrap,
            image: texture.source.value(),
        })
    }
}

impl Glb {
    /// Each side is scaled to what `fit` makes of it. Also gives the size that it had.
    pub fn decode(
        &self,
        picture: &Picture,
        fit: fn(u32) -> u32,
    ) -> Result<(Frame, [u32; 2]), String> {
        let image = self.buffer.root.get(Index::<json::Image>::new(picture.image as u32));
        let view = image
            .and_then(|it| it.buffer_view)
            .ok_or("its picture is not in the GLB as a PNG or a JPEG")?;
        let (bytes, _) =
            self.buffer.view(view).map_err(|cause| format!("its picture's bytes {cause}"))?;
        let mut reader = image::ImageReader::new(Cursor::new(bytes))
            .with_guessed_format()
            .map_err(|it| it.to_string())?;
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) =
            (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
        reader.limits(limits);
        let mut image = reader
            .decode()
            .map_err(|cause| format!("its picture cannot be read: {cause}"))?
            .into_rgba8();
        let size = [image.width(), image.height()];
        let [width, height] = size.map(|side| fit(side).max(1));
        if [width, height] != size {
            image = image::imageops::resize(&image, width, height, FilterType::Triangle);
        }
        Ok((Frame::still(width, height, image.into_raw()), size))
    }
}
