//! STB: a cutscene, as one track of commands for each thing in it.

use super::curves::{Curve, read_curves, read_places};
use super::paragraphs::{self, block, blocks, header, paragraph, sized};
use crate::read::Reader;
use crate::{Result, Span, Value};

pub(crate) const MAGIC: &[u8] = b"STB\0";

/// What a paragraph sets, from number 9 on.
const SETTINGS: &str = "translation x|translation y|translation z|translation|\
    rotation x|rotation y|rotation z|rotation|scale x|scale y|scale z|scale|\
    position x|position y|position z|position|target x|target y|target z|target|\
    red|green|blue|alpha|colour|colour and alpha|direction theta|direction phi|direction|\
    roll|field of view|near|far|near and far|fog start|fog end|fog range|fade in|fade out|\
    parent|parent's joint|follows parent|relation|relation's joint|follows relation|\
    lit|kind of light|has a position|shape|animation|animation frame|\
    sound|volume|pan|pitch|tempo|echo|message|animation mode|particle|\
    second red|second green|second blue|second alpha|second colour|second colour and alpha|\
    animation transition|texture animation|texture animation frame|texture animation mode|\
    begin|end|parent function|target's parent|target's joint|target follows parent|\
    outlasts the scene|repeats|continuous";

/// An STB file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cutscene {
    /// The number of its blocks: the tracks, and those that hold curves or places.
    pub blocks: usize,
    /// In the file's order.
    pub tracks: Vec<Track>,
    /// Cues choose them by their place here.
    pub curves: Vec<Curve>,
}

/// What one thing does, from the start of the cutscene.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// In words, such as `camera` or `actor`.
    pub kind: &'static str,
    /// What the game finds the thing by.
    pub name: String,
    /// The sum of its waits. Jumps are not followed.
    pub frames: u64,
    /// In order of time.
    pub cues: Vec<Cue>,
    /// Its block.
    pub span: Span,
}

/// One change to a track's thing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// The sum of the waits before it.
    pub frame: u64,
    /// What it sets and how, such as `position` or `field of view, from curves`.
    pub title: String,
    /// Numbers, the numbers of curves, or a name. Of data for the actor, only its id is here.
    pub values: Vec<Value>,
    /// Its paragraph.
    pub span: Span,
}

impl Cutscene {
    /// Reads a whole file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Cutscene> {
    let r = &mut r.big_endian_shift_jis();
    let count = r.record("header", |r| {
        let count = header(r, MAGIC)?;
        r.padded_str("target", 8)?;
        r.unused(6)?;
        r.u16("target_version").map(|_| count)
    })?;
    let mut cutscene = Cutscene::default();
    for (track, curves) in blocks(r, "blocks", count, read_block)? {
        cutscene.blocks += 1;
        cutscene.tracks.extend(track);
        cutscene.curves.extend(curves);
    }
    r.claim_padding(r.extent());
    Ok(cutscene)
}

fn kind_of(tag: &[u8]) -> &'static str {
    match tag {
        b"JFVB" => "curves",
        b"JCTB" => "places",
        b"JACT" => "actor",
        b"JABL" => "ambient light",
        b"JCMR" => "camera",
        b"JFOG" => "fog",
        b"JLIT" => "light",
        b"JMSG" => "message",
        b"JPTC" => "particle",
        b"JSND" => "sound",
        [0xff, 0xff, 0xff, 0xff] => "control",
        _ => "unknown",
    }
}

fn read_block(r: &mut Reader<'_>) -> Result<(Option<Track>, Vec<Curve>)> {
    let (mut kind, mut track, mut curves) = ("", None, Vec::new());
    let span = block(r, "blocks", &mut |r| {
        let tag = r.text("tag", 4, |tag| tag.escape_ascii().to_string())?;
        kind = kind_of(tag);
        r.means(|| kind);
        match tag {
            b"JFVB" => curves = read_curves(r)?,
            b"JCTB" => read_places(r)?,
            _ => {
                r.u16("flags")?;
                let track = track.insert(Track { name: paragraphs::name(r)?, ..Track::default() });
                r.run("commands", read_command, |(wait, cues)| {
                    let frame = track.frames;
                    track.cues.extend(cues.into_iter().map(|cue| Cue { frame, ..cue }));
                    track.frames += u64::from(wait);
                })?;
            }
        }
        Ok(())
    })?;
    track.iter().for_each(|track| r.trace.title(None, &track.name));
    r.means(|| kind);
    Ok((track.map(|track| Track { kind, span, ..track }), curves))
}

/// Gives the frames that it waits, and what it sets.
fn read_command(r: &mut Reader<'_>) -> Result<(u32, Vec<Cue>)> {
    let (at, word) = (r.offset(), r.u32("command")?);
    let (kind, value, mut cues) = (word >> 24, word & 0xff_ffff, Vec::new());
    r.means(|| match (kind, (word << 8) as i32 >> 8) {
        (0, _) => "end".into(),
        (1, _) => format!("change flags by {value:#x}"),
        (2, _) => format!("wait {value} frames"),
        (3, bytes) => format!("jump {bytes} bytes"),
        (4, count) => format!("suspend by {count}"),
        (0x80, _) => format!("{value} bytes of paragraphs"),
        _ => "unknown".into(),
    });
    if kind >= 0x80 {
        sized(r, (at, value.into()), "data", &mut |r| match kind {
            0x80 => r.run("paragraphs", read_cue, |cue| cues.push(cue)),
            _ => Ok(()),
        })?;
    }
    Ok((if kind == 2 { value } else { 0 }, cues))
}

/// The low five bits of a paragraph's type say how the value is given, and the rest what it sets.
fn title(kind: u32) -> String {
    let setting = SETTINGS.split('|').nth((kind >> 5).wrapping_sub(9) as usize);
    let how = match kind & 31 {
        3 => ", each second",
        0x10..=0x12 => ", from curves",
        _ => "",
    };
    match (kind, setting) {
        (1, _) => "change flags".into(),
        (2, _) => "wait".into(),
        (3, _) => "jump".into(),
        (0x80 | 0x81, _) => "data for the actor".into(),
        (_, Some(setting)) => [setting, how].concat(),
        _ => format!("type {kind:#x}"),
    }
}

fn read_cue(r: &mut Reader<'_>) -> Result<Cue> {
    let (start, mut cue) = (r.offset(), Cue::default());
    paragraph(r, title, &mut |r, kind| {
        cue.title = title(kind);
        let is_choice = matches!(kind >> 5, 50 | 53..=56 | 67 | 78 | 81 | 84..=87);
        let (name, is_float) = match (kind, kind & 31) {
            (1..=3, _) => ("value", false),
            (0x80, _) => return r.run("items", read_item, drop),
            (0x81, _) => {
                r.unused(2)?;
                match r.u16("id_length")? {
                    4 => cue.values.push(Value::Unsigned(r.u32("id")?.into())),
                    len => _ = r.bytes("id", usize::from(len).next_multiple_of(4))?,
                }
                return r.run("items", read_item, drop);
            }
            (..0x100, _) => return Ok(()),
            (_, 2) => ("value", !is_choice),
            (_, 3) => ("rate", true),
            (_, 0x12) => ("curve", false),
            (_, 0x19) => ("id", false),
            (_, 0x10 | 0x18) if !r.rest().is_empty() => {
                cue.values.push(Value::Text(r.padded_str("name", r.rest().len())?));
                return Ok(());
            }
            _ => return Ok(()),
        };
        // No setting has more than a colour's four.
        while r.rest().len() >= 4 && cue.values.len() < 4 {
            cue.values.push(match is_float {
                true => Value::Float(r.f32(name)?.into()),
                false => Value::Unsigned(r.u32(name)?.into()),
            });
        }
        Ok(())
    })?;
    Ok(Cue { span: r.since(start), ..cue })
}

/// One value or several, in data that only its actor understands. A tag gives their type and size.
fn read_item(r: &mut Reader<'_>) -> Result<()> {
    let tag = r.u8("tag")?;
    if tag == 0 {
        r.means(|| "end");
        return Ok(());
    }
    let count = if tag & 8 == 0 || r.rest().is_empty() { 1 } else { r.u8("count")?.into() };
    let size = (1 << (tag & 7)) / 2;
    let value = move |r: &mut Reader<'_>| match tag & !8 {
        0x21 => r.i8("value").map(drop),
        0x22 => r.i16("value").map(drop),
        0x23 => r.i32("value").map(drop),
        0x31 => r.u8("value").map(drop),
        0x32 => r.u16("value").map(drop),
        0x33 => r.u32("value").map(drop),
        _ => r.bytes("value", size).map(drop),
    };
    // Only the actor could say what a mismatch means, so it is no fault of the file's.
    let rest = r.rest();
    let has_texts = || rest.iter().filter(|&&it| it == 0).take(count).count() == count;
    match size {
        0 if tag & !8 == 0x60 && has_texts() => {
            (0..count).try_for_each(|_| r.cstr("text").map(drop))
        }
        1.. if size * count <= rest.len() => r.list("values", count as u64, size, value),
        _ => r.bytes("data", rest.len()).map(drop),
    }
}
