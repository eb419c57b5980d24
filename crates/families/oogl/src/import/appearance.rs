//! Appearances, as they are inherited down the tree.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
use hexcavate_core::oogl::{self, Appearance, Flag, Material, Setting, Shading, Texture};

use super::names::{At, Names};
use hexcavate_scene::{
    Result,
    plot::{Apply, Mapping, Style},
};

const FLAGS: [Flag; 8] = [
    Flag::Face,
    Flag::Edge,
    Flag::Vect,
    Flag::Normal,
    Flag::Evert,
    Flag::Transparent,
    Flag::BackCull,
    Flag::Texturing,
];

/// The widest line, in pixels.
const MAX_LINE_WIDTH: f32 = 64.0;

/// An attribute's value, and whether that overrides.
#[derive(Clone, Copy)]
struct Slot<T>(Option<(T, bool)>);

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Copy> Slot<T> {
    fn put(&mut self, value: T, overrides: bool) {
        if overrides || !self.overrides() {
            self.0 = Some((value, overrides));
        }
    }

    fn take(&mut self, setting: Option<Setting<T>>) {
        setting.into_iter().for_each(|it| self.put(it.value, it.overrides));
    }

    fn get(self) -> Option<T> {
        self.0.map(|it| it.0)
    }

    fn overrides(self) -> bool {
        self.0.is_some_and(|it| it.1)
    }
}

#[derive(Clone, Default)]
pub(super) struct Inherited<'a> {
    flags: [Slot<bool>; FLAGS.len()],
    shading: Slot<Shading>,
    line_width: Slot<f32>,
    normal_scale: Slot<f32>,
    dice: Slot<[u32; 2]>,
    kd: Slot<f32>,
    ks: Slot<f32>,
    shininess: Slot<f32>,
    alpha: Slot<f32>,
    diffuse: Slot<[f32; 3]>,
    back_diffuse: Slot<[f32; 3]>,
    specular: Slot<[f32; 3]>,
    emission: Slot<[f32; 3]>,
    edge_colour: Slot<[f32; 3]>,
    normal_colour: Slot<[f32; 3]>,
    texture: Slot<At<'a, Texture>>,
}

impl<'a> Inherited<'a> {
    /// What holds inside an object that has this appearance.
    pub fn under(&self, names: &Names<'a>, appearance: At<'a, Appearance>) -> Result<Box<Self>> {
        let mut merged = Box::new(self.clone());
        for layer in names.chain(appearance)?.into_iter().rev() {
            for (slot, flag) in merged.flags.iter_mut().zip(FLAGS) {
                slot.take(layer.it.flag(flag));
            }
            merged.shading.take(layer.it.shading);
            merged.line_width.take(layer.it.line_width);
            merged.normal_scale.take(layer.it.normal_scale);
            merged.dice.take(layer.it.patch_dice);
            if let Some(material) = &layer.it.material {
                names.chain(layer.with(material))?.iter().rev().for_each(|it| merged.coat(it.it));
            }
            if let Some(material) = &layer.it.back_material {
                for back in names.chain(layer.with(material))?.iter().rev() {
                    merged.back_diffuse.take(back.it.diffuse);
                }
            }
            if let Some(texture) = &layer.it.texture {
                merged.texture.put(names.last(layer.with(&texture.value))?, texture.overrides);
            }
        }
        Ok(merged)
    }

    fn coat(&mut self, material: &Material) {
        self.kd.take(material.kd);
        self.ks.take(material.ks);
        self.shininess.take(material.shininess);
        self.alpha.take(material.alpha);
        self.diffuse.take(material.diffuse);
        self.back_diffuse.take(material.back_diffuse);
        self.specular.take(material.specular);
        self.emission.take(material.emission);
        self.edge_colour.take(material.edge_colour);
        self.normal_colour.take(material.normal_colour);
    }

    fn flag(&self, flag: Flag, default: bool) -> bool {
        let slot = FLAGS.iter().zip(self.flags).find(|it| *it.0 == flag);
        slot.and_then(|it| it.1.get()).unwrap_or(default)
    }

    /// The vertices along each side of a patch.
    pub fn dice(&self) -> [u32; 2] {
        self.dice.get().unwrap_or([10, 10]).map(|count| count.max(2))
    }

    pub fn texture(&self) -> Option<At<'a, Texture>> {
        self.texture.get().filter(|_| self.flag(Flag::Texturing, true))
    }

    pub fn style(&self, texture: Option<Mapping>) -> Style {
        let plain = Style::default();
        let colour = |slot: Slot<[f32; 3]>| slot.get().map(Vec3::from);
        let shading = self.shading.get();
        Style {
            faces: self.flag(Flag::Face, plain.faces),
            edges: self.flag(Flag::Edge, plain.edges),
            lines: self.flag(Flag::Vect, plain.lines),
            normals: self.flag(Flag::Normal, plain.normals),
            everts: self.flag(Flag::Evert, plain.everts),
            transparent: self.flag(Flag::Transparent, plain.transparent),
            culls_backs: self.flag(Flag::BackCull, plain.culls_backs),
            lit: !matches!(shading, Some(Shading::Constant | Shading::CSmooth)),
            smooth: shading.map(|it| matches!(it, Shading::Smooth | Shading::CSmooth)),
            colours: [self.diffuse, self.back_diffuse].map(colour),
            alpha: self.alpha.get().unwrap_or(plain.alpha),
            edge_color: colour(self.edge_colour),
            normal_color: colour(self.normal_colour),
            forces_color: self.diffuse.overrides(),
            forces_alpha: self.alpha.overrides(),
            forces_edge_color: self.edge_colour.overrides(),
            diffuse: self.kd.get().unwrap_or(plain.diffuse),
            specular: colour(self.specular).unwrap_or(Vec3::ONE)
                * self.ks.get().map_or(plain.specular, Vec3::splat),
            shininess: self.shininess.get().unwrap_or(plain.shininess),
            emission: colour(self.emission).unwrap_or(plain.emission),
            line_width: self.line_width.get().map_or(1.0, |it| it.clamp(1.0, MAX_LINE_WIDTH)),
            normal_length: self.normal_scale.get(),
            texture,
        }
    }
}

/// How a texture lies on a surface, given its index.
pub(super) fn mapping<'a>(names: &Names<'a>, from: At<'a, Texture>, index: u32) -> Result<Mapping> {
    let matrix = from.it.transform.as_ref().map(|it| names.matrix(from.with(it))).transpose()?;
    let apply = match from.it.apply {
        oogl::Apply::Decal => Apply::Decal,
        oogl::Apply::Blend => {
            Apply::Blend(Vec4::from(from.it.background.unwrap_or_default()).xyz())
        }
        oogl::Apply::Replace => Apply::Replace,
        _ => Apply::Modulate,
    };
    Ok(Mapping { texture: index, apply, picture_from_uv: matrix.unwrap_or(Mat4::IDENTITY) })
}
