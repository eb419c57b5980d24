//! What a level has that its game does not draw.

use glam::Vec3;
use hexcavate_core::Span;
use hexcavate_document::{FileSpan, Item};
use hexcavate_scene::{Marker, MarkerKind, Origin};

/// The size of a start's arrow, and of a camera's pyramid.
pub const SIGN: f32 = 150.0;

/// Adds a dot for each of a route's points, and gives the route's own marker, which has no lines yet.
pub fn add_route(
    markers: &mut Vec<Marker>,
    name: &str,
    origin: Origin,
    points: &[(Vec3, Span)],
) -> Option<Marker> {
    let first = points.first()?.0;
    for (number, &(position, span)) in points.iter().enumerate() {
        let label = format!("{} · point {number}", origin.label);
        let point = Origin { turn: origin.turn, ..Origin::new(label, &origin.path, span) };
        markers.push(Marker::new("", MarkerKind::Route, position, point));
    }
    // Its own dot lies between two of its points', so that each can be clicked.
    let position = first.midpoint(points.get(1).map_or(first, |it| it.0));
    Some(Marker::new(name, MarkerKind::Route, position, origin))
}

pub fn record_item(label: String, detail: String, path: &str, span: Span) -> Item {
    Item {
        record: Some(FileSpan { path: path.into(), span: span.into() }),
        ..Item::new(label, detail)
    }
}
