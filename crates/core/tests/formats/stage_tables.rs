//! The parts of Twilight Princess's stages that are not drawn.

use std::rc::Rc;

use glam::{Vec3, vec3};
use hexcavate_core::cutscene::EventList;
use hexcavate_core::tp::{Chunks, GAME};
use hexcavate_core::{Asset, Dissection, ErrorKind, Format};
use hexcavate_samples::{games, tp};

use crate::dissect;
use crate::explained::*;

fn in_game(format: Format, bytes: &[u8]) -> Dissection {
    format.layers_in_game(Rc::new(bytes.to_vec()), Some(GAME))[0].dissect()
}

const ROUTE: [Vec3; 3] = [vec3(1., 2., 3.), vec3(4., 5., 6.), vec3(7., 8., 9.)];

fn room() -> Vec<u8> {
    let mut room = tp::Room::default();
    room.chunks.add_path(&ROUTE[..2], false, Some(1));
    room.chunks.add_path(&ROUTE, true, None);
    room.chunks.add_camera("FixdPos", ROUTE[0], [1, 2, 3]);
    room.chunks.add_camera("FixdFrm", ROUTE[1], [4, 5, 6]);
    room.chunks.add(
        "LGHT",
        tp::PointLight { position: ROUTE[2], power: 1.5, colour: [9, 8, 7], flicker: 6 },
    );
    room.chunks.add_sound("SOND", "sndtag", ROUTE[0]);
    room.chunks.add_sound("SONc", "sndpath", ROUTE[1]);
    room.chunks.add_cutscene(5, "opening");
    room.dzr()
}

fn routes(chunks: &Chunks) -> Vec<(Vec<Vec3>, bool, Option<u16>)> {
    let each = chunks.paths.iter().map(|path| {
        (path.points.iter().map(|it| it.position.into()).collect(), path.is_closed, path.next)
    });
    each.collect()
}

#[test]
fn a_room_has_paths_cameras_lights_sounds_and_events() {
    let mut bytes = room();
    let chunks = Chunks::parse(&bytes).unwrap();
    let expected = [(ROUTE[..2].to_vec(), false, Some(1)), (ROUTE.to_vec(), true, None)];
    assert_eq!((routes(&chunks), chunks.warnings.len()), (expected.to_vec(), 0));
    let (camera, light) = (&chunks.cameras[1], chunks.point_lights[0]);
    let point = chunks.camera_points[usize::from(camera.point)];
    assert_eq!(
        (&*camera.kind, point.position, point.rotation),
        ("FixdFrm", [4., 5., 6.], [4, 5, 6])
    );
    assert_eq!(
        (light.position, light.power, light.colour, light.flicker),
        ([7., 8., 9.], 1.5, [9, 8, 7], 6)
    );
    let sounds = chunks.sounds.iter().map(|it| (&*it.name, it.layer, it.position[0]));
    assert!(sounds.eq([("sndtag", None, 1.), ("sndpath", Some(12), 4.)]));

    let dissection = in_game(Format::Dzr, &bytes);
    assert_explained(&dissection, "the room");
    let ends = ["events[0]/id", "events[0]/name", "unused_scenery_units[1]/groups_offset"];
    assert_eq!(ends.map(|end| shown(&dissection, end)), ["5", "opening", "16"]);
    let (_, last) = dissection.locate(chunks.paths[1].points[0].span).pop().unwrap();
    assert_eq!(last.label(), "path_points[2]");

    // The points' entry in the directory now comes before the paths'.
    bytes[16..40].rotate_left(12);
    assert_eq!(
        (&bytes[16..20], routes(&Chunks::parse(&bytes).unwrap())),
        (&b"RPPN"[..], expected.into())
    );
}

#[test]
fn a_path_whose_points_are_missing_keeps_its_number() {
    for (end, value) in
        [("paths[0]/points", 64), ("paths[0]/points", 3), ("paths[0]/point_count", 6)]
    {
        let chunks = Chunks::parse(&with_field(Format::Dzr, &room(), end, value).0).unwrap();
        assert_eq!(routes(&chunks), [(vec![], false, Some(1)), (ROUTE.to_vec(), true, None)]);
        assert_eq!(chunks.warnings[0].offset, chunks.paths[0].span.start);
    }
}

#[test]
fn paths_that_share_many_points_meet_the_limit() {
    let mut file = tp::Chunks::default();
    file.add_path(&[Vec3::ZERO; 2000], false, None);
    (0..2000).for_each(|_| file.add("RPAT", [7, 0xd0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
    assert_eq!(Chunks::parse(&file.to_bytes()).unwrap_err().kind(), ErrorKind::Limit);
}

const OUTLINE: [[f32; 2]; 5] = [[-1., 0.], [-1., 9.], [3., 12.], [7., 9.], [7., 0.]];

#[test]
fn a_rooms_summary_gives_two_tags_other_meanings_with_or_without_a_map() {
    for outline in [&OUTLINE[..], &[]] {
        let bytes = tp::Summary { outline, chests: &ROUTE }.to_bytes();
        let chunks = Chunks::parse_as(&bytes, Format::Dzs, Some(GAME)).unwrap();
        assert_eq!((chunks.room, chunks.actors, chunks.warnings), (None, vec![], vec![]));
        let dissection = in_game(Format::Dzs, &bytes);
        assert_explained(&dissection, "the summary");
        assert_eq!(shown(&dissection, "icons[2]/position/y"), "8");
        if !outline.is_empty() {
            assert_eq!(shown(&dissection, "greatest_z"), "12");
            let last = field(&dissection, "triangle_strip/point[4]").target;
            assert_eq!(last, Some(field(&dissection, "points[2]/x").span.start));
        }
    }
}

#[test]
fn a_damaged_map_costs_only_itself() {
    let bytes = tp::Summary { outline: &OUTLINE, chests: &ROUTE }.to_bytes();
    for (end, value) in
        [("floor_count", 200), ("groups[0]/lines", 0xffff), ("polygons[0]/point_count", 99)]
    {
        let (bytes, at) = with_field(Format::Dzs, &bytes, end, value);
        let warnings = Chunks::parse(&bytes).unwrap().warnings;
        assert!(warnings[0].message.contains("MPAT chunk is left out"), "{warnings:?}");
        // The first field is also where the chunk starts, which stands for its entry.
        assert!(warnings[0].offset == at || end == "floor_count", "{warnings:?}");
        assert_eq!(shown(&dissect(Format::Dzs, &bytes), "icons[2]/number"), "2");
    }
    assert_survives_damage(Format::Dzs, &bytes, |it| Chunks::parse_as(it, Format::Dzs, None).err());
    assert_survives_damage(Format::Dzr, &room(), |it| Chunks::parse_in_game(it, None).err());
}

#[test]
fn a_map_whose_floors_all_share_their_groups_is_left_out() {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|it| it.to_be_bytes()));
    let floors = words(&[0x00ff_0000, 12 + 8 * 255]).repeat(255);
    let mut file = tp::Chunks::default();
    file.add("MPAT", [words(&[0xff00_0000, 12, 0]), floors, vec![0; 20 * 255]].concat());
    let warnings = Chunks::parse(&file.to_bytes()).unwrap().warnings;
    assert!(warnings[0].message.contains("over twice its size"), "{warnings:?}");
}

#[test]
fn the_small_tables_are_told_by_name_and_size_together() {
    let values = [
        ("archive[1]", "Lantern"),
        ("banks[0]/layer", "14"),
        ("materials[2]/variants/value[3]", "19"),
        ("effects[99]/alpha", "128"),
    ];
    for ((name, bytes), (end, value)) in tp::small_tables().into_iter().zip(values) {
        let dissection = dissect(Format::detect(name, &bytes).unwrap(), &bytes);
        assert_explained(&dissection, name);
        assert_eq!(shown(&dissection, end), value);
        assert_eq!(
            Format::detect(name, &[&bytes[..], &[0; 33]].concat()).unwrap(),
            Format::Unknown
        );
        assert_eq!(Format::detect("other.bin", &bytes).unwrap(), Format::Unknown);
    }
}

#[test]
fn every_byte_of_the_real_stages_tables_is_explained() {
    let Some(stages) = games("twilight-princess/files/res/Stage") else { return };
    let list = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut seen = std::collections::BTreeSet::new();
    for path in list(stages).flat_map(list) {
        let archive = Asset::open(&path).unwrap().archive().unwrap();
        for member in archive.members.iter().filter(|it| !it.is_folder()) {
            let suffix = member.name.rsplit('.').next().unwrap();
            if ["dzs", "dzr", "plc", "dat", "bin"].contains(&suffix) {
                let asset = Asset::new(&member.name, archive.contents(member).unwrap()).unwrap();
                let (asset, name) = (asset.in_game(GAME), format!("{path:?}: {}", member.name));
                assert_explained(&asset.dissect(), &name);
                let warnings = match asset.format() {
                    Format::Dzs | Format::Dzr => asset.parse::<Chunks>().unwrap().warnings,
                    Format::EventList => asset.parse::<EventList>().unwrap().warnings,
                    _ => Vec::new(),
                };
                assert_eq!(warnings, [], "{name}");
                seen.insert(asset.format().id());
            }
        }
    }
    assert!(["dzr", "dzs", "event-list", "plc"].iter().all(|id| seen.contains(id)), "{seen:?}");
}
