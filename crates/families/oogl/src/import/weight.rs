//! How much a tree would grow to if it were multiplied out, found without doing that.

use std::collections::HashMap;

use hexcavate_core::oogl::{Geometry, Object};

use super::{
    counts::Size,
    names::{At, Depth, Names},
};
use hexcavate_scene::Result;
use hexcavate_scene::limits::{check_scene, require};

/// The most objects and matrices that a file may multiply out to, empty ones included.
pub const MAX_COPIES: u64 = 5_000_000;

/// Each count saturates.
#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    copies: u64,
    /// With curved things diced as coarsely as they can be.
    pub vertices: u64,
    pub spheres: u64,
    /// How many it gives, when it is used as a list of them.
    matrices: u64,
}

impl Weight {
    const ONE: Self = Self { copies: 1, vertices: 0, spheres: 0, matrices: 0 };

    /// Refuses cycles, and whatever is already over a limit.
    pub fn of<'a>(names: &Names<'a>, roots: &[At<'a, Object>]) -> Result<Self> {
        let mut scales = Scales { names, known: HashMap::new() };
        let weight = scales.sum(roots.iter().copied(), Depth::default())?;
        check_scene(weight.vertices)?;
        require(weight.copies <= MAX_COPIES, || {
            format!("instances multiply to {} objects; the limit is {MAX_COPIES}", weight.copies)
        })?;
        Ok(weight)
    }

    fn combine(self, other: Self, how: fn(u64, u64) -> u64) -> Self {
        Self {
            copies: how(self.copies, other.copies),
            vertices: how(self.vertices, other.vertices),
            spheres: how(self.spheres, other.spheres),
            matrices: how(self.matrices, other.matrices),
        }
    }

    fn plus(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add)
    }

    fn times(self, n: u64) -> Self {
        self.combine(Self { copies: n, vertices: n, spheres: n, matrices: n }, u64::saturating_mul)
    }

    /// The cost of listing its matrices.
    fn listing(self) -> Self {
        Self { copies: self.copies.saturating_add(self.matrices), ..Self::default() }
    }
}

struct Scales<'n, 'a> {
    names: &'n Names<'a>,
    /// `None` while an object is being weighed.
    known: HashMap<usize, Option<Weight>>,
}

impl<'a> Scales<'_, 'a> {
    fn sum(&mut self, objects: impl Iterator<Item = At<'a, Object>>, at: Depth) -> Result<Weight> {
        let mut sum = Weight::default();
        for object in objects {
            sum = sum.plus(self.weigh(object, at)?);
        }
        Ok(sum)
    }

    fn weigh(&mut self, written: At<'a, Object>, depth: Depth) -> Result<Weight> {
        let object = self.names.current(written);
        if let Some(known) = self.known.get(&object.key()) {
            let name = object.it.name.as_deref().unwrap_or(object.file);
            return known.ok_or_else(|| super::names::cycle(name));
        }
        self.known.insert(object.key(), None);
        let depth = depth.inside(object.it)?;
        let single = Weight { matrices: 1, ..Weight::default() };
        let mut weigh = |child: Option<&'a Object>| match child {
            Some(child) => self.weigh(object.with(child), depth),
            None => Ok(single),
        };
        let inside = match &object.it.geometry {
            Geometry::List(children) => {
                self.sum(children.iter().map(|it| object.with(it)), depth)?
            }
            Geometry::Inst(inst) => {
                let places = weigh(inst.transforms.as_ref())?;
                let textures = weigh(inst.texture_transforms.as_ref())?;
                let listing = places.listing().plus(textures.listing());
                let lists = inst.transforms.is_some() || inst.texture_transforms.is_some();
                let copies = weigh(inst.child.as_ref())?.times(places.matrices);
                if lists { copies.plus(listing) } else { copies }
            }
            Geometry::TList(list) => {
                let nested = weigh(list.nested.as_deref())?;
                let matrices = nested.matrices.saturating_mul(list.transforms.len() as u64);
                Weight { matrices, ..nested.listing() }
            }
            Geometry::DiscGrp(group) => Weight { matrices: 0, ..weigh(group.geometry.as_ref())? },
            Geometry::Link(link) => match self.names.target(object.with(link)) {
                Some(target) => self.weigh(target, depth)?,
                None => single,
            },
            leaf => Weight {
                vertices: Size::of(leaf, [2, 2]).vertices,
                spheres: matches!(leaf, Geometry::Sphere(_)).into(),
                ..Weight::default()
            },
        };
        let weight = inside.plus(Weight::ONE);
        self.known.insert(object.key(), Some(weight));
        Ok(weight)
    }
}
