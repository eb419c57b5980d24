use std::fmt;

/// The result of reading a file.
pub type Result<T> = std::result::Result<T, Error>;

/// Returns a `malformed`, `unsupported` or `limit` error, with a cause as `format!` takes it.
macro_rules! bail {
    ($kind:ident, $offset:expr, $($cause:tt)+) => {
        return Err($crate::Error::$kind($offset, format!($($cause)+)))
    };
}

/// Why a file could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes break the format's rules, or end too soon.
    Malformed,
    /// The file is of a kind, or uses a feature, that is not supported.
    Unsupported,
    /// The file asks for more than one of the [`limits`](crate::limits) allows.
    Limit,
    /// There is no such file.
    NotFound,
    /// The bytes could not be fetched.
    Io,
}

/// A failure, with the file and offset at which it was found.
///
/// It prints as `armcom.3do at 0x1a4: vertices needs 1080000 bytes (90000 × 12), 412 remain`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    offset: Option<u64>,
    line_and_column: Option<(u32, u32)>,
    cause: String,
}

impl Error {
    /// An error that belongs to no file or offset yet.
    #[cold]
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        let (file, offset, line_and_column) = (None, None, None);
        Self(Box::new(Details { kind, file, offset, line_and_column, cause: cause.into() }))
    }

    /// A [`Malformed`](ErrorKind::Malformed) error at `offset`.
    pub fn malformed(offset: u64, cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, cause).at(offset)
    }

    pub(crate) fn unsupported(offset: u64, cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, cause).at(offset)
    }

    pub(crate) fn limit(offset: u64, cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, cause).at(offset)
    }

    /// Sets the offset, unless the error already names a file that its offset counts in.
    #[must_use]
    pub fn at(mut self, offset: u64) -> Self {
        if self.0.file.is_none() {
            (self.0.offset, self.0.line_and_column) = (Some(offset), None);
        }
        self
    }

    pub(crate) fn on_line(mut self, line_and_column: (u32, u32)) -> Self {
        self.0.line_and_column = Some(line_and_column);
        self
    }

    /// Names the file, unless one is named already: the innermost name goes with the offset.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Self {
        self.0.file.get_or_insert_with(|| name.to_owned());
        self
    }

    /// The class of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file in which the fault lies, if it was named.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// Where the fault lies.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// Where the fault lies in a text file, counting from 1.
    pub fn line_and_column(&self) -> Option<(u32, u32)> {
        self.0.line_and_column
    }

    /// What is wrong, without the file and offset.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.offset().map(|offset| place(offset, self.line_and_column()))) {
            (Some(file), Some(place)) => write!(f, "{file} at {place}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(place)) => write!(f, "at {place}: ")?,
            (None, None) => {}
        }
        f.write_str(self.cause())
    }
}

impl std::error::Error for Error {}

/// An offset, with its line and column if it is in text.
fn place(offset: u64, line_and_column: Option<(u32, u32)>) -> String {
    match line_and_column {
        None => format!("{offset:#x}"),
        Some((line, column)) => format!("line {line}, column {column} ({offset:#x})"),
    }
}

/// Something odd in a file that was read all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Where it is.
    pub offset: u64,
    /// Where it is in a text file, counting from 1.
    pub line_and_column: Option<(u32, u32)>,
    /// What is odd, and what was done about it.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at {}: {}", place(self.offset, self.line_and_column), self.message)
    }
}

/// Adds a warning, unless so many came before it that nobody would read it.
pub(crate) fn warn(warnings: &mut Vec<Warning>, offset: u64, message: impl FnOnce() -> String) {
    const MOST: usize = 100;
    let message = match warnings.len() {
        ..MOST => message(),
        MOST => "further warnings are left out".to_owned(),
        _ => return,
    };
    warnings.push(Warning { offset, line_and_column: None, message });
}
