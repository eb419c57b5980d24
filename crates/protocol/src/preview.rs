//! What a thumbnail is made from.

use hexcavate_core::{Result, Span};
use hexcavate_document::{Borrows, Kind, Purpose, View};
use hexcavate_engine::{Explorer, support};
use hexcavate_scene::Options;
use hexcavate_vfs::File;

use crate::messages::{Bitmap, Preview};

/// A larger file would hold up all the thumbnails behind it.
const PREVIEWED_BYTES: u64 = 16 << 20;

pub(super) async fn of(explorer: &Explorer, path: &str) -> Result<Option<Preview>> {
    let file = explorer.open(path).await?;
    let is_film = support(file.format).kind == Kind::Film;
    if file.format.is_archive() || !is_film && file.contents.size() > PREVIEWED_BYTES {
        return Ok(None);
    }
    let cx = explorer.context(path, &Options::new(), Purpose::Thumbnail);
    Ok(match explorer.load_file(&file, &cx).await?.view {
        View::Scene(scene) => Some(Preview::Model { scene: scene.to_bytes()? }),
        View::Pictures(gallery) => {
            let Some(first) = gallery.sequences.iter().position(|it| it.frames > 0) else {
                return Ok(None);
            };
            let mut bitmaps = (gallery.decode)(first)?.into_iter().map(|it| it.bitmap);
            bitmaps.find(|it| !it.rgba.is_empty()).map(|bitmap| Preview::Picture { bitmap })
        }
        View::Player(film) if is_film => {
            // Most films fade in.
            let frame = film.tracks().first().map_or(0, |it| (it.pieces / 2).min(90));
            Some(Preview::Picture { bitmap: film.frame(frame)? })
        }
        View::Colours(colours) => {
            let rgba = colours.iter().flat_map(|it| it.rgb.into_iter().chain([255]));
            let bitmap = Bitmap { width: 16, height: 16, rgba: rgba.collect() };
            (colours.len() == 256).then_some(Preview::Picture { bitmap })
        }
        _ => None,
    })
}

/// Changes with any byte of a file that has a preview, and with what it takes from other files.
pub(super) async fn stamp(explorer: &Explorer, path: &str, is_overlaid: bool) -> Result<String> {
    let File { contents, format, .. } = explorer.open(path).await?;
    let hashed = if contents.size() > PREVIEWED_BYTES { 1 << 16 } else { PREVIEWED_BYTES };
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&contents.read(Span::new(0, hashed))?);
    let takes_from_others = match support(format).borrows {
        Borrows::Never => false,
        Borrows::Seldom => is_overlaid,
        Borrows::Often => true,
    };
    if takes_from_others && let Ok(Some(preview)) = of(explorer, path).await {
        hasher.update(match &preview {
            Preview::Model { scene } => scene,
            Preview::Picture { bitmap } => &bitmap.rgba,
        });
    }
    Ok(format!("{}-{:08x}", contents.size(), hasher.finalize()))
}
