use std::rc::Rc;

use hexcavate_core::ErrorKind::{self, Limit, Malformed, Unsupported};
use hexcavate_core::gc::Compression;
use hexcavate_core::{Format, Span};
use hexcavate_samples::gc;

use super::{disc, few_files, files_of, open, with_word, word};
use crate::bad_input::assert_error;
use crate::{dissect, patched};

/// Opening fails, and the dissection ends with the same fault.
#[track_caller]
fn assert_refused(name: &str, bytes: &[u8], kind: ErrorKind, words: &str) {
    let error = open(name, bytes).err().expect("an error");
    assert_error(&error, kind, words);
    let format = Format::detect(name, &bytes.to_vec()).unwrap();
    assert_eq!(dissect(format, bytes).fault(), Some(&error));
}

#[test]
fn streams_that_promise_too_much_or_reach_too_far() {
    let fault = |bytes: &[u8]| Compression::Yaz0.decompress(&bytes.to_vec()).unwrap_err();
    let stream = b"Yaz0\0\0\0\x06\0\0\0\0\0\0\0\0\xc0ab\x20\x01";
    assert_error(&fault(&with_word(stream, 4, 1 << 31)), Limit, "at 0x4: 2147483648 bytes");
    assert_error(&fault(&with_word(stream, 4, 88 * 21 + 1)), Limit, "21 stored bytes");
    assert_error(&fault(&with_word(stream, 4, 7)), Malformed, "at 0x15: the stream is cut short");
    let far = [&stream[..20], &[2]].concat();
    assert_error(&fault(&far), Malformed, "at 0x13: a copy reaches 3 bytes back, but only 2");
    let far = b"Yay0\0\0\0\x04\0\0\0\x14\0\0\0\x16\x80\0\0\0\x10\x01a".to_vec();
    assert_error(&Compression::Yay0.decompress(&far).unwrap_err(), Malformed, "at 0x14: a copy");
}

#[test]
fn the_start_of_a_cut_stream_can_still_be_read() {
    let data: Vec<u8> = (0..20_000_u32).flat_map(u32::to_le_bytes).collect();
    let stream = gc::yaz0(&data);
    let decoded = Compression::Yaz0.open(Rc::new(stream[..stream.len() / 2].to_vec())).unwrap();
    assert_error(&decoded.read_all().unwrap_err(), Malformed, "cut short");
    assert!(*decoded.read(Span::new(0, 30_000)).unwrap() == data[..30_000]);
}

#[test]
fn rarcs_with_loops_and_absurd_counts() {
    let rarc = gc::rarc("root", &few_files());
    let folder = 0x20 + word(&rarc, 0x2c) + 20;
    let refused = |at, value, kind, words| {
        assert_refused("a.arc", &with_word(&rarc, at, value), kind, words);
    };
    refused(folder + 8, 0, Malformed, "form a loop: node 0");
    refused(folder + 8, 3, Malformed, "no node 3, only 3");
    refused(folder + 4, 0x02ff_ffff, Malformed, "name_offset is 0xffffff");
    refused(0x20, 0, Malformed, "no node 0");
    refused(0x28, 1_000_001, Limit, "at 0x28: 1000001 entries");
    refused(0x28, 1_000_000, Malformed, "entries needs 20000000 bytes");
    refused(0x4c, 0xffff_ffff, Malformed, "node 0 has 4 entries from 4294967295 on");
}

#[test]
fn file_tables_with_bad_ends_and_endless_depth() {
    let u8 = gc::u8_archive(&few_files());
    let end_of_b = 0x20 + 2 * 12 + 8;
    assert_refused("", &with_word(&u8, end_of_b, 2), Malformed, "\"b\" ends at entry 2");
    assert_refused("", &with_word(&u8, end_of_b, 7), Malformed, "not between 3 and 6");
    assert_refused("", &with_word(&u8, 0x28, usize::MAX), Limit, "over the limit of 1000000");
    let deep = |depth| [("a/".repeat(depth) + "file", vec![1])];
    for write in [gc::u8_archive, |files: &[_]| gc::rarc("root", files)] {
        assert!(open("", &write(&deep(255))).is_ok());
        assert_refused("", &write(&deep(257)), Limit, "deeper than the limit of 256");
    }
}

#[test]
fn entries_that_all_share_one_long_name() {
    let mut files = vec![("n".repeat(60_000), vec![])];
    files.extend((0..100).map(|index| (index.to_string(), vec![])));
    let shared = |bytes: Vec<u8>, entry: usize| with_word(&bytes, 0x20 + 12 * entry, 1);
    assert_refused("", &(2..102).fold(gc::u8_archive(&files), shared), Limit, "16 times");
}

#[test]
fn other_programs_files_are_named() {
    for (name, head, words) in [
        ("a.arc", &b"SARC\0\x14\xfe\xff"[..], "seems to be a Wii U SARC archive"),
        ("a", b"NARC\xfe\xff\0\x01", "seems to be a Nintendo DS NARC"),
        ("A.ARC", b"ARC\0\x07\0", "Capcom"),
        ("a.arc", b"\x1a\x08README", "SEA's ARC"),
        ("a.arc", b"\x01\x02\x03\x04", "not a RARC or U8 archive: it begins with \"\\x01"),
        ("a.ciso", b"CISO\x18\0\0\0", "PSP"),
        ("a.bin", b"\xae\x0f\x38\xa2", "TGC"),
    ] {
        assert_refused(name, &[head, &[0; 64]].concat(), Unsupported, words);
    }
    assert_refused("a.iso", &[0; 0x1000], Malformed, "at 0x1c: this is not a GameCube or Wii disc");
    for text in ["Yaz0 is a format\n", "RARC notes\n", "CISO notes\n"] {
        assert_eq!(Format::detect("notes", &text.as_bytes().to_vec()), Ok(Format::Text));
    }
}

#[test]
fn an_encrypted_wii_image_says_how_to_convert_it() {
    let disc = disc(few_files());
    let iso = disc.wii_partition();
    let ciso = with_word(&disc.ciso(), 0x8018, 0x5d1c_9ea3);
    let wbfs = [&b"WBFS\0\0\x10\0\x09\x15\x01\0"[..], &[0; 500]].concat();
    for bytes in [&iso[..], &iso[..0x100], &ciso, &wbfs] {
        assert_refused("", bytes, Unsupported, "encrypted. Convert it to RVZ");
    }
    let nkit = with_word(&iso, 0x200, u32::from_be_bytes(*b"NKIT") as usize);
    assert_refused("", &nkit, Unsupported, "Restore it to ISO with NKit");
}

#[test]
fn a_disc_mounts_without_its_executable_or_its_end() {
    let iso = disc(few_files()).iso();
    let archive = open("", &with_word(&iso, 0x420, 0x7fff_0000)).unwrap();
    assert!(archive.warnings[0].to_string().contains("dol_offset points to 0x7fff0000"));
    assert_eq!(files_of(&archive).unwrap().len(), 4 + 3);

    let last = iso.iter().rposition(|&byte| byte == 7).unwrap();
    let archive = open("", &iso[..last]).unwrap();
    assert!(archive.warnings[0].message.contains("ends before all of \"表.bin\""));
    let opens = |member| archive.contents(member).is_ok();
    assert_eq!(archive.members.iter().filter(|member| !opens(member)).count(), 1);
}

#[test]
fn containers_with_absurd_blocks_or_damaged_ones() {
    let disc = disc(few_files());
    let (gcz, rvz) = (disc.gcz(), disc.rvz());
    assert_refused("", &patched(disc.ciso(), 4, u32::MAX), Limit, "256 MiB");
    assert_refused("", &patched(gcz.clone(), 0x18, 0), Malformed, "at 0x18");
    assert_refused("", &patched(gcz.clone(), 0x14, 1), Malformed, "cannot hold");
    assert_refused("", &patched(gcz, 0x40, 0), Malformed, "at 0x2c: block 0: its checksum");
    assert_refused("", &with_word(&rvz, 0x54, 1 << 30), Limit, "256 MiB");
    assert_refused("", &with_word(&rvz, 0x4c, 9), Unsupported, "method 9");
    assert_refused("", &with_word(&rvz, 0x10c, 1 << 30), Limit, "entries");
    assert_refused("", &with_word(&rvz, 0x124, 1 << 20), Malformed, "at 0x124: group 0");
}
