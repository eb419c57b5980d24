use std::fmt;

use hexcavate_core::limits::PIXELS;

use crate::MAX_VERTICES;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a scene could not be built or handed over.
#[derive(Debug)]
pub enum Error {
    /// The scene would hold this many vertices, which is over [`MAX_VERTICES`].
    TooManyVertices(u64),
    /// A model's textures would hold more than [`PIXELS`] pixels.
    TooManyPixels,
    /// The scene's byte form could not be written or read.
    Transfer(postcard::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyVertices(count) => {
                write!(f, "the scene needs {count} vertices; the limit is {MAX_VERTICES}")
            }
            Self::TooManyPixels => write!(f, "the textures are over the limit of {PIXELS} pixels"),
            Self::Transfer(cause) => write!(f, "the scene could not be handed over: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
