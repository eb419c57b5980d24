//! A mod without the rest of the game: only the files that have changed.

use std::collections::HashMap;
use std::io::Write;
use std::rc::Rc;

use flate2::write::DeflateEncoder;
use hexcavate_core::write::{Body, Item};
use hexcavate_core::{Error, ErrorKind, Result, Source};
use hexcavate_document::{Files, Loading};
use hexcavate_vfs::{Entry, Pending, file_name, has_suffix, join, parent, stem};
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::{ZIP_DATE, name_of, packing_of, rebuild, refusal};
use crate::{Explorer, games, packings, support};

/// Each file that the game would ask for by itself, by its path from the game's top.
type Changed = Vec<(String, Entry)>;

async fn loading(entry: &Entry) -> Option<Loading> {
    Some(packing_of(entry.open().await.ok()?.format)?.loading)
}

fn gather<'a>(
    folder: &'a Entry,
    path: &'a str,
    found: &'a mut Changed,
    warnings: &'a mut Vec<String>,
) -> Pending<'a, ()> {
    Box::pin(async move {
        let cannot = |name: &str, what| {
            format!("{} stays in the game: such a mod cannot {what} a file", join(path, name))
        };
        warnings.extend(
            folder.layers().iter().flat_map(Entry::removed).map(|name| cannot(&name, "remove")),
        );
        for entry in folder.list_own().await?.entries.iter().map(|it| &it.entry) {
            let (own, change) = (join(path, entry.name()), entry.change().unwrap_or_default());
            if change.name.is_some() && !entry.is_added() {
                warnings.push(cannot(file_name(entry.key()), "rename"));
            }
            let is_new = change.name.is_some() || change.contents.is_some();
            if entry.is_folder() && is_new {
                gather_all(entry, &own, found).await?;
            } else if is_new {
                found.push((own, entry.clone()));
            } else if entry.has_changes_inside() {
                let is_on_cd =
                    || async { entry.open().await.is_ok_and(|it| packing_of(it.format).is_none()) };
                match loading(entry).await {
                    _ if entry.is_folder() => gather(entry, &own, found, warnings).await?,
                    Some(Loading::Whole) => found.push((own, entry.clone())),
                    Some(Loading::Merged) => gather(entry, path, found, warnings).await?,
                    _ if is_on_cd().await => gather(entry, path, found, warnings).await?,
                    _ => gather(entry, &join(path, stem(entry.name())), found, warnings).await?,
                }
            }
        }
        Ok(())
    })
}

/// Under a folder's new name, all that it holds is new.
fn gather_all<'a>(folder: &'a Entry, path: &'a str, found: &'a mut Changed) -> Pending<'a, ()> {
    Box::pin(async move {
        for entry in folder.list_own().await?.entries.iter().map(|it| &it.entry) {
            match join(path, entry.name()) {
                own if entry.is_folder() => gather_all(entry, &own, found).await?,
                own => found.push((own, entry.clone())),
            }
        }
        Ok(())
    })
}

async fn changed(top: &Entry, warnings: &mut Vec<String>) -> Result<Changed> {
    let (mut found, is_archive) = (Changed::new(), top.list_own().await.is_ok());
    if top.is_folder() || is_archive && loading(top).await != Some(Loading::Whole) {
        gather(top, "", &mut found, warnings).await?;
    } else if top.is_changed() {
        found.push((name_of(top), top.clone()));
    }
    let mut first = HashMap::new();
    for (path, entry) in &found {
        if let Some(other) = first.insert(path.to_lowercase(), entry) {
            let cause = format!(
                "this and {} are both changed, and a mod can hold only one {path}",
                other.full_path()
            );
            return Err(entry.blame(refusal(cause)));
        }
    }
    if found.is_empty() {
        return Err(top.blame(refusal("no file is added or changed, so there is nothing to share")));
    }
    Ok(found)
}

pub(super) async fn zip(top: &Entry, name: &str, warnings: &mut Vec<String>) -> Result<Vec<u8>> {
    let mut files = Files::new();
    for (path, entry) in changed(top, warnings).await? {
        files.push((path, rebuild::file(&entry, warnings).await?.read_all()?.into_owned()));
    }
    let flat = packings().find(|it| it.loading == Loading::Disc);
    if let Some((disc, flat)) = top.disc().await.zip(flat) {
        let paths: Vec<_> = files.iter().map(|it| it.0.clone()).collect();
        files.extend(support(flat.format).writer.beside_mod(&disc, stem(file_name(name)), &paths));
    }
    let write = || -> std::result::Result<_, rawzip::Error> {
        let mut zip = ZipArchiveWriter::new(Vec::new());
        for (path, bytes) in &files {
            let file = zip.new_file(path.as_str()).compression_method(CompressionMethod::DEFLATE);
            let (mut entry, config) =
                file.last_modified(UtcDateTime::from_unix(ZIP_DATE)).start()?;
            let mut writer =
                config.wrap(DeflateEncoder::new(&mut entry, flate2::Compression::default()));
            writer.write_all(bytes)?;
            let (encoder, descriptor) = writer.finish()?;
            encoder.finish()?;
            entry.finish(descriptor)?;
        }
        zip.finish()
    };
    write().map_err(|it| Error::new(ErrorKind::Io, format!("the ZIP cannot be written: {it}")))
}

impl Explorer {
    pub(super) async fn overlay(
        &self,
        top: &Entry,
        name: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Rc<dyn Source>> {
        let kinds = || packings().filter(|it| it.loading == Loading::Merged);
        let packing = kinds().find(|it| has_suffix(name, &[it.suffix])).ok_or_else(|| {
            let suffixes: Vec<_> = kinds().map(|it| format!(".{}", it.suffix)).collect();
            refusal(format!(
                "only the changes go in a .zip, a .bps, or one of {}",
                suffixes.join(", ")
            ))
            .in_file(name)
        })?;
        let (mut items, mut folders) = (Vec::new(), HashMap::new());
        for (path, entry) in changed(top, warnings).await? {
            let mut above = None;
            for (end, _) in path.match_indices('/') {
                above = Some(*folders.entry(path[..end].to_lowercase()).or_insert_with(|| {
                    let name = file_name(&path[..end]).to_owned();
                    items.push(Item { name, parent: above, original: None, body: Body::Folder });
                    items.len() - 1
                }));
            }
            let body = Body::New(rebuild::file(&entry, warnings).await?);
            items.push(Item { name: file_name(&path).into(), parent: above, original: None, body });
            let game = if top.is_folder() { top.stored_path() } else { parent(top.stored_path()) };
            warnings.extend(self.rival(&join(game, &path), file_name(name)).await);
        }
        rebuild::packed(None, *packing, stem(name), &items, warnings, name)
            .map_err(|it| it.in_file(name))
    }

    /// A warning, if the game would not take `path` from the archive of this name.
    async fn rival(&self, path: &str, archive: &str) -> Option<String> {
        let listed = self.tree.walk(path).await.ok()?.pop()?;
        let mut copies =
            [&listed.entry].into_iter().chain(&listed.hides).filter(|it| !it.is_added());
        let is_preferred = |copy: &&Entry| {
            games().filter_map(|it| it.precedence()).any(|it| it.prefers(copy, archive))
        };
        let copy = copies.find(is_preferred)?.full_path();
        Some(format!("the game prefers {copy} to the one in {archive}"))
    }
}
