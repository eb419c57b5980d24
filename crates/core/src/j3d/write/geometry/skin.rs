//! EVP1 and DRW1: a matrix for each joint and each blend of joints that a vertex uses.

use foldhash::{HashMap, HashMapExt};

use super::super::blocks::{NewBlock, floats, halves};
use super::Mesh;
use crate::Result;
use crate::j3d::Model;

type Influences = Vec<(u16, f32)>;

/// How finely a blend is compared with the old ones, at first and then again.
const PARTS: [f32; 2] = [100_000.0, 1000.0];

pub(super) struct Skin {
    joints: Vec<u16>,
    envelopes: Vec<Influences>,
}

/// The `most` heaviest in order of their joints, each in whole parts that sum to `parts`.
fn rounded(influences: &[(u16, f32)], most: usize, parts: f32) -> Vec<(u16, i32)> {
    let mut heaviest = influences.to_vec();
    heaviest.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    heaviest.truncate(most);
    let total: f32 = heaviest.iter().map(|it| it.1).sum();
    // Weights often lie just halfway, where the least error would change the outcome.
    let shares = heaviest.iter().map(|it| (it.0, (it.1 / total * parts + 0.013).round() as i32));
    let mut shares: Vec<_> = shares.collect();
    shares.sort_unstable();
    let rest = parts as i32 - shares.iter().map(|it| it.1).sum::<i32>();
    shares.iter_mut().max_by_key(|it| it.1).into_iter().for_each(|it| it.1 += rest);
    shares.retain(|it| it.1 > 0);
    shares
}

impl Skin {
    /// Also gives each mesh's vertices' indices into DRW1.
    pub(super) fn of(model: &Model, meshes: &[Mesh]) -> Result<(Self, Vec<Vec<u16>>)> {
        // An old blend is kept exactly, also where an exporter has left it only four joints.
        let mut old = HashMap::new();
        for (most, parts) in [(4, PARTS[1]), (usize::MAX, PARTS[1]), (usize::MAX, PARTS[0])] {
            let all = model.envelopes.iter().map(|it| &it.influences);
            old.extend(all.map(|own| (rounded(own, most, parts), own)));
        }
        let all = meshes.iter().flat_map(|mesh| &mesh.influences);
        let mut joints: Vec<_> = all.filter(|it| it.len() == 1).map(|it| it[0].0).collect();
        joints.sort_unstable();
        joints.dedup();
        if joints.is_empty() {
            joints.push(0);
        }
        let (mut envelopes, mut places, mut matrices) = (Vec::new(), HashMap::new(), Vec::new());
        for mesh in meshes {
            let matrix = |own: &Influences| {
                if let [(joint, _)] = own[..] {
                    return joints.partition_point(|&it| it < joint) as u16;
                }
                // The game works each blend out every frame, so new ones go by hundredths.
                let coarse = || {
                    rounded(own, usize::MAX, 100.0)
                        .into_iter()
                        .map(|it| (it.0, it.1 as f32 / 100.0))
                };
                let own = PARTS
                    .iter()
                    .find_map(|&parts| old.get(&rounded(own, usize::MAX, parts)))
                    .map_or_else(|| coarse().collect(), |&it| it.clone());
                let key: Vec<_> =
                    own.iter().map(|it: &(u16, f32)| (it.0, it.1.to_bits())).collect();
                *places.entry(key).or_insert_with(|| {
                    envelopes.push(own);
                    (joints.len() + envelopes.len() - 1) as u16
                })
            };
            matrices.push(mesh.influences.iter().map(matrix).collect());
            let most = (usize::from(u16::MAX) - joints.len()) / 2;
            if envelopes.len() > most {
                return Err(mesh.refusal(&format!(
                    "takes the model past the limit of {most} blends of weights"
                )));
            }
        }
        Ok((Self { joints, envelopes }, matrices))
    }

    pub(super) fn blocks(&self, inverse_binds: &[[[f32; 4]; 3]]) -> [Vec<u8>; 2] {
        let (count, all) = (self.envelopes.len(), self.envelopes.iter().flatten());
        let mut envelopes = NewBlock::new(b"EVP1", count, 0x1c);
        if count > 0 {
            envelopes.table(
                0x0c,
                1,
                &Vec::from_iter(self.envelopes.iter().map(|it| it.len() as u8)),
            );
            envelopes.table(0x10, 2, &halves(all.clone().map(|it| it.0)));
            envelopes.table(0x14, 4, &floats(all.map(|it| &it.1)));
            envelopes.table(0x18, 4, &floats(inverse_binds.as_flattened().as_flattened()));
        }
        // Only with every envelope twice does it suit both Zelda games.
        let mut draws = NewBlock::new(b"DRW1", self.joints.len() + 2 * count, 0x14);
        draws.table(0x0c, 1, &[vec![0; self.joints.len()], vec![1; 2 * count]].concat());
        let twice = (0..count as u16).chain(0..count as u16);
        draws.table(0x10, 2, &halves(self.joints.iter().copied().chain(twice)));
        [envelopes.finish(), draws.finish()]
    }
}
