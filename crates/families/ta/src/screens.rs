//! The tables that the game shades with, as pictures, and Kingdoms' screens, as trees.

use hexcavate_core::ta::Gui;
use hexcavate_core::{Result, Span};
use hexcavate_document::{Context, Document, Item, Name, Picture, Region, Sort, View};
use hexcavate_vfs::File;

use crate::around::Around;
use crate::palette;

pub async fn shades(file: &File, cx: &Context) -> Result<Document> {
    let mut document = Document::despite(file.check().err(), file, &cx.purpose)?;
    let bytes = file.contents.read_all()?;
    let rows = bytes.as_chunks::<256>().0;
    if cx.wants_view() && !rows.is_empty() {
        let palette = palette::find(&Around::file(file, cx).await?, &mut document.notices).await;
        let rgba = rows
            .iter()
            .flatten()
            .flat_map(|&it| palette.colours[usize::from(it)].into_iter().chain([255]));
        let mut picture = Picture::still(
            256,
            rows.len() as u32,
            rgba.collect(),
            Span::new(0, file.contents.size()),
        );
        picture.regions.extend((0..rows.len() as u64).map(|row| Region {
            label: format!("row {row}"),
            rectangle: [0.0, row as f32, 256.0, 1.0],
            span: Span::new(256 * row, 256).into(),
        }));
        document.show_picture(file.entry.name(), picture);
    }
    Ok(document)
}

pub async fn gui(file: &File, cx: &Context) -> Result<Document> {
    let Gui { controls, fault, .. } = Gui::parse(&file.contents.read_all()?);
    let mut document = Document::despite(fault, file, &cx.purpose)?;
    document.count("controls", "Controls", controls.len());
    let named = controls.iter().filter(|it| !it.name.is_empty());
    document.names.extend(named.map(|it| Name::new(Sort::Piece, &it.name, it.span)));
    let items = controls.into_iter().map(|control| {
        let [left, top, width, height] = control.rectangle;
        let detail =
            [format!("{width}×{height} at {left}, {top}")].into_iter().chain(control.pictures);
        Item {
            parent: control.parent,
            span: Some(control.span.into()),
            ..Item::new(control.name, Vec::from_iter(detail).join(" · "))
        }
    });
    Ok(Document { view: View::Tree(items.collect()), ..document })
}
