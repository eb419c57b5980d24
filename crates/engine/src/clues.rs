//! What the bytes of a file of no known format suggest.

use hexcavate_core::{Format, Result, Source, Span};
use hexcavate_vfs::{File, parent};
use serde::Serialize;
use ts_rs::TS;

use crate::Explorer;

/// Strings are looked for this far in, and this many are listed.
const STRINGS: (u64, usize) = (4 << 20, 500);
const SHORTEST_STRING: usize = 5;
const HEADER: u64 = 256;
const BANDS: u64 = 256;
/// A larger file may lie on a server, so only this many places of it are read, and its very start.
const LARGE: (u64, u64) = (64 << 20, 8);
const WIDEST_STRIDE: usize = 256;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Clues {
    pub is_big_endian: bool,
    /// Why that is thought, in words.
    pub order_reason: String,
    /// Of equal bands of the file, from 0 to 8 bits a byte.
    pub entropy: Vec<f32>,
    pub strings: Vec<Clue>,
    /// Whether there may be others.
    pub has_more_strings: bool,
    /// Words near the start that may be offsets or sizes.
    pub offsets: Vec<Clue>,
    /// The likely sizes of records, each with where they repeat.
    pub strides: Vec<Clue>,
}

#[derive(Debug, Serialize, TS)]
pub struct Clue {
    pub span: hexcavate_document::Span,
    pub text: String,
    /// The offset or the stride.
    pub value: u64,
}

fn clue(start: u64, len: usize, text: String, value: u64) -> Clue {
    Clue { span: Span::new(start, len as u64).into(), text, value }
}

impl Explorer {
    pub async fn clues(&self, path: &str) -> Result<Clues> {
        let File { contents, entry, compression, .. } = self.open(path).await?;
        let size = contents.size();
        let head = contents.read(Span::new(0, if size > LARGE.0 { 1 << 16 } else { STRINGS.0 }))?;
        let (mut votes, mut above) = ([0_usize; 2], path);
        while votes == [0; 2] && !above.is_empty() {
            above = parent(above);
            let listing = self.find(above).await?.list().await?;
            let formats = listing.files().map(|it| Format::from_name(it.name()));
            let binary =
                formats.filter(|it| !it.is_text() && !matches!(it, Format::Unknown | Format::Jpeg));
            binary.for_each(|it| votes[usize::from(it.is_big_endian())] += 1);
        }
        let header = &head[..head.len().min(HEADER as usize)];
        let fitting = [false, true].map(|is_big| {
            words(header, is_big).filter(|it| (1..=size.max(255)).contains(it)).count()
        });
        let (is_big_endian, order_reason) = match votes[0] + votes[1] {
            _ if compression.is_some() => (true, "as its compression is".into()),
            0 => (
                fitting[1] > fitting[0],
                "by its first words, since no file near it is known".into(),
            ),
            all => (
                votes[1] > votes[0],
                format!("as are {} of {all} known files near it", votes[0].max(votes[1])),
            ),
        };
        let mut strings = Vec::from_iter(strings(&head).take(STRINGS.1 + 1));
        let has_more_strings = strings.len() > STRINGS.1 || size > STRINGS.0;
        strings.truncate(STRINGS.1);
        let looked = entropy(&*contents).and_then(|it| Ok((it, strides(&*contents)?)));
        let ((entropy, strides), offsets) =
            (looked.map_err(|it| entry.blame(it))?, offsets(header, size, is_big_endian));
        Ok(Clues {
            is_big_endian,
            order_reason,
            entropy,
            strings,
            has_more_strings,
            offsets,
            strides,
        })
    }
}

fn words(bytes: &[u8], is_big: bool) -> impl Iterator<Item = u64> {
    let word =
        move |&it: &[u8; 4]| if is_big { u32::from_be_bytes(it) } else { u32::from_le_bytes(it) };
    bytes.as_chunks().0.iter().map(word).map(u64::from)
}

fn offsets(header: &[u8], size: u64, is_big: bool) -> Vec<Clue> {
    let likely = (0..).step_by(4).zip(words(header, is_big)).filter_map(|(at, word)| {
        let text = match word {
            _ if word == size => "the file's size".into(),
            _ if word > 0 && word + at + 4 == size => "the size of the rest".into(),
            _ if word > at && word < size && word % 4 == 0 => format!("leads to {word:#x}"),
            _ => return None,
        };
        Some(clue(at, 4, text, word))
    });
    likely.collect()
}

fn strings(bytes: &[u8]) -> impl Iterator<Item = Clue> {
    let mut at = 0;
    bytes.split(|byte| !(b' '..=b'~').contains(byte)).filter_map(move |run| {
        let start = at;
        at += run.len() as u64 + 1;
        // Noise has runs of printable bytes too, but few letters among them.
        let letters =
            run.iter().filter(|it| it.is_ascii_alphanumeric() || b" _./".contains(it)).count();
        let is_text = (run.len() >= SHORTEST_STRING || start == 0 && run.len() == 4)
            && 8 * letters >= 7 * run.len();
        let is_even = run.iter().all(|it| Some(it) == run.first());
        (is_text && !is_even).then(|| {
            clue(start, run.len(), String::from_utf8_lossy(&run[..run.len().min(120)]).into(), 0)
        })
    })
}

fn places(source: &dyn Source, wanted: u64) -> u64 {
    if source.size() > LARGE.0 { LARGE.1 } else { wanted }
}

fn entropy(source: &dyn Source) -> Result<Vec<f32>> {
    let (size, bands) = (source.size(), source.size().div_ceil(64).min(places(source, BANDS)));
    let band = |index: u64| {
        let span = Span::between(size * index / bands, size * (index + 1) / bands);
        let (bytes, mut counts) =
            (source.read(Span::new(span.start, span.len.min(4096)))?, [0_u16; 256]);
        bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
        let shares =
            counts.iter().filter(|&&it| it > 0).map(|&it| f32::from(it) / bytes.len() as f32);
        // A short band cannot reach 8 bits, so it is measured against the most that it could.
        let most = (bytes.len().clamp(2, 256) as f32).log2();
        Ok(8.0 * shares.map(|it| -it * it.log2()).sum::<f32>().abs() / most)
    };
    (0..bands).map(band).collect()
}

/// Records show as bytes that equal those a stride before them more often than those any other way.
fn strides(source: &dyn Source) -> Result<Vec<Clue>> {
    const SAMPLE: u64 = 4096;
    let (size, mut found) = (source.size(), Vec::<Clue>::new());
    let samples = size.div_ceil(SAMPLE).min(places(source, 16));
    for start in (0..samples).map(|it| (size * it / samples) & !15) {
        let bytes = source.read(Span::new(start, SAMPLE))?;
        let share = |lag: usize| {
            bytes.iter().zip(&bytes[lag..]).filter(|(a, b)| a == b).count() as f32
                / (bytes.len() - lag) as f32
        };
        let shares = Vec::from_iter((1..=WIDEST_STRIDE.min(bytes.len() / 3)).map(share));
        let (best, mean) = (
            shares.iter().copied().fold(0.0, f32::max),
            shares.iter().sum::<f32>() / shares.len() as f32,
        );
        // Its multiples do as well.
        let stride = shares
            .iter()
            .position(|&it| it >= best - 0.15 * (best - mean))
            .map_or(0, |it| it as u64 + 1);
        if stride > 1 && best - mean > 0.08 && found.iter().all(|it| it.value != stride) {
            found.push(clue(start, stride as usize, format!("{stride} bytes"), stride));
        }
    }
    Ok(found)
}
