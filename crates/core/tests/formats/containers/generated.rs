use std::collections::BTreeMap;
use std::rc::Rc;

use fastrand::Rng;
use hexcavate_core::gc::{Compression, DiscHeader, Dol};
use hexcavate_core::{Format, Source, Span};
use hexcavate_samples::gc;

use super::{Files, disc, few_files, files_of, open, word};
use crate::dissect;

/// They span several chunks, and the last is one that a CISO leaves out.
fn large_files() -> Files {
    let noise = std::iter::repeat_with({
        let mut rng = Rng::with_seed(1);
        move || rng.u8(..)
    });
    let more =
        [("noise".into(), noise.take(150_001).collect()), ("zeros".into(), vec![0; 140_000])];
    [few_files(), more.into()].concat()
}

#[test]
fn every_encoding_holds_what_the_extracted_folder_does() {
    let disc = disc(large_files());
    let extracted = BTreeMap::from_iter(disc.extracted());
    for (format, bytes) in [
        (Format::Gcm, disc.iso()),
        (Format::Ciso, disc.ciso()),
        (Format::Gcz, disc.gcz()),
        (Format::Rvz, disc.rvz()),
    ] {
        assert_eq!(Format::detect("game.bin", &bytes), Ok(format));
        assert!(files_of(&open("", &bytes).unwrap()).unwrap() == extracted, "{format:?}");
    }
    let header = DiscHeader::parse(&extracted["sys/boot.bin"]).unwrap();
    assert_eq!((&*header.game_code, &*header.title, header.is_wii), ("GHXJ99", "発掘", false));
}

#[test]
fn the_files_of_sys_are_dissected_alone_as_they_are_in_the_image() {
    let disc = disc(few_files());
    let image = dissect(Format::Gcm, &disc.iso());
    let parts: Vec<_> = image.fields().iter().map(|field| field.name).collect();
    assert_eq!(parts, ["header", "bi2", "apploader", "dol", "fst", "contents"]);
    let formats = [Format::DiscHeader, Format::Bi2, Format::Apploader, Format::Dol, Format::Fst];
    for (((path, bytes), format), part) in disc.extracted().iter().zip(formats).zip(image.fields())
    {
        assert_eq!(Format::detect(&path["sys/".len()..], bytes), Ok(format));
        let alone = dissect(format, bytes);
        assert_eq!((alone.fault(), alone.unclaimed()), (None, vec![]), "{path}");
        assert_eq!(part.span.len, bytes.size(), "{path}");
        for offset in 0..bytes.size().min(0x440) {
            let inside = image.locate(Span::new(part.span.start + offset, 1)).pop().unwrap().1;
            let outside = alone.locate(Span::new(offset, 1)).pop().unwrap().1;
            assert_eq!((inside.name, inside.value), (outside.name, outside.value));
        }
    }
}

#[test]
fn an_nkit_image_mounts_and_shows_its_mark() {
    let bytes = disc(few_files()).nkit_iso();
    assert_eq!(
        files_of(&open("a.nkit.iso", &bytes).unwrap()).unwrap()["files/b/c/表.bin"],
        [7; 40]
    );
    let way = dissect(Format::Gcm, &bytes).locate(Span::new(0x210, 4));
    let names: Vec<_> = way.iter().map(|(_, field)| field.name).collect();
    assert_eq!(names, ["header", "nkit", "original_size"]);
}

#[test]
fn a_wii_rvz_shows_its_game_at_the_top_and_its_update_beside_it() {
    let bytes = disc(large_files()).wii_rvz(&disc(vec![("ios.wad".into(), vec![9; 70_000])]));
    let archive = open("", &bytes).unwrap();
    assert_eq!(archive.warnings, []);
    let files = files_of(&archive).unwrap();
    for (path, bytes) in large_files() {
        assert!(files[&format!("files/{path}")] == bytes, "{path}");
    }
    assert!(files["UPDATE/files/ios.wad"] == [9; 70_000]);
    assert_eq!(files["sys/main.dol"], disc(vec![]).dol);
    assert!(DiscHeader::parse(&files["sys/boot.bin"]).unwrap().is_wii);
    assert_eq!(files.len(), 5 + 5 + 5 + 1);

    let outer = files["sys/boot.bin"][..0x100].to_vec();
    assert_eq!(Format::detect("header.bin", &outer), Ok(Format::DiscHeader));
    assert_eq!(dissect(Format::DiscHeader, &outer).fault(), None);
}

#[test]
fn a_dol_maps_addresses_to_offsets() {
    let bytes = gc::dol(&[(0x8040_0000, vec![1; 64]), (0x8030_0000, vec![2; 32])]);
    let dol = Dol::parse(&bytes).unwrap();
    let sections: Vec<_> =
        dol.sections.iter().map(|it| (it.is_code, it.address, it.span)).collect();
    let data =
        [(false, 0x8040_0000, Span::new(0x120, 64)), (false, 0x8030_0000, Span::new(0x160, 32))];
    assert_eq!((sections[0].0, &sections[1..]), (true, &data[..]));
    let offsets = [0x8040_003f, 0x8040_0040, 0x8030_0000, 0x802f_ffff, u32::MAX];
    assert_eq!(offsets.map(|it| dol.offset_of(it)), [Some(0x15f), None, Some(0x160), None, None]);
}

#[test]
fn a_folder_named_dot_is_no_part_of_a_path() {
    let bytes = gc::u8_archive(&[("./a/b".into(), vec![1]), ("./c".into(), vec![2])]);
    assert!(files_of(&open("", &bytes).unwrap()).unwrap().keys().eq(["a/b", "c"]));
}

#[test]
fn a_little_endian_rarc_holds_the_same_files() {
    let big = gc::rarc("root", &few_files());
    let mut little = big.clone();
    let mut swap = |mut at: usize, widths: &[usize]| {
        for width in widths {
            little[at..at + width].reverse();
            at += width;
        }
    };
    swap(0, &[4; 14]);
    (0..word(&big, 0x20)).for_each(|node| swap(0x40 + 16 * node, &[4, 4, 2, 2, 4]));
    let entries = 0x20 + word(&big, 0x2c);
    (0..word(&big, 0x28)).for_each(|entry| swap(entries + 20 * entry, &[2, 2, 4, 4, 4]));
    assert_eq!(files_of(&open("", &little).unwrap()), Ok(BTreeMap::from_iter(few_files())));
}

/// Every short distance with every length, since the decoder has a way for each kind of overlap.
#[test]
fn copies_repeat_what_lies_behind_them() {
    for distance in 1..=40_usize {
        for len in 3..=273_usize {
            let mut expected: Vec<u8> = (0..40).collect();
            (0..len).for_each(|_| expected.push(expected[expected.len() - distance]));
            let mut stream =
                [*b"Yaz0", (40 + len as u32 + 1).to_be_bytes(), [0; 4], [0; 4]].concat();
            expected[..40].chunks(8).for_each(|eight| stream.extend([&[0xff], eight].concat()));
            stream.extend(match len {
                ..18 => vec![0x40, (len as u8 - 2) << 4, distance as u8 - 1, 0xaa],
                _ => vec![0x40, 0, distance as u8 - 1, (len - 18) as u8, 0xaa],
            });
            expected.push(0xaa);
            assert_eq!(Compression::Yaz0.decompress(&stream), Ok(expected), "{len} at {distance}");
        }
    }
}

#[test]
fn any_stretch_of_a_stream_reads_the_same_in_any_order() {
    let rng = &mut Rng::with_seed(2);
    for size in [0, 1, 8, 9, 5000, 100_000] {
        let values = rng.u8(2..20);
        let data: Vec<u8> = (0..size).map(|_| rng.u8(..values)).collect();
        for (compression, stream) in
            [(Compression::Yaz0, gc::yaz0(&data)), (Compression::Yay0, gc::yay0(&data))]
        {
            assert!(compression.decompress(&stream).unwrap() == data);
            let decoded = compression.open(Rc::new(stream)).unwrap();
            for reach in (0..18).map(|bits| size.min(1 << bits)) {
                let (start, len) = (rng.usize(..=reach), rng.usize(..100));
                let read = decoded.read(Span::new(start as u64, len as u64)).unwrap();
                assert_eq!(*read, data[start..size.min(start + len)]);
            }
        }
    }
}
