use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{ByteRange, Model, bulk};

/// The rate of the clock that frame durations and clips count in.
pub const TICKS_PER_SECOND: f64 = 30.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    pub name: String,
    /// At least one of the model's frames, which textures may share. Several play in a loop, and
    /// may differ in size.
    pub frames: Range<u32>,
    pub sampler: Sampler,
    /// How its texels are stored, such as `CMPR`, where there is more than one way.
    pub format: String,
    /// The texture that is drawn instead, when this one is a placeholder that a game replaces.
    pub stand_in: Option<u32>,
    /// Whether a copy of the frame so far is drawn instead. An indirect offset counts in texels of
    /// the console's copy, which has 304 by 224.
    pub is_frame_copy: bool,
    /// The path of the file that holds the pixels, or empty for the model's own.
    pub origin: String,
    /// Where the texture lies in that file.
    pub span: ByteRange,
    /// Its bytes in the model's own file.
    pub spans: Vec<ByteRange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// At least 1, as is `height`.
    pub width: u32,
    pub height: u32,
    /// Straight alpha, top row first.
    #[serde(with = "bulk")]
    pub rgba: Vec<u8>,
    /// The smaller levels that the file stores, end to end.
    #[serde(with = "bulk")]
    pub mips: Vec<u8>,
    /// How long the frame shows; at least 1.
    pub ticks: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    /// With `None`, only the first level is used.
    pub between_levels: Option<Filter>,
    /// The least and greatest level.
    pub lod_range: [f32; 2],
    pub lod_bias: f32,
    /// Magnified texels stay square, with smooth edges, rather than blurring.
    pub crisp: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wrap {
    Clamp,
    Repeat,
    Mirror,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Filter {
    Nearest,
    Linear,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            wrap: [Wrap::Clamp; 2],
            magnify: Filter::Linear,
            minify: Filter::Linear,
            between_levels: Some(Filter::Linear),
            lod_range: [0.0, 32.0],
            lod_bias: 0.0,
            crisp: false,
        }
    }
}

impl Frame {
    pub fn still(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { width, height, rgba, mips: Vec::new(), ticks: 1 }
    }

    /// The pixels of each level, largest first.
    pub fn levels(&self) -> impl Iterator<Item = &[u8]> {
        let smaller = (1..u32::BITS).scan(&self.mips[..], |rest, level| {
            let [width, height] = [self.width, self.height].map(|side| (side >> level).max(1));
            rest.split_off(..4 * width as usize * height as usize)
        });
        std::iter::once(&self.rgba[..]).chain(smaller)
    }
}

impl Model {
    /// Adds a texture with frames of its own and no bytes, and gives its index.
    pub fn add_texture(&mut self, name: &str, frames: Vec<Frame>, sampler: Sampler) -> u32 {
        let first = self.frames.len() as u32;
        self.frames.extend(frames);
        let frames = first..self.frames.len() as u32;
        self.textures.push(Texture { name: name.into(), frames, sampler, ..Texture::default() });
        self.textures.len() as u32 - 1
    }

    pub fn frames_of(&self, texture: &Texture) -> &[Frame] {
        &self.frames[texture.frames.start as usize..texture.frames.end as usize]
    }

    /// The texture that is drawn where a material asks for this one, if there is one.
    pub fn drawn_texture(&self, index: usize) -> Option<usize> {
        Some(self.textures.get(index)?.stand_in.map_or(index, |other| other as usize))
    }

    /// Which of a texture's frames shows at `tick`, and the tick at which another replaces it.
    pub fn frame_at(&self, texture: usize, tick: u64) -> (usize, Option<u64>) {
        let frames = self.textures.get(texture).map_or(&[][..], |it| self.frames_of(it));
        if frames.len() > 1 {
            let period: u64 = frames.iter().map(|frame| u64::from(frame.ticks)).sum();
            let mut end = tick - tick % period.max(1);
            for (index, frame) in frames.iter().enumerate() {
                end += u64::from(frame.ticks);
                if tick < end {
                    return (index, Some(end));
                }
            }
        }
        (0, None)
    }
}
