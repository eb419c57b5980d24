//! GAF: named sequences of frames, used for textures and sprites.

use std::collections::{HashMap, HashSet};

use super::gaf_pixels::{self, Encoding};
use crate::limits::{self, Budget};
use crate::read::{Count, Input, Pointer, Reader};
use crate::{Image, Result, Source, Span};

const VERSION: u32 = 0x0001_0100;
/// The variant of the TA3D engine, whose frames are true colour under zlib.
const VERSION_TA3D: u32 = 0x0001_0101;
const HEADER_SIZE: u64 = 12;
const SEQUENCE_SIZE: u64 = 40;
const SLOT_SIZE: usize = 8;
const FRAME_SIZE: u64 = 24;

/// The index of a GAF file. Frames stay in the file until [`Gaf::frame`] asks for one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gaf {
    /// The sequences in file order. Names can repeat.
    pub sequences: Vec<Sequence>,
    is_true_colour: bool,
}

/// A named animation, or a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sequence {
    /// The name by which models and features refer to it.
    pub name: String,
    /// Its frames in playing order.
    pub slots: Vec<Slot>,
    /// The sequence's own record.
    pub span: Span,
}

/// A place in a [`Sequence`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// How long the frame shows, in ticks of 1/30 s. It may be 0.
    pub duration: u16,
    /// The frame's record. Slots can share one.
    pub frame: Span,
    at: u64,
}

/// A decoded frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The picture. Sub-frames are painted into it, and it grows to hold those that overhang.
    /// Where it is transparent its indices hold the frame's key.
    pub image: Image,
    /// Drawn at a point, the picture's top-left pixel lands at that point less the anchor.
    pub anchor: [i16; 2],
    /// As stored: 0 raw, 1 run-length, 4 ARGB4444, 5 ARGB1555.
    pub encoding: u8,
    /// How many sub-frames it is made of; 0 if it has pixels of its own.
    pub subframes: u8,
}

impl Gaf {
    /// Reads the sequences' names and slots, and no pixels.
    pub fn parse(source: &dyn Source) -> Result<Self> {
        read_index(Input::untraced(source), |_, _| Ok(()))
    }

    /// Decodes the frame in `slot`. `source` is the one that was parsed.
    pub fn frame(&self, source: &dyn Source, slot: &Slot) -> Result<Frame> {
        Frames::new(self.is_true_colour, source).read_slot(Input::untraced(source), slot)
    }

    /// Decodes a frame for each slot of `sequence`, up to [`limits::PIXELS`] in all.
    pub fn frames(&self, source: &dyn Source, sequence: &Sequence) -> Result<Vec<Frame>> {
        let mut decoder = Frames::new(self.is_true_colour, source);
        let (mut frames, mut first_use, mut pixels) = (Vec::<Frame>::new(), HashMap::new(), 0);
        for (index, slot) in sequence.slots.iter().enumerate() {
            let frame = match frames.get(*first_use.entry(slot.frame.start).or_insert(index)) {
                Some(earlier) => earlier.clone(),
                None => decoder.read_slot(Input::untraced(source), slot)?,
            };
            pixels += u64::from(frame.image.width) * u64::from(frame.image.height);
            check_pixels(pixels, limits::PIXELS, slot.at)?;
            frames.push(frame);
        }
        Ok(frames)
    }
}

pub(crate) fn sniff(head: &[u8], size: u64) -> bool {
    let mut r = Reader::new(head);
    let mut word = || r.u32("word").map(u64::from);
    let (Ok(version), Ok(count), Ok(0), Ok(first)) = (word(), word(), word(), word()) else {
        return false;
    };
    matches!(version as u32, VERSION | VERSION_TA3D)
        && (HEADER_SIZE + 4 * count..size).contains(&first)
        && count > 0
}

/// Reads everything, frames too.
pub(crate) fn read_all(input: Input<'_>) -> Result<()> {
    let mut seen = HashSet::new();
    let mut frames = None;
    read_index(input, |sequence, is_true_colour| {
        let frames = frames.get_or_insert_with(|| Frames::new(is_true_colour, input.source));
        for (index, slot) in sequence.slots.iter().enumerate() {
            if seen.insert(slot.frame.start) {
                let Frame { image, .. } = frames.read_slot(input, slot)?;
                input.trace.title(Some(index), &format!("{}×{}", image.width, image.height));
            }
        }
        Ok(())
    })
    .map(drop)
}

/// `within` runs inside each sequence's group, so that its frames are shown under it.
fn read_index(
    input: Input<'_>,
    mut within: impl FnMut(&Sequence, bool) -> Result<()>,
) -> Result<Gaf> {
    let (version, count) = input.header(Span::new(0, HEADER_SIZE), read_header)?;
    let is_true_colour = version == VERSION_TA3D;
    let pointers = input.window(Span::new(HEADER_SIZE, 4 * count.value), |r| {
        r.array_of("sequence_offsets", count, 4, |r| r.pointer("sequence_offset"))
    })?;
    let mut budget = Budget::for_input(input.source.size());
    let mut sequences = Vec::with_capacity(pointers.len());
    for (index, pointer) in pointers.into_iter().enumerate() {
        let sequence = input.trace.group("sequence", || {
            let sequence = read_sequence(input, pointer)?;
            budget.spend(SEQUENCE_SIZE + (sequence.slots.len() * SLOT_SIZE) as u64, pointer.at)?;
            within(&sequence, is_true_colour).map(|()| sequence)
        })?;
        input.trace.title(Some(index), &sequence.name);
        sequences.push(sequence);
    }
    Ok(Gaf { sequences, is_true_colour })
}

fn read_header(r: &mut Reader<'_>) -> Result<(u32, Count)> {
    let version = r.hex("version")?;
    // The game does not check it, and two of its own files say 0.
    if !matches!(version, 0 | VERSION | VERSION_TA3D) {
        bail!(unsupported, 0, "version is {version:#010x}, not {VERSION:#010x}: this is not a GAF");
    }
    let count = r.count("sequence_count", |r, name| Ok(r.u32(name)? & 0xffff))?;
    r.u32("reserved")?;
    Ok((version, count))
}

fn read_sequence(input: Input<'_>, pointer: Pointer) -> Result<Sequence> {
    let (count, name) = input.follow(pointer, SEQUENCE_SIZE, |r| {
        r.record("header", |r| {
            let count = r.count("frame_count", Reader::u16)?;
            r.u16("loop")?;
            r.u32("reserved")?;
            Ok((count, r.padded_str("name", 32)?))
        })
    })?;
    let span = Span::new(pointer.target, SEQUENCE_SIZE);
    let slots = input.window(Span::new(span.end(), count.value * SLOT_SIZE as u64), |r| {
        r.array_of("slots", count, SLOT_SIZE, |r| {
            let Pointer { at, target, .. } = r.pointer("frame_offset")?;
            let duration = r.u32("duration")? as u16;
            r.means(|| format!("{duration} ticks of 1/30 s"));
            Ok(Slot { duration, frame: Span::new(target, FRAME_SIZE), at })
        })
    })?;
    Ok(Sequence { name, slots, span })
}

#[derive(Clone, Copy)]
pub(super) struct FrameHeader {
    pub(super) at: u64,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) anchor: [i16; 2],
    pub(super) key: u8,
    pub(super) encoding: u8,
    pub(super) subframes: u8,
    pub(super) data: Pointer,
}

fn read_frame_header(r: &mut Reader<'_>, is_true_colour: bool) -> Result<FrameHeader> {
    let at = r.offset();
    let (width, height) = (r.u16("width")?.into(), r.u16("height")?.into());
    let anchor = [r.i16("anchor_x")?, r.i16("anchor_y")?];
    let key = r.u8("key")?;
    r.means(|| match is_true_colour {
        true => "whether the pixels have alpha",
        false => "the transparent index of a raw frame",
    });
    let encoding = r.u8("encoding")?;
    r.means(|| Encoding::of(encoding, is_true_colour).map_or("unknown", Encoding::name));
    let subframes = r.u8("subframe_count")?;
    r.u8("blend")?;
    r.u32("reserved")?;
    let data = r.pointer("data_offset")?;
    r.bytes("scratch", 4)?;
    Ok(FrameHeader { at, width, height, anchor, key, encoding, subframes, data })
}

fn check_pixels(count: u64, limit: u64, offset: u64) -> Result<()> {
    if count > limit {
        bail!(limit, offset, "the frames are over the limit of {limit} pixels");
    }
    Ok(())
}

/// Decodes frames, within bounds on how often sub-frames and pixels can be used again.
struct Frames {
    is_true_colour: bool,
    budget: Budget,
    pixels_in_slot: u64,
    pixels_in_all: u64,
}

impl Frames {
    fn new(is_true_colour: bool, source: &dyn Source) -> Self {
        let budget = Budget::for_input(source.size());
        Self { is_true_colour, budget, pixels_in_slot: 0, pixels_in_all: 0 }
    }

    fn read_slot(&mut self, input: Input<'_>, slot: &Slot) -> Result<Frame> {
        self.pixels_in_slot = 0;
        self.read(input, Pointer { name: "frame_offset", at: slot.at, target: slot.frame.start }, 0)
    }

    fn read(&mut self, input: Input<'_>, pointer: Pointer, depth: usize) -> Result<Frame> {
        // A loop among sub-frames ends here too.
        const DEEPEST: usize = 8;
        if depth > DEEPEST {
            bail!(limit, pointer.at, "sub-frames loop, or nest deeper than the limit of {DEEPEST}");
        }
        // A dissection keeps a dozen fields for each record, so records weigh more than bytes.
        self.budget.spend(4 * FRAME_SIZE, pointer.at)?;
        input.trace.group("frame", || {
            let header = input.follow(pointer, FRAME_SIZE, |r| {
                r.record("header", |r| read_frame_header(r, self.is_true_colour))
            })?;
            self.count_pixels(&header)?;
            let (image, anchor) = match header.subframes {
                0 => (self.read_image(input, &header)?, header.anchor),
                _ => self.read_parts(input, &header, depth)?,
            };
            let FrameHeader { encoding, subframes, .. } = header;
            Ok(Frame { image, anchor, encoding, subframes })
        })
    }

    fn count_pixels(&mut self, header: &FrameHeader) -> Result<()> {
        let pixels = limits::check_image(header.width, header.height, header.at)? as u64;
        self.pixels_in_slot += pixels;
        self.pixels_in_all += pixels;
        check_pixels(self.pixels_in_slot, limits::PIXELS, header.at)?;
        check_pixels(self.pixels_in_all, limits::FILE_BYTES, header.at)
    }

    /// The picture and its anchor. The game draws each part whole, wherever the frame's edges are.
    fn read_parts(
        &mut self,
        input: Input<'_>,
        header: &FrameHeader,
        depth: usize,
    ) -> Result<(Image, [i16; 2])> {
        let value = u64::from(header.subframes);
        let count = Count { name: "subframe_count", at: header.at + 10, value };
        let pointers = input.follow(header.data, 4 * value, |r| {
            r.array_of("subframe_offsets", count, 4, |r| r.pointer("subframe_offset"))
        })?;
        let parts = pointers.into_iter().map(|pointer| self.read(input, pointer, depth + 1));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let whole = parts.iter().fold(*header, FrameHeader::grown_to_hold);
        if (whole.width, whole.height) != (header.width, header.height) {
            self.count_pixels(&whole)?;
        }
        let mut canvas = gaf_pixels::blank(&whole);
        parts.iter().try_for_each(|part| gaf_pixels::paint(&mut canvas, &whole, part))?;
        Ok((canvas, whole.anchor))
    }

    fn read_image(&mut self, input: Input<'_>, header: &FrameHeader) -> Result<Image> {
        if header.width == 0 || header.height == 0 {
            return Ok(gaf_pixels::blank(header));
        }
        let Some(encoding) = Encoding::of(header.encoding, self.is_true_colour) else {
            bail!(unsupported, header.at + 9, "encoding is {}, not 0, 1, 4 or 5", header.encoding);
        };
        gaf_pixels::read(input, header, encoding, &mut self.budget)
    }
}
