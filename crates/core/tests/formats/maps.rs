//! TNT and SCT.

use hexcavate_core::ta::{Ground, Map};
use hexcavate_core::{ErrorKind, Format, Span};
use hexcavate_samples::{corpus, ta};
use serde_json::Value;

use crate::{dissect, patched};

fn parse(format: Format, bytes: &[u8]) -> hexcavate_core::Result<Map> {
    if format == Format::Sct { Map::parse_sct(bytes) } else { Map::parse_tnt(bytes) }
}

fn small() -> ta::Map {
    let mut map = ta::Map::new([6, 4], |x, z| (10 * x + 3 * z) as u8, |x, _| (x / 32) as u8);
    (map.feature_names, map.features) = (vec!["rock".into(), "tree".into()], vec![([4, 1], 1)]);
    map
}

fn forms() -> [(Format, Vec<u8>); 5] {
    let (map, tnt, sct) = (small(), Format::Tnt, Format::Sct);
    let kingdoms = map.kingdoms_tnt(7);
    [(tnt, map.tnt()), (tnt, map.old_tnt()), (tnt, kingdoms), (sct, map.sct(2)), (sct, map.sct(3))]
}

#[test]
fn the_corpus_maps_match_their_expected_values() {
    let Some(root) = corpus("ta") else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(root.join("expected.json")).unwrap()).unwrap();
    let files = expected["files"].as_object().unwrap();
    let maps: Vec<_> = files.iter().filter(|it| it.1["kind"] == "tnt").collect();
    assert!(maps.len() >= 2);
    for (path, facts) in maps {
        let bytes = std::fs::read(root.join(path)).unwrap();
        assert_eq!(Format::detect("nameless", &bytes).unwrap(), Format::Tnt);
        assert_eq!(dissect(Format::Tnt, &bytes).unclaimed(), []);
        let map = Map::parse_tnt(&bytes).unwrap();
        let found = [map.version, map.width, map.height, map.sea_level.unwrap().0];
        for (key, found) in ["version", "width", "height", "sea_level"].into_iter().zip(found) {
            assert_eq!(facts[key], found, "{path}: {key}");
        }
        assert_eq!(facts["feature_names"], map.features.len());
        if let Ground::Tiles { pixels, .. } = &map.ground {
            assert_eq!(facts["tiles"], pixels.len() / 1024);
        }
        // The corpus's list of sources gives this formula.
        let heights = (0..map.width * map.height).map(|n| 10 * (n % 16) + 3 * (n / 16));
        assert!(heights.eq(map.heights.iter().map(|&it| u32::from(it))), "{path}");
    }
}

#[test]
fn a_section_laid_by_hand_is_read_in_both_versions() {
    for (version, stride) in [(2, 8), (3, 4)] {
        // The header, two tile numbers and 4×2 cells, two tiles, and the minimap.
        let tiles = 28 + 4 + 8 * stride;
        let header: [u32; 7] = [version, tiles + 2048, 2, tiles, 2, 1, 28];
        let mut bytes = header.map(u32::to_le_bytes).concat();
        bytes.extend([1, 0, 0, 0]);
        for height in 50..58 {
            bytes.push(height);
            bytes.extend(vec![0xff; stride as usize - 1]);
        }
        bytes.extend([vec![5; 1024], vec![6; 1024], vec![7; 128 * 128]].concat());
        assert_eq!(Format::detect("a.SCT", &bytes).unwrap(), Format::Sct);
        assert_eq!(dissect(Format::Sct, &bytes).unclaimed(), []);
        let map = Map::parse_sct(&bytes).unwrap();
        assert_eq!((map.width, map.height, map.sea_level), (4, 2, None));
        assert_eq!(map.heights, [50, 51, 52, 53, 54, 55, 56, 57]);
        assert_eq!(map.cell_span(5), Span::new((32 + 5 * stride).into(), stride.into()));
        let Ground::Tiles { numbers, pixels, .. } = map.ground else { panic!() };
        assert_eq!((numbers, pixels[1023], pixels[1024]), (vec![1, 0], 5, 6));
        assert_eq!(map.minimap.unwrap().0.width, 128);
    }
    assert_eq!(Format::detect("a.sct", &b"LR_IROM1 0x0 {\n}\n".to_vec()).unwrap(), Format::Text);
}

#[test]
fn every_form_claims_all_its_bytes_and_places_its_features() {
    for (format, bytes) in forms() {
        assert_eq!(dissect(format, &bytes).unclaimed(), []);
        let map = parse(format, &bytes).unwrap();
        // Cell (5, 3) is number 23, and its height is 10 × 5 + 3 × 3.
        assert_eq!((map.heights[23], bytes[map.cell_span(23).start as usize]), (59, 59));
        let placed: Vec<_> = map.placements.iter().map(|it| (it.cell, it.feature)).collect();
        assert_eq!(placed, if format == Format::Tnt { vec![(6 + 4, 1)] } else { vec![] });
    }
    // The map is 6 by 4, so it fills 252 × 4 / 6 rows of its minimap.
    let (minimap, _) = Map::parse_tnt(&small().tnt()).unwrap().minimap.unwrap();
    assert_eq!((minimap.width, minimap.height), (252, 168));
}

#[test]
fn damage_is_named_at_its_offset() {
    let fault = |at, value| {
        let error = Map::parse_tnt(&patched(small().tnt(), at, value)).unwrap_err();
        (error.kind(), error.offset().unwrap())
    };
    assert_eq!(fault(0, 0x3000), (ErrorKind::Unsupported, 0));
    assert_eq!(fault(8, 0), (ErrorKind::Malformed, 8));
    assert_eq!(fault(8, u32::MAX), (ErrorKind::Limit, 8));
    assert_eq!(fault(16, 1 << 30), (ErrorKind::Malformed, 16));
    assert_eq!(fault(24, u32::MAX), (ErrorKind::Malformed, 24));

    let warned = |at, value| {
        let map = Map::parse_tnt(&patched(small().tnt(), at, value)).unwrap();
        map.warnings.iter().map(|it| it.offset).collect::<Vec<_>>()
    };
    assert_eq!(warned(40, 1 << 30), [40]);
    assert_eq!(warned(68, 999), [68]);
}

#[test]
fn parsing_and_dissecting_agree_on_any_damage() {
    let mut rng = fastrand::Rng::with_seed(8);
    for (format, whole) in forms() {
        for _ in 0..300 {
            let value = rng.u32(..) >> rng.u32(..32);
            let mut bytes = patched(whole.clone(), 4 * rng.usize(..20), value);
            bytes.truncate(if rng.bool() { rng.usize(..4000) } else { usize::MAX });
            let dissection = dissect(format, &bytes);
            assert_eq!(parse(format, &bytes).is_err(), dissection.fault().is_some());
        }
    }
}
