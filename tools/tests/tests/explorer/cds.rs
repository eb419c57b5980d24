//! CDs in the tree: as folders, through cue sheets, and as the top of a source.

use hexcavate_core::ErrorKind;
use hexcavate_engine::Explorer;
use hexcavate_samples::cd::{bin, cue, iso};
use pollster::block_on;

use crate::{archive, entries, mount, mount_all};

fn disc() -> Vec<u8> {
    let packed = |text| archive(&[("units/x.fbi", text)]);
    let files =
        [("a.hpi", packed("hpi")), ("b.ufo", packed("ufo")), ("Extras/c.ufo", packed("extra"))];
    iso("GAME", &files.map(|(path, bytes)| (path.to_owned(), bytes)))
}

pub fn text(explorer: &Explorer, path: &str) -> String {
    let file = block_on(explorer.open(path)).unwrap();
    String::from_utf8(file.contents.read_all().unwrap().into()).unwrap()
}

#[test]
fn archives_on_a_cd_are_merged_as_in_a_folder() {
    let sheet = cue("game.BIN").into();
    let explorer =
        mount(vec![("game.iso", disc()), ("game.bin", bin(&disc())), ("other.cue", sheet)]);
    for name in ["game.iso", "game.bin", "other.cue"] {
        assert_eq!(text(&explorer, &format!("{name}/units/x.fbi")), "ufo");
        assert_eq!(text(&explorer, &format!("{name}/a.hpi/units/x.fbi")), "hpi");
        assert_eq!(text(&explorer, &format!("{name}/extras/units/x.fbi")), "extra");
    }
}

#[test]
fn a_cd_that_is_opened_alone_is_the_top_of_its_source() {
    let after_a_pause = [vec![0; 150 * 2352], bin(&disc())].concat();
    let late = cue("g.bin").replace("00:00:00", "00:02:00");
    for files in [
        vec![("g.iso", disc())],
        vec![("g.bin", bin(&disc()))],
        vec![("g.bin", bin(&disc())), ("g.cue", cue("stale.bin").into()), ("2.wav", vec![])],
        vec![("g.bin", after_a_pause), ("g.cue", late.into())],
    ] {
        let explorer = mount(files);
        assert_eq!(text(&explorer, "units/x.fbi"), "ufo");
        // As in a link that was made in a folder of discs.
        assert_eq!(text(&explorer, "discs/other.iso/units/x.fbi"), "ufo");
    }
}

#[test]
fn a_cd_only_fills_the_gaps_of_an_installed_game() {
    let installed = || entries(vec![("t.hpi", archive(&[("units/x.fbi", "installed")]))]);
    let cd = || entries(vec![("g.iso", disc())]);
    for explorer in [vec![installed(), cd()], vec![cd(), installed()]].map(mount_all) {
        assert_eq!(text(&explorer, "units/x.fbi"), "installed");
        assert_eq!(text(&explorer, "extras/units/x.fbi"), "extra");
    }
}

#[test]
fn a_cue_sheet_alone_names_the_image_that_it_needs() {
    let explorer = mount(vec![("g.cue", cue("Disc 1.bin").into())]);
    let error = block_on(explorer.find("g.cue/units")).err().unwrap();
    assert_eq!((error.kind(), error.file()), (ErrorKind::NotFound, Some("m0/g.cue")));
    assert!(error.cause().contains("\"Disc 1.bin\""), "{error}");
}
