//! RARC, U8 and HPI.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hexcavate_core::write::{self, Body, Item};
use hexcavate_core::{Archive, Asset, Format, Member};
use hexcavate_samples::ta::{Hpi, Hpi2, Method};
use hexcavate_samples::{corpus, games, gc};

use super::{
    Draft, bytes_of, files, files_with, is_nintendos, listing, lumpy, noise, position, word,
};

fn member<'a>(archive: &'a Archive, path: &str) -> &'a Member {
    archive.members.iter().find(|member| archive.path(member) == path).unwrap()
}

fn rarc() -> Vec<u8> {
    gc::rarc("root", &files(&[("a", b"first"), ("b", b"second"), ("bdl/c", b"third")]))
}

/// Where a RARC's entry is.
fn entry(bytes: &[u8], index: usize) -> usize {
    0x20 + word(bytes, 0x2c) + 20 * index
}

/// Rebuilds each archive beneath `folder`. Returns how many there are, and the paths of the RARCs
/// that come out differently when a member is replaced by itself.
fn rebuild_all(folder: &Path) -> (usize, Vec<PathBuf>) {
    let (mut count, mut differing) = (0, Vec::new());
    for path in files_with(folder, &[b"RARC", b"Yaz0", b"Yay0", b"HAPI", b"U\xaa8-"]) {
        let (asset, name) = (Asset::open(&path).unwrap(), path.display().to_string());
        let Ok(old) = asset.archive() else { continue };
        let (bytes, mut wanted) = (bytes_of(&**asset.source()), listing(&old));
        assert!(Draft::from(&bytes).bytes() == bytes, "{name}");
        let Some(first) = old.members.iter().find(|it| !it.is_folder()) else { continue };
        if old.version == 2 {
            continue;
        }
        count += 1;
        let first = old.path(first);
        let same = wanted.insert(first.clone(), Some(noise(1, 77))).flatten().unwrap();
        let new = Draft::from(&bytes).with(&first, noise(1, 77)).reopened();
        assert!(listing(&new) == wanted, "{name}");
        let facts = |it: &Member| (it.name.clone(), it.parent, it.id, it.flags);
        assert!(old.members.iter().map(facts).eq(new.members.iter().map(facts)), "{name}");
        if asset.format() == Format::Rarc && Draft::from(&bytes).with(&first, same).bytes() != bytes
        {
            differing.push(path);
        }
    }
    (count, differing)
}

#[test]
fn the_corpus_is_rebuilt_with_every_other_member_the_same() {
    for (folder, least) in [("containers", 10), ("ta", 10)] {
        assert!(corpus(folder).is_none_or(|folder| rebuild_all(&folder).0 >= least));
    }
}

#[test]
fn nintendos_archives_are_laid_out_again_byte_for_byte() {
    for game in ["double-dash", "galaxy", "sunshine", "twilight-princess", "wind-waker"] {
        let Some(folder) = games(game) else { return };
        let (count, differing) = rebuild_all(&folder);
        assert!(
            count >= 12 && !differing.iter().any(|it| is_nintendos(it)),
            "{game}: {count}, {differing:?}"
        );
    }
    assert!(games("wind-waker-mods").is_none_or(|folder| rebuild_all(&folder).0 >= 3));
}

#[test]
fn a_fresh_rarc_is_laid_out_as_nintendos_are() {
    let Some(folder) = games("wind-waker") else { return };
    let paths = files_with(&folder, &[b"RARC"]);
    assert!(paths.len() > 50);
    for path in paths {
        let bytes = fs::read(&path).unwrap();
        let old = Format::Rarc.open_archive(Rc::new(bytes.clone())).unwrap();
        let mut items = Item::all_of(&old);
        for (item, member) in items.iter_mut().zip(&old.members) {
            item.original = None;
            if !member.is_folder() {
                item.body = Body::New(old.contents(member).unwrap());
            }
        }
        let name =
            bytes[0x20 + word(&bytes, 0x34) + word(&bytes, 0x44)..].split(|&it| it == 0).next();
        let new =
            write::archive(Format::Rarc, None, str::from_utf8(name.unwrap()).unwrap(), &items);
        assert!(bytes_of(&*new.unwrap().bytes) == bytes, "{}", path.display());
    }
}

#[test]
fn a_rarc_keeps_its_ids_and_warns_when_indices_shift() {
    let ids = |draft: &Draft, paths: [&str; 2]| paths.map(|it| member(&draft.reopened(), it).id);
    // The root's entries are a, b, bdl and the dots. So c has index 5, and none follows its folder.
    let last = Draft::from(&rarc()).with("bdl/d", vec![1]).with("bck/e", vec![2]).without("bck");
    assert_eq!(ids(&last, ["bdl/c", "bdl/d"]), [Some(5), Some(6)]);
    assert_eq!((last.bytes()[0x3a], last.write().unwrap().warnings.len()), (1, 0));

    let first = Draft::from(&rarc()).with("NEW.Bin", vec![1]);
    assert_eq!(ids(&first, ["bdl/c", "new.bin"]), [Some(5), Some(8)]);
    let warnings = first.write().unwrap().warnings;
    assert!(warnings[0].starts_with("\"NEW.Bin\": stored in lower case"), "{warnings:?}");
    assert!(warnings[1].starts_with("\"bdl/c\": moved to another index"), "{warnings:?}");
    assert_eq!(first.bytes()[0x38..0x3b], [0, 9, 0]);

    let swapped = Draft::from(&rarc()).without("bdl/c").with("bdl/d", vec![1]);
    assert_eq!(ids(&swapped, ["b", "bdl/d"]), [Some(1), Some(8)]);
}

#[test]
fn a_folders_type_follows_its_name_unless_it_never_did() {
    let kinds = |bytes: &[u8]| {
        let bytes = Draft::from(bytes).renamed("bdl", "bmdr").with("t/x", vec![1]).bytes();
        [0x40, 0x50, 0x60].map(|at| String::from_utf8_lossy(&bytes[at..at + 4]).into_owned())
    };
    let mut bytes = rarc();
    assert_eq!(kinds(&bytes), ["ROOT", "BMDR", "T   "]);
    bytes[0x50..0x54].copy_from_slice(b"BDLM");
    assert_eq!(kinds(&bytes), ["ROOT", "BDLM", "T   "]);
}

#[test]
fn a_rarcs_data_is_in_the_order_of_its_memories() {
    let mut bytes = rarc();
    let [a, c] = [0, 5].map(|index| entry(&bytes, index) + 4);
    (bytes[a], bytes[c]) = (0x41, 0x21);
    let bytes = Draft::from(&bytes).with("bdl/d", b"fourth".to_vec()).bytes();
    let data = &bytes[0x20 + word(&bytes, 0xc)..];
    let places = ["second", "third", "fourth", "first"].map(|it| position(data, it.as_bytes()));
    assert_eq!(places, [0, 32, 64, 96].map(Some));
    assert_eq!([0x10, 0x14, 0x18, 0x1c].map(|at| word(&bytes, at)), [128, 32, 64, 32]);
}

#[test]
fn compression_flags_change_only_when_the_new_bytes_contradict_them() {
    let (plain, yaz0, yay0) = (&b"plain".to_vec(), &gc::yaz0(b"plain"), &gc::yay0(b"plain"));
    for (old, flags, new, wanted) in [
        (yaz0, 0x95, yaz0, 0x95),
        (yaz0, 0x11, yaz0, 0x11),
        (yaz0, 0xa5, plain, 0x21),
        (yaz0, 0x95, yay0, 0x15),
        (plain, 0x11, yaz0, 0x95),
    ] {
        let mut bytes = gc::rarc("root", &files(&[("a", old)]));
        let at = entry(&bytes, 0) + 4;
        bytes[at] = flags;
        let new = Draft::from(&bytes).with("a", new.clone()).with("b", yaz0.clone()).reopened();
        assert_eq!(member(&new, "a").flags, Some(wanted), "from {flags:#x}");
        assert_eq!(member(&new, "b").flags, Some(wanted & 0x30 | 0x85));
    }
}

#[test]
fn a_little_endian_rarc_stays_so() {
    let swapped = |mut bytes: Vec<u8>| {
        let nodes = (0..word(&bytes, 0x20)).map(|index| 0x40 + 16 * index);
        let entries = (0..word(&bytes, 0x28)).map(|index| entry(&bytes, index));
        let header = (0..0x38).step_by(4).map(|at| (at, 4)).chain([(0x38, 2)]);
        let of_node = |at| [(at, 4), (at + 4, 4), (at + 8, 2), (at + 10, 2), (at + 12, 4)];
        let of_entry = |at| [(at, 2), (at + 2, 2), (at + 4, 4), (at + 8, 4), (at + 12, 4)];
        let all: Vec<_> =
            header.chain(nodes.flat_map(of_node)).chain(entries.flat_map(of_entry)).collect();
        all.into_iter().for_each(|(at, len)| bytes[at..at + len].reverse());
        bytes
    };
    let changed = |bytes: &[u8]| Draft::from(bytes).with("x/y", vec![1]).without("a").bytes();
    assert_eq!(changed(&swapped(rarc())), swapped(changed(&rarc())));
}

#[test]
fn an_unchanged_name_keeps_its_bytes() {
    let files = files(&[("AAAA", b"1"), ("BBBB", b"2"), ("c", b"3")]);
    // A letter that Shift-JIS has twice, by the code that encoders avoid; and Windows-1252.
    let odd = [(b"AAAA", b"\xed\x40AA"), (b"BBBB", b"B\xe9.b")];
    for mut bytes in [gc::rarc("root", &files), gc::u8_archive(&files)] {
        for (old, new) in odd {
            let at = position(&bytes, old).unwrap();
            bytes[at..at + 4].copy_from_slice(new);
        }
        let bytes = Draft::from(&bytes).renamed("c", "d").bytes();
        assert!(odd.iter().all(|(_, name)| position(&bytes, *name).is_some()));
    }
}

#[test]
fn a_u8_keeps_the_dot_around_its_files() {
    let mut bytes = gc::u8_archive(&files(&[("Q/a", b"1"), ("Q/b/c", b"2")]));
    let at = position(&bytes, b"Q\0").unwrap();
    bytes[at] = b'.';
    for draft in [Draft::from(&bytes), Draft::from(&bytes).without("a").without("b")] {
        let bytes = draft.with("d/e", vec![3]).bytes();
        let count = word(&bytes, 0x28);
        assert_eq!([0x2c, 0x30, 0x34].map(|at| word(&bytes, at)), [0x100_0001, 0, count]);
        assert_eq!(bytes[0x20 + 12 * count..][..3], *b"\0.\0");
        // The parent of d, which `..` leads to.
        assert_eq!(word(&bytes, 0x20 + 12 * (count - 2) + 4), 1);
    }
}

#[test]
fn files_that_share_their_bytes_go_on_doing_so() {
    let mut bytes = rarc();
    let (a, b) = (entry(&bytes, 0) + 8, entry(&bytes, 1) + 8);
    bytes.copy_within(a..a + 8, b);
    let draft = Draft::from(&bytes).with("bdl/c", vec![1]);
    assert_eq!(word(&draft.bytes(), 0x10), 64);
    assert_eq!(listing(&draft.reopened())["b"], Some(b"first".to_vec()));
}

#[test]
fn bad_names_and_lists_are_refused() {
    for format in [Format::Rarc, Format::U8, Format::Hpi] {
        let draft = || Draft::fresh(format, &files(&[("d/a", b"1"), ("d/b", b"2")]));
        for (name, why) in [
            ("A", "\"d/A\" and \"d/a\" have the same name"),
            ("🦀", "the name of \"d/🦀\" has a letter that"),
            (&"x".repeat(256), "takes 256 bytes, and the most is 255"),
            ("", "is empty"),
            ("..", "dots"),
            ("x\\y", "a backslash"),
            ("x\0", "a control character"),
        ] {
            let refusal = draft().renamed("d/b", name).refusal();
            assert!(refusal.contains(why), "{refusal}");
        }
        let with = |item| Draft { items: [draft().items, vec![item]].concat(), ..draft() };
        let item = Item { name: "x".into(), parent: None, original: None, body: Body::Folder };
        for (item, why) in [
            (Item { parent: Some(1), ..item.clone() }, "a folder that holds it"),
            (Item { parent: Some(9), ..item.clone() }, "a folder that holds it"),
            (Item { original: Some(0), ..item.clone() }, "the original does not have"),
            (Item { body: Body::Kept, ..item }, "no file of the original"),
        ] {
            assert!(with(item).refusal().contains(why), "{why}");
        }
    }
    assert!(Draft::fresh(Format::Rvz, &[]).refusal().contains("cannot be written"));
    let cut = Draft::from(&rarc()[..rarc().len() - 30]).with("a", vec![1]).refusal();
    assert!(cut.contains("\"bdl/c\" cannot be carried over: the file is cut short"), "{cut}");
}

#[test]
fn an_archive_can_become_one_of_another_kind() {
    let wanted = listing(&Draft::from(&rarc()).reopened());
    let mut bytes = rarc();
    for format in [Format::Hpi, Format::U8, Format::Rarc] {
        let draft = Draft { format, ..Draft::from(&bytes) };
        assert_eq!(listing(&draft.reopened()), wanted);
        bytes = draft.bytes();
    }
}

#[test]
fn an_hpi_keeps_its_key_its_chunks_and_each_members_method() {
    let long = lumpy(&mut fastrand::Rng::with_seed(1), 140_000, 50);
    let methods = [("a", Method::Lz77), ("b", Method::Zlib), ("c", Method::Stored)];
    let add = |hpi: Hpi, (name, method)| hpi.file(name, "old, old, old", method);
    let bytes = methods.into_iter().fold(Hpi::new().key(0x7d), add).to_bytes();
    // A member's chunks, with the outer scrambling undone here.
    let stored = |draft: &Draft, name| {
        let mut bytes = draft.bytes();
        let key = std::mem::take(&mut bytes[12]).rotate_left(2);
        for (at, byte) in bytes.iter_mut().enumerate().skip(20).filter(|_| key != 0) {
            *byte ^= key ^ at as u8;
        }
        let archive = Draft::from(&bytes).reopened();
        bytes_of(&*archive.stored_layer(member(&archive, name)).unwrap().bytes)
    };

    let moved = Draft::from(&bytes).with("longer/name", long.clone());
    for name in ["a", "b"] {
        assert_eq!(stored(&moved, name), stored(&Draft::from(&bytes), name));
    }
    assert_eq!(moved.bytes()[12..16], [0x7d, 0, 0, 0]);
    assert!(moved.bytes().ends_with(b" Cavedog Entertainment"));

    let replace = |draft: Draft, (name, _)| draft.with(name, long.clone());
    let new = methods.into_iter().fold(moved, replace);
    assert!(listing(&new.reopened()).into_values().flatten().all(|contents| contents == long));
    // Three chunks, the first of which follows their lengths.
    for (name, method) in [("a", 1), ("b", 2), ("longer/name", 1)] {
        assert_eq!(stored(&new, name)[12..19], [b'S', b'Q', b'S', b'H', 2, method, 1]);
        assert!(stored(&new, name).len() < long.len() / 2);
    }
    assert!((long.len()..2 * long.len()).contains(&new.bytes().len()), "c is stored as it is");

    let fresh = Draft::fresh(Format::Hpi, &files(&[("a", b"new")]));
    assert_eq!((&fresh.bytes()[12..16], stored(&fresh, "a")[9]), (&[0; 4][..], 2));
}

#[test]
fn a_key_that_stands_for_none_stays_so() {
    let Some(path) = hexcavate_samples::case("ta/key-ff/key-ff.ufo") else { return };
    let bytes = Draft::from(&fs::read(path).unwrap()).with("legible", vec![1]).bytes();
    assert!(bytes[12] == 0xff && position(&bytes, b"legible").is_some());
}

#[test]
fn a_changed_archive_of_kingdoms_is_refused() {
    let bytes = Hpi2::new().file("a", "old", Method::Zlib).to_bytes();
    assert!(Draft::from(&bytes).with("a", vec![1]).refusal().contains("TA: Kingdoms"));
}
