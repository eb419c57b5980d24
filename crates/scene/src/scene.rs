use std::ops::Range;

use glam::{Mat4, Vec3};
use hexcavate_core::ErrorKind;
use serde::{Deserialize, Serialize};

use crate::plot::{Lens, Projected};
use crate::{
    Clip, Driver, Error, Layer, Level, Model, Options, Origin, Pose, Result, Shading, Topology,
    Unpack,
};

/// Plain data that says what to draw. The first model is the opened file: selections, and the
/// indices in view options, refer to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub models: Vec<Model>,
    pub instances: Vec<Instance>,
    /// All play at once. Of two that drive the same thing, the later wins.
    pub clips: Vec<Clip>,
    pub subject: Subject,
    /// The yaw and pitch of the default view in degrees, where the usual ones do not suit.
    pub seen_from: Option<[f32; 2]>,
    pub metres_per_unit: f32,
    /// Whether it adds light to what is behind it, and so shows only on a dark ground.
    pub glows: bool,
}

/// What kind of thing a scene shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    Model,
    /// A model that a script poses. Its node `n` owns its shape `n`.
    Scripted(Driver),
    /// The first model's [`Plot`](crate::plot::Plot).
    Plot,
    /// Here no model is the opened file.
    Level(Level),
}

impl Default for Scene {
    fn default() -> Self {
        let (models, instances, clips, seen_from, glows) = Default::default();
        Self {
            models,
            instances,
            clips,
            subject: Subject::Model,
            seen_from,
            metres_per_unit: 1.0,
            glows,
        }
    }
}

fn lost(cause: postcard::Error) -> Error {
    Error::new(ErrorKind::Limit, format!("the scene could not be handed over: {cause}"))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    pub model: u32,
    pub world_from_model: Mat4,
    pub visible: bool,
    /// One of its model's [other lightings](Model::other_lightings).
    pub lighting: Option<u32>,
    /// The record that puts it in a level.
    pub origin: Option<Origin>,
}

impl Instance {
    pub fn new(model: u32, world_from_model: Mat4) -> Self {
        Self { model, world_from_model, visible: true, lighting: None, origin: None }
    }
}

/// An instance, with the run of [`Scene::pose`] that holds its matrices.
pub struct Placed<'a> {
    pub model_index: usize,
    pub model: &'a Model,
    pub slots: Range<usize>,
}

/// An axis-aligned box in scene space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Scene {
    /// One model, at the origin.
    pub fn of(model: Model) -> Self {
        let instances = vec![Instance::new(0, Mat4::IDENTITY)];
        Self { models: vec![model], instances, ..Self::default() }
    }

    /// The form that crosses between workers. It is no file format: only the same build reads it.
    /// Its first line names the parts of the download that drawing it takes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut materials = self.models.iter().flat_map(|model| &model.materials);
        let has_gx = materials.any(|material| matches!(material.shading, Shading::Gx(_)));
        let own = self.script().or(self.level().map(|level| &level.rules));
        let mut parts: Vec<_> =
            self.clips.iter().map(|clip| [clip.driver.family(), ".read"].concat()).collect();
        let others =
            [own.map(|it| it.family()), has_gx.then_some("gx"), self.plotted().map(|_| "plots")];
        parts.extend(others.into_iter().flatten().map(String::from));
        parts.dedup();
        postcard::to_extend(self, (parts.join(" ") + "\n").into_bytes()).map_err(lost)
    }

    pub fn from_bytes(bytes: &[u8], animators: &[&[Unpack]]) -> Result<Self> {
        let mut lines = bytes.splitn(2, |&byte| byte == b'\n');
        let mut scene: Self =
            postcard::from_bytes(lines.nth(1).unwrap_or_default()).map_err(lost)?;
        scene.drivers().try_for_each(|driver| driver.revive(animators)).map_err(lost)?;
        Ok(scene)
    }

    fn drivers(&mut self) -> impl Iterator<Item = &mut Driver> {
        let own = match &mut self.subject {
            Subject::Scripted(driver) | Subject::Level(Level { rules: driver, .. }) => Some(driver),
            Subject::Model | Subject::Plot => None,
        };
        self.clips.iter_mut().map(|clip| &mut clip.driver).chain(own)
    }

    pub fn configure(&mut self, options: &Options) {
        self.drivers().for_each(|driver| driver.configure(options));
    }

    pub fn script(&self) -> Option<&Driver> {
        if let Subject::Scripted(script) = &self.subject { Some(script) } else { None }
    }

    /// The first model, if it is a plot.
    pub fn plotted(&self) -> Option<&Model> {
        self.models.first().filter(|_| matches!(self.subject, Subject::Plot))
    }

    pub fn placed(&self) -> impl Iterator<Item = Placed<'_>> {
        self.instances.iter().scan(0, |next, instance| {
            let model_index = instance.model as usize;
            let model = &self.models[model_index];
            let slots = *next..*next + model.bindings.len();
            *next = slots.end;
            Some(Placed { model_index, model, slots })
        })
    }

    /// `world_from_binding` for each binding of each instance in turn. Billboards are not turned.
    pub fn pose(&self) -> Vec<Mat4> {
        let mut pose = Pose::default();
        pose.update(self, None);
        pose.slots
    }

    /// Says for each model whether it is worth moving. In a level, that takes a visible instance of
    /// it, or of something that it holds.
    pub fn find_shown(&self, shown: &mut Vec<bool>) {
        shown.clear();
        shown.resize(self.models.len(), self.level().is_none());
        for instance in self.instances.iter().filter(|it| it.visible) {
            let mut next = Some(instance.model as usize);
            while let Some(index) = next.filter(|&index| !shown[index]) {
                shown[index] = true;
                next = self.models[index].mount.map(|it| it.model as usize);
            }
        }
    }

    /// Sets whatever the clips drive, taking a frame for each clip.
    pub fn seek(&mut self, frames: &[f32]) {
        for (clip, &frame) in self.clips.iter_mut().zip(frames) {
            clip.apply(frame, &mut self.models[clip.model as usize]);
        }
    }

    /// The triangles drawn by default, instances counted.
    pub fn triangle_count(&self) -> u64 {
        self.placed()
            .flat_map(|placed| &placed.model.meshes)
            .filter(|mesh| mesh.layer == Layer::Surface && mesh.topology == Topology::Triangles)
            .map(|mesh| mesh.faces.len() as u64)
            .chain(self.models.first().map(|model| model.plot.triangle_count()))
            .sum()
    }

    /// The box around the surfaces as they are now posed, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds_of(|layer| layer == Layer::Surface)
            .or_else(|| Projected::new(&self.plotted()?.plot, &Lens::default()).bounds())
    }

    pub fn bounds_of(&self, wanted: impl Fn(Layer) -> bool) -> Option<Bounds> {
        let pose = self.pose();
        let wanted = &wanted;
        Bounds::around(self.placed().flat_map(|placed| {
            let matrices = &pose[placed.slots];
            let Model { meshes, shapes, .. } = placed.model;
            let meshes = meshes.iter().filter(move |mesh| {
                wanted(mesh.layer) && mesh.shape.is_none_or(|it| shapes[it as usize].visible)
            });
            meshes.flat_map(move |mesh| {
                mesh.indices.iter().map(move |&it| mesh.position(it, matrices))
            })
        }))
    }
}

impl Bounds {
    /// Touches nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// Points that are not finite are left out.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn radius(self) -> f32 {
        self.min.distance(self.max) / 2.0
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|n| {
            Vec3::select([n & 1 != 0, n & 2 != 0, n & 4 != 0].into(), self.max, self.min)
        })
    }
}
