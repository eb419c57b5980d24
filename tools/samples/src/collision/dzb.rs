//! DZB: groups of indexed triangles, each with a small octree.

use super::Face;
use super::kcl::Pool;
use crate::gc::word;

const NONE: u16 = u16::MAX;

#[derive(Clone, Copy, Default)]
pub struct Group<'a> {
    pub name: &'a str,
    /// 0x100 water, 0x200 lava, 0x400 poison.
    pub flags: u32,
    pub faces: &'a [Face],
}

fn halves(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// The first group is the parent of the others. `properties` are packed by
/// [`Attributes`](super::Attributes), and their fifth word is left out.
pub fn dzb(groups: &[Group<'_>], properties: &[[u32; 5]]) -> Vec<u8> {
    let index = |bytes: &[u8], stride| u16::try_from(bytes.len() / stride).expect("16 bits");
    let mut vertices = Pool::default();
    let [mut triangles, mut blocks, mut nodes, mut records, mut names] =
        [(); 5].map(|()| Vec::new());
    let mut name_offsets = Vec::new();
    for (number, group) in (0_u16..).zip(groups) {
        let (root, first_vertex) = (index(&nodes, 0x14), index(&vertices.bytes, 12));
        // One branch, whose leaves share the group's triangles between them.
        let leaves = group.faces.chunks(group.faces.len().div_ceil(8).max(1));
        if leaves.len() > 0 {
            let child = |n| if usize::from(n) <= leaves.len() { root + n } else { NONE };
            nodes.extend(halves(
                &[&[0x100, NONE], &Vec::from_iter((1..=8).map(child))[..]].concat(),
            ));
        }
        for leaf in leaves {
            nodes.extend(halves(&[&[0x101, root, index(&blocks, 2)], &[NONE; 7][..]].concat()));
            blocks.extend(index(&triangles, 10).to_be_bytes());
            for &(corners, property) in leaf {
                let [a, b, c] = corners.map(|corner| vertices.index(corner));
                triangles.extend(halves(&[a, b, c, property, number]));
            }
        }
        let next = if usize::from(number) + 1 < groups.len() { number + 1 } else { NONE };
        let family = if number == 0 { [NONE, NONE, next] } else { [0, next, NONE] };
        let root = if group.faces.is_empty() { NONE } else { root };
        records.extend(
            [[0; 4], 1_f32.to_be_bytes(), 1_f32.to_be_bytes(), 1_f32.to_be_bytes()].concat(),
        );
        records.extend([0; 20]);
        records.extend(halves(&[family, [NONE, first_vertex, root]].concat()));
        records.extend(group.flags.to_be_bytes());
        name_offsets.push(names.len());
        names.extend(group.name.bytes().chain([0]));
    }
    let words = properties.iter().flat_map(|words| &words[..4]).flat_map(|it| it.to_be_bytes());
    let tables = [
        (vertices.bytes, 12),
        (triangles, 10),
        (blocks, 2),
        (nodes, 0x14),
        (records, 0x34),
        (words.collect(), 16),
    ];
    let (mut out, mut starts) = (vec![0; 0x34], Vec::new());
    for (place, (bytes, stride)) in tables.into_iter().enumerate() {
        starts.push(out.len());
        let entry = [word(bytes.len() / stride), word(out.len())].concat();
        out[8 * place..][..8].copy_from_slice(&entry);
        out.extend(bytes);
        out.resize(out.len().next_multiple_of(4), 0xff);
    }
    for (number, offset) in name_offsets.into_iter().enumerate() {
        let name = word(out.len() + offset);
        out[starts[4] + 0x34 * number..][..4].copy_from_slice(&name);
    }
    out.extend(names);
    out
}
