//! Cue sheets: the text that says which files hold a disc's tracks.

use std::rc::Rc;

use crate::read::Reader;
use crate::source::Slice;
use crate::text::{self, Decoded};
use crate::{Archive, Error, ErrorKind, Result, Source, Span};

/// What a cue sheet says of the first data track, which has the file system.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cue {
    /// The name of the file that holds the track, without any folders before it.
    pub file: String,
    /// Where in that file the track begins, in bytes.
    pub offset: u64,
}

impl Cue {
    /// Reads a whole sheet.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (mut file, mut sector_size, mut at) = (None, None, 0);
        let sheet = Decoded::new(bytes);
        for line in sheet.text.split_inclusive(['\n', '\r']) {
            let text = line.trim_start_matches('\u{feff}');
            let (keyword, rest) = text.trim().split_once(char::is_whitespace).unwrap_or_default();
            let mut words = rest.split_whitespace();
            match &*keyword.to_ascii_uppercase() {
                "FILE" => file = Some(file_name(rest.trim()).to_owned()),
                "TRACK" => sector_size = words.nth(1).and_then(data_sector_size),
                "INDEX" if words.next().and_then(|number| number.parse().ok()) == Some(1) => {
                    if let (Some(file), Some(size)) = (&file, sector_size) {
                        let sectors = words.next().and_then(sectors_in).ok_or_else(|| {
                            let cause = "INDEX needs a time in the form mm:ss:ff";
                            Error::malformed(sheet.offset(at), cause)
                        })?;
                        return Ok(Self { file: file.clone(), offset: sectors * size });
                    }
                }
                _ => {}
            }
            at += line.len();
        }
        Err(Error::unsupported(0, "the cue sheet names no data track, so the disc has no files"))
    }

    /// Reads the disc's directory from the contents of [`file`](Self::file).
    pub fn open(&self, file: Rc<dyn Source>) -> Result<Archive> {
        let track = Span::between(self.offset, file.size().max(self.offset));
        super::open(Slice::shared(&file, track)?)
    }
}

/// From `"C:\discs\my game.bin" BINARY`, with or without the quotes.
fn file_name(words: &str) -> &str {
    let path = match words.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next().unwrap_or(quoted),
        None => words.rsplit_once(char::is_whitespace).map_or(words, |(name, _)| name.trim_end()),
    };
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// From `MODE1/2352`. `None` for audio.
fn data_sector_size(mode: &str) -> Option<u64> {
    mode.split_once('/')?.1.parse::<u16>().ok().map(u64::from)
}

/// There are 75 sectors to the second.
fn sectors_in(time: &str) -> Option<u64> {
    let mut parts = time.split(':').map(|part| part.parse::<u16>().ok().map(u64::from));
    Some((parts.next()?? * 60 + parts.next()??) * 75 + parts.next()??)
}

pub(crate) fn sniff(head: &[u8]) -> bool {
    let text = text::narrowed(head).to_ascii_uppercase();
    ["FILE", "TRACK"].iter().all(|word| memchr::memmem::find(&text, word.as_bytes()).is_some())
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<()> {
    let bytes = r.rest();
    text::read_lines(r)?;
    Cue::parse(bytes).map(drop)
}

pub(crate) fn refuse_alone(_: Rc<dyn Source>) -> Result<Archive> {
    Err(Error::new(ErrorKind::Unsupported, "a cue sheet holds no files: open the image it names"))
}
