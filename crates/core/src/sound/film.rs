//! THP films: a chain of frames, each a JPEG and the sound that goes with it.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::codec::{History, decode_dsp};
use super::{Piece, check_format, interleave};
use crate::dissect::{Field, Maker};
use crate::read::{Input, Reader};
use crate::{Error, Layer, Result, Source, Span, limits};

const INTERLACING_VERSION: u32 = 0x11000;
const SOUND_HEADER: usize = 0x50;

/// A THP film, to be read a [frame](Self::frame) at a time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Film {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// In a cut file, as many as are whole.
    pub frames: u64,
    /// Frames a second.
    pub frame_rate: f32,
    /// 0 if it is silent.
    pub channels: u16,
    /// Samples a second, in each channel.
    pub sample_rate: u32,
    /// How many sounds there are to choose from, such as languages.
    pub sound_tracks: u32,
    /// Where its frames lie.
    pub span: Span,
    /// What cuts it short.
    pub fault: Option<Error>,
    /// Where each frame starts, as far as the chain has been followed, and where the last ends.
    starts: RefCell<Vec<u64>>,
    /// The track and frame that would follow the last that was decoded, and the histories for it.
    next: RefCell<(u32, u64, [History; 2])>,
}

/// The parts of a frame.
struct Stored<'a> {
    picture: &'a [u8],
    sounds: Vec<StoredSound<'a>>,
}

struct StoredSound<'a> {
    samples: u32,
    weights: Vec<[i16; 2]>,
    histories: Vec<History>,
    channels: Vec<&'a [u8]>,
}

impl Film {
    /// Reads the header. Only if the file is cut does it look at the frames.
    pub fn parse(file: &dyn Source) -> Result<Self> {
        read_header(Input::untraced(file))
    }

    /// The bytes of a frame. It reads four bytes of each frame before it, once.
    pub fn frame_span(&self, file: &dyn Source, index: u64) -> Result<Span> {
        let mut starts = self.starts.borrow_mut();
        while starts.len() as u64 <= index.saturating_add(1) {
            let [at, start] = [2, 1].map(|back| starts[starts.len() - back]);
            let input = Input::untraced(file).big_endian_shift_jis();
            let size = input.window(Span::new(at, 4), |r| r.u32("next_size"))?;
            if size < 12 || start >= file.size() {
                let frame = starts.len() - 1;
                bail!(malformed, at, "frame {frame} would be {size} bytes at {start:#x}");
            }
            limits::check_block(size.into(), at)?;
            starts.push(start + u64::from(size));
        }
        Ok(Span::between(starts[index as usize], starts[index as usize + 1]))
    }

    /// The frame that has the byte at `offset`, or else the nearest.
    pub fn frame_at(&self, file: &dyn Source, offset: u64) -> u64 {
        let is_before = |&at: &u64| self.frame_span(file, at).is_ok_and(|it| it.end() <= offset);
        (0..self.frames.saturating_sub(1)).take_while(is_before).count() as u64
    }

    /// One frame, with the sound of one track.
    pub fn frame(&self, file: &dyn Source, track: u32, index: u64) -> Result<Piece> {
        if index >= self.frames {
            bail!(malformed, 0x14, "there is no frame {index}, of {}", self.frames);
        }
        let span = self.frame_span(file, index)?;
        Input::untraced(file).big_endian_shift_jis().window(span, |r| {
            let Stored { picture, sounds } = read_frame(r, self.channels, self.sound_tracks)?;
            let mut samples = Vec::new();
            if let Some(sound) = sounds.get(track as usize) {
                // As FFmpeg does, go by the stored histories only after a jump.
                let (own, due, carried) = *self.next.borrow();
                let stored = [sound.histories[0], sound.histories[1]];
                let mut state = if (own, due) == (track, index) { carried } else { stored };
                let each = sound.channels.iter().zip(sound.weights.chunks(8)).zip(&mut state);
                let planes = each.map(|((bytes, weights), history)| {
                    let mut plane = decode_dsp(bytes, weights, history);
                    plane.truncate(sound.samples as usize);
                    plane.last_chunk().inspect(|&&[older, newer]| *history = [newer, older]);
                    plane
                });
                samples = interleave(&Vec::from_iter(planes), u64::MAX);
                self.next.replace((track, index + 1, state));
            }
            Ok(Piece { samples, jpeg: with_stuffing(picture), span })
        })
    }
}

/// A THP's scan lacks the zero that JPEG puts after each 0xFF.
fn with_stuffing(picture: &[u8]) -> Vec<u8> {
    let mut scan = 2;
    while let Some(&[0xff, marker, high, low]) = picture.get(scan..scan + 4) {
        scan += 2 + usize::from(u16::from_be_bytes([high, low]));
        if marker == 0xda {
            break;
        }
    }
    let (head, rest) = picture.split_at(scan.min(picture.len()));
    let data = &rest[..memchr::memmem::rfind(rest, b"\xff\xd9").unwrap_or(rest.len())];
    let mut jpeg = head.to_vec();
    for run in data.split_inclusive(|&byte| byte == 0xff) {
        jpeg.extend(run.iter().chain(run.ends_with(b"\xff").then_some(&0)));
    }
    jpeg.extend(b"\xff\xd9");
    jpeg
}

fn read_frame<'a>(r: &mut Reader<'a>, channels: u16, tracks: u32) -> Result<Stored<'a>> {
    let size = r.fields("u32 next_size previous_size picture_size")?.whole("picture_size");
    // Some that declare no sound have a size for it all the same.
    let has_sound_size = channels > 0 || !r.rest().starts_with(b"\xff\xd8");
    let sound_size = if has_sound_size { r.u32("sound_size")? } else { 0 };
    let start = r.offset();
    let (picture, mut sounds) = (r.bytes("picture", size as usize)?, Vec::new());
    if !picture.starts_with(b"\xff\xd8") {
        bail!(malformed, start, "the picture is not a JPEG");
    }
    for _ in 0..tracks {
        let own = &mut r.within(Span::new(r.offset(), sound_size.into()));
        sounds.push(own.record("sound", |r| {
            let (stride, samples) = (r.u32("channel_size")?, r.u32("samples")?);
            let pair = |r: &mut Reader<'_>| Ok([r.i16("last")?, r.i16("before_last")?]);
            let (weights, histories) =
                (r.array("weights", 16, 4, pair)?, r.array("histories", 2, 4, pair)?);
            let len = if channels == 1 {
                (sound_size as usize).saturating_sub(SOUND_HEADER)
            } else {
                stride as usize
            };
            let channels = (0..channels).map(|_| r.bytes("channel", len)).collect::<Result<_>>()?;
            Ok(StoredSound { samples, weights, histories, channels })
        })?);
        own.remainder("padding")?;
        r.skip(sound_size as usize)?;
    }
    r.remainder("padding").map(|()| Stored { picture, sounds })
}

fn read_header(input: Input<'_>) -> Result<Film> {
    let (input, size) = (input.big_endian_shift_jis(), input.source.size());
    let (header, [components, index, first]) = input.header(Span::new(0, 0x30), |r| {
        r.magic(b"THP\0")?;
        let values = r.fields(
            "hex version, u32 largest_frame most_samples, f32 frame_rate, \
             u32 frame_count first_size data_size",
        )?;
        let places = [r.pointer("components")?, r.pointer("index")?, r.pointer("first_frame")?];
        r.pointer("last_frame").map(|_| (values, places))
    })?;
    let (frame_rate, frames) = (header.number("frame_rate"), header.whole("frame_count").into());
    if !(0.1..=1000.0).contains(&frame_rate) {
        bail!(malformed, 0x10, "frame_rate is {frame_rate}");
    }
    let is_later = header.whole("version") >= INTERLACING_VERSION;
    let parts = input.follow(components, 0x60, |r| {
        r.record("components", |r| {
            let count = r.u32("count")?;
            let kinds = r.array("kinds", 16, 1, |r| r.choice("kind", &["picture", "sound"]))?;
            if !matches!(kinds.get(..count as usize), Some([0] | [0, 1])) {
                bail!(unsupported, components.target, "only a picture and then a sound are read");
            }
            let mut values = r.fields("u32 width height")?;
            values.append(r.fields(if is_later { "u32 interlacing" } else { "" })?);
            if count == 2 {
                values.append(r.fields("u32 channels sample_rate samples")?);
                values.append(r.fields(if is_later { "u32 tracks" } else { "" })?);
                let (channels, at) = (values.whole("channels"), components.target);
                check_format(channels, values.whole("sample_rate"), at)?;
                if channels > 2 || values.whole("tracks") > 64 {
                    bail!(malformed, at, "a film has at most 2 channels and 64 tracks");
                }
            }
            Ok(values)
        })
    })?;
    let [width, height, channels] = ["width", "height", "channels"].map(|it| parts.whole(it));
    limits::check_image(width, height, components.target + 0x14)?;
    limits::check_entries(frames, 0x14)?;
    limits::check_block(header.whole("first_size").into(), 0x18)?;
    // A writer leaves what it likes between its parts.
    let gaps = input.trace.gaps(Span::new(0, first.target.min(size)));
    if index.target != 0 {
        input.claim("index", Span::new(index.target, 4 * frames))?;
    } else if let [gap] = gaps[..] {
        input.claim("padding", gap)?;
    }
    let mut film = Film {
        width,
        height,
        frames,
        frame_rate,
        channels: channels as u16,
        sample_rate: parts.whole("sample_rate"),
        sound_tracks: parts.whole("tracks").max(channels.min(1)),
        span: Span::new(first.target, header.whole("data_size").into()),
        fault: None,
        starts: vec![first.target, first.target + u64::from(header.whole("first_size"))].into(),
        next: RefCell::new((u32::MAX, 0, [[0; 2]; 2])),
    };
    if film.span.end() > size {
        find_cut(input.source, &mut film);
    }
    Ok(film)
}

/// Keeps the frames that are whole. Some small files only claim too much.
fn find_cut(file: &dyn Source, film: &mut Film) {
    let is_whole = |&at: &u64| film.frame_span(file, at).is_ok_and(|it| it.end() <= file.size());
    let whole = (0..film.frames).take_while(is_whole).count() as u64;
    let end = film.starts.borrow()[whole as usize].min(file.size());
    if whole < film.frames {
        let cause = format!("the file is cut short in frame {whole} of {}", film.frames);
        let last = film.frame(file, 0, whole).err().filter(|it| it.offset() >= Some(end));
        film.fault = Some(last.unwrap_or(Error::malformed(end, cause)));
    }
    (film.frames, film.span) = (whole, Span::between(film.span.start.min(end), end));
}

/// Its frames are found as they are looked at.
struct Chain(Film, Rc<dyn Source>);

impl Maker for Chain {
    fn count(&self) -> u64 {
        self.0.frames
    }

    fn fields(&self, places: Range<u64>) -> Vec<Field> {
        let (channels, tracks) = (self.0.channels, self.0.sound_tracks);
        let field = |place| match self.0.frame_span(&*self.1, place) {
            Ok(span) if span.end() > self.0.span.end() => {
                let cause = format!("frame {place} ends after the last frame should");
                Field::fault(&crate::Error::malformed(span.start, cause), self.0.span)
            }
            Ok(span) => Field::deferred("frames", span, move |input| {
                input
                    .big_endian_shift_jis()
                    .window(span, |r| read_frame(r, channels, tracks).map(drop))
            }),
            Err(error) => Field::fault(&error, self.0.span),
        };
        let numbered = |place| {
            let mut field: Field = field(place);
            field.index = Some(place);
            field
        };
        places.map(numbered).collect()
    }

    fn places_in(&self, span: Span) -> Range<u64> {
        let [first, last] = [span.start, span.end()].map(|at| self.0.frame_at(&*self.1, at));
        first..last + 1
    }
}

pub(crate) fn layers(file: Rc<dyn Source>) -> Vec<Layer> {
    vec![Layer::decoded(file.clone(), move |input| {
        let film = read_header(input)?;
        let (span, count, fault) = (film.span, film.frames, film.fault.clone());
        let (channels, tracks) = (film.channels, film.sound_tracks);
        let mut frames = Field::made(span, Some(count), Chain(film, file.clone()));
        frames.name = "frames";
        input.trace.add(|| frames);
        let Some(fault) = fault else { return input.claim_padding() };
        let rest = Span::new(span.end(), limits::BLOCK_BYTES);
        // Show the frame that is cut, as far as it goes.
        _ = input
            .big_endian_shift_jis()
            .window(rest, |r| r.record("cut_frame", |r| read_frame(r, channels, tracks).map(drop)));
        Err(fault)
    })]
}
