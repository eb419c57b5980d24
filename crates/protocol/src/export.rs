//! Single files for the page to save, and what the user must know of them.

use hexcavate_core::{ErrorKind, Result, Span};
use hexcavate_scene::Options;
use hexcavate_vfs::{Entry, join, parent};

use super::document::copy_name;
use super::edit::Edited;
use crate::messages::{Download, Holder, Parcel};
use hexcavate_document::{Notice, Purpose};
use hexcavate_engine::Explorer;

/// The name for the bytes that `entry` is extracted as, and how they differ from what the user
/// may expect.
pub(super) async fn as_it_is(entry: &Entry, edited: &Edited) -> Result<(String, Vec<String>)> {
    let (path, mut name, mut notes) = (entry.full_path(), entry.name().to_owned(), Vec::new());
    let members = edited.inside(entry);
    if !members.is_empty() {
        notes.push(format!(
            "{path} is saved as it is stored, without your edits to {}. An archive cannot be \
             rebuilt: use Save a copy on each edited file.",
            members.join(", ")
        ));
    }
    if entry.is_replaced() {
        let file = entry.open().await?;
        if let Some(compression) = file.compression {
            name = copy_name(&file);
            let packing = compression.name();
            notes.push(format!(
                "{path} is saved with your edits as {name}, decoded from {packing}."
            ));
        }
    }
    Ok((name, notes))
}

pub(super) async fn read(
    entry: &Entry,
    edited: &Edited,
    decoded: bool,
    span: Span,
) -> Result<Download> {
    let ((name, notes), contents) = match decoded {
        true => entry.open().await.map(|it| ((it.name().to_owned(), Vec::new()), it.contents))?,
        false => (as_it_is(entry, edited).await?, entry.contents().await?),
    };
    Ok(Download { name, bytes: contents.read(span)?.into_owned(), notes })
}

/// What an export of `path` had to do without.
pub(super) fn omissions(path: &str, notices: Vec<Notice>) -> impl Iterator<Item = String> {
    let left_out = notices.into_iter().filter(|notice| notice.is_omission);
    left_out.map(move |notice| format!("Left out of {path}: {}", notice.text))
}

/// What is ticked in the view says what plays there. A model is saved with all its animations.
pub(super) async fn converted(
    explorer: &Explorer,
    path: &str,
    options: Options,
) -> Result<Download> {
    let exported = explorer.export(explorer.context(path, &options, Purpose::Download)).await?;
    let (here, _) = explorer.locate(path).await?;
    let name = format!("{}.{}", exported.part.as_deref().unwrap_or(here.stem()), exported.suffix);
    let notes = omissions(&name, exported.notices).collect();
    Ok(Download { name, bytes: exported.bytes, notes })
}

/// A file with those that its view needs, for a link that needs no game.
pub(super) async fn parcel(explorer: &Explorer, path: &str, mut keys: Options) -> Result<Parcel> {
    let (file, mut files) =
        (explorer.open(path).await?, explorer.read_whole(vec![path.into()]).await?);
    // A file that does not load is worth sharing too, and needs nothing.
    let (others, own_keys) =
        match explorer.load_file(&file, &explorer.context(path, &keys, Purpose::Share)).await {
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            loaded => loaded.map(|document| document.shared).unwrap_or_default(),
        };
    keys.extend(own_keys);
    // Files find each other by their paths, which a file by itself has no use for.
    files[0].0 = join(if others.is_empty() { "" } else { parent(path) }, file.name());
    let download = |(name, bytes)| Download { name, bytes, notes: Vec::new() };
    let files = files.into_iter().chain(others).map(download);
    Ok(Parcel { files: files.collect(), keys })
}

/// The file on disk that holds all of `path`, if one does.
pub(super) async fn holder(explorer: &Explorer, path: &str) -> Result<Option<Holder>> {
    let entry = explorer.find(path).await?;
    let names: Vec<_> = entry.stored_path().split_terminator('/').collect();
    for depth in 0..=names.len() {
        let outer = explorer.tree.find_stored(entry.source(), &names[..depth].join("/")).await?;
        if !outer.is_folder() {
            // A disc at the top of its source has its name only in its path.
            let name = hexcavate_vfs::file_name(&outer.full_path()).to_owned();
            let inside = names[depth..].iter().fold(String::new(), |path, name| join(&path, name));
            return Ok(Some(Holder { name, inside }));
        }
    }
    Ok(None)
}
