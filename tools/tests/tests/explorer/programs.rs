//! DOL and REL files, and their symbol maps.

use hexcavate_protocol::Session;
use hexcavate_samples::code::map;

use crate::{ask, exported, info_of, media_folder, mount_owned};

#[test]
fn a_module_is_named_from_its_own_map_and_the_main_programs() {
    let listing =
        String::from_utf8(exported(&mount_owned(media_folder()), "files/rel/koi.rel", "")).unwrap();
    let lines = Vec::from_iter(listing.lines().filter_map(|it| Some(it.split_once("*/ ")?.1)));
    assert_eq!(
        lines,
        [
            "lis r3, Koi::count@ha",
            "addi r3, r3, Koi::count@l",
            "bl __start",
            "blr",
            ".4byte 0x0000002a"
        ]
    );
}

#[test]
fn a_program_takes_the_map_that_fits_and_goes_to_an_address_or_a_name() {
    let mut files = media_folder();
    // Larger, and of another build: its functions end past the code.
    files.push(("files/debug.map".into(), map(&[(".text", &[(0x8000_3100, 0x400, "wrong"); 40])])));
    let session = Session::new(mount_owned(files.clone()));
    let go = |place: &str| {
        ask!(session, Code { path: "sys/main.dol".into(), offset: 0, place: Some(place.into()) })
    };
    for place in ["80003104", " 0x8000_3104", "koi::swim", "swim__3KoiFf"] {
        assert_eq!(go(place).unwrap().offset, 0x104, "{place}");
    }
    assert_eq!(go("ripple").unwrap().lines[1].label, "Koi::swim(float)");
    assert!(go("80400000").is_none() && go("wrong").is_none() && go("spare").is_none());
    files.retain(|it| it.0 != "files/map/main.map");
    assert_eq!(info_of(&mount_owned(files), "sys/main.dol").unwrap()["symbols"], 0);
}

#[test]
fn maps_are_read_with_or_without_offsets_in_the_file() {
    let text = ".text section layout\n  00000000 000020 80003100 00000100  1 .text \ta.o\n  \
        00000000 000010 80003100 00000100  4 first \ta.o\n  00000008 000000 80003108 inner (entry of first) \ta.o\n\
        80003110 00000010 80003110 0 dolphins\n";
    let symbols = hexcavate_core::code::SymbolMap::parse(text.as_bytes()).symbols;
    let found = Vec::from_iter(symbols.iter().map(|it| (&*it.name, it.address, it.size)));
    assert_eq!(
        found,
        [("first", 0x8000_3100, 16), ("inner", 0x8000_3108, 0), ("dolphins", 0x8000_3110, 16)]
    );
}
