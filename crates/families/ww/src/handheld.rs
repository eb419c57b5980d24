//! The map that a room sends to a Game Boy Advance.

use hexcavate_core::{Palette, Result, Span, ww};
use hexcavate_document::{Context, Document, Picture};
use hexcavate_vfs::File;

pub(crate) async fn map(file: &File, _: &Context) -> Result<Document> {
    let (image, mut document) = (file.parse(ww::handheld_map)?, Document::default());
    let (rgba, whole) =
        (image.to_rgba(&Palette::new([[0; 3]; 256])), Span::new(0, file.contents.size()));
    document
        .show_picture(file.entry.name(), Picture::still(image.width, image.height, rgba, whole));
    Ok(document)
}
