//! RIFF WAVE sounds.

use crate::error::warn;
use crate::read::Reader;
use crate::{Result, Span, Warning, limits};

const EXTENSIBLE: u16 = 0xfffe;

/// What a WAV file says of its sound.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wav {
    /// How samples are coded, such as `PCM`.
    pub encoding: &'static str,
    /// 1 for mono, 2 for stereo.
    pub channels: u16,
    /// Samples a second, in each channel.
    pub sample_rate: u32,
    /// The size of one coded sample.
    pub bits_per_sample: u16,
    /// Where the samples lie.
    pub samples: Span,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
    bytes_per_second: u64,
}

impl Wav {
    /// Reads a whole file. One that ends among its samples is read as far as it goes.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }

    /// How long it plays.
    pub fn seconds(&self) -> f64 {
        self.samples.len as f64 / self.bytes_per_second.max(1) as f64
    }
}

pub(crate) fn sniff(head: &[u8]) -> bool {
    head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE")
}

fn encoding_name(tag: u16) -> &'static str {
    match tag {
        1 => "PCM",
        2 => "Microsoft ADPCM",
        3 => "floating point",
        6 => "A-law",
        7 => "mu-law",
        0x11 => "IMA ADPCM",
        0x55 => "MP3",
        EXTENSIBLE => "extensible",
        _ => "unknown",
    }
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Wav> {
    r.record("header", |r| {
        r.magic(b"RIFF")?;
        r.u32("size")?;
        r.magic(b"WAVE")
    })?;
    let (mut wav, mut count) = (Wav::default(), 0);
    let is_whole = |wav: &Wav| wav.channels > 0 && wav.samples.start > 0;
    // Editors leave scraps after the last chunk.
    while !is_whole(&wav) || starts_with_chunk(r.rest()) {
        if r.rest().is_empty() {
            let lacking = if wav.channels == 0 { "fmt" } else { "data" };
            bail!(malformed, r.offset(), "there is no {lacking} chunk");
        }
        count += 1;
        limits::check_entries(count, r.offset())?;
        let id = r.record("chunk", |r| read_chunk(r, &mut wav))?;
        r.trace.title(None, &id);
    }
    Ok(wav)
}

fn starts_with_chunk(bytes: &[u8]) -> bool {
    let Some((&[id @ .., a, b, c, d], rest)) = bytes.split_first_chunk::<8>() else { return false };
    id.iter().all(|byte| (b' '..=b'~').contains(byte))
        && u32::from_le_bytes([a, b, c, d]) as usize <= rest.len()
}

fn read_chunk(r: &mut Reader<'_>, wav: &mut Wav) -> Result<String> {
    let id = r.padded_str("id", 4)?;
    let (at, size) = (r.offset(), r.u32("size")? as usize);
    match &*id {
        "fmt " => read_format(r, size, wav)?,
        "data" if wav.samples.start == 0 => {
            let present = size.min(r.rest().len());
            if present < size {
                warn(&mut wav.warnings, at, || {
                    format!("the sound is cut short: {present} of its {size} bytes are here")
                });
            }
            wav.samples = Span::new(r.offset(), present as u64);
            r.bytes("samples", present)?;
        }
        _ => drop(r.bytes("data", size)?),
    }
    if size % 2 == 1 && r.rest().first() == Some(&0) {
        r.bytes("padding", 1)?;
    }
    Ok(id)
}

fn read_format(r: &mut Reader<'_>, size: usize, wav: &mut Wav) -> Result<()> {
    let start = r.offset();
    let Some(extra) = size.checked_sub(16) else {
        bail!(malformed, start - 4, "fmt has {size} bytes, and needs 16");
    };
    let mut tag = r.u16("encoding")?;
    r.means(|| encoding_name(tag));
    (wav.channels, wav.sample_rate) = (r.u16("channels")?, r.u32("sample_rate")?);
    let declared_rate = r.u32("bytes_per_second")?;
    r.u16("block_size")?;
    wav.bits_per_sample = r.u16("bits_per_sample")?;
    if let (EXTENSIBLE, Some(&[low, high])) = (tag, r.bytes("extension", extra)?.get(8..10)) {
        tag = u16::from_le_bytes([low, high]);
    }
    if wav.channels == 0 || wav.sample_rate == 0 {
        bail!(malformed, start + 2, "the sound has no channels, or a rate of 0");
    }
    wav.encoding = encoding_name(tag);
    let frame = u64::from(wav.channels) * u64::from(wav.bits_per_sample.div_ceil(8));
    wav.bytes_per_second = match tag {
        1 | 3 | 6 | 7 => frame * u64::from(wav.sample_rate),
        _ => declared_rate.into(),
    };
    Ok(())
}
