//! A stage's card on its disc's page, and its lists.

use std::collections::BTreeSet;

use hexcavate_core::tp::ActorKind;
use hexcavate_core::{SortOnKey, set_of};
use hexcavate_document::outline::counted;
use hexcavate_document::{Item, Link, Located, Place, Section, Switch};
use hexcavate_scene::MarkerKind;
use hexcavate_vfs::join;

use super::markers::owner;
use super::{Cast, Layout, Room, Zelda};
use crate::keys::{ROOMS, START, STORY};
use crate::{Found, record_item};

pub fn list(numbers: impl IntoIterator<Item = u8>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}

fn room_label(game: &Zelda, stage: &str, number: u8) -> String {
    match game.place(stage).and_then(|place| place.room(number)) {
        Some(name) => format!("{number} {name}"),
        None => number.to_string(),
    }
}

/// `None` unless it is a folder of rooms.
pub async fn stage_card(
    game: &Zelda,
    stage: &Located,
    shelf: (usize, &'static str),
) -> Option<Found> {
    let (name, listing) = (stage.entry.name(), stage.entry.list().await.ok()?);
    let rooms = Some(game.rooms_in(&listing)).filter(|it| !it.is_empty())?;
    let mut found = Found::new(stage, game.place(name).as_ref(), shelf);
    let links = rooms.iter().filter(|_| rooms.len() > 1).map(|&(room, _)| Link {
        label: room_label(game, name, room),
        place: Place { path: stage.path.clone(), keys: START.with(room) },
    });
    found.details.push(counted(rooms.len(), "room"));
    Some(Found { links: links.collect(), rooms: rooms.len(), ..found })
}

/// `stages` is the folder that the stage's own lies in.
/// `layouts` are the files of the rooms that are loaded, and the stage's.
pub fn sections(
    game: &Zelda,
    [stages, stage]: [&str; 2],
    rooms: &[Room],
    layouts: &[(Option<u8>, &Layout)],
    cast: Vec<Cast<'_>>,
) -> Vec<Section> {
    let shown = set_of(layouts.iter().filter_map(|it| it.0));
    let rooms = rooms.iter().map(|room| {
        let value = list(set_of(shown.symmetric_difference(&set_of([room.number])).copied()));
        let is_on = shown.contains(&room.number);
        let switch = Some(Switch { is_on, key: ROOMS.name.into(), value, reload: true });
        Item { switch, ..Item::new(format!("Room {}", room_label(game, stage, room.number)), "") }
    });

    let mut seen = BTreeSet::new();
    let exits = layouts.iter().flat_map(|(_, layout)| &layout.chunks.exits);
    let exits = exits
        .filter(|exit| !exit.stage.is_empty() && seen.insert((&exit.stage, exit.room, exit.start)))
        .map(|exit| {
            let mut keys = exit.layer.map(|layer| STORY.with(layer)).unwrap_or_default();
            if let Ok(room) = u8::try_from(exit.room) {
                START.set(&mut keys, list([room, exit.start]));
            }
            let detail = format!("room {}, start {}", exit.room, exit.start);
            let elsewhere = Some(Place { path: join(stages, &exit.stage), keys });
            Item { elsewhere, ..Item::new(game.title_of(&exit.stage), detail) }
        });

    let mut actors: Vec<_> = cast.into_iter().map(actor_item).collect();
    actors.sort_on_key(|actor| actor.label.to_lowercase());
    let (mut routes, mut cameras) = (Vec::new(), Vec::new());
    for &(room, layout) in layouts {
        let in_room = |detail: &str| format!("{detail} · {}", owner(room).to_lowercase());
        for (number, path) in layout.chunks.paths.iter().enumerate() {
            routes.push(record_item(
                format!("Route {number}"),
                in_room(&counted(path.points.len(), "point")),
                &layout.path,
                path.span,
            ));
        }
        for (number, camera) in layout.chunks.cameras.iter().enumerate() {
            cameras.push(record_item(
                format!("Camera {number}"),
                in_room(&camera.kind),
                &layout.path,
                camera.span,
            ));
        }
    }
    let if_empty = "These rooms have none.";
    let of_rooms =
        |title, items| Section { if_empty: if_empty.into(), ..Section::plain(title, items) };
    let groupings = ["Name", "Room", "Kind", "Layer"].map(String::from).into();
    vec![
        Section::plain("Rooms", rooms.collect()),
        of_rooms("Exits", exits.collect()),
        Section { groupings, ..of_rooms("Actors", actors) },
        of_rooms("Routes", routes),
        of_rooms("Cameras", cameras),
    ]
}

fn actor_item(cast: Cast<'_>) -> Item {
    let Cast { room, layout, actor, look, .. } = &cast;
    let kind = match (actor.kind, cast.kind()) {
        (ActorKind::Door, _) => "Door",
        (ActorKind::Chest, _) => "Chest",
        (_, MarkerKind::Object) if look.is_scenery() => "Scenery",
        (_, MarkerKind::Object) if look.models.is_empty() => "No model",
        (_, kind) => kind.name(),
    };
    let layer = actor.layer.map_or("Every layer".into(), |layer| format!("Layer {layer}"));
    let guess = if look.is_guess() { "guess · " } else { "" };
    let detail = format!("{guess}{:08x} · {}", actor.parameters, owner(*room).to_lowercase());
    let groups = vec![actor.name.clone(), owner(*room), kind.into(), layer];
    Item { groups, ..record_item(cast.name(), detail, &layout.path, actor.span) }
}
