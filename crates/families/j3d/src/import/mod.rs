//! J3D models, as the GameCube draws them.

mod clips;
mod exposure;
mod eyes;
mod geometry;
mod look;
mod skeleton;

use hexcavate_core::j3d::{self, Animation, MaterialSet};

pub use exposure::expose;
pub use look::{add_bti, add_texture, borrow_textures, looks_alone};
pub(crate) use skeleton::transform;

use hexcavate_scene::{Model, Result, Scene};

/// A model, and what is laid over it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub model: &'a j3d::Model,
    /// The file that `model` was read from.
    pub bytes: &'a [u8],
    pub replacement: Option<Replacement<'a>>,
    /// Each becomes the clip of its index, with this name.
    pub animations: &'a [(String, Animation)],
}

/// A BMT file.
#[derive(Clone, Copy)]
pub struct Replacement<'a> {
    pub set: &'a MaterialSet,
    pub bytes: &'a [u8],
    pub path: &'a str,
}

pub struct Imported {
    /// At rest: the viewer applies the clips.
    pub scene: Scene,
    /// What could not be bound or drawn. The parsers' own warnings are not repeated.
    pub warnings: Vec<String>,
}

impl<'a> Source<'a> {
    pub fn new(model: &'a j3d::Model, bytes: &'a [u8]) -> Self {
        Self { model, bytes, replacement: None, animations: &[] }
    }
}

/// Builds the scene of one model, under lights and with stand-ins that suit a model on its own.
///
/// Nodes, shapes, materials and textures have the file's indices. Stand-in textures follow the
/// file's, as does a plain material if some shape has none.
pub fn import(source: Source<'_>) -> Result<Imported> {
    let (mut model, mut warnings) = (Model::default(), Vec::new());
    skeleton::add(&mut model, source.model);
    look::add(&mut model, &source, &mut warnings)?;
    geometry::add(&mut model, source.model)?;
    let animations = source.animations.iter();
    let clips = animations.map(|(name, it)| clips::bind(&mut model, name, it, &mut warnings));
    let (clips, metres_per_unit) = (clips.collect(), crate::METRES_PER_UNIT);
    Ok(Imported { scene: Scene { clips, metres_per_unit, ..Scene::of(model) }, warnings })
}
