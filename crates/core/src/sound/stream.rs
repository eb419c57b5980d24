//! Files that are one sound: AST, AFC, and Total Annihilation's samples.

use super::{Codec, Sound};
use crate::dissect::{Field, Layout};
use crate::format::Clues;
use crate::read::{Input, Reader};
use crate::{Result, Source, Span, limits};

pub(super) const BLOCK_HEADER: u64 = 0x20;
const AST_HEADER: u64 = 0x40;
/// Some of Double Dash's last blocks claim this much more than is there.
const SHORTFALL: u64 = 32;
/// What Total Annihilation plays a sound at that names no rate.
const RAW_RATE: u32 = 11025;

impl Sound {
    /// Reads an AST's header, and its first and last blocks.
    pub fn parse_ast(file: &dyn Source) -> Result<Self> {
        read_ast(Input::untraced(file))
    }

    /// Reads the header of an `.afc` stream.
    pub fn parse_afc(file: &dyn Source) -> Result<Self> {
        read_afc(Input::untraced(file))
    }

    /// Of 8-bit samples that have a `DIGI` header, or none.
    pub fn parse_raw(file: &dyn Source) -> Result<Self> {
        read_raw(Input::untraced(file))
    }
}

/// A dissection ends at what cuts a sound short.
pub(crate) fn whole(sound: Result<Sound>) -> Result<()> {
    sound?.fault.map_or(Ok(()), Err)
}

fn read_block_header(r: &mut Reader<'_>) -> Result<u64> {
    r.magic(b"BLCK")?;
    let size = r.u32("channel_size")?;
    r.rows("histories", 6, 4, "i16 last before_last").map(|()| size.into())
}

fn read_block(r: &mut Reader<'_>, channels: u64) -> Result<()> {
    let size = read_block_header(r)?;
    let there = r.rest().len() as u64;
    let size = if there + SHORTFALL >= size * channels { size.min(there / channels) } else { size };
    for channel in 0..channels {
        let outcome = r.bytes("channel", size as usize);
        r.trace.amend(|field| {
            field.index = field.index.or((field.name == "channel").then_some(channel))
        });
        outcome?;
    }
    Ok(())
}

/// The samples in a block, and how many bytes of them each channel has.
pub(super) fn block_data(block: &[u8], at: u64, channels: usize) -> Result<(&[u8], usize)> {
    let r = &mut Reader::at(block, at, crate::read::Trace::OFF).big_endian_shift_jis();
    let size = read_block_header(r)?.min((r.rest().len() / channels) as u64) as usize;
    Ok((&r.rest()[..size * channels], size))
}

pub(crate) fn read_ast(input: Input<'_>) -> Result<Sound> {
    let (input, size) = (input.big_endian_shift_jis(), input.source.size());
    let header = input.header(Span::new(0, AST_HEADER), |r| {
        r.magic(b"STRM")?;
        let mut values = r.fields("u32 data_size, u16 codec")?;
        r.one_of(&["AFC", "16-bit PCM"]);
        values.append(r.fields(
            "u16 bits channels is_looped, u32 sample_rate samples loop_start loop_end block_size, \
             unused 4, u8 volume, unused 23",
        )?);
        Ok(values)
    })?;
    let Some(&codec) = [Codec::Afc, Codec::Signed16].get(header.whole("codec") as usize) else {
        bail!(unsupported, 8, "there is no codec {}", header.whole("codec"));
    };
    let (channels, rate) = (header.whole("channels"), header.whole("sample_rate"));
    let mut sound =
        Sound::new(codec, channels as u16, rate, Span::between(AST_HEADER, size), 0x0c)?;
    let channels = u64::from(channels);

    // The games read blocks of one size, so any can be found without reading those before it.
    let first = Span::new(AST_HEADER, BLOCK_HEADER);
    let block =
        Input::untraced(input.source).big_endian_shift_jis().window(first, read_block_header)?;
    limits::check_block(block * channels, AST_HEADER + 4)?;
    if codec.samples_in(block) == 0 {
        bail!(malformed, AST_HEADER + 4, "a block of {block} bytes holds no sample");
    }
    sound.block = Some(block);
    let (stride, claimed) = (sound.stride(), u64::from(header.whole("samples")));
    let wanted = claimed.div_ceil(sound.piece_samples());
    let count = wanted.saturating_sub(1).min((size - AST_HEADER) / stride);
    let full = Span::new(AST_HEADER, count * stride);
    if count > 0 {
        let read = move |r: &mut Reader<'_>, _| read_block(&mut r.big_endian_shift_jis(), channels);
        input.trace.add(|| Field::list("blocks", full, count, Layout::Stride(stride), read));
    }
    let last = input.window(Span::new(full.end(), stride), |r| {
        r.record("last_block", |r| read_block(r, channels)).map(|()| r.offset())
    });
    let tail = last.as_ref().map_or(0, |end| (end - full.end() - BLOCK_HEADER) / channels);
    sound.samples = count * sound.piece_samples() + codec.samples_in(tail);
    let ends = [header.whole("loop_start"), header.whole("loop_end")];
    sound.limit(claimed as u32, header.is_set("is_looped").then_some(ends));
    sound.fault = last.and_then(|_| input.claim_padding()).err();
    // A block that is a little short may lack the last frame.
    if sound.fault.is_none() && sound.samples + codec.samples_in(SHORTFALL + 9) < claimed {
        let cause = format!("samples is {claimed}, but the blocks hold {}", sound.samples);
        sound.fault = Some(crate::Error::malformed(0x14, cause));
    }
    Ok(sound)
}

pub(crate) fn read_afc(input: Input<'_>) -> Result<Sound> {
    let header = input.big_endian_shift_jis().header(Span::new(0, 0x20), |r| {
        r.fields(
            "u32 data_size samples, u16 sample_rate codec bits frame_rate, u32 is_looped loop_start, \
             unused 8",
        )
    })?;
    let (samples, data) =
        (header.whole("samples"), Span::new(0x20, header.whole("data_size").into()));
    let codec = if header.whole("codec") == 2 { Codec::Signed16 } else { Codec::Afc };
    let mut sound = claim(input, codec, 2, header.whole("sample_rate"), data, 8)?;
    sound.limit(
        samples,
        header.is_set("is_looped").then_some([header.whole("loop_start"), samples]),
    );
    Ok(sound)
}

fn claim(
    input: Input<'_>,
    codec: Codec,
    channels: u16,
    rate: u32,
    data: Span,
    at: u64,
) -> Result<Sound> {
    let there = Span::between(data.start, data.end().min(input.source.size()));
    let sound = Sound::new(codec, channels, rate, there, at)?;
    Ok(Sound {
        fault: input.claim("samples", data).and_then(|()| input.claim_padding()).err(),
        ..sound
    })
}

pub(crate) fn read_raw(input: Input<'_>) -> Result<Sound> {
    let (mut rate, mut start) = (RAW_RATE, 0);
    if *input.source.read(Span::new(0, 4))? == *b"DIGI" {
        rate = input.header(Span::new(0, 0x28), |r| {
            let mut chunk = |tag: &[u8]| {
                r.magic(tag)?;
                r.big_endian_shift_jis().u32("size")?;
                r.skip(4)
            };
            chunk(b"DIGI").and_then(|()| chunk(b"HSHD"))?;
            let rate = r.fields("unused 6, u16 sample_rate, unused 8")?.whole("sample_rate");
            r.magic(b"SDAT")?;
            r.big_endian_shift_jis().u32("size").map(|_| rate)
        })?;
        start = 0x28;
    }
    claim(input, Codec::Unsigned8, 1, rate, Span::between(start, input.source.size()), 0x16)
}

pub(crate) mod sniff {
    use super::Clues;

    /// With no header, it must move as sound does: about the middle, and in small steps.
    pub(crate) fn raw(file: &Clues<'_>) -> bool {
        let (head, len) = (file.head, file.head.len());
        let steps: usize = head.windows(2).map(|it| usize::from(it[0].abs_diff(it[1]))).sum();
        let level: usize = head.iter().map(|&it| usize::from(it)).sum();
        let is_smooth = len >= 64 && steps < 40 * len && (level / len).abs_diff(128) < 64;
        let is_words = head.is_ascii() && steps > 8 * len;
        file.name.to_ascii_lowercase().ends_with(".wav")
            && (file.begins(b"DIGI") || is_smooth && !is_words)
    }
}
