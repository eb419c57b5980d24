//! The ways in which a GAF frame stores its pixels.

use crate::Picture;
use crate::image::write::narrow;

const LONGEST_SKIP: usize = 127;
const LONGEST_RUN: usize = 64;

/// `None` is a pixel that is clear.
pub(super) fn run_length(indices: &[Option<u8>], width: usize) -> Vec<u8> {
    let mut out = Vec::new();
    for row in indices.chunks(width) {
        let commands = if row.iter().any(Option::is_some) { commands(row) } else { Vec::new() };
        out.extend((commands.len() as u16).to_le_bytes().into_iter().chain(commands));
    }
    out
}

fn commands(mut row: &[Option<u8>]) -> Vec<u8> {
    let run =
        |row: &[Option<u8>], most| row.iter().take(most).take_while(|it| **it == row[0]).count();
    let mut out = Vec::new();
    while let Some(&first) = row.first() {
        let mut len = run(row, if first.is_none() { LONGEST_SKIP } else { LONGEST_RUN });
        match first {
            None => out.push((len << 1 | 1) as u8),
            Some(index) if len > 2 => out.extend([((len - 1) << 2 | 2) as u8, index]),
            Some(_) => {
                let is_plain = |&at: &usize| row[at].is_some() && run(&row[at..], 3) < 3;
                len = (0..row.len().min(LONGEST_RUN)).take_while(is_plain).count();
                out.push(((len - 1) << 2) as u8);
                out.extend(row[..len].iter().flatten());
            }
        }
        row = &row[len..];
    }
    out
}

/// ARGB, with `bits` for each colour and the rest of sixteen for alpha.
pub(super) fn true_colour(picture: &Picture, bits: u32) -> Vec<u8> {
    let pack = |&[red, green, blue, alpha]: &[u8; 4]| {
        let start = narrow(alpha, 16 - 3 * bits);
        [red, green, blue].iter().fold(start, |word, &it| word << bits | narrow(it, bits))
    };
    picture.pixels.iter().map(pack).flat_map(u16::to_le_bytes).collect()
}
