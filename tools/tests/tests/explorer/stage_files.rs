//! A stage's tables, events and cutscenes, each opened by itself.

use hexcavate_engine::{Checked, Explorer, check};
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::View;
use hexcavate_samples::cutscene::{small_event_list, small_stb};
use hexcavate_samples::{collision, games, tp};
use hexcavate_vfs::disk;
use pollster::block_on;
use serde_json::json;

use crate::{Files, info_of, mount, open};

fn files() -> Files<'static> {
    let mut table = tp::Chunks::default();
    for stage in ["F_SP103", "R_SP01", "F_SP103"] {
        table.add("SCLS", tp::Exit { stage, start: 0, room: 0 });
    }
    let unknown = table.to_bytes();
    table.add_cutscene(0, "opening");
    let summary = tp::Summary { outline: &[[0., 0.], [0., 1.], [1., 0.]], chests: &[] };
    let own = [
        ("room.dzr", table.to_bytes()),
        ("unknown.dzr", unknown),
        ("room0.dzs", summary.to_bytes()),
        ("event_list.dat", small_event_list()),
        ("opening.stb", small_stb()),
    ];
    own.into_iter().chain(tp::small_tables()).chain(collision::small_files()).collect()
}

pub fn check_all(explorer: &Explorer, path: &str) -> Vec<Checked> {
    let mut all = Vec::new();
    let report = |checked| {
        all.push(checked);
        true
    };
    block_on(check(explorer, &block_on(explorer.find(path)).unwrap(), report)).unwrap();
    all
}

#[test]
fn info_gives_exits_events_and_blocks() {
    let explorer = mount(files());
    for (path, key, value) in [
        ("room.dzr", "exits", json!(["F_SP103", "R_SP01", "F_SP103"])),
        ("room0.dzs", "exits", json!([])),
        // Its records are not read, so an empty list would be untrue.
        ("unknown.dzr", "exits", json!(null)),
        ("event_list.dat", "event_names", json!(["OPEN_GATE", "NOTHING"])),
        ("opening.stb", "blocks", json!(4)),
        ("opening.stb", "curves", json!(5)),
        ("opening.stb", "duration", json!(90)),
    ] {
        assert_eq!(info_of(&explorer, path).unwrap()[key], value, "{path}");
    }
    let all = check_all(&explorer, "");
    assert_eq!(all.len(), 12);
    assert!(all.iter().all(|it| it.ok && it.format != "unknown" && it.unclaimed == 0), "{all:?}");
}

#[test]
fn a_trees_items_hang_in_order_and_lead_to_their_bytes() {
    let session = Session::new(mount(files()));
    for (path, bytes, way, detail, stored) in [
        (
            "event_list.dat",
            small_event_list(),
            "OPEN_GATE/CAMERA/FIXEDFRM/Eye",
            "1, 2.5, -3",
            &b"Eye\0"[..],
        ),
        ("opening.stb", small_stb(), "Fisher/Frame 15/animation", "wave", b"\0\x05\x07\x58wave"),
        ("opening.stb", small_stb(), "Curves/Curve 0", "constant, 1 key", b"\0\0\0\x14\0\x02"),
    ] {
        let View::Tree { items } = open(&session, path).view else { panic!("{path}") };
        let place = way.split('/').fold(None, |parent, label| {
            let place = items.iter().position(|it| it.parent == parent && it.label == label);
            Some(place.expect(label) as u32)
        });
        let item = &items[place.unwrap() as usize];
        assert_eq!(item.detail, detail);
        assert!(bytes[item.span.unwrap().start as usize..].starts_with(stored), "{way}");
    }
}

#[test]
fn the_real_stages_have_no_unknown_file() {
    let Some(game) = games("twilight-princess") else { return };
    let explorer = block_on(Explorer::mount(vec![disk::mount(&game).unwrap()])).unwrap();
    let all = check_all(&explorer, "files/res/Stage");
    let bad: Vec<_> = all.iter().filter(|it| !it.ok || it.format == "unknown").collect();
    assert!(!all.is_empty() && bad.is_empty(), "{bad:?}");
    let (size, unclaimed) =
        all.iter().fold((0, 0), |sum, it| (sum.0 + it.size, sum.1 + it.unclaimed));
    println!("{} files, of whose {size} bytes {unclaimed} are unclaimed", all.len());
    assert!(unclaimed * 200 < size);
}
