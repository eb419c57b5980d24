//! GAF: one frame replaced, or a new file.

use std::collections::BTreeSet;

use super::{LONGEST_SIDE, colours, gaf_pixels};
use crate::image::write::Coverage;
use crate::span::write::{Editor, bytes_at, refusal, stored_name};
use crate::ta::{Frame, Gaf};
use crate::{ByteOrder, Image, Palette, Picture, Pixels, Result, Rewrite, TextEncoding};

const VERSION: u32 = 0x0001_0100;
const VERSION_TA3D: u32 = 0x0001_0101;
const FRAME_SIZE: usize = 24;
/// Places in a frame's record.
const KEY: usize = 8;
const ENCODING: usize = 9;
const SUBFRAMES: usize = 10;
const DATA: usize = 16;

const RAW: u8 = 0;
const RUN_LENGTH: u8 = 1;
const ARGB4444: u8 = 4;
const ARGB1555: u8 = 5;

const USUAL_KEY: u8 = 9;
const KINGDOMS_CLEAR: u8 = 5;

/// What a game does with a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Usage {
    /// It keeps its encoding.
    Sprite,
    /// It is written raw, as all the game's own textures are.
    Texture,
    /// It is written raw, and index 5 is clear whatever its key is.
    KingdomsTexture,
}

fn shows(frame: &Frame, picture: &Picture, palette: Option<&Palette>, usage: Usage) -> bool {
    let Frame { image, encoding, subframes, .. } = frame;
    [image.width, image.height] == picture.size()
        && match (&image.pixels, palette) {
            (Pixels::Rgba(rgba), _) => rgba == picture.rgba(),
            (Pixels::Indexed { indices, opaque }, Some(palette)) => {
                let has_only_its_key = *encoding == RAW && *subframes == 0;
                indices.iter().zip(opaque).zip(&picture.pixels).all(|((&index, &opaque), pixel)| {
                    let opaque = match usage {
                        Usage::KingdomsTexture => {
                            index != KINGDOMS_CLEAR && (opaque || has_only_its_key)
                        }
                        _ => opaque,
                    };
                    let [red, green, blue] = palette.colours[usize::from(index)];
                    if opaque { *pixel == [red, green, blue, 255] } else { pixel[3] == 0 }
                })
            }
            _ => false,
        }
}

/// The pixels for a frame's record, whose size is set here.
fn encode(
    record: &mut [u8; FRAME_SIZE],
    picture: &Picture,
    palette: Option<&Palette>,
    usage: Usage,
    old: Option<&Image>,
) -> Result<Rewrite> {
    picture.check_sides(LONGEST_SIDE)?;
    [record[0], record[1]] = (picture.width as u16).to_le_bytes();
    [record[2], record[3]] = (picture.height as u16).to_le_bytes();
    let (encoding, key, mut warnings) = (record[ENCODING], record[KEY], Vec::new());
    if encoding != ARGB4444 && Coverage::of(&picture.pixels) == Coverage::Translucent {
        warnings.push(
            "this frame's pixels are opaque or clear, so partial transparency is lost".into(),
        );
    }
    if matches!(encoding, ARGB4444 | ARGB1555) {
        let bytes = gaf_pixels::true_colour(picture, if encoding == ARGB4444 { 4 } else { 5 });
        return Ok(Rewrite { bytes, warnings });
    }
    let palette = palette.ok_or_else(|| {
        refusal("the game's palette was not found; add the game's folder as a source")
    })?;
    let clear = if usage == Usage::KingdomsTexture { KINGDOMS_CLEAR } else { key };
    let is_shown = |pixel: [u8; 4]| pixel[3] >= 128;
    let indices = colours::indices(picture, palette, &[key, clear], old, is_shown, &mut warnings);
    let bytes = match encoding {
        RAW => indices.iter().map(|index| index.unwrap_or(clear)).collect(),
        _ => gaf_pixels::run_length(&indices, picture.width),
    };
    Ok(Rewrite { bytes, warnings })
}

/// With every offset of the sequences, their frames and their sub-frames tracked.
fn editor(file: &[u8], gaf: &Gaf) -> Editor {
    let mut editor = Editor::new(file.to_vec(), ByteOrder::Little);
    let (mut waiting, mut fields, mut seen) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for (index, sequence) in gaf.sequences.iter().enumerate() {
        editor.track(12 + 4 * index, 0);
        waiting.extend((sequence.span.end() as usize..).step_by(8).take(sequence.slots.len()));
    }
    while let Some(field) = waiting.pop() {
        let frame = fields.insert(field).then(|| editor.track(field, 0)).flatten();
        let Some(frame) = frame.filter(|&frame| seen.insert(frame)) else { continue };
        if let Some(data) = editor.track(frame + DATA, 0) {
            waiting.extend((data..).step_by(4).take(file[frame + SUBFRAMES].into()));
        }
    }
    editor
}

/// How many bytes the pixels of a frame take. It has been decoded, so they are all there.
fn stored_len(file: &[u8], frame: &Frame, data: usize) -> usize {
    let count = frame.image.width as usize * frame.image.height as usize;
    let row = |at: usize| bytes_at(file, at).map_or(0, |it| usize::from(u16::from_le_bytes(it)));
    match frame.encoding {
        _ if frame.subframes > 0 || count == 0 => 0,
        RAW => count,
        RUN_LENGTH => (0..frame.image.height).fold(0, |len, _| len + 2 + row(data + len)),
        _ => 2 * count,
    }
}

/// A GAF with `picture` as one frame of one sequence, each given by its index. Its anchor and
/// duration stay, as does every other frame. One that was made of sub-frames becomes whole. If it
/// shows that picture already, no byte changes.
///
/// Colours go to the nearest in `palette`, which only a true-colour frame can do without.
pub fn replace_frame(
    file: &[u8],
    [sequence, frame]: [usize; 2],
    picture: &Picture,
    palette: Option<&Palette>,
    usage: Usage,
) -> Result<Rewrite> {
    let gaf = Gaf::parse(&file)?;
    let sequence = (gaf.sequences.get(sequence))
        .ok_or_else(|| refusal(format!("there is no sequence {sequence}")))?;
    let Some(slot) = sequence.slots.get(frame) else {
        let (name, count) = (&sequence.name, sequence.slots.len());
        return Err(refusal(format!("{name} has no frame {frame}: it has {count}, from 0")));
    };
    let old = gaf.frame(&file, slot)?;
    if shows(&old, picture, palette, usage) {
        return Ok(Rewrite { bytes: file.to_vec(), warnings: Vec::new() });
    } else if file.starts_with(&VERSION_TA3D.to_le_bytes()) {
        bail!(unsupported, 0, "this is a GAF of the TA3D engine, which cannot be written");
    }
    let start = slot.frame.start as usize;
    let mut record = bytes_at(file, start).expect("the frame was read");
    record[ENCODING] = match (&old.image.pixels, old.encoding) {
        (_, kept @ (ARGB4444 | ARGB1555)) => kept,
        (Pixels::Rgba(_), _) => ARGB4444,
        (_, RAW) if old.subframes == 0 => RAW,
        _ if usage == Usage::Sprite => RUN_LENGTH,
        _ => RAW,
    };
    // A frame grows to hold the sub-frames that overhang it, and its anchor moves with that.
    record[4..8].copy_from_slice(old.anchor.map(i16::to_le_bytes).as_flattened());
    record[SUBFRAMES] = 0;
    let Rewrite { bytes: pixels, warnings } =
        encode(&mut record, picture, palette, usage, Some(&old.image))?;

    let mut editor = editor(file, &gaf);
    let is_alone =
        |editor: &Editor, at| editor.offsets.iter().filter(|it| it.target == at).count() == 1;
    let data = editor.word(start + DATA).unwrap_or(0) as usize;
    let part = data..data.saturating_add(stored_len(file, &old, data));
    if !is_alone(&editor, start) {
        let at = editor.append(&record)?;
        editor.append(&pixels)?;
        editor.point(at + DATA, 0, at + FRAME_SIZE);
        editor.point(sequence.span.end() as usize + 8 * frame, 0, at);
    } else if !part.is_empty() && is_alone(&editor, data) && editor.is_one_part(&part) {
        editor.set(start, &record);
        editor.splice(part, &pixels)?;
    } else {
        editor.set(start, &record);
        let at = editor.append(&pixels)?;
        editor.point(start + DATA, 0, at);
    }
    Ok(Rewrite { bytes: editor.bytes, warnings })
}

/// A new GAF with one sequence of one raw frame, which serves as a texture or as a sprite.
pub fn new_gaf(name: &str, picture: &Picture, palette: &Palette, usage: Usage) -> Result<Rewrite> {
    const SEQUENCE_AT: u32 = 16;
    const FRAME_AT: u32 = SEQUENCE_AT + 40 + 8;
    const DURATION: u32 = 10;
    let mut name = stored_name(name, TextEncoding::WINDOWS_1252)?;
    if name.len() > 31 {
        return Err(refusal(format!("a sequence's name has at most 31 bytes, not {}", name.len())));
    }
    name.resize(32, 0);
    let mut record = [0; FRAME_SIZE];
    record[KEY] = USUAL_KEY;
    record[DATA..DATA + 4].copy_from_slice(&(FRAME_AT + FRAME_SIZE as u32).to_le_bytes());
    let Rewrite { bytes: pixels, warnings } =
        encode(&mut record, picture, Some(palette), usage, None)?;
    // The sequence starts with its count of frames and its loop word, each 1.
    let head = [VERSION, 1, 0, SEQUENCE_AT, 0x0001_0001, 0].map(u32::to_le_bytes);
    let slot = [FRAME_AT, DURATION].map(u32::to_le_bytes);
    let bytes = [head.as_flattened(), &name, slot.as_flattened(), &record, &pixels].concat();
    Ok(Rewrite { bytes, warnings })
}
