//! New triangles for a model: VTX1, EVP1, DRW1 and SHP1 afresh, and what INF1 and JNT1 say of them.

mod arrays;
mod packets;
mod shapes;
mod skin;
mod snap;
mod strips;

use super::blocks::{self, NewBlock, floats, halves, words};
use crate::j3d::Model;
use crate::j3d::hierarchy::{CLOSE, END, JOINT, MATERIAL, OPEN, SHAPE};
use crate::span::write::refusal;
use crate::{Error, Result, Rewrite};
use arrays::Arrays;
use shapes::NewShape;
use skin::Skin;

/// The limit on the joints that move one vertex. No real model has more.
pub const MOST_WEIGHTS: usize = 8;

/// The triangles of one shape. Each list but `triangles` has an item for every vertex, or is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// What errors call it.
    pub name: String,
    /// The shape that it replaces. Without one, it is a new shape.
    pub shape: Option<u16>,
    /// For a new shape, a material that no other has.
    pub material: u16,
    /// Clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Each vertex's joints, with weights that sum to 1.
    pub influences: Vec<Vec<(u16, f32)>>,
    /// In its joint's space if it has only one, and else in the bind pose.
    pub positions: Vec<[f32; 3]>,
    /// In the same space.
    pub normals: Vec<[f32; 3]>,
    /// The two sets of colours.
    pub colours: [Vec<[u8; 4]>; 2],
    /// The eight sets of texture coordinates.
    pub uvs: [Vec<[f32; 2]>; 8],
    /// The least and greatest corner of a box round it, in the space of the joint that owns its
    /// shape. A new shape's is the first joint.
    pub bounds: [[f32; 3]; 2],
}

impl Mesh {
    fn refusal(&self, cause: &str) -> Error {
        refusal(format!("\"{}\" {cause}", self.name))
    }

    fn check(&self, model: &Model) -> Result<()> {
        let count = self.positions.len();
        let optional = self.colours.iter().map(Vec::len).chain(self.uvs.iter().map(Vec::len));
        let is_whole = optional.chain([self.normals.len()]).all(|len| len == 0 || len == count)
            && self.influences.len() == count
            && self.triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < count);
        let is_known = |it: &(u16, f32)| usize::from(it.0) < model.joints.len() && it.1.is_finite();
        let vectors = self.positions.iter().chain(&self.normals).flatten();
        let mut numbers = vectors.chain(self.uvs.iter().flat_map(|set| set.as_flattened()));
        let has_place = match self.shape {
            Some(shape) => usize::from(shape) < model.shapes.len(),
            None => usize::from(self.material) < model.materials.len(),
        };
        if !is_whole || !has_place || !self.influences.iter().flatten().all(is_known) {
            Err(self.refusal("names a vertex, a joint, a shape or a material that is not there"))
        } else if let Some(own) =
            self.influences.iter().find(|it| !(1..=MOST_WEIGHTS).contains(&it.len()))
        {
            let count = own.len();
            Err(self.refusal(&format!(
                "has a vertex with {count} weights; the limit is {MOST_WEIGHTS}"
            )))
        } else if !numbers.all(|number| number.abs() < 1e9) {
            Err(self.refusal("has a coordinate that is not a number, or is over the limit of 1e9"))
        } else {
            Ok(())
        }
    }
}

/// A BMD or BDL with these triangles. Its joints, materials and textures stay, and so does every
/// index, so its animations still fit. A shape that has no mesh is left empty.
///
/// `inverse_binds` has a matrix for each joint, from the bind pose to its space, by rows.
pub fn replace_geometry(
    file: &[u8],
    meshes: &[Mesh],
    inverse_binds: &[[[f32; 4]; 3]],
) -> Result<Rewrite> {
    let model = Model::parse(file)?;
    meshes.iter().try_for_each(|mesh| mesh.check(&model))?;
    if inverse_binds.len() != model.joints.len() {
        return Err(refusal("there must be an inverse bind matrix for each joint"));
    }
    let (skin, matrices) = Skin::of(&model, meshes)?;
    let (arrays, mut warnings) = (Arrays::of(file, &model, meshes)?, Vec::new());
    let mut shapes: Vec<_> = model.shapes.iter().map(NewShape::empty).collect();
    let (mut added, mut boxes) = (Vec::new(), vec![None; model.joints.len()]);
    for (index, mesh) in meshes.iter().enumerate().filter(|it| !it.1.triangles.is_empty()) {
        let old = mesh.shape.map(|it| &model.shapes[usize::from(it)]);
        let material = old.map_or(Some(mesh.material), |it| it.material);
        let keeps_order =
            material.is_some_and(|it| model.materials[usize::from(it)].is_translucent);
        let columns = (&arrays.columns[index][..], &matrices[index][..]);
        let new = NewShape::of(file, mesh, old, columns, keeps_order, &mut warnings);
        let own = &mut boxes[usize::from(old.and_then(|it| it.joint).unwrap_or(0))];
        *own = Some(shapes::box_round(own.iter().flatten().chain(&mesh.bounds)));
        match mesh.shape {
            Some(shape) => shapes[usize::from(shape)] = new,
            None => {
                added.extend([
                    MATERIAL,
                    mesh.material,
                    OPEN,
                    0,
                    SHAPE,
                    shapes.len() as u16,
                    CLOSE,
                    0,
                ]);
                shapes.push(new);
            }
        }
    }
    let mut file = file.to_vec();
    for (joint, own) in model.joints.iter().zip(boxes) {
        let Some(own @ [least, most]) = own else { continue };
        let radius =
            (0..3).map(|axis| least[axis].abs().max(most[axis].abs()).powi(2)).sum::<f32>();
        let bytes = floats([&radius.sqrt()].into_iter().chain(own.as_flattened()));
        file[joint.span.start as usize + 0x24..][..bytes.len()].copy_from_slice(&bytes);
    }
    let groups = shapes.iter().map(NewShape::group_count).sum();
    let tree = hierarchy(&file, &added, [groups, arrays.position_count])?;
    let [envelopes, draws] = skin.blocks(inverse_binds);
    let new = vec![tree, arrays.block, envelopes, draws, shapes::block(&shapes)?];
    Ok(Rewrite { bytes: blocks::replaced(&file, new), warnings })
}

/// INF1, with `added` as the last that its first joint holds.
fn hierarchy(file: &[u8], added: &[u16], counts: [usize; 2]) -> Result<Vec<u8>> {
    let damaged = || refusal("its hierarchy is damaged");
    let old = blocks::find(file, b"INF1").ok_or_else(damaged)?;
    let stored =
        old.table(file, 0x14).and_then(|at| file.get(at..old.extent.end)).ok_or_else(damaged)?;
    let stored = stored.as_chunks::<4>().0.iter();
    let nodes = stored.map(|&[a, b, c, d]| [[a, b], [c, d]].map(u16::from_be_bytes));
    let mut nodes: Vec<_> = nodes.take_while(|node| node[0] != END).collect();
    if !added.is_empty() {
        let first = nodes.iter().position(|it| *it == [JOINT, 0]).ok_or_else(damaged)? + 1;
        if nodes.get(first).is_none_or(|it| it[0] != OPEN) {
            nodes.splice(first..first, [[OPEN, 0], [CLOSE, 0]]);
        }
        let mut depth = 0;
        let end = nodes[first..].iter().position(|&[kind, _]| {
            depth += i32::from(kind == OPEN) - i32::from(kind == CLOSE);
            depth == 0
        });
        let end = first + end.ok_or_else(damaged)?;
        nodes.splice(end..end, added.as_chunks().0.iter().copied());
    }
    let mut block = NewBlock::new(b"INF1", old.count(file), 0x18);
    block.set(0x0c, &words(counts.map(|count| count as u32)));
    block.table(0x14, 4, &halves(nodes.into_iter().flatten().chain([END, 0])));
    Ok(block.finish())
}
