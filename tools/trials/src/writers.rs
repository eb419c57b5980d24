//! The trials of the writers: rebuilding a damaged archive, and applying a damaged patch.

use std::rc::Rc;

use hexcavate_core::write::{self, Body, Item, bps};
use hexcavate_core::{Archive, Format, Source, Span};

use crate::{Files, seeds};

/// A fuzzer must keep moving.
const BYTES_SEEN: u64 = 1 << 20;
const MEMBERS_SEEN: usize = 12;

fn take(files: Files, path: &str) -> Vec<u8> {
    files.into_iter().find(|(name, _)| name == path).unwrap_or_default().1
}

pub(crate) fn originals() -> Files {
    let mut files = ["archive", "hpi", "disc"].map(seeds::of_parser).concat();
    files.retain(|(name, bytes)| {
        matches!(
            Format::detect(name, bytes),
            Ok(Format::Rarc | Format::U8 | Format::Hpi | Format::Gcm)
        )
    });
    files
}

/// Adds a file. Unless that is refused, every other must read as it did.
pub(crate) fn rebuild(files: Files, path: &str) {
    let source: Rc<dyn Source> = Rc::new(take(files, path));
    let Ok(format) = Format::detect(path, &*source) else { return };
    let Ok(old) = format.open_archive(source.clone()) else { return };
    let mut items = Item::all_of(&old);
    let parent = items.iter().position(|it| it.name == "files" && matches!(it.body, Body::Folder));
    let body = Body::New(Rc::new(b"new".to_vec()));
    items.push(Item { name: "added".into(), parent, original: None, body });
    let Ok(written) = write::archive(format, Some((format, source)), "", &items) else { return };
    let new = format.open_archive(written.bytes).expect("an archive of our own making");
    assert_eq!(new.members.len(), items.len());

    let start = |archive: &Archive, member| {
        let contents = archive.contents(member).ok()?;
        Some(contents.read(Span::new(0, BYTES_SEEN)).ok()?.into_owned())
    };
    for member in old.members.iter().take(MEMBERS_SEEN) {
        let path = old.path(member);
        let is_remade = format == Format::Gcm && ["sys/boot.bin", "sys/fst.bin"].contains(&&*path);
        let Some(wanted) = start(&old, member).filter(|_| !is_remade) else { continue };
        let mut same = new.members.iter().filter(|it| it.name == member.name);
        assert!(same.any(|it| start(&new, it).as_ref() == Some(&wanted)), "{path} differs");
    }
}

fn base() -> Vec<u8> {
    (0..600_u32).map(|at| (at * at / 7) as u8).collect()
}

pub(crate) fn patches() -> Files {
    let base = base();
    let target = [&base[..90], b"new", &base[400..], &[7; 70_000], &base[100..300]].concat();
    vec![("a.bps".into(), bps::create(&base, &target, &mut |_| ()).expect("both are in memory"))]
}

/// The input is applied as a patch, and then taken as a file to make a patch for.
pub(crate) fn patch(files: Files, path: &str) {
    let (base, input) = (Rc::new(base()), take(files, path));
    // A fuzzer would never get past the patch's own checksum.
    let mut patch = input[..input.len().saturating_sub(4)].to_vec();
    patch.extend(crc32fast::hash(&patch).to_le_bytes());
    if let Ok(header) = bps::Header::parse(&patch)
        && header.target_size <= BYTES_SEEN
        && let Ok(target) = bps::apply(base.clone(), patch, &mut |_| ())
    {
        let bytes = target.read_all().expect("it has been read once");
        assert_eq!(crc32fast::hash(&bytes), header.target_crc);
    }
    let ours = bps::create(&*base, &input, &mut |_| ()).expect("both are in memory");
    let made = bps::apply(base, ours, &mut |_| ()).expect("a patch of our own making");
    assert!(made.read_all().is_ok_and(|bytes| bytes == input));
}
