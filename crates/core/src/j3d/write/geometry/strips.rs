//! Triangles as strips and fans.

use foldhash::{HashMap, HashMapExt};

const TRIANGLES: u8 = 0x90;
const STRIP: u8 = 0x98;
const FAN: u8 = 0xa0;
/// The count has 16 bits, and this is a multiple of three.
const MOST_VERTICES: usize = 0xffff;
/// Of triangles that have one side in common. Any more are not looked for.
const MOST_AT_SIDE: usize = 4;

pub(super) type Triangle = [u32; 3];

pub(super) struct Primitive {
    pub(super) opcode: u8,
    pub(super) vertices: Vec<u32>,
}

fn turns([a, b, c]: Triangle) -> [Triangle; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// The longest that starts with `first`. `next` is given a try's number, how many triangles it has,
/// and a side, and gives the third corner of a triangle that has that side.
fn longest(
    first: Triangle,
    next: &mut dyn FnMut(usize, usize, [u32; 2]) -> Option<u32>,
) -> (usize, Primitive) {
    let tries =
        [FAN, STRIP].into_iter().flat_map(|opcode| turns(first).map(|start| (opcode, start)));
    let grown = tries.enumerate().map(|(number, (opcode, start))| {
        let mut vertices = start.to_vec();
        while vertices.len() < MOST_VERTICES {
            let count = vertices.len() - 2;
            let side = match opcode {
                FAN => [0, count + 1],
                _ => [count + count % 2, count + 1 - count % 2],
            };
            let Some(third) = next(number, count, side.map(|at| vertices[at])) else { break };
            vertices.push(third);
        }
        (number, Primitive { opcode, vertices })
    });
    grown.max_by_key(|it| it.1.vertices.len()).expect("there are six tries")
}

/// Lone triangles that follow one another share a command.
fn add(primitives: &mut Vec<Primitive>, new: Primitive) {
    match primitives.last_mut() {
        _ if new.vertices.len() > 3 => primitives.push(new),
        Some(Primitive { opcode: TRIANGLES, vertices }) if vertices.len() < MOST_VERTICES => {
            vertices.extend(new.vertices);
        }
        _ => primitives.push(Primitive { opcode: TRIANGLES, ..new }),
    }
}

/// They are drawn in the order that they came in, which blending depends on.
pub(super) fn in_order(mut rest: &[Triangle]) -> Vec<Primitive> {
    let mut primitives = Vec::new();
    while let Some(&first) = rest.first() {
        let (_, found) = longest(first, &mut |_, count, side| {
            turns(*rest.get(count)?).into_iter().find(|it| it[..2] == side).map(|it| it[2])
        });
        rest = &rest[found.vertices.len() - 2..];
        add(&mut primitives, found);
    }
    primitives
}

pub(super) fn in_any_order(triangles: &[Triangle]) -> Vec<Primitive> {
    let mut by_side = HashMap::<_, Vec<_>>::new();
    for (index, &triangle) in triangles.iter().enumerate() {
        for [a, b, third] in turns(triangle) {
            let own = by_side.entry([a, b]).or_default();
            own.extend((own.len() < MOST_AT_SIDE).then_some((index, third)));
        }
    }
    // A strip that starts at an edge of the surface leaves the fewest triangles stranded.
    let neighbours =
        |it: Triangle| turns(it).iter().filter(|it| by_side.contains_key(&[it[1], it[0]])).count();
    let starts = (0..=3).flat_map(|count| {
        (0..triangles.len()).filter(move |&at| neighbours(triangles[at]) == count)
    });
    // For each triangle, the last try that took it.
    const TAKEN: usize = usize::MAX;
    let (mut marks, mut primitives, mut lone) = (vec![0; triangles.len()], Vec::new(), Vec::new());
    for start in starts {
        if std::mem::replace(&mut marks[start], TAKEN) == TAKEN {
            continue;
        }
        let mut taken: [Vec<usize>; 6] = Default::default();
        let (number, found) = longest(triangles[start], &mut |number, _, side| {
            let own = 6 * start + number + 1;
            let &(index, third) =
                by_side.get(&side)?.iter().find(|it| ![TAKEN, own].contains(&marks[it.0]))?;
            marks[index] = own;
            taken[number].push(index);
            Some(third)
        });
        taken[number].iter().for_each(|&index| marks[index] = TAKEN);
        add(if taken[number].is_empty() { &mut lone } else { &mut primitives }, found);
    }
    primitives.extend(lone);
    primitives
}
