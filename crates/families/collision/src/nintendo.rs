//! Collision from KCL, PLC and DZB files.

use std::collections::BTreeMap;

use glam::Vec3;
use hexcavate_core::Span;
use hexcavate_core::collision::{Dzb, Kcl, Layout, Plc, Property, Surface};
use hexcavate_scene::Origin;

use crate::{Attributes, Collision, Triangle};

impl Collision {
    /// `plc` comes with its path. What it lacks is said among the warnings.
    pub fn of_kcl(
        path: &str,
        kcl: &Kcl,
        plc: Option<(&str, &Plc)>,
        warnings: &mut Vec<String>,
    ) -> Self {
        let describe = |number: u16| {
            let found =
                plc.and_then(|(path, plc)| Some((path, plc.records.get(usize::from(number))?)));
            attributes(number, found, Layout::TwilightPrincess, 0)
        };
        Builder::of_prisms(path, kcl, &describe).finish(plc.is_some(), warnings)
    }

    pub fn of_dzb(path: &str, dzb: &Dzb, layout: Layout, warnings: &mut Vec<String>) -> Self {
        let mut builder = Builder::new(path);
        for (number, triangle) in (0..).zip(&dzb.triangles) {
            let Some(corners) = builder.corners(&dzb.vertices, triangle.vertices.map(u32::from))
            else {
                continue;
            };
            let key = u32::from(triangle.group) << 16 | u32::from(triangle.property);
            builder.add(corners, (number, triangle.span), key, || {
                let group = dzb.groups.get(usize::from(triangle.group));
                let found = dzb.properties.get(usize::from(triangle.property)).map(|it| (path, it));
                let mut own =
                    attributes(triangle.property, found, layout, group.map_or(0, |it| it.flags));
                own.origin.facts.extend(group.map(|group| ("Group".into(), group.name.clone())));
                own
            });
        }
        builder.finish(true, warnings)
    }
}

pub(crate) struct Builder {
    collision: Collision,
    /// Which of the attributes each of the file's numbers has become.
    known: BTreeMap<u32, u32>,
    /// How many triangles name a vertex that is not there.
    lost: usize,
}

impl Builder {
    pub fn new(path: &str) -> Self {
        Self {
            collision: Collision { path: path.into(), ..Collision::default() },
            known: BTreeMap::new(),
            lost: 0,
        }
    }

    pub fn of_prisms(path: &str, kcl: &Kcl, describe: &dyn Fn(u16) -> Attributes) -> Self {
        let mut builder = Self::new(path);
        // Prisms are numbered from 1.
        for (number, prism) in (1..).zip(&kcl.prisms) {
            let Some(corners) = prism.corners else { continue };
            let key = prism.attribute;
            builder.add(corners, (number, prism.span), key.into(), || describe(key));
        }
        builder
    }

    pub fn corners(&mut self, vertices: &[[f32; 3]], indices: [u32; 3]) -> Option<[[f32; 3]; 3]> {
        if let [Some(&a), Some(&b), Some(&c)] = indices.map(|it| vertices.get(it as usize)) {
            return Some([a, b, c]);
        }
        self.lost += 1;
        None
    }

    pub fn add(
        &mut self,
        corners: [[f32; 3]; 3],
        (number, span): (u32, Span),
        key: u32,
        describe: impl FnOnce() -> Attributes,
    ) {
        let Collision { triangles, attributes, .. } = &mut self.collision;
        let corners = corners.map(Vec3::from);
        if corners.iter().all(|corner| corner.is_finite()) {
            let attributes = *self.known.entry(key).or_insert_with(|| {
                attributes.push(describe());
                attributes.len() as u32 - 1
            });
            triangles.push(Triangle { corners, attributes, number, span });
        }
    }

    pub fn finish(self, has_table: bool, warnings: &mut Vec<String>) -> Collision {
        let Collision { path, attributes, .. } = &self.collision;
        if self.lost > 0 {
            warnings.push(format!(
                "{path}: {} of its triangles name vertices that it lacks",
                self.lost
            ));
        }
        if let Some(lost) = attributes.iter().find(|it| has_table && it.origin.path.is_empty()) {
            warnings.push(format!(
                "{path}: {} are not in their table, and count as plain",
                lost.origin.label
            ));
        }
        self.collision
    }
}

fn attributes(
    number: u16,
    found: Option<(&str, &Property)>,
    layout: Layout,
    group_flags: u32,
) -> Attributes {
    let label = format!("Attributes {number}");
    let Some((path, property)) = found else {
        return Attributes {
            surface: None,
            blocks_camera: true,
            origin: Origin { label, ..Origin::default() },
        };
    };
    let mut origin = Origin::new(label, path, property.span);
    for (label, value) in property.describe(layout) {
        origin.fact(label, value);
    }
    let surface = property.surface(layout, group_flags);
    Attributes {
        surface,
        blocks_camera: property.blocks_camera(layout) && surface != Some(Surface::Water),
        origin,
    }
}
