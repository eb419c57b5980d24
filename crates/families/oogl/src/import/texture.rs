//! Puts a texture together from the pictures that fill its channels.

use std::{
    borrow::Cow,
    collections::{HashMap, hash_map::Entry},
};

use hexcavate_core::oogl::{Channels, Image, ImageData, Texture};

use super::{
    Picture,
    names::{At, Names},
    warn,
};
use hexcavate_scene::{Frame, Model, Result, Sampler, Wrap};

/// One for each channel.
const MOST_LAYERS: usize = 4;

/// A picture, and the channels that it fills.
type Layer<'a> = (Cow<'a, Picture>, Channels);

pub(super) fn name(texture: &Texture) -> String {
    let in_image = texture.image.iter().flat_map(|it| &it.data).filter_map(|it| it.file.as_ref());
    let file = texture.file.iter().chain(in_image).chain(&texture.alpha_file).next();
    file.map(|it| &it.name).or(texture.name.as_ref()).map_or("image".into(), String::clone)
}

/// Gives each texture's index in the model, unless it has no picture.
pub(super) fn add_all<'a>(
    model: &mut Model,
    names: &Names<'a>,
    textures: &[At<'a, Texture>],
    warnings: &mut Vec<String>,
) -> Result<Vec<Option<u32>>> {
    let (mut indices, mut pixels) = (Vec::new(), 0);
    // Many textures may differ only in how they lie.
    let mut frames = HashMap::new();
    for &texture in textures {
        let image = texture.it.image.as_ref().map(|it| names.last(texture.with(it))).transpose()?;
        let [colour, alpha] = [&texture.it.file, &texture.it.alpha_file]
            .map(|file| file.as_ref().and_then(|it| names.picture(texture.with(it))));
        let key = (colour.map(At::key), image.map(At::key), alpha.map(At::key));
        if let Entry::Vacant(entry) = frames.entry(key) {
            let mut layers: Vec<Layer<'_>> = Vec::new();
            layers.extend(colour.map(|it| (Cow::Borrowed(it.it), Channels::Auto)));
            layers.extend(image.into_iter().flat_map(|it| layers_of(names, it, warnings)));
            layers.extend(alpha.map(|it| (Cow::Borrowed(it.it), Channels::Alpha)));
            pixels += layers.iter().map(|it| it.0.rgba.len() as u64 / 4).max().unwrap_or(0);
            hexcavate_scene::limits::check_pixels(pixels)?;
            let frame = compose(&layers);
            entry.insert(frame.is_some().then_some(model.frames.len() as u32));
            model.frames.extend(frame);
        }
        indices.push(frames[&key].map(|frame| {
            let wrap = texture.it.clamp.map(|it| if it { Wrap::Clamp } else { Wrap::Repeat });
            let sampler = Sampler { wrap, ..Sampler::default() };
            let index = model.add_texture(&name(texture.it), Vec::new(), sampler);
            let added = &mut model.textures[index as usize];
            added.frames = frame..frame + 1;
            added.origin = colour.or(alpha).map_or("", |it| it.file).into();
            if texture.file == names.source.path {
                added.spans.push(texture.it.span.into());
            }
            index
        }));
    }
    Ok(indices)
}

fn layers_of<'a>(
    names: &Names<'a>,
    image: At<'a, Image>,
    warnings: &mut Vec<String>,
) -> Vec<Layer<'a>> {
    if image.it.data.len() > MOST_LAYERS {
        warn(warnings, format!("only the first {MOST_LAYERS} data of an image are used"));
    }
    let layers = image.it.data.iter().take(MOST_LAYERS).filter_map(|data| {
        if let Some(file) = &data.file {
            return Some((Cow::Borrowed(names.picture(image.with(file))?.it), data.channels));
        }
        let is_raw = data.filter.as_deref() == Some("raw");
        let decoded =
            names.source.library.decode.filter(|_| !is_raw).and_then(|it| it(&data.bytes));
        let picture = decoded.or_else(|| raw(image.it, data));
        if picture.is_none() {
            warn(warnings, "the data of an image cannot be read, and is left out".into());
        }
        Some((Cow::Owned(picture?), data.channels))
    });
    layers.collect()
}

/// Bare samples, bottom row first. Those of two bytes are big-endian.
fn raw(image: &Image, data: &ImageData) -> Option<Picture> {
    let (width, height, most) =
        (image.width?, image.height?, image.max_value.unwrap_or(255).max(1));
    let sample = if most > 255 { 2 } else { 1 };
    let samples = u64::from(width).checked_mul(u64::from(height) * sample as u64)?;
    let channels = (data.bytes.len() as u64).checked_div(samples)? as usize;
    if !(1..=4).contains(&channels) || samples * channels as u64 != data.bytes.len() as u64 {
        return None;
    }
    let rows = data.bytes.chunks_exact(width as usize * channels * sample).rev();
    let rgba = rows.flat_map(|row| row.chunks_exact(channels * sample)).flat_map(|pixel| {
        let at = |channel: usize| {
            let bytes = pixel[channel * sample..][..sample].iter();
            (bytes.fold(0, |sum, &it| sum << 8 | u32::from(it)) * 255 / most).min(255) as u8
        };
        let alpha = if channels.is_multiple_of(2) { at(channels - 1) } else { 255 };
        if channels < 3 { [at(0), at(0), at(0), alpha] } else { [at(0), at(1), at(2), alpha] }
    });
    Some(Picture { width, height, channels: channels as u8, rgba: rgba.collect() })
}

/// Later layers are stretched to the size of the first.
fn compose(layers: &[Layer<'_>]) -> Option<Frame> {
    let (width, height) = layers.first().map(|(it, _)| (it.width, it.height))?;
    let mut texels = vec![[255; 4]; width as usize * height as usize];
    for (picture, channels) in layers {
        let has_alpha = picture.channels.is_multiple_of(2);
        let mask = match *channels {
            Channels::Alpha => 0b1000,
            Channels::Luminance | Channels::Rgb => 0b0111,
            Channels::Mask(mask) => mask,
            _ => 0b0111 | u8::from(has_alpha) << 3,
        };
        for (index, texel) in (0..).zip(&mut texels) {
            let scaled = |at: u64, from: u32, to: u32| at * u64::from(to) / u64::from(from);
            let x = scaled(index % u64::from(width), width, picture.width);
            let y = scaled(index / u64::from(width), height, picture.height);
            let from = &picture.rgba[4 * (y * u64::from(picture.width) + x) as usize..][..4];
            let from = [from[0], from[1], from[2], from[if has_alpha { 3 } else { 0 }]];
            (0..4).filter(|n| mask >> n & 1 != 0).for_each(|n| texel[n] = from[n]);
        }
    }
    Some(Frame::still(width, height, texels.into_flattened()))
}
