//! Lays files over an archive, a disc or a folder, and packs it.

use std::io::Write;
use std::path::Path;

use hexcavate_core::FileSource;
use hexcavate_document::{Descend, Walk};
use hexcavate_engine::Explorer;
use hexcavate_vfs::{Change, Entry, disk, inputs, parent};

use crate::args::PackArgs;
use crate::failure::{Failure, Result};
use crate::source::Source;
use crate::{save, terminal};

pub async fn run(
    source: &Source<'_>,
    args: &PackArgs,
    json: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let Source { explorer, entry: top, .. } = source;
    if let Some(path) = &args.patch {
        inputs::add(path);
        let saved = explorer.patched(top, &FileSource::open(path)?).await?;
        return save::write(&saved, &args.save, json, out);
    }
    // Every path is looked up before the first change, so that all are the source's own.
    let mut changes = Vec::new();
    for folder in &args.with {
        changes.extend(laid_over(explorer, top, folder).await?);
    }
    for (path, name) in &args.rename {
        let entry = stored(explorer, top, path).await?;
        let folder = stored(explorer, top, parent(&path.replace('\\', "/"))).await?;
        let other = explorer.spot(folder, name, false).await?.found;
        if name.is_empty() || name.contains('/') || other.is_some_and(|it| it.key() != entry.key())
        {
            return Err(Failure::File(format!(
                "{}: \"{name}\" is taken, or is no name",
                entry.full_path()
            )));
        }
        changes.push((
            entry.source(),
            entry.key().to_owned(),
            Change { name: Some(name.clone()), ..Change::default() },
        ));
    }
    for path in &args.remove {
        let entry = stored(explorer, top, path).await?;
        if entry.key() == top.key() {
            return Err(Failure::Usage("--remove takes a path inside SOURCE".into()));
        }
        changes.push((
            entry.source(),
            entry.key().to_owned(),
            Change { is_removed: true, ..Change::default() },
        ));
    }
    for (source, key, new) in changes {
        let old = explorer.tree.changes().get(source, &key).unwrap_or_default();
        let (name, contents) = (new.name.or(old.name), new.contents.or(old.contents));
        explorer.tree.changes().set(source, &key, Some(Change { name, contents, ..new }));
    }
    save::save(explorer, top, &args.save, json, out).await
}

async fn stored(explorer: &Explorer, top: &Entry, path: &str) -> Result<Entry> {
    let own = path.replace('\\', "/");
    let found = explorer
        .spot(top.clone(), own.trim_start_matches("./").trim_matches('/'), false)
        .await?
        .found;
    found.ok_or_else(|| Failure::File(format!("{}: it has no {path}", top.full_path())))
}

/// A file that is the same as the one that it would replace is no change.
async fn laid_over(
    explorer: &Explorer,
    top: &Entry,
    folder: &Path,
) -> Result<Vec<(usize, String, Change)>> {
    if !folder.is_dir() {
        return Err(Failure::at(folder, &"--with takes a folder"));
    }
    let own = Explorer::mount(vec![disk::mount(folder)?]).await?;
    let (mut walk, mut changes) =
        (Walk::inside(own.tree.root(), Descend::StoredFolders), Vec::new());
    while let Some(found) = walk.next().await {
        let found = found?;
        let spot = explorer.spot(top.clone(), &found.path, false).await?;
        let bytes = match &spot.found {
            Some(_) if found.entry.is_folder() => continue,
            None if found.entry.is_folder() => None,
            old => {
                spot.check_is_for_a_file()?;
                let bytes = found.entry.contents().await?;
                if let Some(old) = old
                    && is_same(old, &*bytes).await
                {
                    continue;
                }
                Some(bytes)
            }
        };
        changes.push((spot.source, spot.key.clone(), spot.holding(bytes)));
    }
    terminal::warn_all(&walk.warnings);
    Ok(changes)
}

/// As it is stored, or decoded.
async fn is_same(old: &Entry, new: &dyn hexcavate_core::Source) -> bool {
    let ways = [old.contents().await, old.open().await.map(|it| it.contents)];
    ways.into_iter().flatten().any(|own| {
        own.size() == new.size()
            && own.blocks().zip(new.blocks()).all(|pair| matches!(pair, (Ok(a), Ok(b)) if a == b))
    })
}
