//! Gathers one part of a level. Whatever is damaged or missing costs only itself, with a warning.

use std::collections::BTreeSet;

use glam::Vec3;
use hexcavate_collision::Collision;
use hexcavate_core::j3d::{self, Animation, MaterialSet};
use hexcavate_core::{Result, Warning};
use hexcavate_j3d::import::{Replacement, Source, import};
use hexcavate_j3d::{Bundle, METRES_PER_UNIT};
use hexcavate_scene::limits::MAX_VERTICES;
use hexcavate_scene::{
    ByteRange, Clip, Driver, Effects, Instance, Level, Looping, Marker, Model, Origin, Scene,
    Subject,
};
use hexcavate_vfs::{file_name, has_suffix};

/// Every instance has a matrix for each binding, and a million of those are enough.
const VERTICES_PER_BINDING: u64 = 25;
/// A warning names no more of the files that are missing.
const MOST_NAMED: usize = 12;

/// A file's path, and its bytes.
pub type File<'a> = (&'a str, &'a [u8]);

#[derive(Clone, Copy, PartialEq)]
pub enum Play {
    /// In the file's own loop mode.
    AsStored,
    Repeat,
    /// Any other waits for something to happen.
    IfRepeating,
    /// At this frame.
    Hold(f32),
}

/// A model that has yet to be added.
pub struct Loaded {
    pub model: Model,
    pub clips: Vec<Clip>,
}

/// Some of a level. [`Scene::append`] adds it to the parts before it.
pub struct Part {
    pub scene: Scene,
    /// What had to be left out.
    pub warnings: Vec<String>,
    /// What it counts towards the limit, with its instances.
    pub vertices: u64,
}

pub struct Builder {
    pub scene: Scene,
    pub markers: Vec<Marker>,
    pub warnings: Vec<String>,
    /// The files that objects need and that were not found.
    pub missing: BTreeSet<String>,
    pub start: Option<[Vec3; 2]>,
    pub floors: Option<[Vec3; 2]>,
    pub near: f32,
    pub pace: f32,
    /// How many vertices may be added, and how many have been.
    room_left: u64,
    vertices: u64,
    /// How many an instance of each model counts as.
    costs: Vec<u64>,
}

pub fn find_model<'a>(files: &'a Bundle, stem: &str) -> Option<File<'a>> {
    files.find_like(&format!("{stem}.bmd")).or_else(|| files.find_like(&format!("{stem}.bdl")))
}

/// The files whose names are `stem` and then one of `endings`, between which are spaces.
pub fn namesakes<'a>(
    files: &'a Bundle,
    stem: &str,
    endings: &str,
    play: Play,
) -> Vec<(File<'a>, Play)> {
    let found = endings.split(' ').filter_map(|ending| files.find(&[stem, ending].concat()));
    found.map(|file| (file, play)).collect()
}

impl Builder {
    /// `used` is the vertices of the parts before it.
    pub fn new(used: u64) -> Self {
        let (markers, warnings, missing, start, floors, costs) = Default::default();
        let scene = Scene { metres_per_unit: METRES_PER_UNIT, ..Scene::default() };
        let (room_left, near, pace) = (MAX_VERTICES.saturating_sub(used), 5.0, 1.0);
        Self {
            scene,
            markers,
            warnings,
            missing,
            start,
            floors,
            near,
            pace,
            room_left,
            vertices: 0,
            costs,
        }
    }

    pub fn finish(mut self, rules: Driver, awaits_part: bool) -> Part {
        if !self.missing.is_empty() {
            let names = Vec::from_iter(self.missing.iter().take(MOST_NAMED).map(String::as_str));
            let more = match self.missing.len() - names.len() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            let names = names.join(", ");
            self.warnings
                .push(format!("some actors are markers or stand still, for want of {names}{more}"));
        }
        self.markers.retain(|marker| marker.position.is_finite());
        self.scene.subject = Subject::Level(Level {
            fov: 60.0,
            near: if self.near.is_finite() { self.near.clamp(5.0, 100.0) } else { 5.0 },
            pace: self.pace,
            start: self.start,
            floors: self.floors,
            effects: Effects::default(),
            markers: self.markers,
            awaits_part,
            rules,
        });
        Part { scene: self.scene, warnings: self.warnings, vertices: self.vertices }
    }

    pub fn warn_once(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn unless_failed<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.warn_once(error.to_string())).ok()
    }

    /// A fault is a warning, as is the first thing that the parser read past.
    pub fn parse<T>(
        &mut self,
        (path, bytes): File<'_>,
        parse: fn(&[u8]) -> Result<T>,
        warnings: fn(&T) -> &[Warning],
    ) -> Option<T> {
        let parsed = self.unless_failed(parse(bytes).map_err(|error| error.in_file(path)))?;
        warnings(&parsed).first().inspect(|warning| self.warn_once(format!("{path} {warning}")));
        Some(parsed)
    }

    /// `wanted` has its animations, and perhaps a BMT.
    pub fn load(
        &mut self,
        file: File<'_>,
        wanted: &[(File<'_>, Play)],
        owner: &str,
    ) -> Option<Loaded> {
        let stored = self.parse(file, j3d::Model::parse, |it| &it.warnings)?;
        self.import((file, &stored), wanted, owner, true)
    }

    /// Without `plays_colours`, an animation that changes any is left out.
    pub fn import(
        &mut self,
        ((path, bytes), stored): (File<'_>, &j3d::Model),
        wanted: &[(File<'_>, Play)],
        owner: &str,
        plays_colours: bool,
    ) -> Option<Loaded> {
        let (mut animations, mut plays, mut set) = (Vec::new(), Vec::new(), None);
        for &(file @ (name, _), play) in wanted {
            if has_suffix(name, &["bmt"]) {
                set = self.parse(file, MaterialSet::parse, |_| &[]).zip(Some(file));
                continue;
            }
            let Some(animation) = self.parse(file, Animation::parse, |_| &[]) else { continue };
            let joints = animation.joints.len();
            if joints != 0 && joints < stored.joints.len() {
                self.warn_once(format!("{name} is not played, having fewer joints than {path}"));
            } else if (play != Play::IfRepeating || animation.loop_mode == 2)
                && (plays_colours || animation.colours.is_empty())
            {
                animations.push((name.to_owned(), animation));
                plays.push(play);
            }
        }
        let replacement = set.as_ref().map(|(set, (path, bytes))| Replacement { set, bytes, path });
        let imported =
            import(Source { model: stored, bytes, replacement, animations: &animations });
        let mut scene =
            imported.map_err(|error| self.warn_once(format!("{path}: {error}"))).ok()?.scene;
        let (mut model, mut clips) = (scene.models.pop()?, Vec::new());
        for (mut clip, play) in scene.clips.into_iter().zip(plays) {
            match play {
                Play::Hold(frame) => clip.apply(frame, &mut model),
                Play::Repeat if clip.looping != Looping::Bounce => {
                    clips.push(Clip { looping: Looping::Repeat, ..clip })
                }
                _ => clips.push(clip),
            }
        }
        model.origin =
            Origin::new(format!("{owner} · {}", file_name(path)), path, ByteRange::default());
        Some(Loaded { model, clips })
    }

    pub fn add(&mut self, Loaded { model, clips }: Loaded) -> u32 {
        let vertices: u64 = model.meshes.iter().map(|mesh| mesh.positions.len() as u64).sum();
        self.costs.push(vertices.max(VERTICES_PER_BINDING * model.bindings.len() as u64));
        let index = self.scene.models.len() as u32;
        self.scene.models.push(model);
        self.scene.clips.extend(clips.into_iter().map(|clip| Clip { model: index, ..clip }));
        index
    }

    /// Says whether it could be.
    pub fn place(&mut self, instance: Instance) -> bool {
        let vertices = self.vertices + self.costs[instance.model as usize];
        if vertices > self.room_left {
            self.warn_once(format!(
                "some models are left out, being over the limit of {MAX_VERTICES} vertices"
            ));
        } else if !instance.world_from_model.is_finite() {
            self.warn_once("some models are left out, because their places are not numbers".into());
        } else {
            self.vertices = vertices;
            self.scene.instances.push(instance);
            return true;
        }
        false
    }
}

impl Loaded {
    pub fn still(model: Model) -> Self {
        Self { model, clips: Vec::new() }
    }

    /// Its tint on a level, unless it has no triangles.
    pub fn overlay(collision: &Collision, owner: &str) -> Option<Self> {
        let label = format!("{owner} · {}", file_name(&collision.path));
        (!collision.triangles.is_empty()).then(|| Self::still(collision.model(label, true)))
    }
}

/// Returns the shapes that draw the frame's copy. Those that need its depth are hidden.
pub fn mark_frame_copies(model: &mut Model) -> Vec<usize> {
    for texture in &mut model.textures {
        texture.is_frame_copy =
            ["fbtex_dummy", "dummy", "IndDummy"].contains(&texture.name.as_str());
    }
    let mut refracting = BTreeSet::new();
    for mesh in &model.meshes {
        let (Some(shape), Some(material)) = (mesh.shape, mesh.material) else { continue };
        let textures = || {
            model.materials[material as usize].textures().filter_map(|it| model.textures.get(it))
        };
        if textures().any(|texture| texture.name == "Zbuffer") {
            model.shapes[shape as usize].visible = false;
        } else if textures().any(|texture| texture.is_frame_copy) {
            refracting.insert(shape as usize);
        }
    }
    refracting.into_iter().collect()
}
