//! Collision from BCO and COL files, and from a KCL with a PA.

use glam::{Mat4, Vec3};
use hexcavate_core::collision::{Kcl, Surface};
use hexcavate_core::galaxy::{Bcsv, describe_surface};
use hexcavate_core::mkdd::Bco;
use hexcavate_core::sms::Col;
use hexcavate_scene::{ByteRange, Origin};

use crate::nintendo::Builder;
use crate::{Attributes, Collision};

fn attributes(origin: Origin, surface: Option<Surface>, lets_camera_through: bool) -> Attributes {
    let blocks_camera = !lets_camera_through && surface != Some(Surface::Water);
    Attributes { surface, blocks_camera, origin }
}

impl Collision {
    pub fn of_bco(path: &str, bco: &Bco, warnings: &mut Vec<String>) -> Self {
        let mut builder = Builder::new(path);
        for (number, triangle) in (0..).zip(&bco.triangles) {
            let Some(corners) = builder.corners(&bco.vertices, triangle.vertices) else { continue };
            let (kind, variant) = (triangle.kind, triangle.variant);
            builder.add(
                corners,
                (number, triangle.span),
                u32::from(kind) << 8 | u32::from(variant),
                || {
                    // Each triangle has its own, so they have no record apart from it.
                    let (label, (words, surface)) =
                        (format!("Kind {kind:#x}, variant {variant}"), triangle.meaning());
                    let mut origin = Origin::new(label, "", ByteRange::default());
                    origin.fact("Surface", words.into());
                    attributes(origin, surface, false)
                },
            );
        }
        builder.finish(false, warnings)
    }

    pub fn of_col(path: &str, col: &Col, warnings: &mut Vec<String>) -> Self {
        let mut builder = Builder::new(path);
        let groups = (0..).zip(&col.groups);
        let triangles =
            groups.flat_map(|(key, group)| group.triangles.iter().map(move |it| (key, group, it)));
        for (number, (key, group, triangle)) in (0..).zip(triangles) {
            let Some(corners) = builder.corners(&col.vertices, triangle.vertices.map(u32::from))
            else {
                continue;
            };
            builder.add(corners, (number, triangle.span), key, || {
                let (words, surface) = group.meaning();
                let mut origin = Origin::new(format!("Group {key}"), path, group.span);
                origin.fact("Surface", format!("{words} ({:#x})", group.kind));
                let also = [(0x8000, "lets the camera through"), (0x4000, "is in shade")];
                also.iter()
                    .filter(|it| group.kind & it.0 != 0)
                    .for_each(|it| origin.fact("Also", it.1.into()));
                attributes(origin, surface, group.kind & 0x8000 != 0)
            });
        }
        builder.finish(false, warnings)
    }

    /// `pa` comes with its path.
    pub fn of_kcl_and_pa(
        path: &str,
        kcl: &Kcl,
        pa: (&str, &Bcsv),
        warnings: &mut Vec<String>,
    ) -> Self {
        let describe = |number: u16| {
            let label = format!("Attributes {number}");
            let Some(row) = pa.1.row(number.into()) else {
                return attributes(Origin { label, ..Origin::default() }, None, false);
            };
            let (mut origin, (words, surface)) =
                (Origin::new(label, pa.0, row.span), describe_surface(row));
            words.into_iter().for_each(|(label, value)| origin.fact(label, value.into()));
            attributes(origin, surface, row.whole("Camera_through") == Some(1))
        };
        Builder::of_prisms(path, kcl, &describe).finish(true, warnings)
    }

    /// The triangles that stop a camera, in the world's space.
    pub fn solid(&self, world_from_model: Mat4) -> impl Iterator<Item = [Vec3; 3]> {
        let solid = self.triangles.iter().filter(|it| self.attributes_of(it).blocks_camera);
        solid.map(move |it| it.corners.map(|corner| world_from_model.transform_point3(corner)))
    }
}
