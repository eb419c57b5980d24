//! Cut and damaged files give errors with offsets, and a dissection that holds together.

use std::fs;
use std::rc::Rc;

use hexcavate_core::gc::Compression;
use hexcavate_core::{Dissection, Field, Format, Result, Role, Span};
use hexcavate_samples::ta::damaged;
use hexcavate_samples::{corpus, gc};

use super::{disc, few_files};

fn small_files() -> Vec<(Format, Vec<u8>)> {
    let rarc = gc::rarc("root", &few_files());
    let mut system = disc(few_files()).extracted().into_iter().map(|(_, bytes)| bytes);
    let formats = [Format::DiscHeader, Format::Bi2, Format::Apploader, Format::Dol, Format::Fst];
    let mut files = formats.map(|format| (format, system.next().unwrap())).to_vec();
    files.extend([(Format::Yaz0, gc::yaz0(&rarc)), (Format::Yay0, gc::yay0(&rarc))]);
    files.extend([(Format::Rarc, rarc), (Format::U8, gc::u8_archive(&few_files()))]);
    files
}

fn discs() -> Vec<(Format, Vec<u8>)> {
    let disc = disc(few_files());
    let wii = (Format::Rvz, disc.wii_rvz(&disc));
    vec![
        (Format::Gcm, disc.iso()),
        (Format::Ciso, disc.ciso()),
        (Format::Gcz, disc.gcz()),
        (Format::Rvz, disc.rvz()),
        wii,
    ]
}

fn assert_nested(dissection: &Dissection, fields: &[Field], parent: Span, case: &str) {
    for field in fields {
        let is_inside = field.span.start >= parent.start && field.span.end() <= parent.end();
        assert!(is_inside, "{case}: {field:?} is not in {parent:?}");
        let inner = dissection.children(field, 0..64);
        assert_eq!(inner.len() as u64, dissection.child_count(field).min(64), "{case}: {field:?}");
        assert_nested(dissection, &inner, field.span, case);
    }
}

fn load(format: Format, bytes: &Rc<Vec<u8>>) -> Result<()> {
    if let Some(compression) = Compression::of(format) {
        return compression.decompress(&**bytes).map(drop);
    }
    if !format.is_archive() {
        return Ok(());
    }
    let archive = format.open_archive(bytes.clone())?;
    let read = |member| archive.contents(member)?.read(Span::new(0, 1 << 20)).map(drop);
    archive.members.iter().try_for_each(read)
}

/// Returns whether loading failed, and whether any layer has a fault.
fn examine(format: Format, bytes: Vec<u8>, case: &str) -> (bool, bool) {
    let (bytes, case) = (Rc::new(bytes), &format!("{format:?} {case}"));
    let loaded = load(format, &bytes).err();
    assert!(loaded.as_ref().is_none_or(|error| error.offset().is_some()), "{case}: {loaded:?}");
    let mut has_fault = false;
    for layer in format.layers(bytes) {
        let dissection = layer.dissect();
        assert_nested(&dissection, dissection.fields(), Span::new(0, dissection.size()), case);
        let is_marked = dissection.fields().last().is_some_and(|last| last.role == Role::Fault);
        assert_eq!(dissection.fault().is_some(), is_marked, "{case}");
        has_fault |= is_marked;
    }
    // Only a disc has bytes that loading decodes and its dissection does not.
    assert!(loaded.is_none() || has_fault || format.is_disc(), "{case}: {loaded:?}");
    (loaded.is_some(), has_fault)
}

#[test]
fn every_cut_of_a_small_file_is_found() {
    for (format, bytes) in small_files() {
        assert_eq!(examine(format, bytes.clone(), "whole"), (false, false));
        // An archive may lose the zeros after its last file, and nothing gives a lone table's size.
        let needed = match format {
            Format::Rarc | Format::U8 => bytes.iter().rposition(|&byte| byte != 0).unwrap() + 1,
            Format::Fst => 6 * 12,
            _ => bytes.len(),
        };
        for len in (0..bytes.len()).filter(|len| *len < 0x440 || len % 97 == 0) {
            let (_, has_fault) = examine(format, bytes[..len].to_vec(), &format!("cut to {len}"));
            assert!(has_fault || len >= needed, "{format:?} cut to {len}");
        }
    }
}

#[test]
fn cuts_of_a_disc_are_found() {
    for (format, bytes) in discs() {
        assert_eq!(examine(format, bytes.clone(), "whole"), (false, false));
        let needed = bytes.iter().rposition(|&byte| byte != 0).unwrap() + 1;
        for len in (0..needed).step_by(needed / 60).chain([needed - 1]) {
            let (_, has_fault) = examine(format, bytes[..len].to_vec(), &format!("cut to {len}"));
            assert!(has_fault, "{format:?} cut to {len}");
        }
    }
}

/// Damages `bytes` inside `range` only, and returns how many of the results failed.
fn damage(format: Format, bytes: &[u8], range: std::ops::Range<usize>, seeds: u64) -> usize {
    let scale = std::env::var("HEXCAVATE_FUZZ").map_or(1, |times| times.parse().unwrap());
    let outcomes = (0..seeds * scale).map(|seed| {
        let mut copy = bytes.to_vec();
        copy[range.clone()].copy_from_slice(&damaged(&bytes[range.clone()], seed));
        examine(format, copy, &format!("in {range:?}, seed {seed}"))
    });
    outcomes.filter(|&outcome| outcome != (false, false)).count()
}

#[test]
fn damaged_small_files_never_panic() {
    for (format, bytes) in small_files() {
        let failed = damage(format, &bytes, 0..bytes.len(), 400);
        assert!(failed > 0 || format == Format::Bi2, "{format:?}");
    }
}

#[test]
fn damaged_discs_never_panic() {
    for (format, bytes) in discs() {
        let ranges = match format {
            Format::Gcm => vec![0x420..0x430, 0x2440..0x2760],
            Format::Ciso => vec![0..16, 0xa440..0xa760],
            Format::Gcz => vec![0..0x30, 0..bytes.len()],
            _ => vec![0..0x160, bytes.len() - 0x100..bytes.len()],
        };
        for range in ranges {
            let seeds = if format == Format::Ciso { 20 } else { 100 };
            assert!(damage(format, &bytes, range, seeds) > 0, "{format:?}");
        }
    }
}

#[test]
fn damaged_streams_of_every_codec_never_panic() {
    let Some(root) = corpus("containers/gamecube") else { return };
    for name in ["zstd-32k.rvz", "lzma.rvz", "lzma2.rvz", "bzip2.wia", "purge.wia"] {
        let bytes = fs::read(root.join(format!("test-{name}"))).unwrap();
        let format = Format::from_name(name);
        assert!(damage(format, &bytes, 0x11c..0x800, 8) > 0, "{name}");
    }
}
