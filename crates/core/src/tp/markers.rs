//! What a level holds that nobody sees: paths, cameras, point lights and sounds.

use crate::error::warn;
use crate::limits::Budget;
use crate::read::Reader;
use crate::{Result, Span, Warning};

pub(super) const POINT_SIZE: usize = 0x10;

/// A route that an actor or a camera follows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Empty if they are not all in the file, which gives a warning.
    pub points: Vec<PathPoint>,
    /// Whether the last point leads back to the first.
    pub is_closed: bool,
    /// The path that goes on from this one.
    pub next: Option<u16>,
    /// Its record.
    pub span: Span,
}

/// A point on a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathPoint {
    /// In world space.
    pub position: [f32; 3],
    /// Its record.
    pub span: Span,
}

/// A way for the camera to behave, which triggers and collision choose by its number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Camera {
    /// The name of a type of camera, such as `FixdPos`.
    pub kind: String,
    /// An index into [`Chunks::camera_points`](super::Chunks::camera_points), or 255 for none.
    pub point: u8,
    /// Its record.
    pub span: Span,
}

/// Where a [`Camera`] stands, or what it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraPoint {
    /// In world space.
    pub position: [f32; 3],
    /// 32768 is half a turn.
    pub rotation: [i16; 3],
    /// Its record.
    pub span: Span,
}

/// A light for the actors near it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointLight {
    /// In world space.
    pub position: [f32; 3],
    /// It reaches 200 times this far.
    pub power: f32,
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// How much its strength varies.
    pub flicker: u8,
    /// Its record.
    pub span: Span,
}

/// A sound that comes from one place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// Its kind, such as `sndtag`.
    pub name: String,
    /// The one layer in which it exists, if it is not in all.
    pub layer: Option<u8>,
    /// In world space.
    pub position: [f32; 3],
    /// Its record.
    pub span: Span,
}

/// A chunk of paths and the chunk of their points, which may come in either order.
#[derive(Default)]
pub(super) struct Routes {
    /// Each with the number of its points, and their offset in the other chunk.
    pub(super) paths: Vec<(Path, u16, u32)>,
    pub(super) points: Vec<PathPoint>,
}

impl Routes {
    pub(super) fn join(
        self,
        budget: &mut Budget,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Path>> {
        let mut paths = Vec::new();
        for (index, (mut path, count, offset)) in self.paths.into_iter().enumerate() {
            let (first, count) = (offset as usize / POINT_SIZE, usize::from(count));
            let is_aligned = (offset as usize).is_multiple_of(POINT_SIZE);
            match self.points.get(first..first + count).filter(|_| is_aligned) {
                Some(points) => {
                    budget.spend((count * POINT_SIZE) as u64, path.span.start)?;
                    path.points = points.to_vec();
                }
                None if count == 0 => {}
                None => warn(warnings, path.span.start, || {
                    let stored = self.points.len();
                    format!(
                        "path {index} is left empty: it wants {count} points from byte \
                         {offset:#x} of a table of {stored}"
                    )
                }),
            }
            paths.push(path);
        }
        Ok(paths)
    }
}

pub(super) fn read_path(r: &mut Reader<'_>) -> Result<(Path, u16, u32)> {
    let (start, count) = (r.offset(), r.u16("point_count")?);
    let next = Some(r.u16("next_path")?).filter(|&next| next != u16::MAX);
    r.u8("argument")?;
    let is_closed = r.u8("flags")? & 1 != 0;
    r.flags(&["closed"]);
    r.means(|| if is_closed { "closed" } else { "open" });
    r.u8("switch")?;
    r.u8("unknown_0x7")?;
    let offset = r.u32("points")?;
    r.means(|| format!("from point {}", offset as usize / POINT_SIZE));
    Ok((Path { points: Vec::new(), is_closed, next, span: r.since(start) }, count, offset))
}

pub(super) fn read_path_point(r: &mut Reader<'_>) -> Result<PathPoint> {
    let start = r.offset();
    r.bytes("arguments", 4)?;
    Ok(PathPoint { position: r.floats("position")?, span: r.since(start) })
}

pub(super) fn read_camera(r: &mut Reader<'_>) -> Result<Camera> {
    let (start, kind, point) = (r.offset(), r.padded_str("kind", 16)?, r.u8("point")?);
    r.u8("field_of_view")?;
    r.bytes("arguments", 2)?;
    r.u16("flags")?;
    r.u16("work_space")?;
    Ok(Camera { kind, point, span: r.since(start) })
}

pub(super) fn read_camera_point(r: &mut Reader<'_>) -> Result<CameraPoint> {
    let (start, position, rotation) = (r.offset(), r.floats("position")?, r.rotation()?);
    r.i16("unknown_0x12")?;
    Ok(CameraPoint { position, rotation, span: r.since(start) })
}

pub(super) fn read_point_light(r: &mut Reader<'_>) -> Result<PointLight> {
    let (start, position, power) = (r.offset(), r.floats("position")?, r.f32("power")?);
    r.bytes("unknown_0x10", 8)?;
    let (colour, flicker) = (r.colour("colour")?, r.u8("flicker")?);
    Ok(PointLight { position, power, colour, flicker, span: r.since(start) })
}

pub(super) fn read_sound(r: &mut Reader<'_>, layer: Option<u8>) -> Result<Sound> {
    let (start, name, position) = (r.offset(), r.padded_str("name", 8)?, r.floats("position")?);
    r.bytes("arguments", 8)?;
    Ok(Sound { name, layer, position, span: r.since(start) })
}
