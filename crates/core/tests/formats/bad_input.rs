use std::rc::Rc;

use hexcavate_core::ErrorKind::{self, Limit, Malformed, Unsupported};
use hexcavate_core::ta::{Gaf, Model};
use hexcavate_core::{Error, Format, Role, Span};
use hexcavate_samples::ta::{self, Frame, Hpi, Hpi2, Method, Piece, Primitive, Sequence};

use crate::pictures::{FRAME, one_frame};
use crate::{dissect, patched};

#[track_caller]
pub fn assert_error(error: &Error, kind: ErrorKind, words: &str) {
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "{:?} {error}",
        error.kind()
    );
}

#[track_caller]
fn assert_fault(format: Format, bytes: &[u8], kind: ErrorKind, words: &str) {
    let dissection = dissect(format, bytes);
    let fault = dissection.fault().expect("a fault");
    assert_error(fault, kind, words);
    let mark = dissection.fields().last().unwrap();
    assert_eq!((mark.role, Some(mark.span.start)), (Role::Fault, fault.offset()));
    assert!(!dissection.locate(Span::new(0, 1)).is_empty(), "the fields before it are kept");
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap())
}

#[test]
fn models_with_loops_and_absurd_counts() {
    let model = Piece::new("a").vertices([[0.; 3]]).child(Piece::new("b")).to_bytes();
    let child = word(&model, 48);
    let with = |at: u32, value| patched(model.clone(), at as usize, value);
    let fault =
        |bytes: Vec<u8>, words: &str| assert_fault(Format::ThreeDo, &bytes, Malformed, words);
    fault(with(child + 44, child), &format!("at {:#x}: sibling_offset leads back", child + 44));
    fault(with(child + 48, child), "in a loop");
    fault(with(4, i32::MAX as u32), "vertices needs 25769803764 bytes (2147483647 × 12)");
    fault(with(8, u32::MAX), "at 0x8: primitive_count is -1");
    fault(with(28, 0xffff), "at 0x1c: name_offset points to 0xffff, past the end");
}

#[test]
fn depth_is_limited_but_sibling_chains_are_not() {
    let nest = |depth| (1..depth).fold(Piece::new("p"), |inner, _| Piece::new("p").child(inner));
    assert_eq!(Model::parse(&nest(256).to_bytes()).unwrap().pieces.len(), 256);
    assert_fault(Format::ThreeDo, &nest(257).to_bytes(), Limit, "limit of 256");
    let chain = ta::model(&vec![Piece::new("p"); 50_000]);
    assert_eq!(Model::parse(&chain).unwrap().pieces.len(), 50_000);

    let path = format!("{}f", "d/".repeat(256));
    assert_fault(
        Format::Hpi,
        &Hpi::new().file(&path, "", Method::Stored).to_bytes(),
        Limit,
        "limit of 256",
    );
    assert_fault(
        Format::Hpi,
        &Hpi2::new().file(&path, "", Method::Stored).to_bytes(),
        Limit,
        "limit of 256",
    );
}

#[test]
fn faces_that_all_share_one_huge_corner_list() {
    let faces = (0..2000).fold(Piece::new("p"), |piece, _| piece.primitive(Primitive::bare([0])));
    let mut model = faces.to_bytes();
    let first = word(&model, 40) as usize;
    for face in 0..2000 {
        model = patched(patched(model, first + 32 * face + 4, 30_000), first + 32 * face + 12, 52);
    }
    assert_fault(Format::ThreeDo, &model, Limit, "16 times the file's size");
}

#[test]
fn archives_with_loops_and_absurd_counts() {
    let v1 = Hpi::new().file("d/f", "x", Method::Stored).to_bytes();
    // The root's record is at 20 and its first entry at 28.
    assert_fault(Format::Hpi, &patched(v1.clone(), 32, 20), Malformed, "at 0x20: this leads back");
    assert_fault(Format::Hpi, &patched(v1.clone(), 20, u32::MAX), Limit, "limit of 1000000");
    assert_fault(Format::Hpi, &patched(v1.clone(), 20, 999), Malformed, "entries needs 8991 bytes");
    assert_fault(Format::Hpi, &patched(v1, 4, word(b"BANK", 0)), Unsupported, "saved game");

    let v2 = Hpi2::new().file("d/f", "x", Method::Stored).to_bytes();
    let root = word(&v2, 8) as usize;
    assert_fault(Format::Hpi, &patched(v2.clone(), root + 4, 0), Malformed, "in a loop");
    assert_fault(Format::Hpi, &patched(v2.clone(), root + 16, u32::MAX), Limit, "limit of 1000000");

    // The same loop in a packed directory is placed at its chunk, which is appended here.
    let looped = &patched(v2.clone(), root + 4, 0)[root..][..word(&v2, 12) as usize];
    let packed = [patched(v2.clone(), 8, v2.len() as u32), ta::sqsh(looped, Method::Zlib, false)];
    let words = format!("at {:#x}: in the directory, at 0x0", v2.len());
    assert_fault(Format::Hpi, &packed.concat(), Malformed, &words);
}

#[test]
fn members_that_claim_too_much_or_are_damaged() {
    let read = |bytes: Vec<u8>| {
        let archive = Format::Hpi.open_archive(Rc::new(bytes)).unwrap();
        archive.contents(&archive.members[0]).and_then(|it| it.read_all().map(drop)).unwrap_err()
    };
    let v2 = Hpi2::new().file("f", [0; 100], Method::Zlib).to_bytes();
    let size = word(&v2, 8) as usize + 20 + 8;
    assert_error(&read(patched(v2.clone(), size, u32::MAX)), Limit, "limit of 1 GiB");
    assert_error(&read(patched(v2.clone(), size, 1 << 29)), Limit, "stored bytes encode");
    assert_error(&read(patched(v2.clone(), 32 + 15, 1)), Malformed, "at 0x2f: checksum is 1");
    assert_error(
        &read(patched(patched(v2, size, 50), 32 + 11, 50)),
        Malformed,
        "holds over 50 bytes",
    );
}

#[test]
fn a_cut_archive_says_so_and_keeps_its_earlier_members() {
    let whole = Hpi::new()
        .key(1)
        .file("a", "first", Method::Lz77)
        .file("b", "second", Method::Lz77)
        .to_bytes();
    let cut = whole[..whole.len() - 40].to_vec();
    assert_fault(Format::Hpi, &cut, Malformed, "payload needs");
    let archive = Format::Hpi.open_archive(Rc::new(cut)).unwrap();
    assert!(archive.warnings[0].message.contains("payload needs"));
    assert_eq!(*archive.contents(&archive.members[0]).unwrap().read_all().unwrap(), *b"first");
}

#[test]
fn pictures_that_ask_for_too_much() {
    assert_fault(
        Format::Gaf,
        &one_frame(65535, 65535, 1, &[0; 8]),
        Limit,
        "limit of 67108864 pixels",
    );
    assert_fault(
        Format::Gaf,
        &one_frame(8000, 8000, 0, &[0; 8]),
        Malformed,
        "pixels needs 64000000",
    );
    assert_fault(Format::Gaf, &one_frame(1, 1, 7, &[0]), Unsupported, "encoding is 7");
    let pcx = ta::pcx(1, 1, &[0], &[[0; 3]; 256]);
    assert_fault(
        Format::Pcx,
        &patched(patched(pcx, 8, 0x1000_1000), 66, 0x2000),
        Limit,
        "stored bytes",
    );

    let mut looped = one_frame(1, 1, 0, &(FRAME as u32).to_le_bytes());
    looped[FRAME + 10] = 1;
    assert_fault(Format::Gaf, &looped, Limit, "sub-frames loop");

    // Each of four levels names the next 255 times, which would make 255⁴ parts.
    let mut fan = one_frame(0, 0, 0, &[])[..FRAME].to_vec();
    for level in 0..5 {
        let table = fan.len() as u32 + 24;
        fan.extend(
            [0, 0, if level < 4 { 255 << 16 } else { 0 }, 0, table, 0]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        fan.extend((table + 4 * 255).to_le_bytes().repeat(255));
    }
    assert_fault(Format::Gaf, &fan, Limit, "16 times the file's size");
}

#[test]
fn one_frame_repeated_without_end_is_refused() {
    let mut frames = vec![Frame::raw(0, 0, []); 100];
    frames[0] = Frame::composite(1024, 1024, [Frame::raw(0, 0, [])]);
    let mut bytes = ta::gaf(&[Sequence::new("s", frames)]);
    for slot in 1..100 {
        bytes.copy_within(56..60, 56 + 8 * slot);
    }
    let gaf = Gaf::parse(&bytes).unwrap();
    assert_error(&gaf.frames(&bytes, &gaf.sequences[0]).unwrap_err(), Limit, "67108864 pixels");
}

#[test]
fn a_key_of_0xff_scrambles_nothing_unless_the_packer_thought_it_did() {
    let packer = Hpi::new().file("f", "words", Method::Lz77);
    for bytes in [patched(packer.to_bytes(), 12, 0xff), packer.key(0xff).to_bytes()] {
        assert_eq!(dissect(Format::Hpi, &bytes).unclaimed(), []);
        let archive = Format::Hpi.open_archive(Rc::new(bytes)).unwrap();
        assert_eq!(*archive.contents(&archive.members[0]).unwrap().read_all().unwrap(), *b"words");
    }
}
