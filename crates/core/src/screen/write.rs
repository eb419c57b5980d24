//! Puts new text into a BMG, and a picture into a TPL, a banner or a font's sheet.

use super::{Messages, Tpl};
use crate::gx::Texture;
use crate::gx::write::{Settings, replace_bti};
use crate::span::write::{range, refusal};
use crate::{Picture, Result, Rewrite, SortOnKey, Span};

const ALIGNMENT: usize = 32;

fn set_word(bytes: &mut [u8], at: u64, value: usize) {
    bytes[at as usize..][..4].copy_from_slice(&(value as u32).to_be_bytes());
}

fn word(bytes: &[u8], at: u64) -> usize {
    bytes[at as usize..][..4].iter().fold(0, |sum, &it| sum << 8 | usize::from(it))
}

/// A BMG file with these texts for the messages of these indices, each spelt as
/// [`Message::text`](super::Message::text) is. Every other message and block keeps its bytes.
pub fn replace_messages(bmg: &[u8], texts: &[(usize, &str)]) -> Result<Vec<u8>> {
    let Messages { messages, fault, dialect, data } = Messages::parse(bmg);
    fault.map_or(Ok(()), Err)?;
    let dialect = dialect.ok_or_else(|| refusal("it has no text"))?;
    let mut new: Vec<Option<Vec<u8>>> = vec![None; messages.len()];
    for &(index, text) in texts {
        let count = messages.len();
        let old = messages
            .get(index)
            .ok_or_else(|| refusal(format!("there is no message {index}, of {count}")))?;
        let bytes =
            dialect.encode(text).map_err(|cause| refusal(format!("message {index}: {cause}")))?;
        new[index] = (bytes != bmg[range(old.span)]).then_some(bytes);
    }
    if new.iter().all(Option::is_none) {
        return Ok(bmg.to_vec());
    }

    let mut order = Vec::from_iter(0..messages.len());
    order.sort_on_key(|&at| messages[at].span.start);
    let base = data.start as usize + 8;
    let (mut text, mut offsets) = (Vec::new(), vec![0; messages.len()]);
    let (mut copied, mut reached, mut apart) = (base, base, Vec::new());
    for (place, &index) in order.iter().enumerate() {
        let own = range(messages[index].span);
        if own.start < base {
            bail!(malformed, messages[index].entry, "message {index} lies outside the text");
        }
        let next = order.get(place + 1).map(|&next| messages[next].span.start as usize);
        // The game takes an offset of 0 for no message.
        let is_shared =
            own.start < reached || own.start == base || next.is_some_and(|it| it < own.end);
        offsets[index] = text.len() + own.start - copied;
        match &new[index] {
            Some(bytes) if is_shared => apart.push((index, bytes)),
            Some(bytes) => {
                text.extend(bmg[copied..own.start].iter().chain(bytes));
                copied = own.end;
            }
            None => {}
        }
        reached = reached.max(own.end);
    }
    let last = bmg[..data.end() as usize].iter().rposition(|&it| it != 0).unwrap_or(0);
    let end = (last + 1 + dialect.encoding.unit()).clamp(reached, data.end() as usize);
    text.extend(&bmg[copied..if last < reached { reached } else { end }]);
    for (index, bytes) in apart {
        text.resize(text.len().next_multiple_of(dialect.encoding.unit()), 0);
        offsets[index] = text.len();
        text.extend(bytes);
    }
    text.resize((text.len() + 8).next_multiple_of(ALIGNMENT) - 8, 0);

    let mut head = bmg[..base].to_vec();
    messages.iter().zip(offsets).for_each(|(message, at)| set_word(&mut head, message.entry, at));
    set_word(&mut head, data.start + 4, text.len() + 8);
    let mut file = [&head, &text, &bmg[data.end() as usize..]].concat();
    // Sunshine counts it in 32s, and other games leave some blocks out of it.
    let (claimed, len) = (word(bmg, 8), file.len());
    let is_in_units = claimed == bmg.len().div_ceil(ALIGNMENT);
    set_word(
        &mut file,
        8,
        if is_in_units {
            len.div_ceil(ALIGNMENT)
        } else {
            (claimed + len).saturating_sub(bmg.len())
        },
    );
    Ok(file)
}

/// Encodes `picture` as a BTI of the same texture would take it. Gives that BTI, and its texture.
fn as_bti(
    file: &[u8],
    old: &Texture,
    picture: &Picture,
    settings: Settings,
) -> Result<(Rewrite, Texture)> {
    let mut bti = vec![0; 0x20];
    (bti[0], bti[6], bti[7], bti[9]) = (old.format, old.wrap[0], old.wrap[1], old.palette_format);
    (bti[0x14], bti[0x18]) = (old.min_filter, old.levels);
    for (at, value) in [(2, old.width), (4, old.height), (0x0a, old.palette.len as u32 / 2)] {
        bti[at..at + 2].copy_from_slice(&(value as u16).to_be_bytes());
    }
    set_word(&mut bti, 0x1c, 0x20);
    set_word(&mut bti, 0x0c, if old.palette.len > 0 { 0x20 + old.image.len as usize } else { 0 });
    for part in [old.image, old.palette] {
        bti.extend(file.get(range(part)).ok_or_else(|| refusal("the texture is not this file's"))?);
    }
    let new = replace_bti(&bti, picture, settings)?;
    Texture::parse_bti(&new.bytes).map(|texture| (new, texture))
}

/// A file with `picture` in place of a texture whose size is fixed: a banner's, or a font's sheet.
pub fn repaint(file: &[u8], texture: &Texture, picture: &Picture) -> Result<Rewrite> {
    let ([width, height], wanted) = (picture.size(), [texture.width, texture.height]);
    if [width, height] != wanted {
        return Err(refusal(format!(
            "the picture is {width}×{height}, but this must be {}×{}",
            wanted[0], wanted[1]
        )));
    }
    let ((new, own), mut bytes) =
        (as_bti(file, texture, picture, Settings::default())?, file.to_vec());
    if own.palette.len > 0 {
        return Err(refusal("its format needs a palette, which this file has no place for"));
    }
    bytes[range(texture.image)].copy_from_slice(&new.bytes[range(own.image)]);
    Ok(Rewrite { bytes, ..new })
}

/// A TPL file with `picture` in place of one of its textures, under the rules of [`replace_bti`].
pub fn replace_in_tpl(
    tpl: &[u8],
    index: usize,
    picture: &Picture,
    settings: Settings,
) -> Result<Rewrite> {
    let Tpl { textures, fault, palettes } = Tpl::parse(tpl);
    fault.map_or(Ok(()), Err)?;
    let old = textures.get(index).ok_or_else(|| refusal(format!("there is no picture {index}")))?;
    let ((new, own), mut bytes) = (as_bti(tpl, old, picture, settings)?, tpl.to_vec());
    let others = || {
        textures
            .iter()
            .filter(|it| it.header != old.header)
            .flat_map(|it| [it.header, it.image, it.palette])
    };
    // In its old place if it fits there, or if that is the end of the file.
    let store = |bytes: &mut Vec<u8>, place: Span, data: &[u8]| {
        let is_free = place.len > 0 && !others().any(|it| it.overlaps(place));
        let mut start = place.start as usize;
        if is_free && place.end() == bytes.len() as u64 {
            bytes.truncate(start);
        } else if is_free {
            bytes[range(place)].fill(0);
        }
        if !is_free || start < bytes.len() && data.len() as u64 > place.len {
            start = bytes.len().next_multiple_of(ALIGNMENT);
        }
        bytes.resize(bytes.len().max(start + data.len()), 0);
        bytes[start..][..data.len()].copy_from_slice(data);
        start
    };
    let (header, link) = (old.header.start, palettes[index]);
    let start = store(&mut bytes, old.image, &new.bytes[range(own.image)]);
    for (at, value) in [
        (0, (own.height << 16 | own.width) as usize),
        (4, own.format.into()),
        (8, start),
        (0x14, own.min_filter.into()),
    ] {
        set_word(&mut bytes, header + at, value);
    }
    bytes[header as usize + 0x22] = own.levels - 1;
    let mut place = 0;
    if own.palette.len > 0 {
        let start = store(&mut bytes, old.palette, &new.bytes[range(own.palette)]);
        let is_own =
            link.target != 0 && palettes.iter().filter(|it| it.target == link.target).count() == 1;
        place = if is_own {
            link.target as usize
        } else {
            store(&mut bytes, Span::default(), &[0; ALIGNMENT])
        };
        for (at, value) in
            [(0, (own.palette.len as usize / 2) << 16), (4, own.palette_format.into()), (8, start)]
        {
            set_word(&mut bytes, place as u64 + at, value);
        }
    }
    set_word(&mut bytes, link.at, place);
    Ok(Rewrite { bytes, ..new })
}
