use std::collections::BTreeMap;
use std::rc::Rc;

use hexcavate_core::ta::{Gaf, Model, Pcx, Script, Tdf};
use hexcavate_core::{Archive, Format, Image, Member, Pixels, Span};
use hexcavate_samples::corpus;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{child, dissect};

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn image_hash(image: &Image) -> String {
    match &image.pixels {
        Pixels::Indexed { indices, .. } => sha256(indices),
        Pixels::Rgba(rgba) => {
            sha256(&rgba.chunks(4).flat_map(|it| &it[..3]).copied().collect::<Vec<_>>())
        }
        _ => unreachable!(),
    }
}

fn path_of(archive: &Archive, member: &Member) -> String {
    match member.parent {
        Some(parent) => format!("{}/{}", path_of(archive, &archive.members[parent]), member.name),
        None => member.name.clone(),
    }
}

fn model_facts(bytes: &[u8]) -> Value {
    let Model { pieces, textures, .. } = Model::parse(bytes).unwrap();
    let mut textures: Vec<_> = textures.into_iter().map(|texture| texture.name).collect();
    textures.sort();
    json!({
        "nodes": pieces.len(),
        "vertices": pieces.iter().map(|piece| piece.vertices.len()).sum::<usize>(),
        "primitives": pieces.iter().map(|piece| piece.primitives.len()).sum::<usize>(),
        "pieces": pieces.iter().map(|piece| &piece.name).collect::<Vec<_>>(),
        "parents": pieces.iter().map(|it| it.parent.map_or(-1, |n| n as i64)).collect::<Vec<_>>(),
        "textures": textures,
    })
}

fn script_facts(bytes: &[u8]) -> Value {
    let Script { version, statics, code, routines, pieces, sounds, .. } =
        Script::parse(bytes).unwrap();
    let scripts: Vec<_> = routines.into_iter().map(|routine| routine.name).collect();
    json!({"version": version, "statics": statics, "code_words": code.len(), "scripts": scripts,
        "pieces": pieces, "sounds": (version == 6).then_some(sounds)})
}

fn definition_facts(bytes: &[u8]) -> Value {
    let root = Tdf::parse(bytes).unwrap().root;
    let unit = |key| root.section("UNITINFO").and_then(|info| info.get(key));
    json!({"sections": root.sections.iter().map(|section| &section.name).collect::<Vec<_>>(),
        "unitname": unit("UnitName"), "objectname": unit("Objectname")})
}

fn gaf_facts(bytes: Vec<u8>) -> Value {
    let gaf = Gaf::parse(&bytes).unwrap();
    let sequences = gaf.sequences.iter().map(|sequence| {
        let frames = gaf.frames(&bytes, sequence).unwrap().into_iter().map(|it| {
            json!({"w": it.image.width, "h": it.image.height, "x": it.anchor[0], "y": it.anchor[1],
                "encoding": it.encoding, "subframes": it.subframes, "sha256": image_hash(&it.image)})
        });
        json!({"name": sequence.name, "frames": frames.collect::<Vec<_>>()})
    });
    json!({"sequences": sequences.collect::<Vec<_>>()})
}

fn compare(path: &str, bytes: Vec<u8>, expected: &Value, tally: &mut BTreeMap<&str, usize>) {
    let Some("3do" | "gaf" | "pcx" | "hpi" | "cob" | "tdf") = expected["kind"].as_str() else {
        return;
    };
    let format = Format::detect(path, &bytes).unwrap();
    assert_eq!(format.id(), expected["kind"], "{path}");
    assert_eq!(dissect(format, &bytes).fault(), None, "{path}");
    let found = match format {
        // The peers cannot decode the true-colour variant, which has a test of its own.
        Format::Gaf if expected.get("note").is_some() => return,
        Format::Gaf => gaf_facts(bytes),
        Format::ThreeDo => model_facts(&bytes),
        Format::Cob => script_facts(&bytes),
        Format::Tdf => definition_facts(&bytes),
        Format::Pcx => {
            let Pcx { image, palette, .. } = Pcx::parse(&bytes).unwrap();
            let planes = if palette.is_some() { 1 } else { 3 };
            json!({"w": image.width, "h": image.height, "planes": planes, "sha256": image_hash(&image)})
        }
        _ => {
            let archive = format.open_archive(Rc::new(bytes)).unwrap();
            let files: Vec<_> = archive.members.iter().filter(|it| !it.is_folder()).collect();
            for member in &files {
                let inner = path_of(&archive, member);
                let (expected, path) = (&expected["files"][&inner], format!("{path}/{inner}"));
                let bytes = archive.contents(member).unwrap().read_all().unwrap().into_owned();
                assert_eq!(expected["size"], member.size, "{path}");
                assert_eq!(expected["sha256"], sha256(&bytes), "{path}");
                compare(&path, bytes, &expected["facts"], tally);
            }
            json!({"version": archive.version, "entries": files.len()})
        }
    };
    for (key, value) in found.as_object().unwrap() {
        assert_eq!(*value, expected[key], "{key} of {path}");
    }
    *tally.entry(format.id()).or_default() += 1;
}

#[test]
fn every_file_matches_what_the_peers_found() {
    let Some(root) = corpus("ta") else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(root.join("expected.json")).unwrap()).unwrap();
    let mut tally = BTreeMap::new();
    for (path, facts) in expected["files"].as_object().unwrap() {
        compare(path, std::fs::read(root.join(path)).unwrap(), facts, &mut tally);
    }
    println!("compared {tally:?}");
    assert_eq!(tally.into_keys().collect::<Vec<_>>(), ["3do", "cob", "gaf", "hpi", "pcx", "tdf"]);
}

#[test]
fn the_box_is_explained_to_its_last_byte() {
    let Some(path) = corpus("ta/game/objects3d/box.3do") else { return };
    let dissection = dissect(Format::ThreeDo, &std::fs::read(path).unwrap());
    assert_eq!((dissection.size(), dissection.unclaimed()), (420, vec![]));
    let [piece, names] = dissection.fields() else { panic!("{:?}", dissection.fields()) };
    assert_eq!(names.span, Span::between(0x34, 0x50));
    for (name, start, end) in [
        ("header", 0, 0x34),
        ("corner_lists", 0x50, 0x80),
        ("vertices", 0x80, 0xe0),
        ("primitives", 0xe0, 0x1a0),
        ("name", 0x1a0, 0x1a4),
    ] {
        assert_eq!(
            child(&dissection, piece, name).unwrap().span,
            Span::between(start, end),
            "{name}"
        );
    }
    let (_, first) = dissection.locate(Span::new(0x80, 12)).pop().unwrap();
    assert_eq!((&*first.label(), first.meaning.as_deref()), ("vertices[0]", Some("-16, 0, -16")));
}

#[test]
fn the_true_colour_portrait_has_a_blue_sky() {
    let Some(path) = corpus("ta/odd/ta3d-truecolour.gaf") else { return };
    let bytes = std::fs::read(path).unwrap();
    let gaf = Gaf::parse(&bytes).unwrap();
    let Pixels::Rgba(rgba) = gaf.frame(&bytes, &gaf.sequences[0].slots[0]).unwrap().image.pixels
    else {
        panic!("not true colour")
    };
    let sky = &rgba[4 * 64 * 3..4 * 64 * 12];
    let [red, green, blue] =
        [0, 1, 2].map(|at| sky.chunks(4).map(|it| u32::from(it[at])).sum::<u32>());
    assert!(red < green && green < blue, "{red} {green} {blue}");
}
