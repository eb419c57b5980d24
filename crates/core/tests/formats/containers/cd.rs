//! ISO 9660 images, raw sectors and cue sheets.

use std::fs;
use std::rc::Rc;

use hexcavate_core::cd::Cue;
use hexcavate_core::{Archive, ErrorKind, Format};
use hexcavate_samples::cd::{bin, iso};
use hexcavate_samples::corpus;
use hexcavate_samples::ta::damaged;
use serde_json::{Value, json};

use super::corpus::size_and_hash;
use super::{Files, few_files, files_of, open};
use crate::{dissect, patched};

const SECTOR: usize = 2048;

fn assert_holds(archive: &Archive, expected: &Value, name: &str) {
    assert_eq!(archive.warnings, [], "{name}");
    let mut files = files_of(archive).unwrap();
    for entry in expected["entries"].as_array().unwrap() {
        let file = files.remove(entry["path"].as_str().unwrap()).expect(name);
        assert_eq!(size_and_hash(&file), json!([entry["size"], entry["sha256"]]), "{entry}");
    }
    for entry in expected["also_listed"].as_array().into_iter().flatten() {
        assert_eq!(files.remove(entry["path"].as_str().unwrap()).unwrap().len(), entry["size"]);
    }
    assert_eq!(files.len(), 0, "{name}");
}

#[test]
fn every_image_in_the_corpus_holds_the_expected_files() {
    let Some(root) = corpus("containers") else { return };
    let read = |name: &str| fs::read(root.join(name)).unwrap();
    let all: Value = serde_json::from_slice(&read("expected.json")).unwrap();
    for name in ["cd/joliet.iso", "cd/level1.iso", "cd/mode1.bin", "cd/mode2.bin"] {
        let (bytes, expected) = (read(name), &all["containers"][name]);
        assert_holds(&open(name, &bytes).unwrap(), expected, name);
        for layer in Format::detect(name, &bytes).unwrap().layers(Rc::new(bytes.clone())) {
            let dissection = layer.dissect();
            assert_eq!(dissection.fault(), None, "{name}");
            // Rock Ridge keeps a sector of its own.
            assert!(dissection.unclaimed().iter().map(|gap| gap.len).sum::<u64>() <= 2048);
        }
        if name.ends_with(".bin") {
            let cue = Cue::parse(&read(&name.replace(".bin", ".cue"))).unwrap();
            assert_eq!(format!("cd/{}", cue.file), name);
            assert_holds(&cue.open(Rc::new(bytes)).unwrap(), expected, name);
        }
    }
}

#[test]
fn raw_sectors_are_written_as_the_corpus_has_them() {
    let Some(root) = corpus("containers/cd") else { return };
    let written = bin(&fs::read(root.join("joliet.iso")).unwrap());
    assert!(fs::read(root.join("mode1.bin")).unwrap()[..written.len()] == written);
}

#[test]
fn every_size_of_sector_gives_the_same_files() {
    let plain = iso("FEW", &few_files());
    let wrapped = |before: &[u8], after: usize| -> Vec<u8> {
        plain.chunks(SECTOR).flat_map(|data| [before, data, &vec![0xee; after]].concat()).collect()
    };
    let head = |mode| [&[0][..], &[0xff; 10], &[0, 0, 2, 0, mode]].concat();
    let mode_2 = [head(2), vec![0; 8]].concat();
    for image in [
        wrapped(&[], 0),
        wrapped(&head(1), 288),
        wrapped(&mode_2, 280),
        wrapped(&[0; 8], 280),
        wrapped(&head(1), 288 + 96),
    ] {
        let files: Files = files_of(&open("a.iso", &image).unwrap()).unwrap().into_iter().collect();
        assert_eq!(files, few_files());
    }
}

#[test]
fn a_cue_sheet_gives_its_first_data_track() {
    let sheet = "REM x\nFILE a.wav WAVE\n TRACK 01 AUDIO\n  INDEX 01 00:00:00\n\
        file \"C:\\rips\\my disc.BIN\" BINARY\r\n track 02 MODE2/2336\r\n INDEX 00 00:00:00\r\n\
        \tINDEX 01 01:02:03";
    let cue = Cue::parse(sheet.as_bytes()).unwrap();
    assert_eq!((&*cue.file, cue.offset), ("my disc.BIN", (62 * 75 + 3) * 2336));
    let music = Cue::parse(&sheet.as_bytes()[..60]).unwrap_err();
    assert!(music.cause().contains("no data track"), "{music}");
}

/// Where Joliet's record of `name` starts.
fn record(image: &[u8], name: &str) -> usize {
    let units: Vec<_> = name.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let wanted = [&[0, 1, units.len() as u8][..], &units].concat();
    image.windows(wanted.len()).rposition(|it| it == wanted).unwrap() - 30
}

#[test]
fn a_folder_that_loops_or_lies_past_the_end_costs_only_its_own_files() {
    let image = iso("FEW", &few_files());
    let at = record(&image, "c");
    for (sector, cause) in [(at / SECTOR, "leads back"), (0xffff_fff0, "past the end")] {
        let bytes = patched(image.clone(), at + 2, sector as u32);
        let archive = open("a.iso", &bytes).unwrap();
        assert_eq!(
            files_of(&archive).unwrap().into_keys().collect::<Vec<_>>(),
            ["a.txt", "b/empty"]
        );
        assert!(archive.warnings[0].message.contains(cause), "{:?}", archive.warnings);
        assert_eq!(dissect(Format::Iso9660, &bytes).fault().unwrap().offset(), Some(at as u64));
    }
}

#[test]
fn folders_stop_at_the_limit_of_depth() {
    // Each of 300 added sectors holds one folder, which is the next sector.
    let mut image = iso("DEEP", &[("a/x".into(), vec![])]);
    let (at, first) = (record(&image, "a"), image.len() / SECTOR);
    for next in first + 1..first + 300 {
        image.extend(patched(image[at..at + 36].to_vec(), 2, next as u32));
        image.resize(next * SECTOR, 0);
    }
    let bytes = patched(image, at + 2, first as u32);
    let fault = dissect(Format::Iso9660, &bytes).fault().cloned().unwrap();
    assert!(fault.kind() == ErrorKind::Limit && fault.cause().contains("256"), "{fault}");
}

#[test]
fn a_cut_image_opens_with_a_warning_and_a_damaged_one_never_panics() {
    let image = iso("FEW", &few_files());
    let archive = open("a.iso", &image[..image.len() - SECTOR]).unwrap();
    assert!(archive.warnings[0].message.contains("cut short"));
    let mut refused = 0;
    for seed in 0..600 {
        // Descriptors and records lie at the start of their sectors.
        let (mut bytes, at) = (image.clone(), (16 + seed % 13) * SECTOR);
        bytes[at..at + 192].copy_from_slice(&damaged(&image[at..at + 192], seed as u64));
        refused += usize::from(dissect(Format::Iso9660, &bytes).fault().is_some());
        drop(open("a.iso", &bytes).and_then(|archive| files_of(&archive)));
    }
    assert!(refused > 10);
}
