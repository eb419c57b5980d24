use hexcavate_core::{ErrorKind, Picture};
use png::{BitDepth, ColorType};

fn png(info: png::Info<'_>, rows: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut writer = png::Encoder::with_info(&mut out, info).unwrap().write_header().unwrap();
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(rows, 1);
    writer.write_chunk(png::chunk::IDAT, &packed).unwrap();
    drop(writer);
    out
}

#[test]
fn every_colour_type_and_depth_is_read() {
    use {BitDepth::*, ColorType::*};
    #[rustfmt::skip]
    let cases: [(_, _, &[u8], &[u8], _); 12] = [
        // A type, a depth, the row, tRNS, and the two pixels.
        (Grayscale, One, &[0x40], &[], [[0, 0, 0, 255], [255; 4]]),
        (Grayscale, Two, &[0x60], &[0, 2], [[85, 85, 85, 255], [170, 170, 170, 0]]),
        (Grayscale, Four, &[0x1f], &[], [[17, 17, 17, 255], [255; 4]]),
        (Grayscale, Sixteen, &[1, 0xff, 9, 9], &[9, 9], [[2, 2, 2, 255], [9, 9, 9, 0]]),
        (GrayscaleAlpha, Eight, &[1, 2, 3, 4], &[], [[1, 1, 1, 2], [3, 3, 3, 4]]),
        (GrayscaleAlpha, Sixteen, &[1, 1, 2, 2, 3, 3, 4, 4], &[], [[1, 1, 1, 2], [3, 3, 3, 4]]),
        (Indexed, One, &[0x80], &[], [[4, 5, 6, 255], [1, 2, 3, 255]]),
        (Indexed, Eight, &[0, 1], &[7], [[1, 2, 3, 7], [4, 5, 6, 255]]),
        (Rgb, Eight, &[1, 2, 3, 4, 5, 6], &[0, 4, 0, 5, 0, 6], [[1, 2, 3, 255], [4, 5, 6, 0]]),
        (Rgb, Sixteen, &[1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6], &[], [[1, 2, 3, 255], [4, 5, 6, 255]]),
        (Rgba, Eight, &[1, 2, 3, 4, 5, 6, 7, 8], &[], [[1, 2, 3, 4], [5, 6, 7, 8]]),
        (Rgba, Sixteen, &[255; 16], &[], [[255; 4]; 2]),
    ];
    for (colour, depth, row, clear, pixels) in cases {
        let mut info = png::Info::with_size(2, 1);
        (info.color_type, info.bit_depth) = (colour, depth);
        info.palette = (colour == Indexed).then(|| vec![1, 2, 3, 4, 5, 6].into());
        info.trns = (!clear.is_empty()).then(|| clear.into());
        let read = Picture::from_png(&png(info, &[&[0], row].concat()), 2).unwrap();
        assert_eq!(read.rgba(), pixels.as_flattened(), "{colour:?} {depth:?}");
    }
}

#[test]
fn an_interlaced_picture_is_put_in_order() {
    let mut info = png::Info::with_size(2, 2);
    info.interlaced = true;
    // Passes 1, 6 and 7, each with its filter.
    let read = Picture::from_png(&png(info, &[0, 10, 0, 20, 0, 30, 40]), 2).unwrap();
    assert!(read.rgba().iter().step_by(4).eq(&[10, 20, 30, 40]));
}

#[test]
fn what_cannot_be_used_is_refused_with_its_cause() {
    let huge = Picture::from_png(&png(png::Info::with_size(60_000, 3), &[]), 1024).unwrap_err();
    assert!(huge.kind() == ErrorKind::Limit && huge.cause().contains("60000×3"), "{huge}");
    assert!(Picture::from_png(b"GIF89a", 9).unwrap_err().cause().contains("not a PNG"));
    let whole = png(png::Info::with_size(1, 1), &[0, 7]);
    // The last chunks hold only checksums.
    (0..whole.len() - 24).for_each(|len| assert!(Picture::from_png(&whole[..len], 9).is_err()));
}
