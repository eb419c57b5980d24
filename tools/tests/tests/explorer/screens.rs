//! Messages, fonts, layouts and the pictures round them.

use std::rc::Rc;

use hexcavate_core::screen::Messages;
use hexcavate_document::{Incoming, Purpose, Sort};
use hexcavate_engine::Explorer;
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::View;
use hexcavate_samples::disc::media::{self, glow};
use hexcavate_samples::screen::{Pane, bfn, blo, bmg, tpl};
use hexcavate_samples::small_tables;
use hexcavate_scene::png;
use image::RgbaImage;
use pollster::block_on;

use crate::{ask, exported, info_of, media_folder, mount, mount_owned, open, options};

fn imported(
    explorer: &Explorer,
    path: &str,
    query: &str,
    (name, bytes): (&str, Vec<u8>),
) -> Result<Vec<u8>, String> {
    let cx = explorer.context(path, &options(query), Purpose::Export);
    let done = block_on(explorer.import(&Incoming::new(name, Rc::new(bytes)), &cx));
    done.map(|it| it.bytes).map_err(|it| it.to_string())
}

fn picture(explorer: &Explorer, path: &str, query: &str) -> RgbaImage {
    image::load_from_memory(&exported(explorer, path, query)).unwrap().into_rgba8()
}

fn texts(bmg: &[u8]) -> Vec<String> {
    Messages::parse(bmg).messages.into_iter().map(|it| it.text).collect()
}

#[test]
fn messages_are_spelt_in_their_encoding_with_their_escapes_in_words() {
    for (encoding, bytes, text) in [
        (
            1,
            &b"\x1a\x06\xff\0\0\x02caf\xe9 {\x1a\x07\0\0\x07\0\x1e"[..],
            "{colour 2}café {{{pause 30}",
        ),
        (0, b"\xe9t\xe9 \x1a\x06\x09\0\x01\0\r", "été {escape 09 0001 00}{bytes 0d}"),
        (0, b"\x82\xa0\x93\xfa", "あ日"),
        (3, b"\x83\x5c\xff", "ソ{bytes ff}"),
        (2, b"\x04\x16\0\x1a\x06\0\0\x0a\x1a\0", "Ж{A}\u{1a00}"),
        (4, "ñ\n".as_bytes(), "ñ\n"),
    ] {
        assert_eq!(texts(&bmg(encoding, &[bytes])), [text]);
        // Typed into a file that has other text, it gives the same bytes.
        let other: &[u8] = if text.contains('あ') { b"\x82\xa2" } else { b"zz" };
        let csv = format!("index,text\n0,\"{text}\"").into_bytes();
        let new =
            imported(&mount(vec![("a.bmg", bmg(encoding, &[other]))]), "a.bmg", "", ("a.csv", csv));
        assert_eq!(new.unwrap(), bmg(encoding, &[bytes]), "{text}");
    }
}

#[test]
fn a_csv_comes_back_however_a_spreadsheet_saved_it() {
    let old = bmg(1, &[b"=1+1", b"two\nlines", b"", b"last"]);
    let explorer = mount(vec![("a.bmg", old.clone())]);
    let csv = String::from_utf8(exported(&explorer, "a.bmg", "")).unwrap();
    assert_eq!(
        csv,
        "\u{feff}index,id,text\n0,100,{}=1+1\n1,101,\"two\nlines\"\n2,102,\n3,103,last\n"
    );
    let import = |bytes: &[u8]| imported(&explorer, "a.bmg", "", ("a.csv", bytes.to_vec()));
    assert_eq!(import(csv.as_bytes()).unwrap(), old);

    let long = "a text that is longer than the room that the old one had, déjà";
    let wanted = bmg(
        1,
        &[b"=1+1", &[&long.as_bytes()[..long.len() - 6], b"d\xe9j\xe0\nvu"].concat(), b"", b"last"],
    );
    let edited = format!("Text;Index;Notes\r\n\"{long}\r\nvu\";1;x\r\n;;\r\nlast; 3;\r\n");
    let utf_16 = Vec::from_iter(
        format!("\u{feff}{}", edited.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes),
    );
    for saved in [edited.clone().into_bytes(), edited.chars().map(|it| it as u8).collect(), utf_16]
    {
        assert_eq!(import(&saved).unwrap(), wanted);
    }
    for (csv, cause) in [
        ("index,text\n1,Ж", "message 1: the file is in windows-1252, which has no \"Ж\""),
        ("index,text\n1,{color 1}", "{color 1} is not an escape"),
        ("index,text\n1,{colour 300}", "{colour 300} is not an escape"),
        ("index,text\n1,a {", "is not closed"),
        ("index,text\n1,a{bytes 00}b", "would end it"),
        ("index,text\n4,a", "no message 4, of 4"),
        ("index,text\n1,a\n1,b", "on line 3, message 1 comes a second time"),
        ("index,text\n1,a, b", "3 fields"),
        ("id,text\n1,a", "no column \"index\""),
    ] {
        let error = import(csv.as_bytes()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_message_that_shares_its_bytes_changes_alone() {
    let mut old = bmg(1, &[b"seashell", b"x", b"y"]);
    // The second entry now leads to the first's text, and the third into its middle.
    (old[0x47], old[0x5b]) = (1, 4);
    assert_eq!(texts(&old), ["seashell", "seashell", "shell"]);
    for (index, wanted) in [(0, ["z", "seashell", "shell"]), (2, ["seashell", "seashell", "z"])] {
        let csv = format!("index,text\n{index},z").into_bytes();
        assert_eq!(
            texts(
                &imported(&mount(vec![("a.bmg", old.clone())]), "a.bmg", "", ("a.csv", csv))
                    .unwrap()
            ),
            wanted
        );
    }
}

#[test]
fn search_finds_words_and_symbols_and_a_cut_file_keeps_its_first_messages() {
    let session = Session::new(mount_owned(media_folder()));
    while ask!(session, Index).waiting > 0 {}
    let found = |text: &str, sort| {
        Vec::from_iter(
            ask!(session, Query { text: text.into(), sorts: vec![sort] })
                .found
                .into_iter()
                .map(|it| it.name),
        )
    };
    assert_eq!(found("koi biting", Sort::Message), ["Good morning, . The koi are biting."]);
    assert_eq!(found("gmk", Sort::Message), [""; 0]);
    assert_eq!(found("swim", Sort::Symbol), ["Koi::swim(float)"]);

    // The text begins at 0x69, after a header, two entries and an empty string.
    let page = open(
        &Session::new(mount(vec![("a.bmg", bmg(1, &[b"first", b"second"])[..0x72].to_vec())])),
        "a.bmg",
    );
    let View::Messages { messages } = page.view else { panic!() };
    assert_eq!(
        (messages.len(), &*messages[0].text, page.notices[0].offset),
        (1, "first", Some(0x6f))
    );
}

#[test]
fn a_line_is_drawn_from_a_fonts_maps_and_widths() {
    let line = picture(&mount(vec![("a.bfn", bfn())]), "a.bfn", "line=Lt");
    let row = |y| {
        String::from_iter((4..20).map(|x| if line.get_pixel(x, y).0[0] > 200 { '#' } else { '.' }))
    };
    // Each is 8 wide, within a margin of 4. The glyphs have rows of 4 4 4 4 7 and of 7 2 2 2 2.
    assert_eq!(
        (line.width(), [5, 13].map(row)),
        (24, [".##......######.", ".######....##..."].map(String::from))
    );
}

#[test]
fn a_layout_is_drawn_from_its_panes_which_lead_to_their_blocks() {
    let inner = vec![
        (b"red_", [10, 0, 20, 10], Pane::Picture("", [255, 0, 0, 255])),
        (b"text", [0, 10, 8, 12], Pane::Text("SMALL.BFN", "L", [8, 12])),
    ];
    let layout = blo([64, 48], &[(b"ROOT", [5, 20, 40, 24], Pane::Group(inner))]);
    let explorer = mount(media::screen().into_iter().chain([("scrn/a.blo", layout)]).collect());
    let drawn = picture(&explorer, "scrn/a.blo", "");
    let is = |x, y, rgb: [u8; 3]| drawn.get_pixel(x, y).0[..3] == rgb;
    assert!(
        is(15, 20, [255, 0, 0])
            && is(34, 29, [255, 0, 0])
            && !is(14, 20, [255, 0, 0])
            && !is(35, 29, [255, 0, 0])
    );
    assert!(is(6, 31, [255; 3]) && is(11, 40, [255; 3]) && !is(11, 31, [255; 3]));
    let frames = ask!(Session::new(explorer), Frames { path: "scrn/a.blo".into(), sequence: 0 });
    let region = &frames[0].regions[0];
    // After the header, INF1, the root and BGN1.
    assert_eq!((region.rectangle, region.span.start), ([15., 20., 20., 10.], 32 + 16 + 24 + 8));
}

#[test]
fn a_png_goes_into_a_tpl_a_banner_and_a_fonts_sheet() {
    let striped = |[width, height]: [u32; 2]| {
        RgbaImage::from_fn(width, height, |x, y| {
            if (x + 2 * y) % 5 == 0 { [255; 4] } else { [0, 0, 0, 255] }.into()
        })
    };
    let incoming = |size| ("a.png", png(size, &striped(size)));
    let banner = media::files().swap_remove(0).1;
    for (name, old, query, size) in [
        ("a.tpl", tpl(&[glow(), glow()]), "seq=0", [40, 24]),
        ("a.tpl", tpl(&[glow(), glow()]), "seq=1&format=C4&mipmaps=2", [32, 32]),
        ("a.tpl", tpl(&[glow(), glow()]), "seq=0&format=I4", [8, 8]),
        ("a.bnr", banner.clone(), "seq=0", [96, 32]),
        ("a.bfn", bfn(), "seq=0", [64, 96]),
    ] {
        let before = mount(vec![(name, old)]);
        let after = mount(vec![(name, imported(&before, name, query, incoming(size)).unwrap())]);
        let colours = |it: RgbaImage| Vec::from_iter(it.pixels().map(|it| it.0[0]));
        assert_eq!(colours(picture(&after, name, query)), colours(striped(size)), "{name} {query}");
        let other = if query.starts_with("seq=0") { "seq=1" } else { "seq=0" };
        assert!(name != "a.tpl" || picture(&after, name, other) == picture(&before, name, other));
        assert!(name != "a.bnr" || info_of(&after, name).unwrap()["title"] == "Still Lake");
    }
    let error =
        imported(&mount(vec![("a.bnr", banner)]), "a.bnr", "", incoming([8, 8])).unwrap_err();
    assert!(error.contains("is 8×8, but this must be 96×32"), "{error}");
}

#[test]
fn the_lesser_pictures_and_kingdoms_screens_are_read() {
    let explorer = mount([small_tables::gamecube(), small_tables::total_annihilation()].concat());
    let (red, blue) = ([255, 0, 0, 255], [0, 0, 255, 255]);
    assert_eq!(picture(&explorer, "logo.bmp", "").into_raw(), [red, blue, blue, blue].concat());
    let map = picture(&explorer, "m0.amp", "");
    assert_eq!(Vec::from_iter((0..16).filter(|&x| map.get_pixel(x, 3).0 == red)), [0, 15]);
    assert_eq!(picture(&explorer, "palette.shd", "").dimensions(), (256, 32));
    let View::Tree { items } = open(&Session::new(explorer), "menu.gui").view else { panic!() };
    let rows = Vec::from_iter(items.iter().map(|it| (&*it.label, it.parent)));
    assert_eq!(rows, [("Main menu", None), ("Play", Some(0)), ("Quit", Some(0))]);
    assert_eq!(items[1].detail, "300×40 at 10, 20 · menu.gaf");
}
