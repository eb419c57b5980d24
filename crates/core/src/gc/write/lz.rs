//! Yaz0 and Yay0: the same literals and copies, laid out in two ways.

use crate::write::matcher::{Match, parse};

const WINDOW: usize = 4096;
const LONGEST: usize = 273;

fn header(magic: &[u8; 4], words: [usize; 3]) -> Vec<u8> {
    let [size, second, third] = words.map(|word| (word as u32).to_be_bytes());
    [*magic, size, second, third].concat()
}

/// A copy's link, and the further byte that a long one has.
fn link(Match { distance, len }: Match) -> ([u8; 2], Option<u8>) {
    let extra = len.checked_sub(18).map(|extra| extra as u8);
    let short = if extra.is_some() { 0 } else { len - 2 };
    (((short << 12 | (distance - 1)) as u16).to_be_bytes(), extra)
}

pub(crate) fn yaz0(data: &[u8]) -> Vec<u8> {
    let mut out = header(b"Yaz0", [data.len(), 0, 0]);
    out.reserve(data.len() / 2);
    // Where the group's control byte is, and the next item's bit in it.
    let (mut control, mut bit) = (0, 0_u8);
    let mut begin_item = |out: &mut Vec<u8>, is_literal: bool| {
        if bit == 0 {
            (control, bit) = (out.len(), 0x80);
            out.push(0);
        }
        if is_literal {
            out[control] |= bit;
        }
        bit >>= 1;
    };
    parse(data, WINDOW, LONGEST, |literals, copy| {
        for &literal in literals {
            begin_item(&mut out, true);
            out.push(literal);
        }
        if let Some((link, extra)) = copy.map(link) {
            begin_item(&mut out, false);
            out.extend_from_slice(&link);
            if let Some(extra) = extra {
                out.push(extra);
            }
        }
    });
    out
}

pub(crate) fn yay0(data: &[u8]) -> Vec<u8> {
    let (mut controls, mut links, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
    let mut items = 0;
    parse(data, WINDOW, LONGEST, |literals, copy| {
        let first = items;
        items += literals.len() + usize::from(copy.is_some());
        controls.resize(items.div_ceil(32) * 4, 0);
        for item in first..first + literals.len() {
            controls[item / 8] |= 0x80 >> (item % 8);
        }
        bytes.extend_from_slice(literals);
        if let Some((link, extra)) = copy.map(link) {
            links.extend_from_slice(&link);
            bytes.extend(extra);
        }
    });
    let links_at = 16 + controls.len();
    let header = header(b"Yay0", [data.len(), links_at, links_at + links.len()]);
    [header, controls, links, bytes].concat()
}
