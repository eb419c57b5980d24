//! Rebuilds each container on the way out of a change, from its original.

use std::rc::Rc;

use hexcavate_core::write::{self, Body, Item};
use hexcavate_core::{Compression, Error, ErrorKind, Format, Result, Source, limits};
use hexcavate_document::{Loading, Packing, Value};
use hexcavate_vfs::{Entry, File, Pending, has_suffix, stem};

use super::{base, check, packing_of, refusal};
use crate::packings;

/// Some games read a stream in blocks of this size.
const STREAM_ALIGNMENT: usize = 32;

/// As it would be stored with its changes.
pub(super) fn file<'a>(
    entry: &'a Entry,
    warnings: &'a mut Vec<String>,
) -> Pending<'a, Rc<dyn Source>> {
    Box::pin(async move {
        if entry.has_changes_inside() {
            let file = entry.open().await?;
            let cause = || {
                format!(
                    "{} cannot be written; save the changed files as a ZIP",
                    file.format.title()
                )
            };
            let own = packing_of(file.format).ok_or_else(|| entry.blame(refusal(cause())))?;
            let packing = Packing { compression: file.compression, ..*own };
            return archive(entry, Some(&file), packing, entry.name(), warnings).await;
        }
        let bytes = entry.contents().await?;
        let Some(change) = entry.change().and_then(|it| it.contents) else { return Ok(bytes) };
        let is_stream =
            change.format.is_none() && Compression::of(Format::detect("", &*bytes)?).is_some();
        compressed(bytes, change.compression.filter(|_| !is_stream)).map_err(|it| entry.blame(it))
    })
}

/// As [`file`], but a disc is flat even if nothing on it has changed.
pub(super) async fn flat(entry: &Entry, warnings: &mut Vec<String>) -> Result<Rc<dyn Source>> {
    match entry.open().await?.format {
        format
            if format.is_disc()
                && !entry.is_changed()
                && entry.disc().await.is_some_and(|it| !it.is_wii) =>
        {
            base(entry).await
        }
        format if format.is_disc() => {
            let (file, packing) = (entry.open().await?, packing_of(format));
            let packing = packing.ok_or_else(|| entry.blame(refusal("this cannot be written")))?;
            archive(entry, Some(&file), *packing, entry.name(), warnings).await
        }
        _ => file(entry, warnings).await,
    }
}

/// What `top` holds, packed. `original` is `top` itself, unless that is a folder.
pub(super) async fn archive(
    top: &Entry,
    original: Option<&File>,
    packing: Packing,
    name: &str,
    warnings: &mut Vec<String>,
) -> Result<Rc<dyn Source>> {
    let original =
        original.filter(|it| packing_of(it.format).is_some_and(|own| own.format == packing.format));
    let mut walk = Items { items: Vec::new(), keeps: original.is_some(), warnings };
    let is_disc = packing.loading == Loading::Disc;
    walk.add(top, None, 0, is_disc).await?;
    let Items { items, warnings, .. } = walk;
    let root_name = if top.is_folder() { super::name_of(top) } else { name.to_owned() };
    let written = packed(original, packing, stem(&root_name), &items, warnings, &top.full_path());
    let written = written.map_err(|error| top.blame(error))?;
    if let Some(original) = original.filter(|_| packing.loading == Loading::Whole) {
        warn_of_growth(top, original.contents.size(), written.size(), warnings);
    }
    compressed(written, packing.compression).map_err(|error| top.blame(error))
}

/// Written, and read back.
pub(super) fn packed(
    original: Option<&File>,
    packing: Packing,
    root_name: &str,
    items: &[Item],
    warnings: &mut Vec<String>,
    path: &str,
) -> Result<Rc<dyn Source>> {
    let original = original.map(|it| (it.format, it.contents.clone()));
    let written = write::archive(packing.format, original.clone(), root_name, items)?;
    check::archive(packing, &written.bytes, original, items)?;
    warnings.extend(written.warnings.iter().map(|warning| format!("{path}: {warning}")));
    Ok(written.bytes)
}

fn warn_of_growth(entry: &Entry, before: u64, after: u64, warnings: &mut Vec<String>) {
    if after > before {
        let (path, before, after) = (entry.full_path(), Value::from(before), Value::from(after));
        warnings.push(format!(
            "{path} grows from {before} to {after} bytes unpacked, and the game's heap for it is fixed"
        ));
    }
}

fn compressed(bytes: Rc<dyn Source>, compression: Option<Compression>) -> Result<Rc<dyn Source>> {
    let Some(compression) = compression else { return Ok(bytes) };
    let decoded = bytes.read_all()?;
    let mut stream = write::compress(compression, &decoded)?;
    stream.resize(stream.len().next_multiple_of(STREAM_ALIGNMENT), 0);
    if compression.decompress(&stream)? != *decoded {
        return Err(check::mismatch(compression.name()));
    }
    Ok(Rc::new(stream))
}

struct Items<'a> {
    items: Vec<Item>,
    /// Whether members can be taken over as they are stored.
    keeps: bool,
    warnings: &'a mut Vec<String>,
}

impl Items<'_> {
    fn add<'a>(
        &'a mut self,
        folder: &'a Entry,
        parent: Option<usize>,
        depth: usize,
        is_disc: bool,
    ) -> Pending<'a, ()> {
        Box::pin(async move {
            if depth >= limits::DEPTH {
                let cause = format!("folders nest deeper than the limit of {}", limits::DEPTH);
                return Err(folder.blame(Error::new(ErrorKind::Limit, cause)));
            }
            let listing = folder.list_own().await?;
            self.warnings.extend(listing.warnings.iter().cloned());
            for entry in listing.entries.iter().map(|it| &it.entry) {
                let is_part =
                    ["sys", "files"].iter().any(|it| entry.name().eq_ignore_ascii_case(it));
                if is_disc && depth == 0 && !is_part {
                    let path = entry.full_path();
                    self.warnings
                        .push(format!("{path} is left out: a disc has only sys and files"));
                    continue;
                }
                let member = entry.member().filter(|_| self.keeps);
                let is_renamed = entry.change().is_some_and(|it| it.name.is_some());
                let name =
                    member.filter(|_| !is_renamed).map_or(entry.name(), |it| it.1).to_owned();
                let packing = packings()
                    .find(|it| it.loading != Loading::Disc && has_suffix(&name, &[it.suffix]));
                let unpacked = packing.filter(|_| entry.is_folder() && entry.member().is_none());
                let body = match member {
                    // As `extract --recursive` leaves an archive.
                    _ if let Some(&packing) = unpacked => {
                        let path = entry.full_path();
                        self.warnings.push(format!(
                            "{path} is packed afresh, without any original's ids or compression"
                        ));
                        Body::New(archive(entry, None, packing, &name, self.warnings).await?)
                    }
                    _ if entry.is_folder() => Body::Folder,
                    Some(_) if !entry.is_changed() => Body::Kept,
                    _ => Body::New(file(entry, self.warnings).await?),
                };
                if is_disc && !entry.is_folder() && entry.change().is_some() {
                    self.compare_sizes(entry).await;
                }
                self.items.push(Item { name, parent, original: member.map(|it| it.0), body });
                if entry.is_folder() && unpacked.is_none() {
                    self.add(entry, Some(self.items.len() - 1), depth + 1, is_disc).await?;
                }
            }
            Ok(())
        })
    }

    /// For a file that a game reads by itself.
    async fn compare_sizes(&mut self, entry: &Entry) -> Option<()> {
        let mut before = entry.original().await.ok()?;
        if let Some(compression) = Compression::of(Format::detect("", &*before).ok()?) {
            before = compression.open(before).ok()?;
        }
        let after = entry.open().await.ok()?.contents.size();
        warn_of_growth(entry, before.size(), after, self.warnings);
        Some(())
    }
}
