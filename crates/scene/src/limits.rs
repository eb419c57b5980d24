use std::fmt;

use hexcavate_core::limits::{DEPTH, PIXELS};

use crate::{
    MAX_MODEL_VERTICES, MAX_VERTICES,
    glb::{MOST_BYTES, MOST_CHANNELS, MOST_PIXELS, MOST_SAMPLES},
    oogl::MAX_COPIES,
    plot::MOST_PARTS,
};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a scene could not be built or handed over.
#[derive(Debug)]
pub enum Error {
    /// The scene would hold this many vertices, which is over the limit.
    TooManyVertices(u64),
    /// One model would hold this many.
    TooLargeModel(u64),
    /// A plot would hold this many vertices, triangles and lines, which is over the limit.
    TooManyParts(u64),
    /// A file multiplies out to this many objects, which is over the limit.
    TooManyCopies(u64),
    /// Objects, or the references between them, nest deeper than [`DEPTH`].
    TooDeep,
    /// The file or handle of this name is part of itself.
    Cycle(String),
    /// A model's textures would hold more than [`PIXELS`] pixels.
    TooManyPixels,
    TooLargeToExport,
    /// An export's materials would have too many pixels between them.
    TooManyPictures,
    /// An export's animations would have too many samples.
    TooMuchMotion,
    TooManyChannels,
    /// The scene's byte form could not be written or read.
    Transfer(postcard::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyVertices(count) => {
                write!(f, "the scene needs {count} vertices; the limit is {MAX_VERTICES}")
            }
            Self::TooLargeModel(count) => {
                write!(f, "the model needs {count} vertices; the limit is {MAX_MODEL_VERTICES}")
            }
            Self::TooManyParts(count) => {
                write!(
                    f,
                    "the scene needs {count} vertices, triangles and lines; the limit is {MOST_PARTS}"
                )
            }
            Self::TooManyCopies(count) => {
                write!(f, "instances multiply to {count} objects; the limit is {MAX_COPIES}")
            }
            Self::TooDeep => {
                write!(f, "objects and includes nest deeper than the limit of {DEPTH}")
            }
            Self::Cycle(name) => {
                write!(f, "\"{name}\" includes itself: a cycle passes the depth limit of {DEPTH}")
            }
            Self::TooManyPixels => write!(f, "the textures are over the limit of {PIXELS} pixels"),
            Self::TooLargeToExport => {
                write!(f, "the scene is over the limit of {} MiB for a GLB", MOST_BYTES >> 20)
            }
            Self::TooManyPictures => {
                write!(f, "the materials' pictures are over the limit of {MOST_PIXELS} pixels")
            }
            Self::TooMuchMotion => write!(
                f,
                "the animations are over the limit of {MOST_SAMPLES} joints times frames; name fewer"
            ),
            Self::TooManyChannels => write!(
                f,
                "the animations are over the limit of {} joints between them; name fewer",
                MOST_CHANNELS / 3
            ),
            Self::Transfer(cause) => write!(f, "the scene could not be handed over: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
