//! The list of a disc's stages, and the lists for one stage.

use std::collections::BTreeSet;

use hexcavate_core::SortOnKey;
use hexcavate_core::Span;
use hexcavate_core::set_of;
use hexcavate_core::tp::ActorKind;
use hexcavate_document::outline::counted;
use hexcavate_document::{
    Card, Document, FileSpan, Item, Link, Place, Section, Shelf, Sources, Switch, Value, View,
};
use hexcavate_scene::{MarkerKind, Options};
use hexcavate_vfs::join;

use crate::keys::{ROOMS, START, STORY};
use crate::markers::owner;
use crate::places::{self, region};
use crate::plan::{Cast, Layout, Plan};
use crate::stage::{Found, find_all};

pub(crate) fn list(numbers: impl IntoIterator<Item = u8>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}

fn room_label(stage: &str, number: u8) -> String {
    match places::Place::of(stage).and_then(|place| place.room(number)) {
        Some(name) => format!("{number} {name}"),
        None => number.to_string(),
    }
}

pub(crate) fn title_of(stage: &str) -> &str {
    places::Place::of(stage).map_or(stage, |place| place.name)
}

pub(crate) async fn show_stages(sources: &Sources, folder: &str, page: &mut Document) {
    let stages = find_all(sources, folder).await;
    if !stages.is_empty() {
        page.fact("Stages", Value::from(stages.len()));
        page.view = View::Cards(shelves(stages));
    }
}

fn shelves(mut stages: Vec<Found>) -> Vec<Shelf> {
    stages.sort_on_key(|it| {
        (places::Place::of(&it.name).map_or(usize::MAX, |it| it.order), it.name.clone())
    });
    let shelves = ["Outdoors", "Dungeons", "Caves", "Interiors", "Others"].map(|title| {
        let stages = stages.iter().filter(|stage| region(&stage.name) == title);
        let cards = stages.map(|Found { path, name, rooms }| {
            let at = |keys| Place { path: path.clone(), keys };
            let links = rooms.iter().filter(|_| rooms.len() > 1);
            let links =
                links.map(|&it| Link { label: room_label(name, it), place: at(START.with(it)) });
            let detail = format!("{name} · {}", counted(rooms.len(), "room"));
            let card = Card::new(title_of(name).into(), detail, at(Options::new()));
            Card { links: links.collect(), ..card }
        });
        Shelf { title: title.into(), cards: cards.collect() }
    });
    shelves.into_iter().filter(|shelf| !shelf.cards.is_empty()).collect()
}

/// `stages` is the folder that the stage's own lies in.
pub(crate) fn sections(plan: &Plan, stages: &str) -> Vec<Section> {
    let shown = set_of(plan.shown().iter().map(|room| room.number));
    let rooms = plan.rooms.iter().map(|room| {
        let value = list(set_of(shown.symmetric_difference(&set_of([room.number])).copied()));
        let is_on = shown.contains(&room.number);
        let switch = Some(Switch { is_on, key: ROOMS.name.into(), value, reload: true });
        Item { switch, ..Item::new(format!("Room {}", room_label(&plan.name, room.number)), "") }
    });

    let mut seen = BTreeSet::new();
    let exits = plan.layouts().flat_map(|(_, layout)| &layout.chunks.exits);
    let exits = exits
        .filter(|exit| !exit.stage.is_empty() && seen.insert((&exit.stage, exit.room, exit.start)))
        .map(|exit| {
            let mut keys = exit.layer.map(|layer| STORY.with(layer)).unwrap_or_default();
            if let Ok(room) = u8::try_from(exit.room) {
                START.set(&mut keys, list([room, exit.start]));
            }
            let detail = format!("room {}, start {}", exit.room, exit.start);
            let elsewhere = Some(Place { path: join(stages, &exit.stage), keys });
            Item { elsewhere, ..Item::new(title_of(&exit.stage), detail) }
        });

    let mut actors: Vec<_> = plan.cast().map(actor_item).collect();
    actors.sort_on_key(|actor| actor.label.to_lowercase());
    let (mut routes, mut cameras) = (Vec::new(), Vec::new());
    for (room, layout) in plan.layouts() {
        let in_room = |detail: &str| format!("{detail} · {}", owner(room).to_lowercase());
        for (number, path) in layout.chunks.paths.iter().enumerate() {
            routes.push(record_item(
                format!("Route {number}"),
                in_room(&counted(path.points.len(), "point")),
                layout,
                path.span,
            ));
        }
        for (number, camera) in layout.chunks.cameras.iter().enumerate() {
            cameras.push(record_item(
                format!("Camera {number}"),
                in_room(&camera.kind),
                layout,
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

fn record_item(label: String, detail: String, layout: &Layout, span: Span) -> Item {
    Item {
        record: Some(FileSpan { path: layout.path.clone(), span: span.into() }),
        ..Item::new(label, detail)
    }
}

fn actor_item(cast: Cast<'_>) -> Item {
    let Cast { room, layout, actor, look } = &cast;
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
    Item { groups, ..record_item(cast.name(), detail, layout, actor.span) }
}
