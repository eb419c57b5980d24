//! What a course has that the game does not draw.

use glam::{Mat4, Vec3};
use hexcavate_core::Span;
use hexcavate_core::mkdd::{Bol, Placement, Point};
use hexcavate_document::outline::counted;
use hexcavate_levels::{SIGN, Site, add_route};
use hexcavate_scene::{Marker, MarkerKind, Origin};

const NO_LINK: u16 = u16::MAX;
/// A checkpoint is drawn as a gate of this height.
const GATE: f32 = 600.0;

fn facing(position: [f32; 3], forward: [f32; 3], up: Vec3) -> Mat4 {
    let forward = Vec3::from(forward).normalize_or(Vec3::Z);
    let side = up.cross(forward).normalize_or(Vec3::X);
    let [x, y, z] = [side, forward.cross(side), forward].map(|axis| axis.extend(0.0));
    Mat4::from_cols(x, y, z, Vec3::from(position).extend(1.0))
}

/// Without its scale.
pub(crate) fn world_from(placement: &Placement) -> Mat4 {
    facing(placement.position, placement.forward, placement.up.into())
}

/// The computer's karts have no list of stretches: each runs from one linked point to the next.
fn stretches(points: &[Point]) -> Vec<&[Point]> {
    let (mut rest, mut found) = (points, Vec::new());
    while !rest.is_empty() {
        let last = rest.iter().skip(1).position(|it| it.id != NO_LINK);
        let (own, after) = rest.split_at(last.map_or(rest.len(), |it| it + 2));
        found.push(own);
        rest = after;
    }
    found
}

pub(crate) fn add_all(site: &mut Site, path: &str, bol: &Bol) {
    let marker = |name: String, kind, position: [f32; 3], span: Span| {
        Marker::new(&name.clone(), kind, position.into(), Origin::new(name, path, span))
    };
    let routes =
        bol.routes.iter().enumerate().map(|(at, it)| ("Route", at, &it.points[..], it.span));
    let lines = stretches(&bol.enemy_points).into_iter().enumerate().map(|(at, points)| {
        let span = Span::between(points[0].span.start, points[points.len() - 1].span.end());
        ("Enemy route", at, points, span)
    });
    for (what, number, points, span) in routes.chain(lines) {
        let name = format!("{what} {number}");
        let points = Vec::from_iter(points.iter().map(|it| (it.position.into(), it.span)));
        let origin = Origin::new(name.clone(), path, span);
        let Some(mut route) = add_route(&mut site.markers, &name, origin, &points) else {
            continue;
        };
        route.draw_through(&Vec::from_iter(points.iter().map(|it| it.0)), false);
        site.mark("Routes", route, &counted(points.len(), "point"));
    }
    for (number, group) in bol.checkpoint_groups.iter().enumerate() {
        for (place, checkpoint) in group.checkpoints.iter().enumerate() {
            let [left, right] = checkpoint.ends.map(Vec3::from);
            let name = format!("Checkpoint {number}.{place}");
            let mut gate =
                marker(name, MarkerKind::Trigger, left.midpoint(right).into(), checkpoint.span);
            gate.draw_through(&[left, right, right + Vec3::Y * GATE, left + Vec3::Y * GATE], true);
            site.mark("Checkpoints", gate, &format!("group {number}"));
        }
    }
    for (number, area) in bol.areas.iter().enumerate() {
        let Placement { position, scale, span, .. } = area.placement;
        let mut own = marker(format!("Area {number}"), MarkerKind::Trigger, position, span);
        own.origin.fact("Changes", area.kind.into());
        let size = Mat4::from_scale(Vec3::from(scale) * Vec3::new(50.0, 100.0, 50.0));
        let draw = if area.is_cylinder { Marker::draw_cylinder } else { Marker::draw_box };
        draw(&mut own, world_from(&area.placement) * size);
        site.mark("Volumes", own, area.kind);
    }
    let sign = Mat4::from_scale(Vec3::splat(3.0 * SIGN));
    let starts = bol.starts.iter().map(|it| ("Start", it.position, it.forward, it.span));
    let respawns = bol.respawns.iter().map(|it| ("Respawn", it.position, it.forward, it.span));
    for (number, (what, position, forward, span)) in starts.enumerate().chain(respawns.enumerate())
    {
        let mut own = marker(format!("{what} {number}"), MarkerKind::Start, position, span);
        own.draw_arrow(facing(position, forward, Vec3::Y) * sign);
        site.mark("Starts", own, "");
    }
    for (number, camera) in bol.cameras.iter().enumerate() {
        let mut own =
            marker(format!("Camera {number}"), MarkerKind::Camera, camera.position, camera.span);
        own.draw_lens(facing(camera.position, camera.forward, Vec3::Y) * sign);
        site.mark("Cameras", own, &format!("kind {:#x}", camera.id));
    }
}
