use std::fs;
use std::rc::Rc;

use hexcavate_core::gc::{Compression, DiscHeader};
use hexcavate_core::{Format, Layer, Span};
use hexcavate_samples::corpus;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{files_of, open, path_of};

pub(super) fn size_and_hash(bytes: &[u8]) -> Value {
    let hash: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    json!([bytes.len(), hash])
}

fn containers() -> Vec<(String, Vec<u8>, Value)> {
    let Some(root) = corpus("containers") else { return Vec::new() };
    let all: Value =
        serde_json::from_slice(&fs::read(root.join("expected.json")).unwrap()).unwrap();
    let all = all["containers"].as_object().unwrap().iter();
    let found: Vec<_> = (all.filter(|(name, _)| !name.starts_with("cd/")))
        .map(|(name, expected)| {
            (name.clone(), fs::read(root.join(name)).unwrap(), expected.clone())
        })
        .collect();
    assert!(found.len() >= 30);
    found
}

/// Undoes any compression, and compares the result with what is expected of it.
fn decompressed(name: &str, bytes: Vec<u8>, expected: &Value) -> Vec<u8> {
    let compression = Compression::of(Format::detect("", &bytes).unwrap());
    assert_eq!(compression.is_some(), expected.get("decompressed_size").is_some(), "{name}");
    let Some(compression) = compression else { return bytes };
    let decoded = compression.decompress(&bytes).unwrap();
    let wanted = json!([expected["decompressed_size"], expected["decompressed_sha256"]]);
    assert_eq!(size_and_hash(&decoded), wanted, "{name}");
    decoded
}

#[test]
fn every_container_holds_the_expected_files() {
    for (name, bytes, expected) in containers() {
        let bytes = decompressed(&name, bytes, &expected);
        let Some(entries) = expected["entries"].as_array() else { continue };
        let format = Format::detect("", &bytes).unwrap();
        let kind =
            if format.is_disc() { "GameCube disc".into() } else { format.id().to_uppercase() };
        assert_eq!(kind, expected["format"], "{name}");
        let archive = open("", &bytes).unwrap();
        assert_eq!(archive.warnings, [], "{name}");
        let mut files = files_of(&archive).unwrap();
        let top = if format.is_disc() { "files/" } else { "" };
        for entry in entries {
            let path = format!("{top}{}", entry["path"].as_str().unwrap());
            let file = files.remove(&path).unwrap_or_else(|| panic!("{name} lacks {path}"));
            assert_eq!(size_and_hash(&file), json!([entry["size"], entry["sha256"]]), "{path}");
            if entry.get("decompressed_size").is_some() {
                decompressed(&path, file, entry);
            }
        }
        assert_eq!(files.len(), if format.is_disc() { 5 } else { 0 }, "{name}");
        if let Some(boot) = files.get("sys/boot.bin") {
            assert_eq!(DiscHeader::parse(boot).unwrap().game_code, expected["game_id"], "{name}");
        }
        for folder in expected["empty_directories"].as_array().into_iter().flatten() {
            let path = format!("{top}{}", folder.as_str().unwrap());
            assert!((0..archive.members.len()).any(|it| path_of(&archive, it) == path), "{name}");
        }
    }
}

#[test]
fn every_encoding_gives_the_flat_disc_with_its_junk() {
    for (name, bytes, expected) in containers() {
        let Some(size) = expected["image_size"].as_u64() else { continue };
        let flat = Format::detect("", &bytes).unwrap().layers(Rc::new(bytes)).remove(0).bytes;
        // A CISO does not record the size.
        assert!(flat.size() == size || name.ends_with(".ciso"), "{name}");
        if let Some(hash) = expected.get("image_sha256") {
            let found = size_and_hash(&flat.read(Span::new(0, size)).unwrap());
            assert_eq!(found, json!([size, hash]), "{name}");
        }
    }
}

#[test]
fn archives_streams_and_disc_containers_are_explained_to_the_last_byte() {
    for (name, bytes, expected) in containers() {
        let inner = decompressed(&name, bytes.clone(), &expected);
        for bytes in [bytes, inner] {
            let format = Format::detect("", &bytes).unwrap();
            for layer in format.layers(Rc::new(bytes)) {
                let dissection = layer.dissect();
                assert_eq!(dissection.fault(), None, "{name}, {}", layer.name);
                // The space between a disc's files is not looked at.
                if format != Format::Unknown && !(format.is_disc() && layer.name == Layer::DECODED)
                {
                    assert_eq!(dissection.unclaimed(), [], "{name}, {}", layer.name);
                }
            }
        }
    }
}
