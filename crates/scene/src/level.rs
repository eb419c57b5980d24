//! What a scene has when it is a place to fly through rather than one model to look at.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Bounds, ByteRange, Driver, FrameInput, Marker, Scene, Subject};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// The distance of the near plane.
    pub near: f32,
    /// How fast the camera flies, as a multiple of 1000 units a second.
    pub pace: f32,
    /// Where the camera starts, and a point that it looks at. `None` to frame everything. A later
    /// part may know better.
    pub start: Option<[Vec3; 2]>,
    /// The corners of the box round all that can be walked on, if that is known.
    pub floors: Option<[Vec3; 2]>,
    pub effects: Effects,
    pub markers: Vec<Marker>,
    /// Whether a further part is to be [appended](Scene::append).
    pub awaits_part: bool,
    /// The game's rules, which change the scene before each frame.
    pub rules: Driver,
}

/// When a model is drawn. In order: the backdrop, after which depth is cleared; what is opaque
/// in `Scenery`, `LateScenery` and `Actors`; what is translucent in those; then the frame is
/// copied for `AfterCopy` and `Weather`. `Overlay` follows the wash and bloom.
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
    /// What falls or glints round the camera.
    Weather,
    /// What the game does not draw, such as collision.
    Overlay,
}

impl DrawList {
    /// Whether it goes along with the camera, and so is no part of the place.
    pub fn follows_camera(self) -> bool {
        matches!(self, Self::Backdrop | Self::Weather)
    }
}

/// Where something in a level comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// What to call it, such as `Room 1 · model2.bmd`.
    pub label: String,
    pub path: String,
    /// Its record in that file. Empty for a model, which is the whole file.
    pub span: ByteRange,
    /// What the record says, as labels and values.
    pub facts: Vec<(String, String)>,
    /// From the space that the record's position is in, to the scene's.
    pub turn: Quat,
}

impl Origin {
    pub fn new(label: String, path: &str, span: impl Into<ByteRange>) -> Self {
        Self { label, path: path.into(), span: span.into(), ..Self::default() }
    }

    pub fn fact(&mut self, label: &str, value: String) {
        self.facts.push((label.into(), value));
    }
}

/// What is done to the finished picture, in this order, and what is left out of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effects {
    /// The picture is mixed towards its red times this colour, by this colour's alpha.
    pub wash: [u8; 4],
    pub bloom: Option<Bloom>,
    /// Flips it left to right.
    pub mirror: bool,
    /// A bit for each [zone](Marker::zones) that is out of sight.
    pub hidden_zones: u64,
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

impl Scene {
    pub fn level(&self) -> Option<&Level> {
        if let Subject::Level(level) = &self.subject { Some(level) } else { None }
    }

    /// Applies a level's rules, after its clips. This allocates nothing.
    pub fn apply_rules(&mut self, input: FrameInput) {
        if let Subject::Level(Level { rules, effects, .. }) = &mut self.subject {
            rules.animate(input, &mut self.models, &mut self.instances);
            *effects = rules.effects();
        }
    }

    /// Adds a further part of the same scene. What is there already keeps its indices.
    pub fn append(&mut self, mut part: Self) {
        let first_model = self.models.len() as u32;
        part.instances.iter_mut().for_each(|instance| instance.model += first_model);
        part.clips.iter_mut().for_each(|clip| clip.model += first_model);
        let mounts = part.models.iter_mut().filter_map(|model| model.mount.as_mut());
        mounts.for_each(|mount| mount.model += first_model);
        self.models.append(&mut part.models);
        self.instances.append(&mut part.instances);
        self.clips.append(&mut part.clips);
        if let (Subject::Level(level), Subject::Level(mut more)) = (&mut self.subject, part.subject)
        {
            level.awaits_part = more.awaits_part;
            level.start = more.start.or(level.start);
            let floors =
                Bounds::around([level.floors, more.floors].into_iter().flatten().flatten());
            level.floors = floors.map(|it| [it.min, it.max]);
            level.markers.append(&mut more.markers);
            level.rules.append(&mut *more.rules);
        }
    }
}
