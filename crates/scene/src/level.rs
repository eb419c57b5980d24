//! What a scene has when it is a place to fly through rather than one model to look at.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{ByteRange, Options, Scene, tp};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// The distance of the near plane.
    pub near: f32,
    /// Where the camera starts, and a point that it looks at. `None` to frame everything.
    pub start: Option<[Vec3; 2]>,
    pub effects: Effects,
    /// Whether the markers are drawn.
    pub shows_markers: bool,
    pub markers: Vec<Marker>,
    /// Whether a further part is to be [appended](Scene::append).
    pub awaits_part: bool,
    /// The game's rules, which change the scene before each frame.
    pub(crate) director: tp::Director,
}

/// When a model is drawn. In order: the backdrop, after which depth is cleared; what is opaque
/// in `Scenery`, `LateScenery` and `Actors`; what is translucent in those; then the frame is
/// copied for `AfterCopy`.
///
/// Within a list, translucent models are drawn from last to first, and only those of `Actors`
/// and `AfterCopy` by depth. A backdrop's are drawn from first to last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DrawList {
    Backdrop,
    #[default]
    Scenery,
    LateScenery,
    Actors,
    AfterCopy,
}

/// Where something in a world comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// What to call it, such as `Room 1 · model2.bmd`.
    pub label: String,
    pub path: String,
    /// Its record in that file. Empty for a model, which is the whole file.
    pub span: ByteRange,
}

/// Something that has a place but no model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    /// What is written beside it.
    pub name: String,
    pub position: Vec3,
    pub origin: Origin,
}

/// What is done to the finished picture, in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effects {
    /// The picture is mixed towards its red times this colour, by this colour's alpha.
    pub wash: [u8; 4],
    pub bloom: Option<Bloom>,
    /// Flips it left to right.
    pub mirror: bool,
}

/// In each byte but `radius`, 255 stands for 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bloom {
    /// Whether the glow is screened over the picture, rather than added to it.
    pub is_soft: bool,
    pub threshold: u8,
    /// In 6400ths of the picture's height.
    pub radius: u8,
    /// The weight of each of the blur's eight samples.
    pub gain: u8,
    pub tint: [u8; 3],
    /// How much of the picture is kept.
    pub keep: u8,
}

/// What a world's rules go by in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Cue {
    pub eye: Vec3,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    pub aspect: f32,
    /// How many frames the world has run.
    pub frame: f64,
}

impl Scene {
    /// Takes the options that a world's rules, or a script, read.
    pub fn configure(&mut self, options: &Options) {
        if let Some(performer) = &mut self.performer {
            performer.configure(options);
        }
        if let Some(world) = &mut self.world {
            world.director.configure(options);
        }
    }

    /// Applies a world's rules, after its clips. They change colours, lights, texture matrices,
    /// effects, visibility and the places of backdrops, but nothing that shapes a pipeline.
    /// This allocates nothing.
    pub fn direct(&mut self, cue: Cue) {
        if let Some(World { director, effects, shows_markers, .. }) = &mut self.world {
            *effects = director.direct(&mut self.models, &mut self.instances, cue);
            *shows_markers = director.shows_markers();
        }
    }

    /// Adds a further part of the same world. What is there already keeps its indices.
    pub fn append(&mut self, mut part: Self) {
        let first_model = self.models.len() as u32;
        part.instances.iter_mut().for_each(|instance| instance.model += first_model);
        part.clips.iter_mut().for_each(|clip| clip.model += first_model);
        self.models.append(&mut part.models);
        self.instances.append(&mut part.instances);
        self.clips.append(&mut part.clips);
        if let (Some(world), Some(mut more)) = (&mut self.world, part.world) {
            world.awaits_part = more.awaits_part;
            world.markers.append(&mut more.markers);
            world.director.append(more.director);
        }
    }
}
