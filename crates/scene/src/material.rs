use serde::{Deserialize, Serialize};

use crate::{ByteRange, bulk};

/// The rate of the clock that frame durations count in.
pub const TICKS_PER_SECOND: f64 = 30.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    pub name: String,
    pub shading: Shading,
    /// The bytes that define or name the material.
    pub spans: Vec<ByteRange>,
}

/// How a surface is coloured. The renderer has a family of pipelines for each kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shading {
    /// One-sided, lit from the camera: `color` times the texture, cut out where that is clear.
    Basic {
        color: [u8; 3],
        /// An index into the model's textures.
        texture: Option<u32>,
    },
}

impl Material {
    pub fn texture(&self) -> Option<usize> {
        let Shading::Basic { texture, .. } = self.shading;
        texture.map(|index| index as usize)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    pub name: String,
    /// At least one. Several play in a loop, and may differ in size.
    pub frames: Vec<Frame>,
    pub sampler: Sampler,
    /// The path of the file that holds the pixels.
    pub origin: String,
    /// Where the texture lies in that file.
    pub span: ByteRange,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// At least 1, as is `height`.
    pub width: u32,
    pub height: u32,
    /// Straight alpha, top row first.
    #[serde(with = "bulk")]
    pub rgba: Vec<u8>,
    /// How long the frame shows; at least 1.
    pub ticks: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    /// Magnified texels stay square, with smooth edges, rather than blurring.
    pub crisp: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wrap {
    Clamp,
    Repeat,
}

impl Texture {
    /// The index of the frame that shows at `tick`, and the tick at which another replaces it.
    pub fn frame_at(&self, tick: u64) -> (usize, Option<u64>) {
        if self.frames.len() > 1 {
            let period: u64 = self.frames.iter().map(|frame| u64::from(frame.ticks)).sum();
            let mut end = tick - tick % period.max(1);
            for (index, frame) in self.frames.iter().enumerate() {
                end += u64::from(frame.ticks);
                if tick < end {
                    return (index, Some(end));
                }
            }
        }
        (0, None)
    }
}
