//! Random changes, one on another, to every kind of container.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fastrand::Rng;
use hexcavate_core::write::Body;
use hexcavate_core::{Format, Source, Span};
use hexcavate_samples::gc;
use hexcavate_samples::ta::{Hpi, Method, damaged};

use super::{Draft, Listing, disc, files, listing, lumpy, word};

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("HEXCAVATE_FUZZ").map_or(1, |times| times.parse().unwrap())
}

fn originals() -> Vec<Vec<u8>> {
    let files = files(&[("a.txt", b"one, two"), ("b/c/d.bin", &[7; 40]), ("b/empty", b"")]);
    let hpi = |key, method| {
        let add = |hpi: Hpi, (path, bytes): &(String, _)| hpi.file(path, bytes, method);
        files.iter().fold(Hpi::new().key(key), add).to_bytes()
    };
    let disc = disc(files.clone());
    let hpis = [hpi(0x7d, Method::Lz77), hpi(0, Method::Zlib), hpi(0xbf, Method::Stored)];
    let others = [gc::rarc("root", &files), gc::u8_archive(&files), disc.iso(), disc.rvz()];
    others.into_iter().chain(hpis).collect()
}

fn change(mut draft: Draft, rng: &mut Rng) -> Draft {
    let top = draft.find("files").filter(|_| draft.format == Format::Gcm);
    let inside: Vec<_> = (top.map_or(0, |top| top + 1)..draft.items.len()).collect();
    let is_folder = |&it: &usize| matches!(draft.items[it].body, Body::Folder);
    let (folders, files): (Vec<_>, Vec<_>) = inside.iter().copied().partition(is_folder);
    let folder = rng.choice(&folders).copied().filter(|_| rng.u8(..4) > 0).or(top);
    let letter = if draft.format == Format::Hpi { "é" } else { "表" };
    let name = format!("{}{}", rng.u32(..), if rng.bool() { letter } else { "" });
    let path = folder.map_or(name.clone(), |it| format!("{}/{name}", draft.path(it)));
    let len = [0, 32, rng.usize(..100), rng.usize(..5000)][rng.usize(..4)];
    match (rng.u8(..7), rng.choice(inside), rng.choice(files)) {
        (0, Some(any), _) => {
            let path = draft.path(any);
            return draft.without(&path);
        }
        (1, Some(any), _) => draft.items[any].name = name,
        (2, Some(any), _) if folder < Some(any) && folder.is_some() => {
            (draft.items[any].parent, draft.items[any].name) = (folder, name);
        }
        (3 | 4, _, Some(file)) => draft.items[file].body = Body::New(Rc::new(lumpy(rng, len, 9))),
        (5, ..) => _ = draft.item(&path),
        _ => return draft.with(&path, lumpy(rng, len, 9)),
    }
    draft
}

/// What the game's loader relies on and our parser does not look at.
fn check_rarc(bytes: &[u8]) {
    let (entries, names) = (0x20 + word(bytes, 0x2c), 0x20 + word(bytes, 0x34));
    assert_eq!(word(bytes, 4), bytes.len());
    let mut ids = BTreeSet::new();
    for (index, entry) in bytes[entries..].chunks(20).take(word(bytes, 0x28)).enumerate() {
        let name = bytes[names + word(entry, 4) % (1 << 24)..].iter().take_while(|&&it| it != 0);
        let hash = name.fold(0, |hash, &byte| (hash * 3 + usize::from(byte)) % 65536);
        assert_eq!((word(entry, 0) % 65536, word(entry, 16)), (hash, 0));
        if entry[4] & 1 == 1 {
            let id = word(entry, 0) >> 16;
            assert!(ids.insert(id) && id < word(bytes, 0x38) >> 16);
            assert!(bytes[0x3a] == 0 || id == index);
            assert_eq!((word(bytes, 0xc) + word(entry, 8)) % 32, 0);
        }
    }
}

#[test]
fn what_is_written_reads_back_as_what_was_meant() {
    for (kind, original) in originals().into_iter().enumerate() {
        for seed in seeds(12) {
            let (rng, mut bytes) = (&mut Rng::with_seed(seed), original.clone());
            for generation in 0..4 {
                let case = format!("kind {kind}, seed {seed}, generation {generation}");
                let draft = (0..rng.u8(1..7)).fold(Draft::from(&bytes), |it, _| change(it, rng));
                let (format, source) = draft.original.clone().unwrap();
                let old = format.open_archive(source).unwrap();
                let (before, mut wanted, mut ids) =
                    (listing(&old), Listing::new(), BTreeMap::new());
                for (index, item) in draft.items.iter().enumerate() {
                    let member = item.original.map(|it| &old.members[it]);
                    ids.extend(member.map(|it| (draft.path(index), (it.id, it.flags))));
                    let contents = match &item.body {
                        Body::Folder => None,
                        Body::Kept => before[&old.path(member.unwrap())].clone(),
                        Body::New(source) => Some(source.read_all().unwrap().into()),
                    };
                    wanted.insert(draft.path(index), contents);
                }

                let written = draft.write().unwrap().bytes;
                bytes = written.read_all().unwrap().into();
                let span = Span::new(rng.u64(..bytes.size()), rng.u64(..300));
                assert_eq!(written.read(span), bytes.read(span), "{case}");
                let new = draft.format.open_archive(Rc::new(bytes.clone())).unwrap();
                let mut found = listing(&new);
                for remade in ["sys/boot.bin", "sys/fst.bin"] {
                    assert_eq!(found.remove(remade).is_some(), wanted.remove(remade).is_some());
                }
                assert!(found == wanted && new.warnings.is_empty(), "{case}");
                for member in &new.members {
                    let old = ids.get(&new.path(member));
                    assert!(old.is_none_or(|&old| old == (member.id, member.flags)), "{case}");
                }
                let dissection = crate::dissect(draft.format, &bytes);
                assert_eq!(dissection.fault(), None, "{case}");
                if draft.format == Format::Rarc {
                    check_rarc(&bytes);
                }
            }
        }
    }
}

#[test]
fn a_damaged_original_that_still_opens_is_rebuilt_or_refused() {
    let (mut rebuilt, mut refused) = (0, 0);
    for original in originals().into_iter().filter(|it| !it.starts_with(b"RVZ")) {
        let format = Format::detect("", &original).unwrap();
        let table = if format == Format::Gcm { word(&original, 0x424) } else { 8 };
        let range = table..original.len().min(table + 300);
        for seed in seeds(100) {
            let mut bytes = original.clone();
            bytes[range.clone()].copy_from_slice(&damaged(&original[range.clone()], seed));
            if format.open_archive(Rc::new(bytes.clone())).is_err()
                || Format::detect("", &bytes) != Ok(format)
            {
                continue;
            }
            let draft = Draft::from(&bytes).with("files/added", b"new".to_vec());
            let Ok(written) = draft.write() else {
                refused += 1;
                continue;
            };
            let new = format.open_archive(written.bytes).unwrap();
            assert_eq!(new.members.len(), draft.items.len(), "{format:?}, seed {seed}");
            rebuilt += 1;
        }
    }
    assert!(rebuilt > 20 && refused > 5, "{rebuilt} and {refused}");
}
