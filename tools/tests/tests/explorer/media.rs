//! WAV sounds and JPEG pictures.

use hexcavate_document::View as Content;
use hexcavate_samples::ta::damaged;
use hexcavate_samples::wav;
use hexcavate_scene::Options;
use image::{ExtendedColorType, codecs::jpeg::JpegEncoder};
use pollster::block_on;

use crate::mount;

fn info(name: &str, bytes: &[u8]) -> hexcavate_core::Result<serde_json::Value> {
    crate::info_of(&mount(vec![(name, bytes.to_vec())]), name)
}

fn unclaimed(name: &str, bytes: &[u8]) -> usize {
    let layer = block_on(mount(vec![(name, bytes.to_vec())]).layer(name, "decoded")).unwrap();
    layer.dissect().unclaimed().len()
}

#[test]
fn a_sounds_figures_come_from_its_chunks_in_any_order() {
    // A chunk of odd size with its padding, and then stereo of 8 bits at 4 Hz: 12 bytes are 1.5 s.
    let bytes = b"RIFF\x3c\0\0\0WAVELIST\x03\0\0\0abc\0data\x0c\0\0\0twelve bytes\
        fmt \x10\0\0\0\x01\0\x02\0\x04\0\0\0\x08\0\0\0\x02\0\x08\0";
    let sound = info("a.wav", bytes).unwrap();
    let figures = ["encoding", "channels", "sample_rate", "bits_per_sample", "seconds"]
        .map(|key| &sound[key]);
    assert_eq!(serde_json::json!(figures), serde_json::json!(["PCM", 2, 4, 8, 1.5]));
    assert_eq!(unclaimed("a.wav", bytes), 0);
}

#[test]
fn a_cut_sound_plays_as_far_as_it_goes() {
    let bytes = wav(100, &[0; 100]);
    let half = info("a.wav", &bytes[..44 + 100]).unwrap();
    assert_eq!(half["seconds"], 0.5);
    assert!(
        crate::warnings(&half)[0].contains("100 of its 200 bytes"),
        "{:?}",
        crate::warnings(&half)
    );
    let error = info("a.wav", &bytes[..36]).unwrap_err();
    assert_eq!(error.to_string(), "m0/a.wav at 0x24: there is no data chunk");
    assert!(
        (0..300).filter(|&seed| info("a.wav", &damaged(&bytes[..50], seed)).is_err()).count() > 10
    );
}

#[test]
fn a_jpeg_is_a_picture_whose_bytes_are_all_explained() {
    let mut bytes = Vec::new();
    let pixels = [200, 100, 30].repeat(24 * 8);
    JpegEncoder::new(&mut bytes).encode(&pixels, 24, 8, ExtendedColorType::Rgb8).unwrap();
    let asset = block_on(mount(vec![("a.jpg", bytes.clone())]).load("a.jpg", &Options::new()));
    let Content::Pictures(gallery) = asset.unwrap().view else { panic!("not a picture") };
    let picture = (gallery.decode)(0).unwrap().remove(0).bitmap;
    assert_eq!((picture.width, picture.height), (24, 8));
    assert!(
        picture.rgba.iter().zip([200, 100, 30, 255]).all(|(it, wanted)| it.abs_diff(wanted) < 4)
    );
    assert_eq!(unclaimed("a.jpg", &bytes), 0);
    assert_eq!(info("a.jpg", &bytes[..40]).unwrap_err().file(), Some("m0/a.jpg"));
}
