//! Yaz0 and Yay0, which store the same literals and copies in two layouts.

use super::{align, word};

const WINDOW: usize = 4096;
const SHORTEST: usize = 3;
const LONGEST: usize = 273;
/// Copies from this length on need a third byte.
const LONG: usize = 18;
const CANDIDATES_TRIED: usize = 32;

enum Item {
    Literal(u8),
    /// The two bytes of a link, and a long copy's third.
    Copy([u8; 2], Option<u8>),
}

/// Chains of the earlier places that begin with the same three bytes, the nearest first.
struct Matcher<'a> {
    data: &'a [u8],
    latest: Vec<usize>,
    earlier: Vec<usize>,
    indexed: usize,
}

impl Matcher<'_> {
    fn hash(&self, at: usize) -> usize {
        let three = u32::from_le_bytes([self.data[at], self.data[at + 1], self.data[at + 2], 0]);
        (three.wrapping_mul(0x9e37_79b1) >> 18) as usize
    }

    /// The length and distance of the best copy for `at`, which must not go backwards.
    fn longest(&mut self, at: usize) -> (usize, usize) {
        let ahead = &self.data[at..self.data.len().min(at + LONGEST)];
        let mut best = (0, 0);
        if ahead.len() < SHORTEST {
            return best;
        }
        for place in self.indexed..at {
            let hash = self.hash(place);
            self.earlier[place % WINDOW] = std::mem::replace(&mut self.latest[hash], place);
        }
        self.indexed = at;
        let mut place = self.latest[self.hash(at)];
        for _ in 0..CANDIDATES_TRIED {
            if place >= at || at - place > WINDOW || best.0 == ahead.len() {
                break;
            }
            let len = ahead.iter().zip(&self.data[place..]).take_while(|(a, b)| a == b).count();
            if len > best.0 {
                best = (len, at - place);
            }
            place = self.earlier[place % WINDOW];
        }
        best
    }
}

/// Like Nintendo's packer, puts off a copy when the next byte starts a longer one.
fn items(data: &[u8]) -> Vec<Item> {
    let (latest, earlier) = (vec![usize::MAX; 1 << 14], vec![usize::MAX; WINDOW]);
    let mut matcher = Matcher { data, latest, earlier, indexed: 0 };
    let (mut items, mut at) = (Vec::new(), 0);
    while at < data.len() {
        let (len, distance) = matcher.longest(at);
        if len < SHORTEST || matcher.longest(at + 1).0 > len + 1 {
            items.push(Item::Literal(data[at]));
            at += 1;
            continue;
        }
        let short_len = if len < LONG { len - 2 } else { 0 };
        let link = (short_len << 12 | (distance - 1)) as u16;
        items.push(Item::Copy(link.to_be_bytes(), len.checked_sub(LONG).map(|extra| extra as u8)));
        at += len;
    }
    items
}

/// A bit for each of up to eight items, from the highest down, which is set for a literal.
fn control(group: &[Item]) -> u8 {
    (0..)
        .zip(group)
        .map(|(bit, item)| u8::from(matches!(item, Item::Literal(_))) << (7 - bit))
        .sum()
}

pub fn yaz0(data: &[u8]) -> Vec<u8> {
    let mut out = [*b"Yaz0", word(data.len()), [0; 4], [0; 4]].concat();
    for group in items(data).chunks(8) {
        out.push(control(group));
        for item in group {
            match *item {
                Item::Literal(byte) => out.push(byte),
                Item::Copy(link, extra) => out.extend(link.into_iter().chain(extra)),
            }
        }
    }
    out
}

pub fn yay0(data: &[u8]) -> Vec<u8> {
    let (items, mut links, mut bytes) = (items(data), Vec::new(), Vec::new());
    let mut controls = items.chunks(8).map(control).collect();
    for item in items {
        match item {
            Item::Literal(byte) => bytes.push(byte),
            Item::Copy(link, extra) => {
                links.extend(link);
                bytes.extend(extra);
            }
        }
    }
    let links_at = 16 + align(&mut controls, 4);
    let header = [*b"Yay0", word(data.len()), word(links_at), word(links_at + links.len())];
    [header.concat(), controls, links, bytes].concat()
}
