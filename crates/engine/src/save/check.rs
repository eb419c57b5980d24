//! Reads a written archive back, and compares it with what was meant.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use hexcavate_core::write::{Body, Item};
use hexcavate_core::{Error, ErrorKind, Format, Result, Source, Span};
use hexcavate_document::{Loading, Packing};

/// A disc's writer makes these anew.
const REMADE: [&str; 2] = ["sys/boot.bin", "sys/fst.bin"];
/// A disc's untouched files are stretches of its original, so their ends show that they are in place.
const END: u64 = 256;

pub(super) fn mismatch(what: &str) -> Error {
    let cause = format!("{what} does not read back as it was meant to, so nothing is saved");
    Error::new(ErrorKind::Io, cause)
}

pub(super) fn archive(
    packing: Packing,
    written: &Rc<dyn Source>,
    original: Option<(Format, Rc<dyn Source>)>,
    items: &[Item],
) -> Result<()> {
    let is_disc = packing.loading == Loading::Disc;
    let original = original.map(|(format, bytes)| format.open_archive(bytes)).transpose()?;
    let written = packing.format.open_archive(written.clone())?;
    // Names may repeat, and a writer may change their case.
    let mut found = HashMap::<_, VecDeque<_>>::new();
    for member in &written.members {
        found.entry(written.path(member).to_lowercase()).or_default().push_back(member);
    }
    let mut paths = Vec::<String>::new();
    for item in items {
        let above = item.parent.map_or(String::new(), |parent| format!("{}/", paths[parent]));
        paths.push(above + &item.name.to_lowercase());
        let path = &paths[paths.len() - 1];
        let member =
            found.get_mut(path).and_then(VecDeque::pop_front).ok_or_else(|| mismatch(path))?;
        let is_as_meant = match (&item.body, original.as_ref().zip(item.original)) {
            _ if is_disc && REMADE.contains(&path.as_str()) => true,
            (Body::Folder, _) => member.is_folder(),
            // A program is listed only as far as its own header says that it goes.
            (Body::New(meant), _) if is_disc && path.starts_with("sys/") => {
                *meant.read(Span::new(0, member.size))? == *written.contents(member)?.read_all()?
            }
            (Body::New(meant), _) => is_same(&**meant, &*written.contents(member)?, false)?,
            (Body::Kept, Some((original, index))) => {
                let (meant, own) =
                    (original.contents(&original.members[index]), written.contents(member));
                match meant.clone().and_then(|meant| is_same(&*meant, &*own?, is_disc)) {
                    Ok(is_same) => is_same,
                    // One that was damaged before stays so.
                    Err(_) => meant.and_then(|it| is_same(&*it, &*it, is_disc)).is_err(),
                }
            }
            (Body::Kept, None) => false,
        };
        if !is_as_meant {
            return Err(mismatch(path));
        }
    }
    let is_remade = |path: &str| is_disc && REMADE.contains(&path);
    found.retain(|path, left| !left.is_empty() && !is_remade(path));
    found.keys().next().map_or(Ok(()), |stray| Err(mismatch(stray)))
}

fn is_same(meant: &dyn Source, found: &dyn Source, only_ends: bool) -> Result<bool> {
    if meant.size() != found.size() {
        return Ok(false);
    }
    if only_ends {
        let [head, tail] = [0, meant.size().saturating_sub(END)].map(|start| Span::new(start, END));
        return Ok(meant.read(head)? == found.read(head)? && meant.read(tail)? == found.read(tail)?);
    }
    for (meant, found) in meant.blocks().zip(found.blocks()) {
        if meant? != found? {
            return Ok(false);
        }
    }
    Ok(true)
}
