//! What a program outside the project would do.

use std::collections::HashSet;
use std::rc::Rc;

use hexcavate_core::*;
use hexcavate_samples::gc::{rarc, yaz0};

#[test]
fn every_format_has_an_id_of_its_own() {
    let ids: HashSet<_> = Format::all().map(Format::id).collect();
    assert_eq!(ids.len(), Format::all().count());
    assert!(ids.contains("3do") && ids.contains("unknown"));
}

#[test]
fn an_asset_is_reached_through_compression_and_archives() {
    let model = hexcavate_samples::j3d::small_model().to_bytes();
    let stored = rarc("top", &[("bmd/m.bmd.szs".into(), yaz0(&model))]);
    let outer = Asset::new("a.szs", Rc::new(yaz0(&stored))).unwrap();
    let asset = outer.member("BMD/m.bmd.szs").unwrap();
    assert_eq!((outer.format(), asset.format()), (Format::Rarc, Format::Bmd));
    assert_eq!(asset.dissect().size(), model.len() as u64);
    assert!(!asset.parse::<j3d::Model>().unwrap().shapes.is_empty());
    let error = asset.parse::<ta::Model>().unwrap_err();
    assert_eq!((error.kind(), error.file()), (ErrorKind::Unsupported, Some("m.bmd.szs")));
    assert_eq!(outer.member("m.bmd").err().unwrap().kind(), ErrorKind::NotFound);
}

#[test]
fn a_rarc_member_has_its_id_and_flags() {
    let mut stored = rarc("top", &[("a.txt".into(), b"a".to_vec())]);
    let entry = 32 + u32::from_be_bytes(stored[44..48].try_into().unwrap()) as usize;
    stored[entry..entry + 2].copy_from_slice(&[0x12, 0x34]);
    stored[entry + 4] = 0x21;
    let member = Format::Rarc.open_archive(Rc::new(stored)).unwrap().members.remove(0);
    assert_eq!((&*member.name, member.id, member.flags), ("a.txt", Some(0x1234), Some(0x21)));
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn a_file_on_disk_is_a_source() {
    let file = FileSource::open(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")).unwrap();
    assert_eq!(*file.read(Span::new(1, 7)).unwrap(), *b"package");
    let error = Asset::open("absent.3do").err().unwrap();
    assert_eq!((error.kind(), error.file()), (ErrorKind::NotFound, Some("absent.3do")));
}

#[test]
fn fields_know_their_encoding_and_take_names_made_at_run_time() {
    let dissection = Dissection::of(Rc::new(*b"\0\x01\x80\0\x83\x5c\0\xe9\0\x01\x02"), |r| {
        let r = &mut r.with_byte_order(ByteOrder::Big).with_text_encoding(TextEncoding::SHIFT_JIS);
        r.fixed("scale")?;
        let name = r.cstr("name")?;
        r.cstr("western")?;
        r.list("items", 1, 2, |r| r.u8("a").and(r.u8("b")).map(drop))?;
        r.rename(|| name);
        Ok(())
    });
    let [scale, name, western, items] = dissection.fields() else { panic!() };
    assert_eq!(scale.value, Value::Float(1.5));
    assert_eq!(scale.encoding, Encoding::Fixed { order: ByteOrder::Big, fraction_bits: 16 });
    assert_eq!(name.encoding, Encoding::Terminated(TextEncoding::SHIFT_JIS));
    assert_eq!(western.encoding, Encoding::Terminated(TextEncoding::WINDOWS_1252));
    assert_eq!(dissection.children(items, 0..1)[0].label(), "ソ[0]");
}

#[test]
fn items_of_no_bytes_are_an_error() {
    assert!(Reader::new(b"a").array("items", u64::MAX, 0, |_| Ok(())).is_err());
    assert!(Reader::new(b"a").run("items", |_| Ok(()), drop).is_err());
}

#[test]
fn the_shared_sort_agrees_with_the_standard_one() {
    use hexcavate_core::SortOnKey;
    for len in 0..200_u32 {
        let mut ours: Vec<_> = (0..len).map(|at| (at * (at + len) % 13, at)).collect();
        let mut theirs = ours.clone();
        ours.sort_on_key(|item| item.0);
        theirs.sort_by_key(|item| item.0);
        assert_eq!(ours, theirs);
    }
}
