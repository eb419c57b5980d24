//! How large a scene, and its export, may be.

use hexcavate_core::{Error, ErrorKind, Result, limits};

/// The most vertices that a scene may hold, instances counted.
pub const MAX_VERTICES: u64 = limits::VERTICES;
/// The most that one model's meshes may hold. Each takes some 300 bytes while it is drawn.
const MAX_MODEL_VERTICES: u64 = 4_000_000;
/// Frames times nodes, over all of an export's animations. Each takes about 90 bytes.
const MOST_SAMPLES: usize = 8_000_000;
/// Nodes, over all of an export's animations. Each has three channels, of about 1.4 KB.
const MOST_ANIMATED: usize = 150_000;

/// Fails with `cause` unless `fits`.
pub fn require(fits: bool, cause: impl FnOnce() -> String) -> Result<()> {
    if fits { Ok(()) } else { Err(Error::new(ErrorKind::Limit, cause())) }
}

pub fn check_scene(vertices: u64) -> Result<()> {
    let cause = || format!("the scene needs {vertices} vertices; the limit is {MAX_VERTICES}");
    require(vertices <= MAX_VERTICES, cause)
}

pub fn check_model(vertices: u64) -> Result<()> {
    require(vertices <= MAX_MODEL_VERTICES, || {
        format!("the model needs {vertices} vertices; the limit is {MAX_MODEL_VERTICES}")
    })
}

/// Of all of one model's textures.
pub fn check_pixels(pixels: u64) -> Result<()> {
    let cause = || format!("the textures are over the limit of {} pixels", limits::PIXELS);
    require(pixels <= limits::PIXELS, cause)
}

/// What an export's animations have used of its limits.
#[derive(Default)]
pub struct Budget {
    samples: usize,
    animated: usize,
}

impl Budget {
    /// For one animation, of frames 0 to `last`.
    pub fn spend(&mut self, nodes: usize, last: u32, instances: usize) -> Result<()> {
        self.samples = self.samples.saturating_add((last as usize + 1).saturating_mul(nodes));
        self.animated = self.animated.saturating_add(nodes.saturating_mul(instances));
        let within = |spent, most, what| {
            let cause =
                || format!("the animations are over the limit of {most} {what}; name fewer");
            require(spent <= most, cause)
        };
        within(self.samples, MOST_SAMPLES, "joints times frames")?;
        within(self.animated, MOST_ANIMATED, "joints between them")
    }
}
