//! INF1: the tree that gives joints their parents, and shapes their joints and materials.

use super::Model;
use super::blocks::File;
use crate::read::Reader;
use crate::{Result, Span, limits};

pub(super) const END: u16 = 0;
pub(super) const OPEN: u16 = 1;
pub(super) const CLOSE: u16 = 2;
pub(super) const JOINT: u16 = 0x10;
pub(super) const MATERIAL: u16 = 0x11;
pub(super) const SHAPE: u16 = 0x12;

pub(super) struct Hierarchy {
    pub(super) scaling: u8,
    start: u64,
    nodes: Vec<(u16, u16)>,
}

pub(super) fn read(_: &mut File<'_>, r: &mut Reader<'_>, block: Span) -> Result<Hierarchy> {
    let scaling = (r.u16("flags")? & 15) as u8;
    r.means(|| {
        crate::read::name_of(&["basic", "Softimage", "Maya"], scaling.into()).to_owned()
            + " scaling"
    });
    r.unused(2)?;
    r.u32("matrix_group_count")?;
    r.u32("position_count")?;
    let pointer = r.pointer_from(block.start, "nodes")?;
    let r = &mut r.follow(pointer)?;
    let (start, ahead) = (r.offset(), r.rest().as_chunks::<4>().0);
    let last = ahead.iter().position(|node| node[..2] == END.to_be_bytes());
    let count = last.unwrap_or(ahead.len()) + 1;
    let nodes = r.array("nodes", count as u64, 4, |r| {
        let kind = r.u16("kind")?;
        r.means(|| name_of_kind(kind));
        Ok((kind, r.u16("index")?))
    })?;
    Ok(Hierarchy { scaling, start, nodes })
}

fn name_of_kind(kind: u16) -> &'static str {
    match kind {
        END => "end",
        OPEN => "open",
        CLOSE => "close",
        JOINT => "joint",
        MATERIAL => "material",
        SHAPE => "shape",
        _ => "unknown",
    }
}

impl Hierarchy {
    /// Sets parents, owners and orders. What the tree names twice keeps its first place.
    pub(super) fn apply(&self, file: &mut File<'_>, model: &mut Model) -> Result<()> {
        let mut depths = vec![None; model.joints.len()];
        let mut materials = vec![None; model.joints.len()];
        let mut is_placed = vec![false; model.shapes.len()];
        // The joint that encloses each open level, and the one that would enclose the next.
        let (mut enclosing, mut latest) = (Vec::new(), None);
        let mut last_material = None;
        for (at, &(kind, index)) in (self.start..).step_by(4).zip(&self.nodes) {
            let (joint, place) = (enclosing.last().copied().flatten(), usize::from(index));
            match kind {
                END => {}
                OPEN => enclosing.push(latest),
                CLOSE => latest = enclosing.pop().flatten(),
                JOINT if depths.get(place) == Some(&None) => {
                    let above = joint.and_then(|joint| depths[usize::from(joint)]);
                    let depth = above.map_or(0, |depth| depth + 1);
                    limits::check_depth(depth, at, "joints")?;
                    (depths[place], model.joints[place].parent) = (Some(depth), joint);
                    model.joint_order.push(index);
                    latest = Some(index);
                }
                MATERIAL if place < model.materials.len() => {
                    (latest, last_material) = (joint, Some(index));
                    if let Some(joint) = joint {
                        materials[usize::from(joint)] = Some(index);
                    }
                }
                SHAPE if is_placed.get(place) == Some(&false) => {
                    let material = joint.and_then(|joint| materials[usize::from(joint)]);
                    let shape = &mut model.shapes[place];
                    (shape.joint, shape.material) = (joint, material.or(last_material));
                    (is_placed[place], latest) = (true, joint);
                    model.shape_order.push(index);
                }
                _ => {
                    let kind = name_of_kind(kind);
                    file.warn(at, || format!("{kind} {index} does not exist, or is named twice"));
                    latest = joint;
                }
            }
        }
        let strays = (0..).zip(&depths).filter(|(_, depth)| depth.is_none());
        model.joint_order.extend(strays.map(|(index, _): (u16, _)| index));
        if let Some(shape) = is_placed.iter().position(|&is_placed| !is_placed) {
            file.warn(self.start, || format!("shape {shape} is not in the tree, so is not drawn"));
        }
        Ok(())
    }
}
