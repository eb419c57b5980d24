//! A shape's triangles in groups, each of which needs no more matrices than the hardware holds.

use std::collections::BTreeMap;

use super::strips::Triangle;

const SLOTS: usize = 10;
/// How many of the sets that use a loaded matrix are weighed for each choice.
const MOST_WEIGHED: usize = 64;

#[derive(Default)]
pub(super) struct Packet {
    pub(super) matrices: Vec<u16>,
    pub(super) triangles: Vec<Triangle>,
}

/// Each once, in order.
fn needed(triangle: &Triangle, matrices: &[u16]) -> Vec<u16> {
    let mut own = triangle.map(|vertex| matrices[vertex as usize]).to_vec();
    own.sort_unstable();
    own.dedup();
    own
}

impl Packet {
    fn lacking(&self, set: &[u16]) -> usize {
        set.iter().filter(|it| !self.matrices.contains(it)).count()
    }

    fn add(&mut self, set: &[u16], triangles: &[Triangle]) {
        let new: Vec<_> = set.iter().filter(|it| !self.matrices.contains(it)).collect();
        self.matrices.extend(new);
        self.triangles.extend(triangles);
    }
}

/// `matrices` has each vertex's.
pub(super) fn in_order(triangles: &[Triangle], matrices: &[u16]) -> Vec<Packet> {
    let mut packets = Vec::<Packet>::new();
    for triangle in triangles {
        let set = needed(triangle, matrices);
        if packets.last().is_none_or(|last| last.matrices.len() + last.lacking(&set) > SLOTS) {
            packets.push(Packet::default());
        }
        packets.last_mut().into_iter().for_each(|last| last.add(&set, &[*triangle]));
    }
    packets
}

/// Each grows by the triangles that need the fewest further matrices, and so stays in one piece.
pub(super) fn in_any_order(triangles: &[Triangle], matrices: &[u16]) -> Vec<Packet> {
    let mut by_set = BTreeMap::<_, Vec<_>>::new();
    triangles.iter().for_each(|it| by_set.entry(needed(it, matrices)).or_default().push(*it));
    let sets: Vec<_> = by_set.into_iter().collect();
    let mut users = BTreeMap::<_, std::collections::BTreeSet<_>>::new();
    for (index, (set, _)) in sets.iter().enumerate() {
        set.iter().for_each(|&matrix| _ = users.entry(matrix).or_default().insert(index));
    }
    let (mut packets, mut packet) = (Vec::new(), Packet::default());
    let (mut is_taken, mut first_left) = (vec![false; sets.len()], 0);
    while first_left < sets.len() {
        let near =
            packet.matrices.iter().flat_map(|matrix| users[matrix].iter().take(MOST_WEIGHED));
        let weighed = near.copied().chain([first_left]).map(|it| (packet.lacking(&sets[it].0), it));
        let fitting = weighed.filter(|it| packet.matrices.len() + it.0 <= SLOTS);
        let Some((_, best)) = fitting.min_by_key(|it| it.0) else {
            packets.push(std::mem::take(&mut packet));
            continue;
        };
        let (set, own) = &sets[best];
        packet.add(set, own);
        set.iter().for_each(|matrix| _ = users.get_mut(matrix).map(|it| it.remove(&best)));
        is_taken[best] = true;
        first_left += is_taken[first_left..].iter().take_while(|&&it| it).count();
    }
    packets.push(packet);
    packets
}
