//! What moves a scene: an animation's tracks, a unit's script, or a level's rules.

use std::any::{Any, type_name};
use std::fmt;
use std::ops::{Deref, DerefMut, RangeInclusive};

use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use ts_rs::TS;

use crate::{Effects, Instance, Model, Options};

/// A family implements this, and lists [`Driver::unpack`] of its type.
pub trait Animator: Packable {
    /// Brings the models to `input.frame`, and says whether that may have changed them. It changes
    /// nothing that shapes a pipeline. A clip is given its own model, and no instances.
    fn animate(&mut self, input: FrameInput, models: &mut [Model], placed: &mut [Instance])
    -> bool;

    fn configure(&mut self, _options: &Options) {}

    /// Takes in the rules of a later part of the same level, which are of its own type.
    fn append(&mut self, _later: &mut dyn Any) {}

    /// As of the last frame.
    fn effects(&self) -> Effects {
        Effects::default()
    }

    /// The frame to start playing at, and the last that the timeline shows.
    fn timeline(&self) -> RangeInclusive<f64> {
        0.0..=0.0
    }

    /// Whether the options ask a script to do something.
    fn is_called(&self, _options: &Options) -> bool {
        false
    }

    /// The nodes at which something has just been emitted, and what.
    fn emissions(&self) -> Vec<(u32, &'static str)> {
        Vec::new()
    }

    fn activity(&self) -> Activity {
        Activity::default()
    }

    fn morph(&self) -> Option<&dyn crate::Morph> {
        None
    }

    /// What an export should bake into animations.
    fn recordings(&self, _options: &Options) -> Vec<Recording> {
        Vec::new()
    }
}

/// What an animator goes by in one frame.
#[derive(Clone, Copy, Debug)]
pub struct FrameInput {
    pub frame: f64,
    pub eye: Vec3,
    /// The way that the camera looks, of length 1.
    pub ahead: Vec3,
    /// Whether it looks straight down with no perspective, to show the whole level.
    pub is_map: bool,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    pub aspect: f32,
}

impl FrameInput {
    /// With no camera in mind.
    pub fn at(frame: f64) -> Self {
        Self { frame, eye: Vec3::ZERO, ahead: Vec3::NEG_Z, is_map: false, fov: 35.0, aspect: 1.0 }
    }
}

/// What a script is doing, for the page to mark in its disassembly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Activity {
    pub threads: Vec<Remark>,
    pub faults: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Remark {
    /// The instruction that it is about.
    pub word: u32,
    pub text: String,
}

/// A stretch of a script's run.
pub struct Recording {
    pub name: String,
    pub options: Options,
    pub frames: RangeInclusive<u32>,
    /// Whether shapes stay as they are in its first frame.
    pub holds_shapes: bool,
    pub trim: Trim,
}

/// What to keep of a recording that ends in a cycle.
#[derive(Clone, Copy, PartialEq)]
pub enum Trim {
    Whole,
    /// All up to the end of the first round.
    ToFirstCycle,
    CycleAlone,
}

/// What lets an animator be copied, and cross between workers.
pub trait Packable: Any {
    fn boxed(&self) -> Box<dyn Animator>;
    fn type_name(&self) -> &'static str;
    fn pack(&self) -> postcard::Result<Vec<u8>>;
}

impl<A: Animator + Clone + Serialize> Packable for A {
    fn boxed(&self) -> Box<dyn Animator> {
        Box::new(self.clone())
    }

    fn type_name(&self) -> &'static str {
        type_name::<A>()
    }

    fn pack(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_allocvec(self)
    }
}

/// An animator of any type.
pub struct Driver(Box<dyn Animator>);

/// Given a type's name and its bytes. `None` if it is of another type.
pub type Unpack = fn(&str, &[u8]) -> Option<postcard::Result<Driver>>;

/// An animator that has crossed, until its family is found.
#[derive(Clone, Serialize, Deserialize)]
struct Packed(String, #[serde(with = "crate::bulk")] Vec<u8>);

impl Animator for Packed {
    fn animate(&mut self, _: FrameInput, _: &mut [Model], _: &mut [Instance]) -> bool {
        false
    }
}

impl Driver {
    pub fn new(animator: impl Animator) -> Self {
        Self(Box::new(animator))
    }

    /// One that changes nothing.
    pub fn idle() -> Self {
        Self::new(Packed(String::new(), Vec::new()))
    }

    /// The name of its type's crate, less the project's.
    pub(crate) fn family(&self) -> &'static str {
        self.type_name().trim_start_matches("hexcavate_").split(':').next().unwrap_or_default()
    }

    pub fn downcast<A: Animator>(&self) -> Option<&A> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    pub fn unpack<A: Animator + DeserializeOwned>(
        name: &str,
        bytes: &[u8],
    ) -> Option<postcard::Result<Self>> {
        (name == type_name::<A>()).then(|| Self::read::<A>(bytes))
    }

    /// Out of line, so that asking a family does not download it.
    #[inline(never)]
    fn read<A: Animator + DeserializeOwned>(bytes: &[u8]) -> postcard::Result<Self> {
        postcard::from_bytes::<A>(bytes).map(Self::new)
    }

    pub(crate) fn revive(&mut self, known: &[&[Unpack]]) -> postcard::Result<()> {
        let Some(Packed(name, bytes)) = self.downcast() else { return Ok(()) };
        if name == type_name::<Packed>() {
            return Ok(());
        }
        let found = known.iter().copied().flatten().find_map(|unpack| unpack(name, bytes));
        *self = found.unwrap_or(Err(postcard::Error::DeserializeBadEnum))?;
        Ok(())
    }
}

impl Deref for Driver {
    type Target = dyn Animator;

    fn deref(&self) -> &dyn Animator {
        &*self.0
    }
}

impl DerefMut for Driver {
    fn deref_mut(&mut self) -> &mut dyn Animator {
        &mut *self.0
    }
}

impl Clone for Driver {
    fn clone(&self) -> Self {
        Self(self.0.boxed())
    }
}

impl PartialEq for Driver {
    fn eq(&self, other: &Self) -> bool {
        self.0.pack() == other.0.pack()
    }
}

impl fmt::Debug for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.type_name())
    }
}

impl Serialize for Driver {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Packed(self.type_name().into(), self.pack().map_err(ser::Error::custom)?).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Driver {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Packed::deserialize(from).map(Self::new)
    }
}
