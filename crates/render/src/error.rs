use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a picture could not be drawn.
#[derive(Debug)]
pub enum Error {
    /// There is nothing to draw with.
    NoAdapter(String),
    /// `what` needs more of `unit` than the device allows.
    TooLarge { what: String, needed: u64, limit: u64, unit: &'static str },
    /// With the options chosen, the scene is over one of our own limits.
    Scene(hexcavate_scene::Error),
    /// The picture that was asked for makes no sense.
    BadRequest(&'static str),
    /// The device failed, for example by running out of memory.
    Device(String),
}

impl Error {
    pub(crate) fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAdapter(cause) => write!(f, "no graphics adapter is available: {cause}"),
            Self::TooLarge { what, needed, limit, unit } => {
                write!(f, "{what} needs {needed} {unit}; the graphics device allows {limit}")
            }
            Self::Scene(cause) => cause.fmt(f),
            Self::BadRequest(cause) => f.write_str(cause),
            Self::Device(cause) => write!(f, "the graphics device failed: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
