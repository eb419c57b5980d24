//! How objects should look. Whatever is `None` is inherited.

use super::{Link, Location, Reference, Transform};
use crate::Span;

/// The value of one attribute. A child's wins, unless only its parent's overrides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting<T> {
    /// The value.
    pub value: T,
    /// Whether it is marked `*`.
    pub overrides: bool,
}

/// An attribute that is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flag {
    /// Draw faces.
    Face,
    /// Draw the edges of faces.
    Edge,
    /// Draw VECT and SKEL.
    Vect,
    /// Draw normals.
    Normal,
    /// Turn normals towards the camera.
    Evert,
    /// Leave out clockwise faces.
    BackCull,
    /// Expect concave faces.
    Concave,
    /// Light lines as if they were thin tubes.
    ShadeLines,
    /// Keep colours in spite of N-dimensional colouring.
    KeepColor,
    /// Draw textures.
    Texturing,
    /// Use mipmaps.
    Mipmap,
    /// Blend between mipmaps.
    MipInterp,
    /// Blend between texels.
    Linear,
    /// Heed alpha.
    Transparent,
}

/// How faces are lit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// Unlit, one colour to a face.
    Constant,
    /// Faceted.
    Flat,
    /// Smooth.
    Smooth,
    /// Unlit, with colours interpolated.
    CSmooth,
    /// Faceted, with colours interpolated.
    VcFlat,
}

/// An `appearance { }` block.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Appearance {
    /// Its bytes.
    pub span: Span,
    /// The handle that `define` binds to it.
    pub name: Option<String>,
    /// Another appearance, over which this one's attributes are laid.
    pub link: Option<Link>,
    /// The flags that it sets, each at most once.
    pub flags: Vec<(Flag, Setting<bool>)>,
    /// How faces are lit.
    pub shading: Option<Setting<Shading>>,
    /// The width of lines and points, in pixels.
    pub line_width: Option<Setting<f32>>,
    /// The length at which normals are drawn.
    pub normal_scale: Option<Setting<f32>>,
    /// The vertices along u and v into which a patch is diced, as written.
    pub patch_dice: Option<Setting<[u32; 2]>>,
    /// The material.
    pub material: Option<Material>,
    /// The material of the back.
    pub back_material: Option<Material>,
    /// The lights.
    pub lighting: Option<Lighting>,
    /// The texture, which is inherited whole.
    pub texture: Option<Setting<Texture>>,
}

impl Appearance {
    /// How `flag` is set, if it is.
    pub fn flag(&self, flag: Flag) -> Option<Setting<bool>> {
        self.flags.iter().find(|(known, _)| *known == flag).map(|&(_, setting)| setting)
    }
}

/// A `material { }` block.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its bytes.
    pub span: Span,
    /// The handle that `define` binds to it.
    pub name: Option<String>,
    /// Another material, over which this one's attributes are laid.
    pub link: Option<Link>,
    /// The share of ambient light that is reflected.
    pub ka: Option<Setting<f32>>,
    /// The share that is reflected diffusely.
    pub kd: Option<Setting<f32>>,
    /// The share that is reflected in highlights.
    pub ks: Option<Setting<f32>>,
    /// The exponent of highlights.
    pub shininess: Option<Setting<f32>>,
    /// Opacity.
    pub alpha: Option<Setting<f32>>,
    /// The colour under ambient light.
    pub ambient: Option<Setting<[f32; 3]>>,
    /// The main colour. Vertex and face colours replace it, unless it overrides.
    pub diffuse: Option<Setting<[f32; 3]>>,
    /// The main colour of the back.
    pub back_diffuse: Option<Setting<[f32; 3]>>,
    /// The colour of highlights.
    pub specular: Option<Setting<[f32; 3]>>,
    /// The light given off.
    pub emission: Option<Setting<[f32; 3]>>,
    /// The colour of edges and lines.
    pub edge_colour: Option<Setting<[f32; 3]>>,
    /// The colour of drawn normals.
    pub normal_colour: Option<Setting<[f32; 3]>>,
}

/// A `lighting { }` block.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The handle that `define` binds to it.
    pub name: Option<String>,
    /// Other lighting, over which this one's attributes are laid.
    pub link: Option<Link>,
    /// The colour of ambient light.
    pub ambient: Option<Setting<[f32; 3]>>,
    /// Whether highlights are worked out for an eye that is not infinitely far.
    pub local_viewer: Option<Setting<bool>>,
    /// The constant, linear and quadratic terms of fading with distance.
    pub attenuation: [Option<Setting<f32>>; 3],
    /// Whether `lights` replace the inherited ones instead of joining them.
    pub replaces_lights: bool,
    /// The lights.
    pub lights: Vec<Light>,
}

/// One light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Its colour.
    pub colour: [f32; 3],
    /// The ambient light that it adds.
    pub ambient: [f32; 3],
    /// Its place, or with w = 0 the direction towards it.
    pub position: [f32; 4],
    /// The frame of `position`.
    pub location: Location,
}

/// How a texture joins the colour under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Apply {
    /// It multiplies it.
    #[default]
    Modulate,
    /// It covers it, as far as its alpha says.
    Decal,
    /// It mixes it with the texture's `background`.
    Blend,
    /// It replaces it.
    Replace,
}

/// A `texture { }` block.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Its bytes.
    pub span: Span,
    /// The handle that `define` binds to it.
    pub name: Option<String>,
    /// Another texture, which this one stands for.
    pub link: Option<Link>,
    /// The picture.
    pub file: Option<Reference>,
    /// A picture of its alpha.
    pub alpha_file: Option<Reference>,
    /// The picture, in the newer syntax.
    pub image: Option<Image>,
    /// Whether s and t are clamped instead of repeating.
    pub clamp: [bool; 2],
    /// How it joins the colour under it.
    pub apply: Apply,
    /// A matrix for the row s t 0 1.
    pub transform: Option<Transform>,
    /// RGBA for [`Apply::Blend`].
    pub background: Option<[f32; 4]>,
}

/// An `image { }` block.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Image {
    /// The handle that `define` binds to it.
    pub name: Option<String>,
    /// Another image, which this one stands for.
    pub link: Option<Link>,
    /// Its width, which only raw data needs.
    pub width: Option<u32>,
    /// Its height, likewise.
    pub height: Option<u32>,
    /// Its channels, likewise.
    pub channels: Option<u32>,
    /// The value that stands for 1, likewise.
    pub max_value: Option<u32>,
    /// The pictures that fill its channels.
    pub data: Vec<ImageData>,
}

/// The channels of an [`Image`] that a picture fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channels {
    /// As many as it has.
    Auto,
    /// Grey.
    Luminance,
    /// Grey and alpha.
    LuminanceAlpha,
    /// Colour.
    Rgb,
    /// Colour and alpha.
    Rgba,
    /// Alpha.
    Alpha,
    /// Those whose bits are set.
    Mask(u8),
}

/// One picture in an [`Image`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImageData {
    /// The channels that it fills.
    pub channels: Channels,
    /// Its encoding, such as `raw` or `gzip`. Geomview takes any other word for a program to run.
    pub filter: Option<String>,
    /// The file that it is in.
    pub file: Option<Reference>,
    /// Its bytes, if they stand in the block itself.
    pub bytes: Vec<u8>,
}
