//! Encodings that the corpus has few or no examples of, laid out by hand.

use hexcavate_core::gx::Texture;
use hexcavate_core::ta::{Gaf, Palette};
use hexcavate_core::{Format, Pixels};
use hexcavate_samples::case;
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

#[test]
fn a_frame_grows_to_hold_its_sub_frames() {
    let square = |index| Frame::raw(2, 2, [index; 4]);
    let composed = |side, parts: Vec<Frame>| {
        let bytes = gaf(&[Sequence::new("s", [Frame::composite(side, side, parts)])]);
        let gaf = Gaf::parse(&bytes).unwrap();
        let frame = gaf.frame(&bytes, &gaf.sequences[0].slots[0]).unwrap();
        let Pixels::Indexed { indices, .. } = frame.image.pixels else { panic!() };
        (frame.image.width, frame.anchor, indices)
    };
    let up_and_left = composed(2, vec![square(1), square(2).anchor(1, 1)]);
    assert_eq!(up_and_left, (3, [1, 1], vec![2, 2, 9, 2, 2, 1, 9, 1, 1]));
    let outside = composed(1, vec![square(1).anchor(-1, 0)]);
    assert_eq!(outside, (3, [0, 0], vec![9, 1, 1, 9, 1, 1]));
    assert_eq!(composed(0, vec![square(1).anchor(7, 8)]), (2, [7, 8], vec![1; 4]));

    let Some(path) = case("ta/gaf-overhang.gaf") else { return };
    let Pixels::Indexed { indices, .. } = pixels(std::fs::read(path).unwrap()) else { panic!() };
    assert_eq!((indices.len(), indices[0], indices[35]), (6 * 6, 0xe0, 3));
}

/// 2×1 texels of C8, in a tile of 8×4, after red and green in RGB565.
fn paletted(entries: u8, palette_offset: u8, indices: [u8; 3]) -> Vec<u8> {
    let mut bytes = vec![0; 0x60];
    (bytes[0], bytes[3], bytes[5], bytes[9], bytes[0x1f]) = (9, 2, 1, 1, 0x40);
    (bytes[0x0b], bytes[0x0f]) = (entries, palette_offset);
    bytes[0x20..0x24].copy_from_slice(&[0xf8, 0x00, 0x07, 0xe0]);
    bytes[0x40..0x43].copy_from_slice(&indices);
    bytes
}

#[test]
fn a_palette_that_falls_short_never_gives_a_clear_picture_in_silence() {
    let read = |bytes: Vec<u8>| {
        let texture = Texture::parse_bti(&bytes).unwrap();
        let Pixels::Rgba(rgba) = texture.decode(&bytes, 0).unwrap().pixels else { panic!() };
        (rgba[..8].to_vec(), texture.warnings.iter().map(|it| it.offset).collect::<Vec<_>>())
    };
    let red_and_green = vec![255, 0, 0, 255, 0, 255, 0, 255];
    // The third index only pads the tile.
    assert_eq!(read(paletted(2, 0x20, [0, 1, 99])), (red_and_green.clone(), vec![]));
    assert_eq!(read(paletted(0, 0x20, [0, 1, 0])), (red_and_green.clone(), vec![0x0a]));
    assert_eq!(read(paletted(0, 0, [0, 7, 0])), (vec![0, 0, 0, 255, 7, 7, 7, 255], vec![0x0a]));
    assert_eq!(read(paletted(1, 0x20, [0, 1, 0])), (vec![255, 0, 0, 255, 0, 0, 0, 0], vec![0x0a]));
    let Some(path) = case("gamecube/palette-count0.bti") else { return };
    assert_eq!(read(std::fs::read(path).unwrap()), (red_and_green, vec![0x0a]));
}

#[test]
fn a_palette_named_pcx_is_a_palette() {
    let palette = hexcavate_samples::ta::pal(&std::array::from_fn(|index| [index as u8; 3]));
    assert_eq!(Format::detect("GUIPAL.PCX", &palette), Ok(Format::Pal));
    assert_eq!(Format::detect("damaged.pcx", &vec![7; 1024]), Ok(Format::Pcx));
}
