//! Puts a picture in the place of one texture, and of those that share its image.

use super::texels::{self, Encoded};
use super::{ALIGNMENT, LONGEST_SIDE, Room, Settings, TextureFormat};
use crate::gx::Texture;
use crate::image::write::Coverage;
use crate::span::write::{range, refusal};
use crate::{Picture, Pixels, Result, Rewrite, Span};

const PALETTE_OFFSET: usize = 0x0c;
const IMAGE_OFFSET: usize = 0x1c;

/// Whether the two differ only in their samplers. With another palette, one image is another picture.
fn shares_picture(a: &Texture, b: &Texture, file: &[u8]) -> bool {
    let key = |it: &Texture| (it.image.start, it.format, it.width, it.height, it.levels > 0);
    let colours = |it: &Texture| (it.palette_format, file.get(range(it.palette)));
    a.header == b.header
        || a.levels > 0
            && key(a) == key(b)
            && (a.palette.len + b.palette.len == 0 || colours(a) == colours(b))
}

fn check_sides(texture: &Texture, picture: &Picture, levels: u8) -> Result<()> {
    let [width, height] = picture.size();
    for (side, wrap, name) in [(width, texture.wrap[0], "s"), (height, texture.wrap[1], "t")] {
        let (reason, remedy) = match wrap {
            _ if side.is_power_of_two() => continue,
            0 if levels == 1 => continue,
            0 => ("has mipmaps", "do without mipmaps".to_owned()),
            _ => ("repeats", format!("first set the texture's wrap_{name} to clamp")),
        };
        let [across, down] = [width, height].map(|side| 1 << (side + side / 2).ilog2());
        return Err(refusal(format!(
            "the picture is {width}×{height}, but this texture {reason}, which needs a power of \
             two; scale it to {across}×{down}, or {remedy}"
        )));
    }
    Ok(())
}

/// `textures` are all those of the room.
pub(crate) fn replace(
    mut room: Room,
    textures: &[Texture],
    index: usize,
    picture: &Picture,
    settings: Settings,
) -> Result<Rewrite> {
    let (old, file) = (&textures[index], &room.file.bytes);
    picture.check_sides(LONGEST_SIDE)?;
    let kept = TextureFormat::ALL.into_iter().find(|&format| format as u8 == old.format);
    let Some(format) = settings.format.or(kept) else {
        bail!(malformed, old.header.start, "there is no texture format {}; name one", old.format);
    };
    let (group, others): (Vec<_>, Vec<_>) =
        textures.iter().partition(|other| shares_picture(old, other, file));
    let most = picture.width.max(picture.height).ilog2() as u8 + 1;
    let asked = settings.levels.map(|it| it.clamp(1, most)).filter(|&it| it != old.levels);
    let levels_of = |texture: &Texture| asked.unwrap_or(texture.levels).clamp(1, most);

    let before = match old.decode(file, 0).map(|image| image.pixels) {
        Ok(Pixels::Rgba(rgba)) => rgba,
        _ => Vec::new(),
    };
    let is_alike =
        old.levels > 0 && kept == Some(format) && picture.size() == [old.width, old.height];
    if is_alike && asked.is_none() && before == picture.rgba() {
        return Ok(Rewrite { bytes: room.file.bytes, warnings: Vec::new() });
    }
    if room.is_block && format == TextureFormat::C14x2 {
        return Err(refusal("a model loads at most 256 colours, so C14X2 is of no use; try C8"));
    }
    group.iter().try_for_each(|texture| check_sides(texture, picture, levels_of(texture)))?;
    let levels = group.iter().map(|texture| levels_of(texture)).fold(1, u8::max);
    let earlier = if is_alike { &file[range(old.level_span(0))] } else { &[] };
    let encoded = texels::encode(picture, format, levels, earlier, old.palette_format);

    for texture in &group {
        let header = &mut room.file.bytes[range(texture.header)];
        describe(header, picture, format, &encoded);
        set_levels(header, levels_of(texture), asked.is_some());
        let coverage = Coverage::of(&picture.pixels);
        if coverage != Coverage::of(before.as_chunks().0) {
            header[1] = coverage as u8;
        }
    }
    store(&mut room, &group, &others, &encoded)?;
    Ok(Rewrite { bytes: room.file.bytes, warnings: encoded.warnings })
}

fn describe(header: &mut [u8], picture: &Picture, format: TextureFormat, encoded: &Encoded) {
    header[0] = format as u8;
    [header[2], header[3]] = (picture.width as u16).to_be_bytes();
    [header[4], header[5]] = (picture.height as u16).to_be_bytes();
    header[8] = format.colours().is_some().into();
    if format.colours().is_some() {
        header[9] = encoded.palette_format;
    }
    [header[0x0a], header[0x0b]] = ((encoded.palette.len() / 2) as u16).to_be_bytes();
}

/// A model goes by the filter and the greatest level of detail, and never by the count.
fn set_levels(header: &mut [u8], levels: u8, is_asked: bool) {
    let (deepest, filter) = (8 * (levels as i8 - 1), header[0x14]);
    (header[0x10], header[0x18]) = ((levels > 1).into(), levels);
    header[0x14] = match filter {
        _ if levels == 1 => filter & 1,
        0 | 1 if is_asked => filter + 4,
        _ => filter,
    };
    let greatest = if is_asked { deepest } else { deepest.min(header[0x17] as i8) };
    (header[0x16], header[0x17]) = (greatest.min(header[0x16] as i8) as u8, greatest as u8);
}

fn store(room: &mut Room, group: &[&Texture], others: &[&Texture], new: &Encoded) -> Result<()> {
    let old = group.iter().max_by_key(|texture| texture.image.len).expect("it holds the one named");
    let is_free = |part: Span, beside: Span| {
        let padded = Span::new(part.start, part.len.next_multiple_of(ALIGNMENT as u64));
        let taken = others.iter().flat_map(|other| [other.header, other.image, other.palette]);
        let mut taken = taken.chain(group.iter().map(|it| it.header)).chain([beside]);
        old.levels > 0 && !taken.any(|other| other.overlaps(padded))
    };
    let mut parts = [
        (IMAGE_OFFSET, old.image, is_free(old.image, old.palette), &new.image),
        (PALETTE_OFFSET, old.palette, is_free(old.palette, old.image), &new.palette),
    ];
    let headers = |textures: &[&Texture]| -> Vec<_> {
        textures.iter().map(|texture| texture.header.start as usize).collect()
    };
    for (texture, header) in others.iter().zip(headers(others)) {
        room.file.track(header + IMAGE_OFFSET, header);
        if texture.palette.len > 0 {
            room.file.track(header + PALETTE_OFFSET, header);
        }
    }
    // Offsets lead only forwards, so no header moves unless an image lies among the headers.
    let last_header = group.iter().chain(others).map(|it| it.header.end()).max().unwrap_or(0);
    if last_header > room.extent.end as u64 {
        bail!(malformed, room.extent.start as u64, "the textures lie past the end of their block");
    }
    // The later part goes first, so that the earlier is still where it was.
    if parts[0].1.start < parts[1].1.start {
        parts.swap(0, 1);
    }
    for (field, span, is_free, bytes) in parts {
        let old = (is_free && span.start >= last_header).then(|| range(span));
        let start = room.store(old, bytes)?;
        for header in headers(group).into_iter().filter(|_| !bytes.is_empty()) {
            room.file.point(header + field, header, start);
        }
    }
    Ok(())
}
