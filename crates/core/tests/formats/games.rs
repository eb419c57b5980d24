//! Games that share a format but not its records.

use std::rc::Rc;

use hexcavate_core::gc::Compression;
use hexcavate_core::tp::{Chunks, GAME};
use hexcavate_core::{Format, Role, Source, Span};
use hexcavate_samples::{games, tp};

fn is_unknown(chunks: &Chunks) -> bool {
    chunks.warnings.iter().any(|warning| warning.message.contains("game is not known"))
}

#[test]
fn records_are_read_only_when_the_game_is_given_or_a_tag_tells_it() {
    let mut file = tp::Chunks::default();
    file.add("SCLS", *b"F_SP103\0\x01\x02\0\x0f\0");
    let plain = file.to_bytes();
    file.add("MEC0", [0, 0]);
    let telling = file.to_bytes();
    for (bytes, game, is_read) in [
        (&plain, None, false),
        (&plain, Some(GAME), true),
        (&telling, None, true),
        (&telling, Some("another"), false),
    ] {
        let chunks = Chunks::parse_in_game(bytes, game).unwrap();
        assert_eq!((chunks.exits.len(), chunks.warnings.is_empty()), (is_read.into(), is_read));
        let dissection = Format::Dzr.layers_in_game(Rc::new(bytes.clone()), game)[0].dissect();
        let name = bytes.windows(4).position(|bytes| bytes == b"F_SP").unwrap();
        let (_, field) = dissection.locate(Span::new(name as u64, 1)).pop().unwrap();
        assert_eq!(field.role, if is_read { Role::Text } else { Role::Bulk });
        assert_eq!(dissection.unclaimed(), []);
    }
    assert!(is_unknown(&Chunks::parse_in_game(&plain, None).unwrap()));
}

/// Every DZS and DZR of a real game, read as if it were alone.
fn lone_files(game: &str) -> Option<Vec<Chunks>> {
    let unpacked = |file: Rc<dyn Source>| match Format::detect("", &*file).unwrap() {
        Format::Yaz0 => Compression::Yaz0.open(file).unwrap(),
        _ => file,
    };
    let stages = std::fs::read_dir(games(&format!("{game}/files/res/Stage"))?).unwrap();
    let paths = stages.flat_map(|stage| std::fs::read_dir(stage.unwrap().path()).unwrap());
    let mut found = Vec::new();
    for bytes in paths.filter_map(|entry| std::fs::read(entry.unwrap().path()).ok()) {
        let Ok(archive) = Format::Rarc.open_archive(unpacked(Rc::new(bytes))) else { continue };
        for member in &archive.members {
            if matches!(Format::from_name(&member.name), Format::Dzr | Format::Dzs) {
                let file = unpacked(archive.contents(member).unwrap());
                found.push(Chunks::parse_in_game(&file.read_all().unwrap(), None).unwrap());
            }
        }
    }
    assert!(!found.is_empty());
    Some(found)
}

#[test]
fn real_files_are_told_apart_by_their_tags() {
    if let Some(files) = lone_files("wind-waker") {
        // Read with the other game's 13 bytes, an exit's name would start in the one before.
        let mut exits = files.iter().flat_map(|chunks| &chunks.exits).peekable();
        assert!(exits.peek().is_some() && exits.all(|exit| exit.span.len == 12));
    }
    if let Some(files) = lone_files(GAME) {
        assert!(files.iter().filter(|chunks| is_unknown(chunks)).count() * 50 < files.len());
    }
}
