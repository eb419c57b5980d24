//! TPL files and banners as pictures, and a PNG into them or into a font's sheet.

use hexcavate_core::gx::Texture;
use hexcavate_core::gx::write::LONGEST_SIDE;
use hexcavate_core::screen::write::{repaint, replace_in_tpl};
use hexcavate_core::screen::{Banner, Font, Tpl};
use hexcavate_core::{Error, ErrorKind, Format, Pixels, Result};
use hexcavate_document::keys::SEQUENCE;
use hexcavate_document::write::{choose, picture, summary};
use hexcavate_document::{
    Context, Document, Gallery, Incoming, Picture, Rewritten, Sequence, View, Writer,
};
use hexcavate_j3d::write::{controls, describe, settings};
use hexcavate_vfs::{File, Pending};

pub(crate) fn decode(texture: &Texture, file: &[u8]) -> Result<Picture> {
    let rgba = match texture.decode(file, 0)?.pixels {
        Pixels::Rgba(rgba) => rgba,
        _ => Vec::new(),
    };
    Ok(Picture::still(texture.width, texture.height, rgba, texture.image))
}

/// As an export names them, so that each finds its way back.
pub(crate) fn names(noun: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{noun} {number}")).collect()
}

pub(crate) fn sequences(noun: &str, textures: &[Texture]) -> Vec<Sequence> {
    let named = names(noun, textures.len()).into_iter().zip(textures);
    named.map(|(name, it)| Sequence { name, frames: 1, span: it.image.into() }).collect()
}

pub(crate) async fn tpl(file: &File, cx: &Context) -> Result<Document> {
    let bytes = file.contents.read_all()?.into_owned();
    let Tpl { textures, fault, .. } = Tpl::parse(&bytes);
    let mut document = Document::despite(fault, file, &cx.purpose)?;
    document.count("images", "Pictures", textures.len());
    if let Some(first) = textures.first() {
        document.count("width", "Width", first.width);
        document.count("height", "Height", first.height);
        document.count("texture_format", "Texels", first.format_name());
    }
    let (mut sequences, is_still) = (sequences("picture", &textures), textures.len() == 1);
    if is_still {
        sequences[0].name = file.entry.name().into();
    }
    let frames =
        move |index: usize| textures.get(index).iter().map(|it| decode(it, &bytes)).collect();
    Ok(Document {
        view: View::Pictures(Gallery { is_still, ..Gallery::new(sequences, frames) }),
        ..document
    })
}

pub(crate) async fn banner(file: &File, cx: &Context) -> Result<Document> {
    let bytes = file.contents.read_all()?;
    let Banner { picture, captions, fault, .. } = Banner::parse(&bytes);
    let mut document = Document::despite(fault, file, &cx.purpose)?;
    if let Some(caption) = captions.first() {
        document.count("title", "Title", &*caption.title);
        document.count("maker", "Maker", &*caption.maker);
        document.count("description", "Description", &*caption.description);
    }
    document.count("languages", "Languages", captions.len());
    if let Some(picture) = picture {
        document.show_picture(file.entry.name(), decode(&picture, &bytes)?);
    }
    Ok(document)
}

pub(crate) struct Png;

impl Writer for Png {
    fn import<'a>(
        &self,
        file: &'a File,
        png: &'a Incoming,
        cx: &'a Context,
    ) -> Pending<'a, Rewritten> {
        Box::pin(async move { file.parse(|old| import(file, old, png, cx)) })
    }
}

fn import(file: &File, old: &[u8], png: &Incoming, cx: &Context) -> Result<Rewritten> {
    let textures_of = |bytes: &[u8]| match file.format {
        Format::Tpl => ("picture", Tpl::parse(bytes).textures),
        Format::Bfn => ("sheet", Font::parse(bytes).sheets),
        _ => ("picture", Vec::from_iter(Banner::parse(bytes).picture)),
    };
    let (picture, (noun, textures)) = (picture(png, LONGEST_SIDE)?, textures_of(old));
    let (names, places) = (names(noun, textures.len()), Vec::from_iter(0..textures.len()));
    let index = match SEQUENCE.list(&cx.options).next() {
        Some(index) => index,
        None => choose(noun, &Vec::from_iter(names.iter().map(String::as_str)), &places, png, cx)?,
    };
    let missing = || Error::new(ErrorKind::NotFound, format!("there is no {noun} {index}"));
    let new = match textures.get(index).ok_or_else(missing)? {
        _ if file.format == Format::Tpl => {
            replace_in_tpl(old, index, &picture, settings(&cx.options))?
        }
        texture => repaint(old, texture, &picture)?,
    };
    let texture = textures_of(&new.bytes).1.into_iter().nth(index).ok_or_else(missing)?;
    let name = if names.len() == 1 { file.name() } else { &names[index] };
    let controls = if file.format == Format::Tpl { controls(&texture, false) } else { Vec::new() };
    Ok(Rewritten {
        summary: summary(new.bytes != old, name, &describe(&texture)),
        controls,
        ..new.into()
    })
}
