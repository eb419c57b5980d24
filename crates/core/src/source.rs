use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{Read, Seek, SeekFrom};
use std::rc::Rc;
use std::{fs, io};

use crate::{Error, ErrorKind, Result, Span, limits};

/// Bytes that can be read at any offset: a buffer, a [`FileSource`], a member of an archive.
pub trait Source {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset`. Callers keep the range inside [`size`](Self::size).
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()>;

    /// All the bytes, if they are in memory already and can be lent without a copy.
    fn as_bytes(&self) -> Option<&[u8]> {
        None
    }

    /// The bytes of `span`, or as many of them as exist.
    fn read(&self, span: Span) -> Result<Cow<'_, [u8]>> {
        let Span { start, len } = Span::between(span.start, span.end().min(self.size()));
        if len == 0 {
            return Ok(Cow::Borrowed(&[]));
        }
        if let Some(bytes) = self.as_bytes() {
            return Ok(Cow::Borrowed(&bytes[start as usize..(start + len) as usize]));
        }
        let mut buffer = vec![0; limits::check_unpacked(len, len, 1, start)?];
        self.read_at(start, &mut buffer)?;
        Ok(Cow::Owned(buffer))
    }

    /// All the bytes, up to [`limits::FILE_BYTES`].
    fn read_all(&self) -> Result<Cow<'_, [u8]>> {
        self.read(Span::new(0, self.size()))
    }
}

impl dyn Source + '_ {
    /// All the bytes, a few megabytes at a time, however many there are.
    pub fn blocks(&self) -> impl Iterator<Item = Result<Cow<'_, [u8]>>> {
        const BLOCK_SIZE: u64 = 4 << 20;
        let starts = (0..self.size().div_ceil(BLOCK_SIZE)).map(|index| index * BLOCK_SIZE);
        starts.map(|start| self.read(Span::new(start, BLOCK_SIZE)))
    }
}

macro_rules! in_memory {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> Source for $type {
            fn size(&self) -> u64 {
                self.len() as u64
            }

            fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
                check_range(self, Span::new(offset, buffer.len() as u64))?;
                buffer.copy_from_slice(&self[offset as usize..][..buffer.len()]);
                Ok(())
            }

            fn as_bytes(&self) -> Option<&[u8]> {
                Some(&self[..])
            }
        }
    )*};
}

in_memory!([] Vec<u8>, [] Box<[u8]>, [] &[u8], [const N: usize] [u8; N]);

/// A file on disk, of which only what is asked for is read.
#[derive(Debug)]
pub struct FileSource {
    /// Its one position must not be moved by two threads at once.
    file: RefCell<fs::File>,
    size: u64,
}

fn io_error(error: io::Error) -> Error {
    let is_missing = error.kind() == io::ErrorKind::NotFound;
    Error::new(if is_missing { ErrorKind::NotFound } else { ErrorKind::Io }, error.to_string())
}

impl FileSource {
    /// Opens the file for reading.
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self> {
        let file = fs::File::open(&path).map_err(io_error).and_then(Self::new);
        file.map_err(|error| error.in_file(&path.as_ref().to_string_lossy()))
    }

    /// Takes a file that is open already.
    pub fn new(file: fs::File) -> Result<Self> {
        Ok(Self { size: file.metadata().map_err(io_error)?.len(), file: file.into() })
    }
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let mut file = self.file.borrow_mut();
        let outcome = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(buffer));
        outcome.map_err(|error| io_error(error).at(offset))
    }
}

pub(crate) fn check_range(source: &dyn Source, span: Span) -> Result<()> {
    check_start(source, span.start)?;
    if span.end() > source.size() {
        let remain = source.size().saturating_sub(span.start);
        let cause =
            format!("the file is cut short: {} bytes are needed, {remain} remain", span.len);
        return Err(Error::malformed(span.start, cause));
    }
    Ok(())
}

/// What would start past the end is a fault at the end, which is a place that can be shown.
pub(crate) fn check_start(source: &dyn Source, start: u64) -> Result<()> {
    if start > source.size() {
        let cause = format!("the file is cut short: it ends before the data at {start:#x}");
        return Err(Error::malformed(source.size(), cause));
    }
    Ok(())
}

/// `size` bytes that `read` supplies. It is asked only for those that exist.
pub(crate) fn from_fn(size: u64, read: impl Fn(u64, &mut [u8]) -> Result<()>) -> impl Source {
    FromFn { size, read }
}

struct FromFn<F> {
    size: u64,
    read: F,
}

impl<F: Fn(u64, &mut [u8]) -> Result<()>> Source for FromFn<F> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        check_range(self, Span::new(offset, buffer.len() as u64))?;
        (self.read)(offset, buffer)
    }
}

/// A stretch of another source.
pub(crate) struct Slice {
    whole: Rc<dyn Source>,
    span: Span,
}

impl Slice {
    pub(crate) fn shared(whole: &Rc<dyn Source>, span: Span) -> Result<Rc<dyn Source>> {
        if span.len == 0 {
            return Ok(Rc::new(Vec::new()));
        }
        check_range(&**whole, span)?;
        Ok(Rc::new(Self { whole: whole.clone(), span }))
    }
}

impl Source for Slice {
    fn size(&self) -> u64 {
        self.span.len
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        check_range(self, Span::new(offset, buffer.len() as u64))?;
        self.whole.read_at(self.span.start + offset, buffer)
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        Some(&self.whole.as_bytes()?[self.span.start as usize..self.span.end() as usize])
    }
}
