//! KCL: prisms, and an octree that lists those near each cube.

use std::collections::{HashMap, VecDeque};

use glam::Vec3;

use super::Face;
use crate::gc::word;

const THICKNESS: f32 = 1.;
/// A cube with more prisms than this is cut in eight, down to the least width.
const MOST_IN_A_LEAF: usize = 16;
const LEAST_WIDTH: f32 = 128.;

/// Vectors, each stored once.
#[derive(Default)]
pub(super) struct Pool {
    indices: HashMap<[u32; 3], u16>,
    pub(super) bytes: Vec<u8>,
}

impl Pool {
    pub(super) fn index(&mut self, vector: Vec3) -> u16 {
        let (bits, next) = (vector.to_array().map(f32::to_bits), self.indices.len());
        *self.indices.entry(bits).or_insert_with(|| {
            self.bytes.extend(bits.into_iter().flat_map(u32::to_be_bytes));
            next.try_into().expect("an index has 16 bits")
        })
    }
}

/// A face with no area becomes a degenerate prism.
pub fn kcl(faces: &[Face]) -> Vec<u8> {
    let (mut positions, mut normals, mut prisms) = (Pool::default(), Pool::default(), Vec::new());
    for &([a, b, c], attribute) in faces {
        let face = (b - a).cross(c - a).normalize_or_zero();
        let [e1, e2, e3] = [a - c, b - a, c - b].map(|edge| edge.cross(face).normalize_or_zero());
        let [face, e1, e2, last] = [face, e1, e2, e3].map(|normal| normals.index(normal));
        prisms.extend((b - a).dot(e3).to_be_bytes());
        let indices = [positions.index(a), face, e1, e2, last, attribute];
        prisms.extend(indices.into_iter().flat_map(u16::to_be_bytes));
    }

    let corners = || faces.iter().flat_map(|face| face.0);
    let least = corners().reduce(Vec3::min).unwrap_or_default() - THICKNESS;
    let size = corners().reduce(Vec3::max).unwrap_or_default() + THICKNESS - least;
    let logs = size.to_array().map(|width| (width.ceil() as u32).next_power_of_two().ilog2());
    // At most four root cubes along any axis.
    let shift = logs.into_iter().max().unwrap().saturating_sub(2);
    let [x, y, z] = logs.map(|log| log.saturating_sub(shift));

    let normals_at = 0x38 + positions.bytes.len();
    let prisms_at = normals_at + normals.bytes.len();
    let mut out = [0x38, normals_at, prisms_at - 16, prisms_at + prisms.len()].map(word).concat();
    out.extend([THICKNESS, least.x, least.y, least.z].into_iter().flat_map(f32::to_be_bytes));
    let masks = [x, y, z].map(|cubes| u32::MAX << (cubes + shift));
    out.extend(masks.into_iter().chain([shift, x, x + y]).flat_map(u32::to_be_bytes));
    let tree = octree(faces, least, (1 << shift) as f32, [x, y, z].map(|log| 1 << log));
    [out, positions.bytes, normals.bytes, prisms, tree].concat()
}

enum Cube {
    /// The place of its block's first cube.
    Cut(usize),
    /// The place of its list's first number.
    Leaf(usize),
}

fn octree(faces: &[Face], least: Vec3, width: f32, roots: [usize; 3]) -> Vec<u8> {
    let all: Vec<u16> = (1..=faces.len().try_into().expect("a number has 16 bits")).collect();
    let mut blocks = VecDeque::from([(least, width, roots, all)]);
    let (mut cubes, mut planned) = (Vec::new(), roots.iter().product());
    let (mut numbers, mut lists) = (Vec::new(), HashMap::new());
    while let Some((origin, width, [x, y, z], near)) = blocks.pop_front() {
        let block = cubes.len();
        for n in 0..x * y * z {
            let place = [n % x, n / x % y, n / x / y].map(|steps| steps as f32);
            let corner = origin + Vec3::from(place) * width;
            let touches = |number: &u16| touches(faces[usize::from(number - 1)].0, corner, width);
            let inside: Vec<_> = near.iter().copied().filter(touches).collect();
            if inside.len() > MOST_IN_A_LEAF && width > LEAST_WIDTH {
                blocks.push_back((corner, width / 2., [2; 3], inside));
                cubes.push((block, Cube::Cut(planned)));
                planned += 8;
            } else {
                let list = lists.entry(inside).or_insert_with_key(|inside| {
                    numbers.extend(inside.iter().chain(&[0]));
                    numbers.len() - inside.len() - 1
                });
                cubes.push((block, Cube::Leaf(*list)));
            }
        }
    }
    let words = cubes.iter().flat_map(|(block, cube)| match cube {
        Cube::Cut(first) => word(4 * (first - block)),
        Cube::Leaf(list) => word((1 << 31) + 4 * (planned - block) + 2 * list - 2),
    });
    words.chain(numbers.into_iter().flat_map(u16::to_be_bytes)).collect()
}

/// Whether the triangle's box and its plane both meet the cube.
fn touches([a, b, c]: [Vec3; 3], corner: Vec3, width: f32) -> bool {
    let (centre, reach) = (corner + width / 2., width / 2. + THICKNESS);
    let normal = (b - a).cross(c - a);
    a.min(b).min(c).cmple(centre + reach).all()
        && a.max(b).max(c).cmpge(centre - reach).all()
        && normal.dot(centre - a).abs() <= reach * normal.abs().element_sum()
}
