//! Pictures and textures as PNG files.

use std::collections::HashSet;

use hexcavate_core::{Error, ErrorKind, Result};
use hexcavate_document::keys::{LINE, SEQUENCE};
use hexcavate_document::{Album, FileNames, Files, Gallery};
use hexcavate_scene::keys::FRAME;
use hexcavate_scene::{Key, Model, Options, png};

pub(super) fn chosen_picture(gallery: &Gallery, options: &Options) -> Result<Vec<u8>> {
    let index = |key: Key| key.list(options).next();
    let first = || gallery.sequences.iter().position(|it| it.frames > 0);
    let frames = match gallery.letter.as_ref().zip(LINE.given(options)) {
        Some((letter, line)) => vec![letter(line)],
        None => (gallery.decode)(index(SEQUENCE).or_else(first).unwrap_or(0))?,
    };
    let frames: Vec<_> = frames.into_iter().map(|frame| frame.bitmap).collect();
    // An animation may open with frames of no size.
    let shown = index(FRAME).or_else(|| frames.iter().position(|it| !it.rgba.is_empty()));
    let frame = frames.get(shown.unwrap_or(0)).filter(|frame| !frame.rgba.is_empty());
    let frame = frame.ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no such frame"))?;
    Ok(png([frame.width, frame.height], &frame.rgba))
}

/// As the model is drawn with it, whichever file holds it. Also gives its name.
pub(super) fn chosen_texture(model: &Model, wanted: &str) -> Result<(String, Vec<u8>)> {
    let by_name = || model.textures.iter().find(|it| it.name.eq_ignore_ascii_case(wanted));
    let by_index = wanted.parse().ok().and_then(|index: usize| model.textures.get(index));
    let texture = by_index.or_else(by_name);
    let found = texture.and_then(|texture| Some((texture, model.frames_of(texture).first()?)));
    let missing = || Error::new(ErrorKind::NotFound, format!("it has no texture \"{wanted}\""));
    let (texture, frame) = found.ok_or_else(missing)?;
    Ok((FileNames::default().take(&texture.name), png([frame.width, frame.height], &frame.rgba)))
}

pub(super) fn every_picture(gallery: &Gallery, stem: &str) -> Result<Files> {
    let (mut album, mut names) = (Album::default(), FileNames::default());
    for (index, sequence) in gallery.sequences.iter().enumerate() {
        let frames = (gallery.decode)(index)?;
        let bitmaps = frames.iter().map(|frame| &frame.bitmap);
        for (number, frame) in bitmaps.enumerate().filter(|it| !it.1.rgba.is_empty()) {
            let name = match frames.len() {
                1 => names.take(&sequence.name),
                _ => names.take(&format!("{}_{number:03}", sequence.name)),
            };
            let path = format!("{stem}.pictures/{name}");
            album.add(path, [frame.width, frame.height], &frame.rgba)?;
        }
    }
    Ok(album.files)
}

/// Those that the model's file itself stores.
pub(super) fn own_textures(model: &Model, stem: &str) -> Result<Files> {
    let own = model.textures.iter().filter(|it| it.origin.is_empty() && !it.spans.is_empty());
    let (mut album, mut names, mut seen) = (Album::default(), FileNames::default(), HashSet::new());
    for texture in own.filter(|texture| seen.insert(texture.frames.start)) {
        let Some(frame) = model.frames_of(texture).first() else { continue };
        let name = format!("{stem}.textures/{}", names.take(&texture.name));
        album.add(name, [frame.width, frame.height], &frame.rgba)?;
    }
    Ok(album.files)
}
