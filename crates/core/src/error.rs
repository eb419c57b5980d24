use std::fmt;

/// The result of reading a file.
pub type Result<T> = std::result::Result<T, Error>;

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
    cause: String,
}

impl Error {
    /// An error that belongs to no file or offset yet.
    #[cold]
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, file: None, offset: None, cause: cause.into() }))
    }

    pub(crate) fn malformed(offset: u64, cause: impl Into<String>) -> Self {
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
            self.0.offset = Some(offset);
        }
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

    /// What is wrong, without the file and offset.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.offset()) {
            (Some(file), Some(offset)) => write!(f, "{file} at {offset:#x}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(offset)) => write!(f, "at {offset:#x}: ")?,
            (None, None) => {}
        }
        f.write_str(self.cause())
    }
}

impl std::error::Error for Error {}

/// Something odd in a file that was read all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Where it is.
    pub offset: u64,
    /// What is odd, and what was done about it.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at {:#x}: {}", self.offset, self.message)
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
    warnings.push(Warning { offset, message });
}
