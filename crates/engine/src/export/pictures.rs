//! Pictures and textures as PNG files.

use std::collections::HashSet;

use hexcavate_core::{Error, ErrorKind, Format, Pixels, Result, limits};
use hexcavate_scene::{Model, Options, png};
use hexcavate_vfs::File;

use super::{Files, Names};
use crate::asset::Gallery;
use crate::j3d::stored_textures;

/// The option that asks for one of a model's textures, by its name or its index.
pub(crate) const TEXTURE: &str = "texture";

/// The PNGs of one file.
#[derive(Default)]
struct Album {
    files: Files,
    bytes: u64,
}

impl Album {
    fn add(&mut self, name: String, size: [u32; 2], rgba: &[u8]) -> Result<()> {
        // Pictures may share their bytes, so a small file can hold any number of pixels.
        self.bytes += rgba.len() as u64;
        if self.bytes > limits::FILE_BYTES {
            return Err(Error::new(ErrorKind::Limit, "its pictures are over the limit of 1 GiB"));
        }
        self.files.push((name + ".png", png(size, rgba)));
        Ok(())
    }
}

pub(super) fn chosen_picture(gallery: &Gallery, options: &Options) -> Result<Vec<u8>> {
    let index = |key| options.get(key).and_then(|it| it.parse().ok());
    let first = || gallery.sequences.iter().position(|it| it.frames > 0);
    let frames = (gallery.decode)(index("seq").or_else(first).unwrap_or(0))?;
    // An animation may open with frames of no size.
    let shown = index("frame").or_else(|| frames.iter().position(|it| !it.rgba.is_empty()));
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
    Ok((Names::default().take(&texture.name), png([frame.width, frame.height], &frame.rgba)))
}

pub(super) fn every_picture(gallery: &Gallery, stem: &str) -> Result<Files> {
    let (mut album, mut names) = (Album::default(), Names::default());
    for (index, sequence) in gallery.sequences.iter().enumerate() {
        let frames = (gallery.decode)(index)?;
        for (number, frame) in frames.iter().enumerate().filter(|it| !it.1.rgba.is_empty()) {
            let name = match frames.len() {
                1 => names.take(&sequence.name),
                _ => names.take(&format!("{}_{number:03}", sequence.name)),
            };
            album.add(
                format!("{stem}.pictures/{name}"),
                [frame.width, frame.height],
                &frame.rgba,
            )?;
        }
    }
    Ok(album.files)
}

/// Every level of those that a J3D model, a BMT or a BTI stores, whatever is laid over it.
pub(super) fn every_gx_texture(file: &File, stem: &str) -> Result<Files> {
    let bytes = file.contents.read_all()?;
    let (mut album, mut names, mut seen) = (Album::default(), Names::default(), HashSet::new());
    for texture in stored_textures(file.format, &bytes)? {
        // A model's headers that differ only in their samplers share an image.
        let image = (texture.format, texture.width, texture.height, texture.image, texture.palette);
        if texture.levels == 0 || file.format != Format::Bmt && !seen.insert(image) {
            continue;
        }
        let name = names.take(if file.format == Format::Bti { stem } else { &texture.name });
        for level in 0..texture.levels {
            let image = texture.decode(&bytes, level)?;
            let Pixels::Rgba(rgba) = image.pixels else { unreachable!("textures decode to RGBA") };
            let path = match (level, file.format) {
                (1.., _) => format!("{stem}.mipmaps/{name}_{level}"),
                (_, Format::Bti) => stem.to_owned(),
                (_, Format::Bmt) => format!("{stem}.pictures/{name}"),
                _ => format!("{stem}.textures/{name}"),
            };
            album.add(path, [image.width, image.height], &rgba)?;
        }
    }
    Ok(album.files)
}

/// Those that the model's file itself stores.
pub(super) fn own_textures(model: &Model, stem: &str) -> Result<Files> {
    let own = model.textures.iter().filter(|it| it.origin.is_empty() && !it.spans.is_empty());
    let (mut album, mut names, mut seen) = (Album::default(), Names::default(), HashSet::new());
    for texture in own.filter(|texture| seen.insert(texture.frames.start)) {
        let Some(frame) = model.frames_of(texture).first() else { continue };
        let name = format!("{stem}.textures/{}", names.take(&texture.name));
        album.add(name, [frame.width, frame.height], &frame.rgba)?;
    }
    Ok(album.files)
}
