//! A font is listed, found, shown, exported and checked, with nothing but its handler.

use std::rc::Rc;

use hexcavate_document::{Kind, Sort, Value};
use hexcavate_engine::{Explorer, check};
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Order, Reply, Request, View};
use hexcavate_samples::ta::fnt;
use hexcavate_scene::Options;
use hexcavate_vfs::{HostEntry, Mount, disk};
use pollster::block_on;

fn font() -> Vec<u8> {
    fnt(&[(b'L', &["#..", "#..", "###"]), (0xe9, &[".#", "##", "#."])])
}

fn mount(bytes: Vec<u8>) -> Explorer {
    let folder = Rc::new(vec![HostEntry::file("tiny.fnt", Rc::new(bytes))]);
    block_on(Explorer::mount(vec![Mount { name: "m".into(), folder }])).unwrap()
}

#[test]
fn a_font_exports_as_a_sheet_of_its_glyphs() {
    // The nine bits of L run on from row to row: 100 100 111.
    assert_eq!(font()[516..519], [3, 0b1001_0011, 0b1000_0000]);
    let (files, _) = block_on(mount(font()).export_all("tiny.fnt", &Options::new())).unwrap();
    let [(name, png)] = &files[..] else { panic!("{} files", files.len()) };
    let sheet = image::load_from_memory(png).unwrap().into_luma8();
    let drawn: String = sheet.iter().map(|&grey| if grey > 0 { '#' } else { '.' }).collect();
    assert_eq!((&**name, sheet.width()), ("tiny.png", 6));
    assert_eq!(drawn, ["#...#.", "#..##.", "####.."].concat());
}

#[test]
fn the_page_lists_finds_and_shows_it() {
    let session = Session::new(mount(font()));
    let ask = |request| block_on(session.answer(request)).unwrap();
    let list = Request::List { path: String::new(), order: Order::Name, start: 0, count: 1 };
    assert!(matches!(ask(list), Reply::List(page) if page.entries[0].kind == Kind::Image));
    ask(Request::Index);
    let query = Request::Query { text: "tiny".into(), sorts: vec![Sort::Path(Kind::Image)] };
    assert!(matches!(ask(query), Reply::Query(matches) if matches.total == 1));
    let Reply::Open(page) = ask(Request::Open { path: "tiny.fnt".into(), options: Options::new() })
    else {
        panic!()
    };
    let View::Pictures { sequences, is_font: true } = &page.view else { panic!("{page:?}") };
    assert!(sequences.iter().map(|it| &it.name).eq(["All glyphs", "76 L", "233 é"]));
}

#[test]
fn check_names_the_offset_that_leads_nowhere() {
    let mut bytes = font();
    bytes[4 + 2 * 76 + 1] = 0x7f;
    let (explorer, mut errors) = (mount(bytes), Vec::new());
    let report = |checked: hexcavate_engine::Checked| {
        errors.extend(checked.error);
        true
    };
    block_on(check(&explorer, explorer.tree.root(), report)).unwrap();
    assert!(errors[0].starts_with("m/tiny.fnt at 0x9c: "), "{errors:?}");
}

#[test]
fn real_fonts_have_the_expected_glyphs_and_no_unexplained_byte() {
    let Some(games) = hexcavate_samples::games("") else { return };
    let Some(table) = hexcavate_samples::corpus("../real/expected-media.tsv") else { return };
    let explorer = block_on(Explorer::mount(vec![disk::mount(&games).unwrap()])).unwrap();
    let table = std::fs::read_to_string(table).unwrap();
    let rows: Vec<_> = table.lines().filter_map(|row| row.split_once("\tfnt\t")).collect();
    assert!(!rows.is_empty());
    for (path, expected) in rows {
        let expected: serde_json::Value = serde_json::from_str(expected).unwrap();
        let info = block_on(explorer.info(path, &Options::new())).unwrap();
        let glyphs = ("glyphs", Value::Whole(expected["glyphs"].as_u64().unwrap()));
        assert!(info.0.contains(&glyphs), "{path}: {info:?}");
        assert_eq!(
            block_on(explorer.layer(path, "decoded")).unwrap().dissect().unclaimed(),
            [],
            "{path}"
        );
    }
}
