//! A GLB's animation, frame by frame, in the axes of a model's joints.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DMat4, DVec3, EulerRot, Quat, Vec3};
use hexcavate_core::Result;
use hexcavate_core::j3d::write::new_bck;
use hexcavate_document::write::warn_of;
use hexcavate_gltf::decomposed;
use hexcavate_gltf::read::matrix;
use hexcavate_scene::limits::{Budget, require};
use hexcavate_scene::{Inherit, Transform};

use super::skeleton::{Skeleton, is_invertible};
use crate::write::refusal;

const MOST_FRAMES: f32 = 32767.0;

/// Of the two sets of angles that give a rotation, the one nearer to `last`, going on from that.
fn angles(rotation: Quat, last: DVec3) -> DVec3 {
    let (z, y, x) = rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
    let [one, other] = [DVec3::new(x, y, z), DVec3::new(x + PI, PI - y, z + PI)]
        .map(|own| own + ((last - own) / TAU).round() * TAU);
    if one.distance(last) <= other.distance(last) { one } else { other }
}

pub(super) fn bck(
    skeleton: &Skeleton<'_>,
    index: usize,
    old: Option<&[u8]>,
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let Skeleton { glb, model, node_of, joint_of, model_from_world, .. } = skeleton;
    let animation = glb.animation(index)?;
    let frames = animation.duration();
    require(frames <= MOST_FRAMES, || {
        format!("its {frames} frames are over the limit of {MOST_FRAMES}")
    })?;
    Budget::default().spend(model.nodes.len() + glb.nodes.len(), frames as u32, 1)?;
    let moved: std::collections::BTreeSet<_> = animation.nodes().collect();
    let is_moved = |&node: &usize| glb.ancestry(node).any(|it| moved.contains(&it));
    if !node_of.iter().flatten().any(is_moved) {
        return Err(refusal(
            "the animation moves no node that has the name of one of the model's joints",
        ));
    }
    let lacking = model.nodes.iter().zip(node_of).filter(|it| it.1.is_none()).map(|it| &it.0.name);
    warn_of(warnings, "the GLB lacks these joints, so they stay at rest", lacking);
    let strangers =
        moved.iter().filter(|&&it| joint_of[it].is_none()).map(|&it| &glb.nodes[it].name);
    warn_of(
        warnings,
        "the model lacks these joints, so they move only those below them",
        strangers,
    );

    // An editor gives bones axes of its own.
    let node_from_joint = |joint: usize, node: usize| {
        let own = *model_from_world * glb.nodes[node].world;
        let is_known =
            glb.nodes[node].is_joint && is_invertible(own) && is_invertible(skeleton.stance[joint]);
        let turned = DMat3::from_mat4(own.inverse() * skeleton.stance[joint]);
        let plain = DMat3::from_diagonal(DVec3::splat(skeleton.units_at(node).recip()));
        Some(turned)
            .filter(|it| is_known && !it.abs_diff_eq(plain, 1e-3 * plain.x_axis.x))
            .ok_or(plain)
    };
    let axes: Vec<_> = node_of
        .iter()
        .enumerate()
        .map(|(joint, node)| node.map(|it| node_from_joint(joint, it)))
        .collect();
    // Where the two agree, a node's own numbers serve, even below a scale of 0.
    let units_if_alike = |joint: usize| {
        let (node, units) = (node_of[joint]?, axes[joint]?.err()?.x_axis.x.recip());
        let above = glb.nodes[node].parent;
        let is_alike = match model.nodes[joint].parent.map(|it| it as usize) {
            Some(parent) => above.is_some() && above == node_of[parent] && axes[parent]?.is_err(),
            None => {
                let holder =
                    *model_from_world * above.map_or(DMat4::IDENTITY, |it| glb.nodes[it].world);
                !above.is_some_and(|it| is_moved(&it))
                    && holder.abs_diff_eq(DMat4::from_scale(DVec3::splat(units)), 1e-5)
            }
        };
        is_alike.then_some(units as f32)
    };
    let alike: Vec<_> = (0..model.nodes.len()).map(units_if_alike).collect();
    let mut order: Vec<_> = (0..model.nodes.len()).collect();
    order.sort_by_cached_key(|&it| {
        std::iter::successors(Some(it), |&it| Some(model.nodes[it].parent? as usize)).count()
    });

    let mut tracks: Vec<[Vec<f32>; 9]> = vec![Default::default(); model.nodes.len()];
    let mut last: Vec<_> =
        model.nodes.iter().map(|it| angles(it.transform.rotation, DVec3::ZERO)).collect();
    let mut posed = vec![(DMat4::IDENTITY, Vec3::ONE); model.nodes.len()];
    for frame in 0..=frames as u32 {
        let mut locals: Vec<_> = glb.nodes.iter().map(|it| it.transform).collect();
        animation.pose(frame.into(), &mut locals);
        let mut worlds = Vec::new();
        for (node, &local) in glb.nodes.iter().zip(&locals) {
            worlds.push(node.parent.map_or(*model_from_world, |it| worlds[it]) * matrix(local));
        }
        for &joint in &order {
            let own = &model.nodes[joint];
            let (above, scale_above) =
                own.parent.map_or((DMat4::IDENTITY, Vec3::ONE), |it| posed[it as usize]);
            let mut local = match (node_of[joint].zip(axes[joint]), alike[joint]) {
                (Some((node, _)), Some(units)) => {
                    Transform { translation: locals[node].translation * units, ..locals[node] }
                }
                (Some((node, Ok(axes) | Err(axes))), None) if is_invertible(above) => {
                    decomposed((above.inverse() * worlds[node] * DMat4::from_mat3(axes)).as_mat4())
                }
                _ => own.transform,
            };
            let world = above * matrix(local);
            if own.inherit == Inherit::Compensated
                && node_of[joint].is_some()
                && scale_above.element_product() != 0.0
            {
                local.scale *= scale_above;
            }
            (posed[joint], last[joint]) =
                ((world, local.scale), angles(local.rotation, last[joint]));
            let parts = [local.scale, (last[joint] / TAU * 65536.0).as_vec3(), local.translation];
            (0..9).for_each(|track| tracks[joint][track].push(parts[track % 3][track / 3]));
        }
    }
    new_bck(&tracks, old)
}
