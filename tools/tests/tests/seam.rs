//! The rules of the seam: every format has a handler, and neutral code names no family.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use hexcavate_core::Format;
use hexcavate_document::Kind;
use hexcavate_engine::FAMILIES;

/// `vfs` mounts these families' formats, and `media` has those that are nothing in particular.
const CONTAINERS: [&str; 3] = ["cd", "gc", "media"];

fn crates() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates"))
}

#[test]
fn every_format_has_one_handler() {
    for format in Format::all() {
        let supports = FAMILIES.iter().flat_map(|family| family.supports);
        let kinds: Vec<_> =
            supports.filter(|own| own.formats.contains(&format)).map(|own| own.kind).collect();
        assert_eq!(kinds.len(), 1, "{format:?} needs one line in one family's FAMILY");
        assert_eq!(kinds[0] == Kind::Archive, format.is_archive(), "{format:?}");
    }
}

#[test]
fn every_family_is_listed_by_the_name_of_its_folder() {
    let folders = fs::read_dir(crates().join("families")).unwrap();
    let folders: BTreeSet<_> =
        folders.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(folders, FAMILIES.iter().map(|family| family.name.to_owned()).collect());
}

/// The first way in which a line of code names a family.
fn named_in(line: &str) -> Option<String> {
    let code = line.split("//").next().unwrap();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let names = FAMILIES.iter().flat_map(|family| {
        let module = family.name.replace('-', "_");
        let formats = family.supports.iter().flat_map(|own| own.formats);
        let formats = formats.filter(|_| !CONTAINERS.contains(&family.name));
        let names = [
            format!("{module}::"),
            format!("hexcavate_{module}"),
            format!("hexcavate-{}", family.name),
        ];
        names.into_iter().chain(formats.map(|format| format!("Format::{format:?}")))
    });
    names.into_iter().find(|name| {
        code.match_indices(name).any(|(at, _)| {
            !code[..at].ends_with(is_word)
                && (name.ends_with(':') || !code[at + name.len()..].starts_with(is_word))
        })
    })
}

#[test]
fn neutral_code_names_no_family() {
    for bad in
        ["use hexcavate_core::ta::Gaf;", "hexcavate-tp.workspace = true", "Format::Bmd => 1,"]
    {
        assert!(named_in(bad).is_some(), "{bad}");
    }
    let allowed = ["core", "families", "engine/src/families.rs", "engine/Cargo.toml"];
    let is_neutral = |entry: &walkdir::DirEntry| {
        entry.file_name() != "tests"
            && !allowed.iter().any(|own| entry.path() == crates().join(own))
    };
    let (mut files, mut faults) = (0, Vec::new());
    for entry in walkdir::WalkDir::new(crates()).into_iter().filter_entry(is_neutral) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|suffix| suffix == "rs" || suffix == "toml") {
            files += 1;
            let text = fs::read_to_string(&path).unwrap();
            faults.extend(
                text.lines().filter_map(named_in).map(|name| format!("{}: {name}", path.display())),
            );
        }
    }
    assert!(files > 100 && faults.is_empty(), "of {files} files:\n{}", faults.join("\n"));
}
