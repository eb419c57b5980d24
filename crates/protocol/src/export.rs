//! Single files for the page to save, and what the user must know of them.

use std::rc::Rc;

use hexcavate_core::{ErrorKind, Result, Source, Span};
use hexcavate_document::{Notice, Purpose, out_of_line};
use hexcavate_engine::{Explorer, save};
use hexcavate_scene::Options;
use hexcavate_vfs::{Entry, join, parent};

use crate::messages::{Download, Holder, Offer, Parcel, Reply, Request};
use crate::pack;

pub(super) async fn answer(explorer: &Explorer, request: Request) -> Result<Reply> {
    Ok(match request {
        Request::Read { path, decoded, span } => {
            let entry = explorer.find(&path).await?;
            Reply::Read(read(explorer, &entry, decoded, span.into()).await?)
        }
        Request::Export { path, options } => {
            Reply::Export(converted(explorer, &path, options).await?)
        }
        Request::Parcel { path, options } => Reply::Parcel(parcel(explorer, &path, options).await?),
        Request::Holder { path } => Reply::Holder(holder(explorer, &path).await?),
        Request::Pack { top, path, converts, options, after } => Reply::Pack(
            pack::pack(explorer, &top, &path, converts.then_some(&options), after).await?,
        ),
        Request::FrameZip { members } => Reply::FrameZip(pack::frame(&members)?),
        _ => unreachable!("it is no request for an export"),
    })
}

/// A file's bytes with its changes, and what the user must know of them.
pub(super) async fn as_it_is(
    explorer: &Explorer,
    entry: &Entry,
) -> Result<(Rc<dyn Source>, Vec<String>)> {
    if !entry.is_changed() {
        return Ok((entry.contents().await?, Vec::new()));
    }
    // It is read a piece at a time.
    let key = format!("{}:{}", entry.source(), entry.key());
    (*explorer.memo(&key, out_of_line(save::stored(entry))).await).clone()
}

async fn read(explorer: &Explorer, entry: &Entry, decoded: bool, span: Span) -> Result<Download> {
    let (name, (contents, notes)) = match decoded {
        true => entry.open().await.map(|it| (it.name().to_owned(), (it.contents, Vec::new())))?,
        false if entry.is_changed() => {
            let offer = out_of_line(Offer::whole(entry)).await;
            (offer.map_or(entry.name().into(), |it| it.name), as_it_is(explorer, entry).await?)
        }
        false => (entry.name().to_owned(), as_it_is(explorer, entry).await?),
    };
    Ok(Download { name, bytes: contents.read(span)?.into_owned(), notes })
}

/// What an export of `path` had to do without.
pub(super) fn omissions(path: &str, notices: Vec<Notice>) -> impl Iterator<Item = String> {
    let left_out = notices.into_iter().filter(|notice| notice.is_omission);
    left_out.map(move |notice| format!("Left out of {path}: {}", notice.text))
}

/// What is ticked in the view says what plays there. A model is saved with all its animations.
async fn converted(explorer: &Explorer, path: &str, options: Options) -> Result<Download> {
    let exported = explorer.export(explorer.context(path, &options, Purpose::Download)).await?;
    let (here, _) = explorer.locate(path).await?;
    let name = format!("{}.{}", exported.part.as_deref().unwrap_or(here.stem()), exported.suffix);
    let notes = omissions(&name, exported.notices).collect();
    Ok(Download { name, bytes: exported.bytes, notes })
}

/// A file with those that its view needs, for a link that needs no game.
async fn parcel(explorer: &Explorer, path: &str, mut keys: Options) -> Result<Parcel> {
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
async fn holder(explorer: &Explorer, path: &str) -> Result<Option<Holder>> {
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
