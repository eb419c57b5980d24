//! CLS1, the one block of a BLS: clusters of a model's vertices, and the shapes that they take.

use super::blocks::{File, counted_table, table};
use super::{BlendShape, BlendShapes, Cluster};
use crate::read::{Count, Pointer, Reader};
use crate::{Error, Result};

const MOVES_NORMALS: u8 = 1;
const MOVES_POSITIONS: u8 = 2;
/// In place of the index of a model's normal.
const NONE: u16 = u16::MAX;
/// Of a key, and of a group of normals.
const LIST_ENTRY_SIZE: usize = 12;

/// A count, and the offset of that many u16.
type List = (Count, Pointer);

struct Stored {
    at: u64,
    crease_angles: [f32; 2],
    flags: u8,
    shape_count: usize,
    positions: List,
    normal_count: usize,
    groups: List,
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<BlendShapes> {
    let mut file = File::open(r, b"J3D1")?;
    if file.kind != *b"bls1" {
        bail!(malformed, 4, "this is not a BLS, whose kind is bls1");
    }
    file.forget_unwritten_size();
    let clusters = file.required("CLS1", |file, r, block| read_block(file, r, block.start))?;
    Ok(BlendShapes { clusters, warnings: file.close()? })
}

fn read_block(file: &mut File<'_>, r: &mut Reader<'_>, base: u64) -> Result<Vec<Cluster>> {
    let mut count = |name| r.count(name, Reader::u16);
    let (cluster_count, key_count) = (count("cluster_count")?, count("key_count")?);
    let group_count = count("normal_group_count")?;
    let pool_counts = [count("position_count")?, count("normal_count")?];
    r.unused(2)?;
    let mut pointer = |name| r.pointer_from(base, name);
    let (clusters, keys, groups) =
        (pointer("clusters")?, pointer("keys")?, pointer("normal_groups")?);
    let pools = [pointer("positions")?, pointer("normals")?];
    let names = [pointer("cluster_names")?, pointer("key_names")?];

    let clusters = counted_table(r, clusters, cluster_count, 0x24, move |r| read_cluster(r, base))?;
    let keys = counted_table(r, keys, key_count, LIST_ENTRY_SIZE, move |r| {
        let counts =
            [r.count("position_count", Reader::u16)?, r.count("normal_count", Reader::u16)?];
        let lists = [r.pointer_from(base, "key_positions")?, r.pointer_from(base, "key_normals")?];
        Ok([(counts[0], lists[0]), (counts[1], lists[1])])
    })?;
    let group_lists = counted_table(r, groups, group_count, LIST_ENTRY_SIZE, move |r| {
        let count = r.count("count", Reader::u16)?;
        r.unused(2)?;
        Ok([
            (count, r.pointer_from(base, "group_normals")?),
            (count, r.pointer_from(base, "model_normals")?),
        ])
    })?;
    let pool = |n: usize| counted_table(r, pools[n], pool_counts[n], 12, read_vector);
    let pools = [pool(0)?, pool(1)?];
    let (cluster_names, key_names) = (file.names(names[0])?, file.names(names[1])?);

    let mut shapes = Vec::new();
    for (index, [positions, normals]) in keys.into_iter().enumerate() {
        shapes.push(BlendShape {
            name: key_names.get(index).cloned().unwrap_or_default(),
            positions: read_vectors(file, positions, &pools[0])?,
            normals: read_vectors(file, normals, &pools[1])?,
        });
    }
    let mut members = Vec::new();
    for [own, model] in group_lists {
        let model = read_indices(file, model)?.into_iter().map(|it| (it != NONE).then_some(it));
        members.push(read_indices(file, own)?.into_iter().zip(model).collect::<Vec<_>>());
    }

    let (mut shapes, mut whole) = (shapes.into_iter(), Vec::new());
    for (index, stored) in clusters.into_iter().enumerate() {
        let first_group =
            stored.groups.1.target.wrapping_sub(groups.target) / LIST_ENTRY_SIZE as u64;
        let own_groups = members.get(first_group.min(members.len() as u64) as usize..);
        let Some(own_groups) = own_groups.and_then(|it| it.get(..stored.groups.0.value as usize))
        else {
            bail!(
                malformed,
                stored.groups.0.at,
                "the cluster's normal groups are not all in their table"
            );
        };
        file.budget.spend(own_groups.iter().map(|it| 8 + 2 * it.len() as u64).sum(), stored.at)?;
        let cluster = Cluster {
            name: cluster_names.get(index).cloned().unwrap_or_default(),
            positions: read_indices(file, stored.positions)?,
            shapes: shapes.by_ref().take(stored.shape_count).collect(),
            normal_groups: own_groups.to_vec(),
            crease_angles: stored.crease_angles,
        };
        // One more key follows, which is never mixed in.
        shapes.next();
        whole.push(stored.check(cluster)?);
    }
    Ok(whole)
}

fn read_cluster(r: &mut Reader<'_>, base: u64) -> Result<Stored> {
    let (at, sharp, smooth) = (r.offset(), r.f32("sharp_angle")?, r.f32("smooth_angle")?);
    r.pointer_from(base, "base_key")?;
    let flags = r.u8("flags")?;
    r.means(|| ["off", "off", "positions", "positions and normals"][usize::from(flags & 3)]);
    r.unused(3)?;
    let shape_count = r.u16("shape_count")?.into();
    let position_count = r.count("position_count", Reader::u16)?;
    let normal_count = r.u16("normal_count")?.into();
    let group_count = r.count("normal_group_count", Reader::u16)?;
    let positions = (position_count, r.pointer_from(base, "model_positions")?);
    let groups = (group_count, r.pointer_from(base, "normal_groups")?);
    r.u32("runtime_pointer")?;
    Ok(Stored {
        at,
        crease_angles: [smooth, sharp],
        flags,
        shape_count,
        positions,
        normal_count,
        groups,
    })
}

fn read_vector(r: &mut Reader<'_>) -> Result<[f32; 3]> {
    let (at, vector) = (r.offset(), r.floats::<3>("vector")?);
    if !vector.iter().all(|part| part.is_finite()) {
        bail!(malformed, at, "a vector holds a value that is no number");
    }
    Ok(vector)
}

fn read_indices(file: &mut File<'_>, (count, list): List) -> Result<Vec<u16>> {
    file.budget.spend(2 * count.value, count.at)?;
    counted_table(&file.whole, list, count, 2, |r| r.u16("index"))
}

/// An index has 13 bits. The three above them negate x, y and z, so mirror images share a vector.
fn read_vectors(
    file: &mut File<'_>,
    (count, list): List,
    pool: &[[f32; 3]],
) -> Result<Vec<[f32; 3]>> {
    file.budget.spend(12 * count.value, count.at)?;
    let indices = table(&file.whole, list, count.value as usize, 2, |r| {
        let index = r.u16("index")?;
        r.means(|| {
            let signs = ["", "z", "y", "y z", "x", "x z", "x y", "x y z"][usize::from(index >> 13)];
            format!(
                "vector {}{}{signs}",
                index & 0x1fff,
                if signs.is_empty() { "" } else { ", negating " }
            )
        });
        Ok(index)
    })?;
    let vectors = (list.target..).step_by(2).zip(indices).map(|(at, index)| {
        let Some(vector) = pool.get(usize::from(index & 0x1fff)) else {
            return Err(Error::malformed(at, format!("there is no vector {}", index & 0x1fff)));
        };
        Ok(std::array::from_fn(|n| if index << n & 0x8000 == 0 { vector[n] } else { -vector[n] }))
    });
    vectors.collect()
}

impl Stored {
    /// Makes every index of the cluster good, and drops what its flags leave still.
    fn check(&self, mut cluster: Cluster) -> Result<Cluster> {
        let Cluster { positions, shapes, normal_groups, .. } = &mut cluster;
        if shapes.len() < self.shape_count {
            bail!(
                malformed,
                self.at + 0x10,
                "shape_count is {}, but the keys run out",
                self.shape_count
            );
        }
        if self.flags & MOVES_POSITIONS == 0 {
            positions.clear();
        }
        if self.flags & MOVES_POSITIONS == 0 || self.flags & MOVES_NORMALS == 0 {
            normal_groups.clear();
        }
        let normal_count = if normal_groups.is_empty() { 0 } else { self.normal_count };
        for shape in shapes {
            if shape.positions.len() < positions.len() || shape.normals.len() < normal_count {
                bail!(malformed, self.at + 0x12, "a key has fewer vectors than its cluster");
            }
            shape.positions.truncate(positions.len());
            shape.normals.truncate(normal_count);
        }
        if normal_groups.iter().flatten().any(|member| usize::from(member.0) >= normal_count) {
            bail!(malformed, self.at + 0x14, "a group names a normal that its cluster lacks");
        }
        Ok(cluster)
    }
}
