//! Encodings that the corpus has few or no examples of, laid out by hand.

use hexcavate_core::Pixels;
use hexcavate_core::ta::{Gaf, Palette};
use hexcavate_samples::ta::{Frame, Sequence, gaf};

/// Where [`one_frame`] has its frame: after a header, an offset, a sequence and a slot.
pub const FRAME: usize = 12 + 4 + 40 + 8;

pub fn one_frame(width: u16, height: u16, encoding: u8, data: &[u8]) -> Vec<u8> {
    let mut bytes = gaf(&[Sequence::new("s", [Frame::raw(0, 0, [])])]);
    bytes[FRAME..][..4].copy_from_slice([width, height].map(u16::to_le_bytes).as_flattened());
    bytes[FRAME + 9] = encoding;
    [&bytes, data].concat()
}

fn pixels(bytes: Vec<u8>) -> Pixels {
    let gaf = Gaf::parse(&bytes).unwrap();
    gaf.frame(&bytes, &gaf.sequences[0].slots[0]).unwrap().image.pixels
}

#[test]
fn sixteen_bit_colours_widen_by_repeating_bits() {
    // Alpha 8, red 1, green 2, blue 15.
    assert_eq!(
        pixels(one_frame(1, 1, 4, &[0x2f, 0x81])),
        Pixels::Rgba(vec![0x11, 0x22, 0xff, 0x88])
    );
    // 1 11111 10000 00001
    assert_eq!(pixels(one_frame(1, 1, 5, &[0x01, 0xfe])), Pixels::Rgba(vec![255, 0x84, 0x08, 255]));
}

#[test]
fn rows_that_run_long_or_short_are_clipped_or_left_clear() {
    let rows = [
        2, 0, 0b1_1110, 9, // repeat the key 8 times, in a row of 3
        3, 0, 0b11, 0, 5, // skip 1, copy 1
        0, 0, // nothing
    ];
    let Pixels::Indexed { indices, opaque, .. } = pixels(one_frame(3, 3, 1, &rows)) else {
        panic!()
    };
    assert_eq!(indices, [9, 9, 9, 9, 5, 9, 9, 9, 9]);
    assert_eq!(opaque.into_iter().map(u8::from).collect::<Vec<_>>(), [1, 1, 1, 0, 1, 0, 0, 0, 0]);
}

#[test]
fn a_palettes_fourth_bytes_are_passed_over() {
    let bytes: Vec<u8> = (0..1024).map(|at| at as u8).collect();
    assert_eq!(Palette::parse(&bytes).unwrap().colours[2], [8, 9, 10]);
}
