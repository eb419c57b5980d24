//! Reading positions a second time, in double precision, where they lie far from the origin.

use super::number;
use super::text::Text;
use crate::oogl::{Coordinates, Far, Vertices};
use crate::read::Trace;

/// An ordinary object shows that it is not within its first few vertices.
pub(super) fn is_far(vertices: &Vertices) -> bool {
    let points = vertices.positions.as_chunks::<3>().0;
    let is_text = vertices.coordinates == Coordinates::Xyz && vertices.places.stride == 0;
    let Some(first) = points.first().filter(|_| is_text) else { return false };
    let distance = first.iter().fold(0.0, |most: f32, value| most.max(value.abs()));
    let is_near = |point: &[f32; 3]| {
        (0..3).all(|axis| Far::is_needed((point[axis] - first[axis]).abs(), distance))
    };
    points.iter().all(is_near)
}

/// `text` is what `vertices` were read from.
pub(super) fn read(text: &Text<'_>, vertices: &Vertices) -> Option<Box<Far>> {
    let position = |&start: &u32| {
        let mut t =
            Text::new(&text.bytes[(u64::from(start) - text.base) as usize..], 0, Trace::OFF);
        let mut next = || {
            let token = t.take("", number::float(t.rest())?.1, "");
            str::from_utf8(token).ok()?.trim_end_matches(',').parse::<f64>().ok()
        };
        Some([next()?, next()?, next()?])
    };
    let starts = &vertices.places.starts;
    let origin =
        position(starts.first()?).filter(|point| point.iter().all(|value| value.is_finite()))?;
    let offset = |at: [f64; 3]| [0, 1, 2].map(|axis| (at[axis] - origin[axis]) as f32);
    let offsets = starts.iter().map(|start| position(start).map(offset)).collect::<Option<_>>()?;
    Some(Box::new(Far { origin, offsets }))
}
