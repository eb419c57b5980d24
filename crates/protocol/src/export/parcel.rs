//! A file with those that its view needs, for a link that needs no game.

use hexcavate_core::{Error, ErrorKind, Format, Result};
use hexcavate_scene::Options;
use hexcavate_vfs::{File, join};

use crate::j3d::{LAID_OVER, laid_over};
use crate::page::document;
use crate::page::protocol::{Download, Parcel};
use crate::{Content, Explorer};

/// As in `web/sources/linked.js`, which has the limits on what is packed.
const MOST_BYTES: u64 = 68 << 20;

fn bytes_of(file: &File, room: &mut u64) -> Result<Vec<u8>> {
    let cause = "this is too large for a link";
    let refusal = || file.entry.blame(Error::new(ErrorKind::Limit, cause));
    *room = room.checked_sub(file.contents.size()).ok_or_else(refusal)?;
    file.parse(|bytes| Ok(bytes.to_vec()))
}

pub(in crate::page) async fn parcel(
    explorer: &Explorer,
    path: &str,
    mut keys: Options,
) -> Result<Parcel> {
    let (file, mut room) = (explorer.open(path).await?, MOST_BYTES);
    let own = bytes_of(&file, &mut room)?;
    let (mut others, mut named) = (Vec::new(), Vec::new());
    // A file that does not load is worth sharing too, and needs nothing.
    match file.format {
        Format::ThreeDo | Format::Gaf | Format::Tnt | Format::Sct => {
            if let Ok(asset) = explorer.load(path, &keys).await {
                let model = if let Content::Model(it) = &asset.content { Some(it) } else { None };
                others = explorer.taken_from_game(path, &file, model, &mut keys).await?;
            }
        }
        Format::Bmd | Format::Bdl => {
            let mut defaults = document::open(explorer, path, &keys).await?.0.defaults;
            if let Some(playing) = defaults.remove(LAID_OVER).filter(|it| !it.is_empty()) {
                keys.entry(LAID_OVER.into()).or_insert(playing);
            }
            for name in laid_over(&keys) {
                named.extend(explorer.find_near(path, name).await.map(|(path, _)| path));
            }
        }
        format if format.is_oogl() => {
            named = explorer.files_named_by(path, &file).await.unwrap_or_default();
        }
        _ => {}
    }
    named.sort();
    named.dedup();
    for other in named.into_iter().filter(|other| other != path) {
        let bytes = bytes_of(&explorer.open(&other).await?, &mut room)?;
        others.push((other, bytes));
    }
    // Files find each other by their paths, which a file by itself has no use for.
    let folder = path.rsplit_once('/').filter(|_| !others.is_empty()).map_or("", |it| it.0);
    let files = [(join(folder, file.name()), own)].into_iter().chain(others);
    let files = files.map(|(name, bytes)| Download { name, bytes, notes: Vec::new() });
    Ok(Parcel { files: files.collect(), keys })
}
