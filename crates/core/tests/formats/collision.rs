//! KCL, PLC and DZB.

use glam::Vec3;
use hexcavate_core::collision::Layout::{TwilightPrincess, WindWaker};
use hexcavate_core::collision::{Dzb, Kcl, Plc, Property, Surface};
use hexcavate_core::{ErrorKind, Format, Role, Span};
use hexcavate_samples::collision::{Attributes, Group, dzb, hills, kcl, plc, small_files};
use std::rc::Rc;

use crate::explained::*;
use crate::{children, dissect};

#[test]
fn prisms_give_back_their_triangles() {
    let mut faces = hills(12, 3);
    faces.push(([Vec3::X, Vec3::X * 2., Vec3::X * 3.], 1));
    let bytes = kcl(&faces);
    let Kcl { mut prisms, warnings, .. } = Kcl::parse(&bytes).unwrap();
    assert_eq!((prisms.len(), warnings), (289, vec![]));
    assert_eq!(prisms.pop().unwrap().corners, None, "one with no area");
    let dissection = dissect(Format::Kcl, &bytes);
    for (prism, (corners, attribute)) in prisms.iter().zip(faces) {
        let found = prism.corners.unwrap().map(Vec3::from);
        assert!(found.iter().zip(corners).all(|(a, b)| a.distance(b) < 0.01), "{found:?}");
        assert_eq!(prism.attribute, attribute);
    }
    assert_eq!(dissection.locate(prisms[5].span).pop().unwrap().1.label(), "prisms[5]");
    assert_explained(&dissection, "hills");
    assert!(field(&dissection, "blocks[0]/cube").target.is_some());
}

/// Looks each triangle's middle up as the game would, by the header's masks and shifts.
#[test]
fn the_sample_writers_octree_finds_every_triangle() {
    let faces = hills(12, 1);
    let bytes = kcl(&faces);
    let word = |at: u32| u32::from_be_bytes(bytes[at as usize..][..4].try_into().unwrap());
    let least = Vec3::from([0x14, 0x18, 0x1c].map(|at| f32::from_bits(word(at))));
    for (number, ([a, b, c], _)) in (1_u16..).zip(faces) {
        let [x, y, z] = ((a + b + c) / 3. - least).as_uvec3().to_array();
        assert_eq!(x & word(0x20) | y & word(0x24) | z & word(0x28), 0);
        let (mut block, mut shift) = (word(0xc), word(0x2c));
        let mut cube = x >> shift | y >> shift << word(0x30) | z >> shift << word(0x34);
        while word(block + 4 * cube) >> 31 == 0 {
            (block, shift) = (block + word(block + 4 * cube), shift - 1);
            cube = x >> shift & 1 | (y >> shift & 1) << 1 | (z >> shift & 1) << 2;
        }
        let list = &bytes[(block + (word(block + 4 * cube) & 0x7fff_ffff) + 2) as usize..];
        let list = list.as_chunks().0.iter().map(|&it| u16::from_be_bytes(it));
        let list: Vec<_> = list.take_while(|&it| it != 0).collect();
        assert!(list.contains(&number) && list.len() < 40, "{number} in {list:?}");
    }
}

#[test]
fn a_prism_with_a_bad_index_costs_only_itself() {
    let (bytes, at) = with_field(Format::Kcl, &kcl(&hills(2, 1)), "prisms[3]/edge_normal_2", 999);
    let Kcl { prisms, warnings, .. } = Kcl::parse(&bytes).unwrap();
    let missing: Vec<_> = (0..8).filter(|&n| prisms[n].corners.is_none()).collect();
    assert_eq!((missing, warnings.len(), warnings[0].offset), (vec![3], 1, at));
    assert!(warnings[0].message.contains("normal 999"));
}

/// A KCL with one root cube, and this octree.
fn with_octree(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    let mut bytes = kcl(&hills(1, 1));
    bytes.truncate(field(&dissect(Format::Kcl, &bytes), "header/octree").target.unwrap() as usize);
    bytes[0x20..0x2c].fill(0xff);
    bytes.extend(words.into_iter().flat_map(u32::to_be_bytes));
    bytes
}

#[test]
fn an_octree_with_countless_ways_through_is_read_once() {
    // Every cube of each block leads to the next, so there are 8^5000 leaves.
    let bytes = with_octree(
        [4].into_iter().chain(vec![32; 8 * 5000]).chain([0x8000_001e; 8]).chain([1 << 16]),
    );
    assert_explained(&dissect(Format::Kcl, &bytes), "a deep octree");
}

#[test]
fn a_bad_octree_is_a_fault_in_the_dissection_and_does_not_stop_loading() {
    let cases: [(&[u32], _); 4] = [
        (&[0], "outside the octree's rest"),
        (&[0x8000_1000], "outside the octree's rest"),
        (&[4, 32, 32], "blocks needs 32 bytes"),
        (&[0x8000_0002, 0x1_0001], "end_of_list needs 2 bytes"),
    ];
    for (words, cause) in cases {
        let bytes = with_octree(words.iter().copied());
        assert_eq!(Kcl::parse(&bytes).unwrap().prisms.len(), 2);
        let dissection = dissect(Format::Kcl, &bytes);
        let octree = dissection.fields().iter().find(|it| it.name == "octree").unwrap();
        let last = children(&dissection, octree).pop().unwrap();
        assert!(last.role == Role::Fault && last.value.to_string().contains(cause), "{last:?}");
    }
}

#[test]
fn a_dzb_gives_back_its_groups() {
    let faces = hills(4, 2);
    let groups = [
        Group { name: "top", ..Group::default() },
        Group { name: "land", flags: 0, faces: &faces[..29] },
        Group { name: "sea", flags: 0x100, faces: &faces[29..] },
    ];
    let words = [[1, 2, 3, 4, 0], [5, 6, 7, 8, 0]];
    let bytes = dzb(&groups, &words);
    let read = Dzb::parse(&bytes).unwrap();
    let found = read.triangles.iter().map(|it| {
        (it.vertices.map(|index| Vec3::from(read.vertices[usize::from(index)])), it.property)
    });
    assert!(found.eq(faces.iter().copied()));
    assert_eq!((read.triangles[28].group, read.triangles[29].group), (1, 2));
    assert!(
        read.groups.iter().map(|it| (&*it.name, it.flags)).eq(groups.map(|it| (it.name, it.flags)))
    );
    assert!(read.properties.iter().map(|it| it.words).eq(words));
    let dissection = dissect(Format::Dzb, &bytes);
    assert_explained(&dissection, "groups");
    assert_eq!(shown(&dissection, "groups[2]/flags"), "256: water, sound 0");
    assert_eq!(field(&dissection, "triangles[29]/group").target, Some(read.groups[2].span.start));

    let (bytes, at) = with_field(Format::Dzb, &bytes, "groups[1]/name", 0xffff);
    let Dzb { groups, warnings, .. } = Dzb::parse(&bytes).unwrap();
    assert_eq!((&*groups[1].name, &*groups[2].name, warnings[0].offset), ("", "sea", at));
}

fn property(words: [u32; 5]) -> Property {
    let bytes = [b"SPLC\0\x14\0\x01", words.map(u32::to_be_bytes).as_flattened()].concat();
    Plc::parse(&bytes).unwrap().records[0]
}

#[test]
fn attributes_are_put_in_words_by_each_games_layout() {
    let plain = Attributes::default();
    let busy = Attributes {
        exit: Some(3),
        light: Some(40),
        wall: 4,
        ground: 23,
        arrows_pass: true,
        camera_passes: true,
        ..plain
    };
    for (layout, pack, light) in [
        (TwilightPrincess, Attributes::twilight_princess as fn(_) -> _, "Light in percent"),
        (WindWaker, Attributes::wind_waker, "Lighting"),
    ] {
        let [plain, busy] = [plain, busy].map(pack).map(property);
        assert_eq!((plain.describe(layout), plain.surface(layout, 0)), (vec![], None));
        let expected = [
            ("Exit", "3"),
            ("Wall", "ladder"),
            ("Ground", "code 23"),
            ("Lets through", "arrows, camera"),
            (light, "40"),
        ];
        assert_eq!(busy.describe(layout), expected.map(|(label, value)| (label, value.into())));
        let facts = |it: Property| {
            (it.blocks_player(layout), it.blocks_camera(layout), it.light_override(layout))
        };
        assert_eq!([facts(plain), facts(busy)], [(true, true, None), (true, false, Some(40))]);
        assert_eq!(plain.surface(layout, 0x100), Some(Surface::Water));
    }

    let bytes = dzb(&[], &[busy.twilight_princess()]);
    let word = |game| {
        shown(&Format::Dzb.layers_in_game(Rc::new(bytes.clone()), game)[0].dissect(), "word_0")
    };
    assert!(
        word(Some("twilight-princess"))
            .ends_with("Exit: 3; Lets through: arrows, camera; Light in percent: 40")
    );
    assert!(!word(None).contains("Exit: 3"));
}

#[test]
fn each_kind_of_surface_is_told() {
    let plain = Attributes::default();
    let kinds = [
        (Attributes { is_liquid: true, material: 7, ..plain }, "Water"),
        (Attributes { is_liquid: true, material: 6, ..plain }, "Lava"),
        (Attributes { ground: 4, ..plain }, "Pit"),
        (Attributes { exit: Some(0), ..plain }, "Exit"),
        (Attributes { wall: 1, holds_clawshot: true, ..plain }, "Climbable"),
        (Attributes { wall: 5, ..plain }, "Ladder"),
        (Attributes { holds_clawshot: true, ..plain }, "Clawshot"),
        (Attributes { is_magnet: true, ..plain }, "Magnet"),
        (Attributes { special: 8, ..plain }, "Ice"),
        (Attributes { special: 6, ..plain }, "Snow"),
        (Attributes { material: 3, ..plain }, "Sand"),
        (Attributes { special: 1, ..plain }, "Slide"),
        (Attributes { is_liquid: true, material: 11, ..plain }, "Harmful"),
        (Attributes { player_passes: true, ..plain }, "Lets the player through"),
    ];
    let bytes = plc(&kinds.map(|kind| kind.0));
    assert_explained(&dissect(Format::Plc, &bytes), "every kind");
    let records = Plc::parse(&bytes).unwrap().records;
    let found: Vec<_> = records.iter().map(|it| it.surface(TwilightPrincess, 0).unwrap()).collect();
    // The last two are a racing game's.
    assert_eq!(found, Surface::ALL[..14]);
    assert!(found.iter().map(|it| it.name()).eq(kinds.map(|kind| kind.1)));
    assert_eq!(records[1].span, Span::new(28, 20));
    assert!(!records[0].blocks_player(TwilightPrincess));
    let by_group =
        [0x200, 0x400].map(|flags| property(plain.wind_waker()).surface(WindWaker, flags));
    assert_eq!(by_group, [Some(Surface::Lava), Some(Surface::Harmful)]);
}

#[test]
fn damage_is_refused_at_its_field() {
    let [(_, kcl), (_, plc), (_, dzb)] = small_files();
    let cases = [
        ("header/positions", 4, "before the start"),
        ("header/normals", 0xff_ffff, "past the end"),
        ("header/prisms", 8, "before the start"),
        ("header/octree", 0xff_ffff, "past the end"),
        ("header/positions", 0x3800_0000, "little-endian"),
    ];
    assert_refused(Format::Kcl, &kcl, |it| Kcl::parse(it).err(), &cases);
    let cases = [("record_size", 16, "not 20"), ("record_count", 900, "record_count is 900")];
    assert_refused(Format::Plc, &plc, |it| Plc::parse(it).err(), &cases);
    let cases = [
        ("vertex_count", u32::MAX, "vertex_count is 4294967295"),
        ("node_count", 9000, "node_count is 9000"),
        ("header/groups", 0xffff, "past the end"),
    ];
    assert_refused(Format::Dzb, &dzb, |it| Dzb::parse(it).err(), &cases);
    assert_survives_damage(Format::Kcl, &kcl, |it| Kcl::parse(it).err());
    assert_survives_damage(Format::Plc, &plc, |it| Plc::parse(it).err());
    assert_survives_damage(Format::Dzb, &dzb, |it| Dzb::parse(it).err());
}

#[test]
fn groups_that_share_a_long_name_meet_the_limit() {
    let name = "n".repeat(50_000);
    let mut groups = vec![Group::default(); 200];
    groups[0].name = &name;
    let mut bytes = dzb(&groups, &[]);
    (1..200).for_each(|n| bytes.copy_within(0x34..0x38, 0x34 + 0x34 * n));
    assert_eq!(Dzb::parse(&bytes).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn other_programs_files_with_these_suffixes_are_left_alone() {
    for name in ["main.kcl", "ladder.plc"] {
        assert_eq!(Format::detect(name, &b"x = 1\n".to_vec()).unwrap(), Format::Text);
    }
    for (name, bytes) in small_files() {
        assert_eq!(Format::detect(name, &bytes).unwrap().id(), &name[5..]);
    }
}

#[test]
fn real_files_have_the_expected_faces_and_bounds_and_no_unclaimed_byte() {
    for format in [Format::Kcl, Format::Dzb] {
        for (row, (path, asset, expected)) in
            real_rows("expected-levels.tsv", format).iter().enumerate()
        {
            let (faces, corners, warnings): (_, Vec<_>, _) = if format == Format::Kcl {
                let Kcl { prisms, warnings, .. } = asset.parse().unwrap();
                (
                    prisms.len(),
                    prisms.iter().flat_map(|it| it.corners).flatten().collect(),
                    warnings,
                )
            } else {
                let Dzb { triangles, vertices, warnings, .. } = asset.parse().unwrap();
                let indices = triangles.iter().flat_map(|it| it.vertices);
                (triangles.len(), indices.map(|it| vertices[usize::from(it)]).collect(), warnings)
            };
            assert_eq!((&expected["faces"], warnings), (&faces.into(), vec![]), "{path}");
            let bounds: Option<[[f32; 3]; 2]> =
                serde_json::from_value(expected["bounds"].clone()).unwrap();
            for (bound, pick) in bounds.into_iter().flatten().zip([Vec3::min, Vec3::max]) {
                let found = corners.iter().map(|&it| Vec3::from(it)).reduce(pick).unwrap();
                assert!(found.abs_diff_eq(bound.into(), 0.1), "{path}: {found} is not {bound:?}");
            }
            let dissection = asset.dissect();
            assert_eq!(dissection.unclaimed(), [], "{path}");
            // Opening every list of every file would take minutes.
            if row % 16 == 0 {
                assert_explained(&dissection, path);
            }
        }
    }
}
