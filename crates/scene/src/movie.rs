//! A moving picture that loops, as a GIF or an APNG.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;

use hexcavate_core::ErrorKind;

use crate::limits::require;
use crate::{Error, Options, Result, Scene, TICKS_PER_SECOND, keys};

pub const USUAL_SECONDS: f64 = 4.0;
/// A GIF counts in hundredths of a second, and this is a whole number of them.
pub const USUAL_RATE: u16 = 25;
/// Browsers slow a quicker GIF down.
const HIGHEST_RATE: u16 = 50;
/// In all its frames.
const MOST_PIXELS: f64 = (1_u64 << 30) as f64;
const MOST_FRAMES: f64 = 3600.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Gif,
    Apng,
}

impl Kind {
    pub fn of_suffix(suffix: &str) -> Option<Self> {
        [("gif", Self::Gif), ("apng", Self::Apng)]
            .into_iter()
            .find(|it| it.0 == suffix)
            .map(|it| it.1)
    }
}

/// How long a scene takes to show what it does, if it does anything with these options.
pub fn own_seconds(scene: &Scene, options: &Options) -> Option<f64> {
    let speed = keys::SPEED.number(options).filter(|&it| it > 0.0).unwrap_or(1.0);
    let clips = scene.clips.iter().map(|it| f64::from(it.duration)).reduce(f64::max);
    let is_asked = scene.script().is_some_and(|it| it.is_called(options));
    let seconds = match clips.filter(|&it| it > 0.0) {
        _ if scene.level().is_some() || is_asked => Some(USUAL_SECONDS),
        frames => frames.map(|it| it / TICKS_PER_SECOND / speed),
    };
    seconds.filter(|_| keys::FRAME.text(options).is_none_or(str::is_empty))
}

/// The PNG encoder does not give its output back.
#[derive(Clone, Default)]
struct Output(Rc<RefCell<Vec<u8>>>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

enum Encoder {
    Gif(gif::Encoder<Output>),
    Apng(png::Writer<Output>),
}

pub struct Movie {
    /// Or why it failed.
    encoder: Result<Encoder>,
    output: Output,
    size: [u32; 2],
    seconds: f64,
    frames: u32,
    added: u32,
}

fn failure(cause: impl ToString) -> Error {
    Error::new(ErrorKind::Limit, format!("the picture cannot be encoded: {}", cause.to_string()))
}

/// How many frames a moving picture has, unless it is over a limit.
pub fn frame_count([width, height]: [u32; 2], seconds: f64, rate: u16) -> Result<u32> {
    require((1..=HIGHEST_RATE).contains(&rate) && seconds > 0.0, || {
        format!("a moving picture has 1 to {HIGHEST_RATE} frames a second, and takes some time")
    })?;
    let frames = (seconds * f64::from(rate)).round().max(1.0);
    require(
        frames <= MOST_FRAMES && frames * f64::from(width) * f64::from(height) <= MOST_PIXELS,
        || {
            format!(
                "{frames} frames of {width}×{height} are over the limit of {MOST_FRAMES} frames or {MOST_PIXELS} pixels"
            )
        },
    )?;
    Ok(frames as u32)
}

// These are out of line so that they stay in their own part of the download.
impl Movie {
    #[inline(never)]
    pub fn new(
        kind: Kind,
        size @ [width, height]: [u32; 2],
        seconds: f64,
        rate: u16,
    ) -> Result<Self> {
        let (frames, output) = (frame_count(size, seconds, rate)?, Output::default());
        let encoder = match kind {
            Kind::Gif => {
                let [width, height] = size.map(u16::try_from);
                let own = gif::Encoder::new(
                    output.clone(),
                    width.map_err(failure)?,
                    height.map_err(failure)?,
                    &[],
                );
                let mut own = own.map_err(failure)?;
                own.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
                Encoder::Gif(own)
            }
            Kind::Apng => {
                let mut own = png::Encoder::new(output.clone(), width, height);
                own.set_color(png::ColorType::Rgba);
                own.set_animated(frames, 0).map_err(failure)?;
                Encoder::Apng(own.write_header().map_err(failure)?)
            }
        };
        Ok(Self { encoder: Ok(encoder), output, size, seconds, frames, added: 0 })
    }

    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// `rgba` fills the picture. Any failure waits for the end.
    #[inline(never)]
    pub fn add(&mut self, mut rgba: Vec<u8>) {
        // Each frame ends as near its time as can be, so that rounding does not add up.
        let delay = |per_second: f64| {
            let end = |frame: u32| {
                (per_second * self.seconds * f64::from(frame) / f64::from(self.frames)).round()
            };
            (end(self.added + 1) - end(self.added)) as u16
        };
        let outcome = match &mut self.encoder {
            _ if rgba.len() as u64 != 4 * u64::from(self.size[0]) * u64::from(self.size[1]) => {
                Err(failure("a frame has another size"))
            }
            Ok(Encoder::Gif(own)) => {
                let [width, height] = self.size.map(|side| side as u16);
                let frame = gif::Frame::from_rgba_speed(width, height, &mut rgba, 10);
                own.write_frame(&gif::Frame { delay: delay(100.0).max(2), ..frame })
                    .map_err(failure)
            }
            Ok(Encoder::Apng(own)) => own
                .set_frame_delay(delay(1000.0), 1000)
                .and_then(|()| own.write_image_data(&rgba))
                .map_err(failure),
            Err(_) => Ok(()),
        };
        self.added += 1;
        if let Err(error) = outcome {
            self.encoder = Err(error);
        }
    }

    #[inline(never)]
    pub fn finish(self) -> Result<Vec<u8>> {
        match self.encoder? {
            Encoder::Gif(own) => own.into_inner().map(drop).map_err(failure)?,
            Encoder::Apng(own) => own.finish().map_err(failure)?,
        }
        Ok(self.output.0.take())
    }
}
