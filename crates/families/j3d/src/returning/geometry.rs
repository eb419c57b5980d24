//! A GLB's triangles in the spaces that a model stores them in, so that it shows them where the GLB does.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat3, DMat4, DVec3, Vec2, Vec4};
use hexcavate_core::Result;
use hexcavate_core::j3d::write::{MOST_WEIGHTS, Mesh};
use hexcavate_document::write::warn_of;
use hexcavate_gltf::Tint;
use hexcavate_gltf::read::{Glb, Primitive};
use hexcavate_gx::bytes;
use hexcavate_scene::limits::require;

use super::materials::{Matched, Target};
use super::skeleton::{Skeleton, is_invertible};

/// Twenty times the largest real model.
const MOST_TRIANGLES: usize = 1 << 20;
const MOST_MATERIALS: usize = 1024;

/// Names of nodes.
#[derive(Default)]
struct Remarks<'a> {
    strangers: BTreeSet<&'a str>,
    loose: BTreeSet<&'a str>,
    unmapped: BTreeSet<&'a str>,
}

/// What a shape's material needs of each vertex.
struct Needs {
    normals: bool,
    colours: [bool; 2],
    uvs: [bool; 8],
    tint: Tint,
}

pub(super) fn meshes(
    glb: &Glb,
    matched: &Matched<'_>,
    skeleton: &Skeleton<'_>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Mesh>> {
    let triangles: usize =
        glb.nodes.iter().flat_map(|it| &it.primitives).map(|it| it.triangles.len()).sum();
    require(triangles <= MOST_TRIANGLES, || {
        format!("its {triangles} triangles are over the limit of {MOST_TRIANGLES}")
    })?;
    require(matched.new.len() <= MOST_MATERIALS, || {
        format!("it is over the limit of {MOST_MATERIALS} new materials")
    })?;
    let (mut meshes, mut remarks) = (BTreeMap::new(), Remarks::default());
    for (index, node) in glb.nodes.iter().enumerate() {
        for primitive in node.primitives.iter().filter(|it| !it.triangles.is_empty()) {
            let target = matched.target(node, primitive);
            let (mesh, needs) = meshes
                .entry(target)
                .or_insert_with(|| start(matched, target, &node.name, primitive));
            let owner =
                target.shape.and_then(|it| matched.stored.shapes[it].joint).map_or(0, usize::from);
            let first = mesh.positions.len() as u32;
            let is_mirrored =
                place(mesh, needs.normals, (index, primitive), (skeleton, owner), &mut remarks)?;
            // An export turns over what shows only its back.
            let own = target.material.ok().map(|it| &matched.model.materials[it]);
            let is_turned = own.is_some_and(|it| !it.draws_side(true) && it.draws_side(false));
            for normal in mesh.normals.iter_mut().skip(first as usize).filter(|_| is_turned) {
                *normal = normal.map(|it| -it);
            }
            mesh.triangles.extend(primitive.triangles.iter().map(|&[a, b, c]| {
                if is_turned == is_mirrored { [a, c, b] } else { [a, b, c] }.map(|it| first + it)
            }));
            if !paint(mesh, needs, primitive, target.material.err().map(|it| &matched.new[it].0)) {
                remarks.unmapped.insert(&node.name);
            }
        }
    }
    let Remarks { strangers, loose, unmapped } = remarks;
    warn_of(
        warnings,
        "the model lacks these joints, so their weights go to the nearest above that it has",
        strangers,
    );
    if skeleton.stance.len() > 1 {
        let root = &matched.model.nodes[skeleton.root()].name;
        warn_of(
            warnings,
            &format!("these have no weights and hang from no joint, so they move with {root}"),
            loose,
        );
    }
    warn_of(warnings, "these lack texture coordinates that their material needs", unmapped);
    let filled: BTreeSet<_> = meshes.keys().filter_map(|it| it.shape).collect();
    let shapes = matched.stored.shapes.iter().enumerate();
    let emptied = shapes.filter(|it| !filled.contains(&it.0) && it.1.triangle_count() > 0);
    let names =
        emptied.filter_map(|it| Some(&matched.stored.materials[usize::from(it.1.material?)].name));
    warn_of(
        warnings,
        "nothing in the GLB has these materials, so their shapes are now empty",
        names,
    );
    Ok(meshes.into_values().map(|it| it.0).collect())
}

fn start(matched: &Matched<'_>, target: Target, name: &str, first: &Primitive) -> (Mesh, Needs) {
    let mut mesh = Mesh::default();
    (mesh.name, mesh.shape) = (name.to_owned(), target.shape.map(|it| it as u16));
    mesh.material = target.material.unwrap_or_else(|it| matched.stored.materials.len() + it) as u16;
    mesh.bounds = [[f32::MAX; 3], [f32::MIN; 3]];
    let old =
        target.shape.map(|it| &matched.stored.shapes[it]).filter(|it| !it.positions.is_empty());
    let sets = |count: usize| std::array::from_fn(|set| set < count);
    let (normals, colours, uvs) = match (old, target.material) {
        (Some(old), _) => (
            !old.normals.is_empty(),
            old.colours.each_ref().map(|it| !it.is_empty()),
            old.uvs.each_ref().map(|it| !it.is_empty()),
        ),
        (None, Ok(_)) => (true, [true, false], sets(first.uvs.len().max(1))),
        (None, Err(new)) => {
            (false, [matched.new[new].1, false], sets(matched.new[new].0.picture.iter().len()))
        }
    };
    let tint = target.material.ok().filter(|_| colours[0]).map(|it| Tint::of(matched.model, it));
    (mesh, Needs { normals, colours, uvs, tint: tint.unwrap_or_default() })
}

/// Adds positions, normals and weights. Says whether they are mirrored on the way.
fn place<'a>(
    mesh: &mut Mesh,
    has_normals: bool,
    (index, primitive): (usize, &Primitive),
    (skeleton, owner): (&Skeleton<'a>, usize),
    remarks: &mut Remarks<'a>,
) -> Result<bool> {
    let (glb, mut is_mirrored) = (skeleton.glb, None);
    let (node, carrier) = (&glb.nodes[index], skeleton.carrier(index));
    let joint_of = |carrier: Option<usize>| {
        carrier.and_then(|it| skeleton.joint_of[it]).unwrap_or(skeleton.root())
    };
    // Such a joint may stand as an animation left it, so only what lies below it counts.
    let is_astray = |&it: &usize| {
        !glb.nodes[it].is_joint
            && (glb.nodes[it].is_animated || !is_invertible(glb.nodes[it].world))
    };
    let below = carrier.filter(is_astray).map(|carrier| {
        let way = glb.ancestry(index).take_while(|&it| it != carrier);
        DMat4::from_scale(DVec3::splat(skeleton.units_at(carrier)))
            * way.fold(DMat4::IDENTITY, |own, it| glb.nodes[it].local * own)
    });
    let owner_from_model =
        Some(skeleton.stance[owner]).filter(|&it| is_invertible(it)).unwrap_or_default().inverse();
    for (vertex, normal) in primitive.normals_or_averages().into_iter().enumerate() {
        let (mut weights, mut alone) = (BTreeMap::<usize, f32>::new(), below);
        for &(place, weight) in primitive.influences.get(vertex).into_iter().flatten() {
            let (joint, bind) = glb.skins[node.skin.unwrap_or(0)][place];
            remarks
                .strangers
                .extend(skeleton.joint_of[joint].is_none().then_some(&*glb.nodes[joint].name));
            *weights.entry(joint_of(skeleton.carrier(joint))).or_default() += weight;
            alone = Some(bind);
        }
        let is_skinned = !weights.is_empty();
        if !is_skinned {
            remarks.loose.extend(carrier.is_none().then_some(&*node.name));
            weights.insert(joint_of(carrier), 1.0);
        } else if weights.len() > MOST_WEIGHTS {
            return Err(node.refusal(format!(
                "has a vertex with {} weights; the limit is {MOST_WEIGHTS}",
                weights.len()
            )));
        }
        let is_single = weights.len() == 1;
        let parts = weights.iter().map(|(&joint, &weight)| match is_single {
            true => skeleton.stance[joint],
            false => {
                skeleton.stance[joint] * skeleton.rig.binds[joint].as_dmat4() * f64::from(weight)
            }
        });
        let model_from_stored: DMat4 = parts.sum();
        let stored_from_vertex = match below.filter(|_| !is_skinned) {
            None if is_invertible(model_from_stored) => {
                model_from_stored.inverse()
                    * skeleton.model_from_world
                    * glb.world_from_vertex(node, primitive, vertex)
            }
            _ => alone.filter(|_| is_single).unwrap_or_default(),
        };
        is_mirrored.get_or_insert(stored_from_vertex.determinant() < 0.0);
        let position = stored_from_vertex.transform_point3(primitive.positions[vertex].into());
        let owned = (owner_from_model * model_from_stored).transform_point3(position).as_vec3();
        mesh.bounds =
            [owned.min(mesh.bounds[0].into()).into(), owned.max(mesh.bounds[1].into()).into()];
        mesh.positions.push(position.as_vec3().into());
        let normal = DMat3::from_mat4(stored_from_vertex).inverse().transpose() * normal.as_dvec3();
        mesh.normals
            .extend(has_normals.then(|| normal.normalize_or(DVec3::Y).as_vec3().to_array()));
        mesh.influences.push(weights.into_iter().map(|it| (it.0 as u16, it.1)).collect());
    }
    Ok(is_mirrored == Some(true))
}

/// Adds colours and texture coordinates. Says whether it had those that are needed.
fn paint(
    mesh: &mut Mesh,
    needs: &Needs,
    own: &Primitive,
    new: Option<&hexcavate_gltf::read::Material>,
) -> bool {
    let vertices = 0..own.positions.len();
    let colour = |set: usize, vertex: usize| own.colours.get(set).map(|it| it[vertex]);
    for set in (0..2).filter(|&set| needs.colours[set]) {
        mesh.colours[set].extend(vertices.clone().map(|vertex| {
            let (shown, stored) = (colour(0, vertex).unwrap_or(Vec4::ONE), colour(set + 1, vertex));
            match (new, set) {
                (Some(material), _) => bytes(material.colour * shown),
                (None, 0) => needs.tint.stored(shown, stored),
                _ => bytes(stored.unwrap_or(Vec4::ONE)),
            }
        }));
    }
    let mapping = new.and_then(|it| it.picture.as_ref()).map(|it| it.mapping);
    let mut is_whole = true;
    for set in (0..8).filter(|&set| needs.uvs[set]) {
        let (from, map) = mapping.unwrap_or((set, Default::default()));
        is_whole &= from < own.uvs.len();
        let uvs = own.uvs.get(from).or(own.uvs.first());
        mesh.uvs[set].extend(
            vertices
                .clone()
                .map(|at| map.transform_point2(uvs.map_or(Vec2::ZERO, |it| it[at])).to_array()),
        );
    }
    is_whole
}
