//! GAF files: named sequences of paletted frames.

use crate::put::Put;

/// The transparent index in every frame that the game ships.
pub const KEY: u8 = 9;

/// A texture or an animation.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// At most 31 characters.
    pub name: String,
    /// How long each frame shows, in thirtieths of a second.
    pub ticks: u32,
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub width: u16,
    pub height: u16,
    pub anchor: [i16; 2],
    pub key: u8,
    pub pixels: Pixels,
}

#[derive(Clone, Debug)]
pub enum Pixels {
    Raw(Vec<u8>),
    /// `None` is skipped; `Some` is written, and so opaque even when it equals the key.
    RunLength(Vec<Option<u8>>),
    Subframes(Vec<Frame>),
}

impl Sequence {
    /// A sequence whose frames last two ticks each.
    pub fn new(name: &str, frames: impl IntoIterator<Item = Frame>) -> Self {
        Self { name: name.into(), ticks: 2, frames: frames.into_iter().collect() }
    }

    pub fn ticks(self, ticks: u32) -> Self {
        Self { ticks, ..self }
    }
}

impl Frame {
    pub fn new(width: u16, height: u16, pixels: Pixels) -> Self {
        Self { width, height, anchor: [0, 0], key: KEY, pixels }
    }

    pub fn raw(width: u16, height: u16, pixels: impl Into<Vec<u8>>) -> Self {
        Self::new(width, height, Pixels::Raw(pixels.into()))
    }

    /// A run-length frame that skips the pixels equal to [`KEY`].
    pub fn run_length(width: u16, height: u16, pixels: impl AsRef<[u8]>) -> Self {
        let pixels = pixels.as_ref().iter().map(|&pixel| (pixel != KEY).then_some(pixel));
        Self::new(width, height, Pixels::RunLength(pixels.collect()))
    }

    pub fn composite(width: u16, height: u16, subframes: impl Into<Vec<Frame>>) -> Self {
        Self::new(width, height, Pixels::Subframes(subframes.into()))
    }

    pub fn anchor(self, x: i16, y: i16) -> Self {
        Self { anchor: [x, y], ..self }
    }
}

/// A GAF file: the header, every sequence with its slots, every frame record, then the pixels.
pub fn gaf(sequences: &[Sequence]) -> Vec<u8> {
    let mut out = Vec::new();
    out.put_sizes([0x0001_0100, sequences.len(), 0]);
    let table = out.put_gap(4 * sequences.len());
    let mut slots = Vec::new();
    for (index, sequence) in sequences.iter().enumerate() {
        out.point_here(table + 4 * index);
        out.put_u16s(&[sequence.frames.len().try_into().expect("a u16 counts the frames"), 1]);
        out.put_u32(0);
        let name_end = out.len() + 32;
        out.put_cstr(&sequence.name);
        assert!(out.len() <= name_end, "{} is too long for a sequence", sequence.name);
        out.resize(name_end, 0);
        for frame in &sequence.frames {
            slots.push((out.put_gap(4), frame));
            out.put_u32(sequence.ticks);
        }
    }
    put_frames(&mut out, slots);
    out
}

/// Writes each frame and fills in the pointer that comes with it.
fn put_frames(out: &mut Vec<u8>, frames: Vec<(usize, &Frame)>) {
    let mut data_pointers = Vec::new();
    for &(pointer, frame) in &frames {
        let (encoding, subframes) = match &frame.pixels {
            Pixels::Raw(_) => (0, 0),
            Pixels::RunLength(_) => (1, 0),
            Pixels::Subframes(parts) => (0, parts.len().try_into().expect("a u8 counts them")),
        };
        out.point_here(pointer);
        out.put_u16s(&[frame.width, frame.height]);
        out.extend(frame.anchor.iter().flat_map(|value| value.to_le_bytes()));
        out.extend([frame.key, encoding, subframes, 0]);
        out.put_u32(0);
        data_pointers.push(out.put_gap(4));
        out.put_u32(0);
    }
    for (pointer, (_, frame)) in data_pointers.into_iter().zip(frames) {
        out.point_here(pointer);
        let (width, height) = (usize::from(frame.width), usize::from(frame.height));
        match &frame.pixels {
            Pixels::Raw(pixels) => {
                assert_eq!(pixels.len(), width * height, "pixels must fill the frame");
                out.extend_from_slice(pixels);
            }
            Pixels::RunLength(pixels) => {
                assert_eq!(pixels.len(), width * height, "pixels must fill the frame");
                for y in 0..height {
                    let commands = run_length_row(&pixels[y * width..][..width]);
                    out.put_u16s(&[commands.len().try_into().expect("a u16 measures a row")]);
                    out.extend(commands);
                }
            }
            Pixels::Subframes(parts) => {
                let table = out.put_gap(4 * parts.len());
                put_frames(out, (table..).step_by(4).zip(parts).collect());
            }
        }
    }
}

fn run_length_row(mut row: &[Option<u8>]) -> Vec<u8> {
    let mut out = Vec::new();
    if row.iter().all(Option::is_none) {
        return out;
    }
    let run =
        |row: &[Option<u8>], most| row.iter().take(most).take_while(|&&p| p == row[0]).count();
    while let Some(&first) = row.first() {
        let count;
        match first {
            None => {
                count = run(row, 127);
                out.push((count << 1 | 1) as u8);
            }
            Some(pixel) if run(row, 3) == 3 => {
                count = run(row, 64);
                out.extend([((count - 1) << 2 | 2) as u8, pixel]);
            }
            Some(_) => {
                let is_literal = |&x: &usize| row[x].is_some() && run(&row[x..], 3) < 3;
                count = (0..row.len().min(64)).take_while(is_literal).count();
                out.push(((count - 1) << 2) as u8);
                out.extend(row[..count].iter().flatten());
            }
        }
        row = &row[count..];
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_uses_all_three_commands() {
        let row = [None, None, Some(5), Some(6), Some(7), Some(7), Some(7), Some(7)];
        let expected = [
            0b101, // skip 2
            0b100, 5, 6, // copy 1 + 1
            0b1110, 7, // repeat 3 + 1 times
        ];
        assert_eq!(run_length_row(&row), expected);
    }
}
