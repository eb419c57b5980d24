//! Textures and images. A filter is only ever noted, never run.

use super::text::Text;
use super::{Context, block, instances, tree};
use crate::Result;
use crate::oogl::{Apply, Channels, Expected, Image, ImageData, Texture};

const CLAMPS: [(&str, [bool; 2]); 4] =
    [("none", [false, false]), ("s", [true, false]), ("t", [false, true]), ("st", [true, true])];

const APPLIES: [(&str, Apply); 4] = [
    ("modulate", Apply::Modulate),
    ("decal", Apply::Decal),
    ("blend", Apply::Blend),
    ("replace", Apply::Replace),
];

const MASKS: [(&str, Channels); 6] = [
    ("AUTO", Channels::Auto),
    ("LUMINANCE", Channels::Luminance),
    ("LUMINANCE_ALPHA", Channels::LuminanceAlpha),
    ("RGB", Channels::Rgb),
    ("RGBA", Channels::Rgba),
    ("ALPHA", Channels::Alpha),
];

pub(super) fn texture(t: &mut Text<'_>, cx: &mut Context) -> Result<Texture> {
    let mut into = Texture::default();
    let block = block::read(t, cx, ("texture", Expected::Texture), &mut |t, cx, clause| {
        match clause.name.as_str() {
            "file" => into.file = Some(tree::reference(t, cx, Expected::Picture)?),
            "alphafile" => into.alpha_file = Some(tree::reference(t, cx, Expected::Picture)?),
            "image" => into.image = Some(image(t, cx)?),
            "clamp" => {
                into.clamp =
                    t.choice("axes", &CLAMPS).ok_or_else(|| t.expected("none, s, t or st"))?;
            }
            "apply" => {
                let apply = t.choice("mode", &APPLIES);
                into.apply =
                    apply.ok_or_else(|| t.expected("modulate, decal, blend or replace"))?;
            }
            "transform" => into.transform = Some(instances::transform(t, cx)?),
            "background" => {
                let [r, g, b] = block::colour(t)?;
                into.background =
                    Some([r, g, b, if t.is_at_number() { t.float("alpha")? } else { 1.0 }]);
            }
            "xsize" | "ysize" | "channels" => drop(t.count("value")?),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(Texture { span: block.span, name: block.name, link: block.link, ..into })
}

pub(super) fn image(t: &mut Text<'_>, cx: &mut Context) -> Result<Image> {
    let mut into = Image::default();
    let block = block::read(t, cx, ("image", Expected::Image), &mut |t, cx, clause| {
        match clause.name.as_str() {
            "width" => into.width = Some(t.count("value")?),
            "height" => into.height = Some(t.count("value")?),
            "channels" => into.channels = Some(t.count("value")?),
            "maxval" => into.max_value = Some(t.count("value")?),
            "data" => into.data.push(data(t, cx)?),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(Image { name: block.name, link: block.link, ..into })
}

fn data(t: &mut Text<'_>, cx: &mut Context) -> Result<ImageData> {
    let channels = match t.choice("channels", &MASKS) {
        Some(channels) => channels,
        None => Channels::Mask(mask(t)?),
    };
    let has_filter = !t.is_at_number() && !t.word().is_empty();
    let filter = has_filter.then(|| t.name("filter")).transpose()?;
    let mut data = ImageData { channels, filter, file: None, bytes: Vec::new() };
    let is_braced;
    if t.is_at_number() {
        let len = t.count("size")? as usize;
        if t.peek() != Some(b'{') {
            return Err(t.expected("the { before the picture"));
        }
        let mut ahead = t.quiet();
        ahead.at += 1;
        ahead.end_line("the end of the line before the picture")?;
        if len > ahead.rest().len() {
            return Err(
                t.fault(format!("the picture needs {len} bytes, {} remain", ahead.rest().len()))
            );
        }
        t.bulk("open", ahead.at - t.at);
        (data.bytes, is_braced) = (t.bulk("picture", len).to_vec(), true);
        t.resume_text();
    } else {
        is_braced = t.mark(b'{');
        if !t.mark(b'<') {
            return Err(t.expected("< and the name of a picture"));
        }
        data.file = Some(tree::reference(t, cx, Expected::Picture)?);
    }
    if is_braced {
        t.close(b'}', "picture")?;
    }
    Ok(data)
}

/// A bit for each channel, in decimal or hexadecimal.
fn mask(t: &mut Text<'_>) -> Result<u8> {
    match t.word() {
        [b'0', b'x' | b'X', digit] if let Some(bits) = char::from(*digit).to_digit(16) => {
            t.take("channels", 3, "");
            Ok(bits as u8)
        }
        _ => Ok(t.within("channels", 1..=15)? as u8),
    }
}
