//! What a thumbnail is made from.

use hexcavate_core::{Format, Result, Span};
use hexcavate_scene::Options;

use super::protocol::{Bitmap, Preview};
use crate::{Content, Explorer, scene_error};

/// A larger file would hold up all the thumbnails behind it.
const PREVIEWED_BYTES: u64 = 16 << 20;

pub(super) async fn of(explorer: &Explorer, path: &str) -> Result<Option<Preview>> {
    let file = explorer.open(path).await?;
    let is_map = matches!(file.format, Format::Tnt | Format::Sct);
    if is_map || file.format.is_archive() || file.contents.size() > PREVIEWED_BYTES {
        return Ok(None);
    }
    let options = Options::from([(hexcavate_scene::ta::SCRIPT.into(), "1".into())]);
    Ok(match explorer.load(path, &options).await?.content {
        Content::Model(model) => {
            Some(Preview::Model { scene: model.scene.to_bytes().map_err(|it| scene_error(&it))? })
        }
        Content::Pictures(gallery) => {
            let Some(first) = gallery.sequences.iter().position(|it| it.frames > 0) else {
                return Ok(None);
            };
            let picture = (gallery.decode)(first)?.into_iter().find(|it| !it.rgba.is_empty());
            picture.map(|it| Preview::Picture {
                bitmap: Bitmap { width: it.width, height: it.height, rgba: it.rgba },
            })
        }
        Content::Colours(colours) => {
            let rgba = colours.iter().flat_map(|&([red, green, blue], _)| [red, green, blue, 255]);
            let bitmap = Bitmap { width: 16, height: 16, rgba: rgba.collect() };
            (colours.len() == 256).then_some(Preview::Picture { bitmap })
        }
        _ => None,
    })
}

/// Changes with any byte of a file that has a preview.
pub(super) async fn stamp(explorer: &Explorer, path: &str) -> Result<String> {
    let contents = explorer.open(path).await?.contents;
    let hashed = if contents.size() > PREVIEWED_BYTES { 1 << 16 } else { PREVIEWED_BYTES };
    let hash = crc32fast::hash(&contents.read(Span::new(0, hashed))?);
    Ok(format!("{}-{hash:08x}", contents.size()))
}
