//! Clues, and bytes seen as pictures and geometry.

use hexcavate_engine::raw::{Seen, see};
use hexcavate_samples::j3d::{Texels, Texture};
use pollster::block_on;

use crate::mount;
use crate::round_trips::options;

#[test]
fn an_unknown_file_gives_its_strings_offsets_stride_and_byte_order() {
    let mut random = fastrand::Rng::with_seed(2);
    let records = (0..400_u32)
        .flat_map(|it| [it, 7, random.u32(..), 0, 0x3f80_0000].map(u32::to_be_bytes).concat());
    let head = [
        &b"ZORK"[..],
        &8040_u32.to_be_bytes(),
        &40_u32.to_be_bytes(),
        b"\0\0\0\x01hello world\0",
        &[0; 12],
    ]
    .concat();
    let file = Vec::from_iter(head.into_iter().chain(records));
    let noise = Vec::from_iter((0..1 << 20).map(|_| random.u8(..)));
    let explorer = mount(vec![("a/b/c.xyz", file), ("a/m.bmd", vec![]), ("noise.xyz", noise)]);
    let clues = block_on(explorer.clues("a/b/c.xyz")).unwrap();
    let spelt = |all: &[hexcavate_engine::clues::Clue]| {
        Vec::from_iter(all.iter().map(|it| format!("{} {}", it.span.start, it.text)))
    };
    assert_eq!(spelt(&clues.strings)[..2], ["0 ZORK", "16 hello world"]);
    assert_eq!(spelt(&clues.offsets)[..2], ["4 the file's size", "8 leads to 0x28"]);
    assert_eq!((spelt(&clues.strides), clues.is_big_endian), (vec!["0 20 bytes".into()], true));
    let noise = block_on(explorer.clues("noise.xyz")).unwrap();
    assert!(
        clues.entropy.iter().all(|&it| it < 5.)
            && noise.entropy.iter().all(|&it| it > 7.8)
            && noise.strides.is_empty()
    );
}

#[test]
fn bytes_are_seen_as_a_picture_whose_texels_lead_back() {
    let picture = |bytes: &[u8], query: &str| match see(
        &bytes.to_vec(),
        &options(&format!("as=picture&{query}")),
    )
    .unwrap()
    .0
    {
        Seen::Picture(own) => own,
        Seen::Model(_) => panic!(),
    };
    let bti = Texture::painted("", Texels::I8, [16, 8], |at| glam::vec4(at.x, 0., 0., 1.)).to_bti();
    let seen = picture(&bti, "from=0x20&across=16&texels=i8");
    // The fourth tile of 32 bytes, its second row of 8, and its third texel.
    let span = seen.span_of([10, 5]);
    assert_eq!(
        (seen.bitmap.height, span.start, seen.bitmap.rgba[4 * (5 * 16 + 10)]),
        (8, 0x20 + 96 + 8 + 2, bti[0x8a])
    );
    let seen = picture(
        &[0x10, 0x01, 63, 0, 0, 0, 32, 0],
        "across=2&down=2&texels=p4&palette=2&colors=vga",
    );
    assert_eq!(seen.bitmap.rgba[..8], [0, 130, 0, 255, 255, 0, 0, 255]);
    assert_eq!(seen.span_of([1, 1]).start, 1);
    for query in ["across=0", "across=99999", "from=8", "from=x", "texels=c8&palette=8"] {
        assert!(see(&vec![0; 8], &options(&format!("as=picture&{query}"))).is_err(), "{query}");
    }
}

#[test]
fn bytes_are_seen_as_points_and_triangles() {
    let corners = [[0, 0, 0, 99], [4, 0, 0, 99], [4, -2, 0, 99], [0, -2, 1, 99]]
        .map(|it| it.map(i16::to_be_bytes).concat());
    let bytes = [&corners.concat()[..], &[0, 1, 2, 3, 200]].concat();
    let model = |query: &str| match see(
        &bytes,
        &options(&format!("number=i16&endian=big&stride=8&count=4&{query}")),
    )
    .unwrap()
    .0
    {
        Seen::Model(own) => own,
        Seen::Picture(_) => panic!(),
    };
    let points = model("as=points");
    let bounds = points.bounds().unwrap();
    assert_eq!(
        (bounds.min.to_array(), bounds.max.to_array(), points.models[0].faces[2].record.start),
        ([0., -2., 0.], [4., 0., 1.], 16)
    );
    let strip = model("as=triangles&join=strip&indices=32&index=u8");
    assert_eq!(
        Vec::from_iter(strip.models[0].faces.iter().map(|it| (it.record.start, it.record.len))),
        [(32, 3), (33, 3)]
    );
}
