//! What a stage has that the game does not draw, and what each record says in words.

use glam::{Mat4, Quat, Vec3};
use hexcavate_core::tp::{ActorKind, Camera, Exit, Path};
use hexcavate_gx::radians;
use hexcavate_scene::{Marker, MarkerKind, Origin};

use super::{Cast, Layout, numbers, zone};
use crate::{SIGN, add_route};

pub(super) fn owner(room: Option<u8>) -> String {
    room.map_or("Stage".to_owned(), |room| format!("Room {room}"))
}

impl Cast<'_> {
    pub fn name(&self) -> String {
        match self.actor.kind {
            ActorKind::Start => format!("Start {}", self.actor.rotation[2] as u8),
            _ => self.actor.name.clone(),
        }
    }

    pub fn kind(&self) -> MarkerKind {
        match &self.look.volume {
            _ if self.actor.kind == ActorKind::Start => MarkerKind::Start,
            volume if volume.starts_with("exit") => MarkerKind::Exit,
            volume if !volume.is_empty() => MarkerKind::Trigger,
            _ => MarkerKind::Object,
        }
    }

    fn exit(&self) -> Option<&Exit> {
        let exits = Some(&self.layout.chunks.exits).filter(|_| self.kind() == MarkerKind::Exit)?;
        exits.get(usize::from(self.actor.parameters as u8))
    }

    pub fn origin(&self) -> Origin {
        let Self { game, room, layout, actor, look } = self;
        let label =
            format!("{} · {} · parameters {:#010x}", owner(*room), actor.name, actor.parameters);
        let mut origin = Origin::new(label, &layout.path, actor.span);
        let [x, y, z] = actor.position.map(|length| length.round() as i32);
        origin.fact("Place", format!("{x}, {y}, {z}"));
        // Many actors keep further parameters in these.
        let [x, y, z] = actor.rotation;
        origin.fact("Angles", format!("{x:#06x}, {y:#06x}, {z:#06x}"));
        actor.layer.inspect(|layer| origin.fact("Layer", layer.to_string()));
        if let Some(Exit { stage, room, start, .. }) = self.exit() {
            origin
                .fact("Leads to", format!("{}, room {room}, start {start}", game.title_of(stage)));
        }
        for (label, cell) in [("Models", &look.models), ("Idles with", &look.idle)] {
            if !look.models.is_empty() && !cell.is_empty() && look.basis != "unlisted" {
                // Without the table's signs.
                let names = cell
                    .split(' ')
                    .filter_map(|word| word.trim_start_matches('@').split(['@', '?']).next());
                origin.fact(label, names.collect::<Vec<_>>().join(", "));
            }
        }
        match look.basis.as_str() {
            "guess" => origin.fact("Look", "a guess: its code does not settle it".into()),
            "unlisted" => {
                origin.fact("Look", "a guess by its name, which the table of actors lacks".into())
            }
            _ => {}
        }
        origin
    }
}

/// `None` for an actor that its models show well enough.
pub fn of_actor(cast: &Cast<'_>, origin: Origin, has_no_model: bool) -> Option<Marker> {
    let (Cast { actor, look, .. }, kind) = (cast, cast.kind());
    let position = Vec3::from(actor.position);
    if !position.is_finite() || kind == MarkerKind::Object && !has_no_model {
        return None;
    }
    let mut marker = Marker::new(&actor.name, kind, position, origin);
    let turn = Quat::from_rotation_y(radians(actor.rotation[1]));
    let placed = |size| Mat4::from_scale_rotation_translation(size, turn, position);
    let mut size = Vec3::from(numbers(&look.volume)) * Vec3::from(actor.scale);
    if kind == MarkerKind::Start {
        marker.draw_arrow(placed(Vec3::splat(SIGN)));
    } else if look.volume.contains("box") {
        marker.draw_box(placed(size));
    } else if look.volume.contains("cylinder") {
        let below = if look.volume.contains("centred") { size.y } else { 0.0 };
        size.y += below;
        size.z = if size.z > 0.0 { size.z } else { size.x };
        marker.draw_cylinder(Mat4::from_translation(Vec3::NEG_Y * below) * placed(size));
    }
    Some(marker)
}

/// Its routes, their points, and its cameras.
pub fn of_layout(room: Option<u8>, layout: &Layout) -> Vec<Marker> {
    let mut markers = Vec::new();
    for (number, path) in layout.chunks.paths.iter().enumerate() {
        add_path(&mut markers, (&format!("Route {number}"), &owner(room), &layout.path), path);
    }
    for (number, Camera { kind, point, span, .. }) in layout.chunks.cameras.iter().enumerate() {
        let Some(point) = layout.chunks.camera_points.get(usize::from(*point)) else { continue };
        let (name, position) = (format!("Camera {number}"), point.position.into());
        let mut origin = Origin::new(format!("{} · {name}", owner(room)), &layout.path, *span);
        origin.fact("Kind", kind.clone());
        let mut marker = Marker::new(&name, MarkerKind::Camera, position, origin);
        let [pitch, yaw, _] = point.rotation.map(radians);
        let turn = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch);
        marker.draw_lens(Mat4::from_scale_rotation_translation(Vec3::splat(SIGN), turn, position));
        markers.push(marker);
    }
    markers.iter_mut().for_each(|marker| marker.zones = room.map_or(u64::MAX, zone));
    markers
}

fn add_path(markers: &mut Vec<Marker>, (name, owner, file): (&str, &str, &str), path: &Path) {
    let points = Vec::from_iter(path.points.iter().map(|it| (it.position.into(), it.span)));
    let mut origin = Origin::new(format!("{owner} · {name}"), file, path.span);
    origin.fact(
        "Points",
        format!("{}{}", points.len(), if path.is_closed { ", in a loop" } else { "" }),
    );
    path.next.inspect(|next| origin.fact("Goes on as", format!("route {next}")));
    let Some(mut route) = add_route(markers, name, origin, &points) else { return };
    route.draw_through(&Vec::from_iter(points.iter().map(|it| it.0)), path.is_closed);
    markers.push(route);
}
