//! Which shape each of a GLB's primitives belongs in, by its material's name.

use hexcavate_core::j3d::write::PlainMaterial;
use hexcavate_core::{Picture, gx, j3d};
use hexcavate_document::write::warn_of;
use hexcavate_gltf::read::{self, Glb, Primitive, match_names, without_number};
use hexcavate_gx::bytes;
use hexcavate_scene::Model;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Target {
    /// `None` for a shape that is to be added.
    pub(super) shape: Option<usize>,
    /// Among the shown model's, or else among those that are added.
    pub(super) material: Result<usize, usize>,
}

pub(super) struct Matched<'a> {
    pub(super) model: &'a Model,
    pub(super) stored: &'a j3d::Model,
    glb: &'a Glb,
    /// For each of the GLB's, and last for having none.
    materials: Vec<Result<usize, usize>>,
    /// Each with whether any of its vertices has a colour.
    pub(super) new: Vec<(read::Material, bool)>,
    /// By material.
    shapes: Vec<Vec<usize>>,
}

/// The shape that an export gave this node.
fn shape_named(node: &read::Node, model: &Model) -> Option<usize> {
    let index = without_number(&node.name).strip_prefix("shape ")?.parse().ok();
    index.filter(|&it: &usize| it < model.shapes.len())
}

impl<'a> Matched<'a> {
    pub(super) fn new(model: &'a Model, stored: &'a j3d::Model, glb: &'a Glb) -> Self {
        let all: Vec<_> =
            glb.materials.iter().cloned().chain([read::Material::default()]).collect();
        let mut uses = vec![None; all.len()];
        for node in &glb.nodes {
            let is_placed =
                |it: &&Primitive| it.material.is_none() && shape_named(node, model).is_some();
            for own in
                node.primitives.iter().filter(|it| !is_placed(it) && !it.triangles.is_empty())
            {
                *uses[own.material.unwrap_or(all.len() - 1)].get_or_insert(false) |=
                    !own.colours.is_empty();
            }
        }
        let own: Vec<_> = model.materials.iter().map(|it| &*it.name).collect();
        let used: Vec<_> = (0..all.len()).filter(|&it| uses[it].is_some()).collect();
        let found = match_names(&own, &Vec::from_iter(used.iter().map(|&it| &*all[it].name)));
        let (mut materials, mut new) = (vec![Ok(0); all.len()], Vec::new());
        for (index, found) in used.into_iter().zip(found) {
            materials[index] = found
                .or_else(|| own.iter().position(|it| *it == all[index].name))
                .ok_or_else(|| {
                    new.push((all[index].clone(), uses[index] == Some(true)));
                    new.len() - 1
                });
        }
        let mut shapes = vec![Vec::new(); own.len()];
        for &shape in &stored.shape_order {
            let material = stored.shapes[usize::from(shape)].material;
            shapes[material.map_or(stored.materials.len(), usize::from)].push(shape.into());
        }
        Self { model, stored, glb, materials, new, shapes }
    }

    pub(super) fn target(&self, node: &read::Node, primitive: &Primitive) -> Target {
        let named = shape_named(node, self.model);
        let material = match (primitive.material, named) {
            (None, Some(shape)) => Ok(self.stored.shapes[shape]
                .material
                .map_or(self.stored.materials.len(), usize::from)),
            (own, _) => self.materials[own.unwrap_or(self.glb.materials.len())],
        };
        let shapes = material.map_or(&[][..], |it| &self.shapes[it]);
        Target {
            shape: named.filter(|it| shapes.contains(it)).or(shapes.first().copied()),
            material,
        }
    }

    pub(super) fn added(&self, warnings: &mut Vec<String>) -> Vec<PlainMaterial> {
        let names = self.new.iter().map(|it| &it.0.name);
        warn_of(
            warnings,
            "the model lacked these materials, so each is added as a plain, unlit one",
            names,
        );
        // Only a power of two can repeat.
        let fit = |side: u32| (2 * side / 3).clamp(1, gx::write::LONGEST_SIDE).next_power_of_two();
        let plain = |(own, has_colours): &(read::Material, bool)| {
            let mut new = PlainMaterial::default();
            (new.name, new.colour) = (own.name.clone(), (!has_colours).then(|| bytes(own.colour)));
            (new.is_two_sided, new.is_translucent) = (own.is_two_sided, own.is_blended);
            new.cutoff = own.cutoff.map_or(0, |it| (255.0 * it).ceil() as u8);
            let Some(picture) = &own.picture else { return new };
            new.wrap = picture.wrap.map(|it| it as u8);
            match self.glb.decode(picture, fit) {
                Ok((mut frame, [width, height])) => {
                    let (name, new_width, new_height) = (&own.name, frame.width, frame.height);
                    if [width, height] != [new_width, new_height] {
                        warnings.push(format!("{name}'s picture is scaled from {width}×{height} to {new_width}×{new_height}"));
                    }
                    if !own.is_blended && own.cutoff.is_none() {
                        frame.rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
                    }
                    new.picture = Picture::new(new_width, new_height, &frame.rgba).ok();
                }
                Err(cause) => warnings.push(format!("{} has only a colour: {cause}", own.name)),
            }
            new
        };
        self.new.iter().map(plain).collect()
    }
}
