//! BLS files.

use glam::Vec3;

use super::out::{Out, Pool, file};

/// Some of a model's vertices, and the shapes that they can take.
#[derive(Clone, Default)]
pub struct Cluster {
    pub name: String,
    /// Indices into the model's positions.
    pub positions: Vec<usize>,
    /// Each has a name, a point for each of `positions`, and any normals.
    pub shapes: Vec<(String, Vec<Vec3>, Vec<Vec3>)>,
    /// Each member is one of a shape's normals, and one of the model's or 0xffff.
    pub normal_groups: Vec<Vec<[usize; 2]>>,
    /// Below the first, normals are smoothed wholly, and above the second not at all.
    pub angles: [f32; 2],
}

/// Vectors are stored once for all their mirror images.
fn mirrored_index(pool: &mut Pool, vector: Vec3) -> usize {
    let index = pool.index_of(&Out::default().f32s(vector.abs().as_ref()).0);
    let signs = [vector.x, vector.y, vector.z].into_iter().zip([0x8000, 0x4000, 0x2000]);
    index + signs.filter(|it| it.0 < 0.).map(|it| it.1).sum::<usize>()
}

pub fn bls(clusters: &[Cluster]) -> Vec<u8> {
    // The converter ends each cluster's keys with a copy of the first.
    let keys = clusters.iter().flat_map(|it| it.shapes.iter().chain(it.shapes.first()));
    let keys: Vec<_> = keys.collect();
    let groups: Vec<_> = clusters.iter().flat_map(|cluster| &cluster.normal_groups).collect();
    let mut pools = [Pool::default(), Pool::default()];
    let mut key_lists = Vec::new();
    for (_, positions, normals) in &keys {
        for (vectors, pool) in [positions, normals].into_iter().zip(&mut pools) {
            key_lists.push(vectors.iter().map(|&it| mirrored_index(pool, it)).collect::<Vec<_>>());
        }
    }

    let mut out = Out::block("CLS1");
    out.u16(clusters.len()).u16(keys.len()).u16(groups.len());
    let offsets = out.u16(pools[0].len()).u16(pools[1].len()).pad(2).offsets(7);
    let keys_at = out.table(offsets, 32).0.len() + 0x24 * clusters.len();
    let groups_at = keys_at + 12 * keys.len();
    // Each list of indices, with the place of its offset.
    let mut lists = Vec::new();
    let (mut key_count, mut group_count) = (0, 0);
    for cluster in clusters {
        let normals = cluster.shapes[0].2.len();
        key_count += cluster.shapes.len() + 1;
        out.f32s(&[cluster.angles[1], cluster.angles[0]]).u32(keys_at + 12 * (key_count - 1));
        out.bytes(&[2 + u8::from(normals > 0)]).pad(3).u16(cluster.shapes.len());
        out.u16(cluster.positions.len()).u16(normals).u16(cluster.normal_groups.len());
        lists.push((out.offsets(1), cluster.positions.clone()));
        out.u32(groups_at + 12 * group_count).u32(0);
        group_count += cluster.normal_groups.len();
    }
    out.table(offsets + 4, 4);
    for pair in key_lists.chunks(2) {
        let at = out.u16(pair[0].len()).u16(pair[1].len()).offsets(2);
        lists.extend([(at, pair[0].clone()), (at + 4, pair[1].clone())]);
    }
    out.table(offsets + 8, 4);
    for group in groups {
        let at = out.u16(group.len()).pad(2).offsets(2);
        lists.extend([0, 1].map(|n| (at + 4 * n, group.iter().map(|it| it[n]).collect())));
    }
    out.table(offsets + 12, 4).bytes(&pools[0].bytes).table(offsets + 16, 4).bytes(&pools[1].bytes);
    for (at, list) in lists {
        list.into_iter().fold(out.table(at, 2), Out::u16);
    }
    out.table(offsets + 20, 4).names(clusters.iter().map(|cluster| cluster.name.as_str()));
    out.table(offsets + 24, 4).names(keys.iter().map(|key| key.0.as_str()));
    file("J3D1bls1", &[out.finish()])
}
