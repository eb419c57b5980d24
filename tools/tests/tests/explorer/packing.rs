//! The pieces of a ZIP. The browser tests put them together, and unzip that.

use std::io::Read;

use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Checksum, Member};
use hexcavate_samples::j3d::small_files;

use crate::{archive, ask, entries, mount, mount_all, open};

#[test]
fn a_loose_file_is_packed_even_where_another_sources_archive_hides_it() {
    let loose = entries(vec![("units/a.txt", b"loose".to_vec())]);
    let packed = entries(vec![("a.ufo", archive(&[("units/a.txt", "packed")]))]);
    let session = Session::new(mount_all(vec![loose, packed]));
    assert_eq!(open(&session, "units/a.txt").layers[0].size, "packed".len() as u64);
    let pack = |path: &str| {
        let (top, path, after) = (String::new(), path.into(), Checksum::default());
        ask!(session, Pack { top, path, converts: false, options: Default::default(), after })
    };
    assert_eq!(pack("").inside, ["a.ufo", "units/a.txt"]);
    let (mut text, file) = (String::new(), &pack("units/a.txt").files[0]);
    flate2::read::DeflateDecoder::new(&file.bytes[..]).read_to_string(&mut text).unwrap();
    assert_eq!(text, "loose");
}

#[test]
fn a_zip_past_4_gib_has_64_bit_offsets() {
    let member = |path: &str, size| Member {
        path: path.into(),
        checksum: Checksum { size, crc: 0 },
        deflated_size: size,
    };
    let session = Session::new(mount(vec![("a", Vec::new())]));
    let frame = ask!(session, FrameZip { members: vec![member("a", 5 << 30), member("b", 7)] });
    // A header is 30 bytes and the name. The sizes follow the data, in 24 bytes for a large file.
    assert_eq!(frame.gaps, [31, 31 + 24 + 31]);
    let offset_of_second = (31 + (5_u64 << 30) + 24).to_le_bytes();
    assert!(frame.bytes.windows(8).any(|bytes| bytes == offset_of_second));
}

#[test]
fn a_model_is_saved_with_every_animation_whichever_is_ticked_and_a_lost_one_is_named() {
    let small = |name| small_files().into_iter().find(|file| file.0 == name).unwrap().1;
    let (bend, hop) = (small("bend.bck"), small("hop.bca"));
    let cut = bend[..60].to_vec();
    let files =
        [("a.bmd", small("model.bmd")), ("bend.bck", bend), ("hop.bca", hop), ("cut.bck", cut)];
    let session = Session::new(mount(files.into()));
    for ticked in ["", "bend.bck", "/hop.bca"] {
        let options = [("anim".into(), ticked.into())].into();
        let saved = ask!(session, Export { path: "a.bmd".into(), options });
        let text = String::from_utf8_lossy(&saved.bytes);
        let counts =
            ["bend", "hop"].map(|name| text.matches(&format!("\"name\":\"{name}")).count());
        assert_eq!((counts, saved.notes.len()), ([1, 1], 1), "{ticked}");
        assert!(saved.notes[0].contains("cut.bck"));
    }
}
