//! The list of a disc's stages, and the lists for one stage.

use std::collections::BTreeSet;

use hexcavate_core::tp::{Actor, ActorKind};
use hexcavate_document::outline::counted;
use hexcavate_document::{
    Card, Document, FileSpan, Item, Link, Place, Section, Shelf, Sources, Switch, Value, View,
};
use hexcavate_scene::Options;
use hexcavate_vfs::join;

use crate::Plan;
use crate::keys::{ROOMS, START, STORY};
use crate::places::{self, region};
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

pub(crate) async fn show_stages(sources: &Sources, folder: &str, page: &mut Document) {
    let stages = find_all(sources, folder).await;
    if !stages.is_empty() {
        page.fact("Stages", Value::from(stages.len()));
        page.view = View::Cards(shelves(stages));
    }
}

fn shelves(mut stages: Vec<Found>) -> Vec<Shelf> {
    stages.sort_by_cached_key(|it| {
        (places::Place::of(&it.name).map_or(usize::MAX, |it| it.order), it.name.clone())
    });
    let shelves = ["Outdoors", "Dungeons", "Caves", "Interiors", "Others"].map(|title| {
        let cards = stages.iter().filter(|stage| region(&stage.name) == title).map(
            |Found { path, name, rooms }| {
                let at = |keys| Place { path: path.clone(), keys };
                let links = rooms.iter().filter(|_| rooms.len() > 1).map(|&number| Link {
                    label: room_label(name, number),
                    place: at(START.with(number)),
                });
                let title =
                    places::Place::of(name).map_or(name.as_str(), |place| place.name).into();
                let detail = format!("{name} · {}", counted(rooms.len(), "room"));
                Card { links: links.collect(), ..Card::new(title, detail, at(Options::new())) }
            },
        );
        Shelf { title: title.into(), cards: cards.collect() }
    });
    shelves.into_iter().filter(|shelf| !shelf.cards.is_empty()).collect()
}

/// `stages` is the folder that the stage's own lies in.
pub(crate) fn sections(plan: &Plan, stages: &str) -> Vec<Section> {
    let shown: BTreeSet<_> = plan.shown().iter().map(|room| room.number).collect();
    let rooms = plan.rooms.iter().map(|room| {
        let value = list(&shown ^ &BTreeSet::from([room.number]));
        Item {
            label: format!("Room {}", room_label(&plan.name, room.number)),
            switch: Some(Switch {
                is_on: shown.contains(&room.number),
                key: ROOMS.name.into(),
                value,
                reload: true,
            }),
            ..Item::default()
        }
    });

    let layouts = plan.shown().into_iter().map(|room| &room.layout).chain([&plan.layout]);
    let mut seen = BTreeSet::new();
    let exits = layouts.flat_map(|layout| &layout.chunks.exits);
    let exits = exits
        .filter(|exit| !exit.stage.is_empty() && seen.insert((&exit.stage, exit.room, exit.start)))
        .map(|exit| {
            let start = u8::try_from(exit.room)
                .ok()
                .map(|room| (START.name.into(), list([room, exit.start])));
            let keys = start
                .into_iter()
                .chain(exit.layer.map(|layer| (STORY.name.into(), layer.to_string())));
            Item {
                label: places::Place::of(&exit.stage)
                    .map_or(exit.stage.as_str(), |place| place.name)
                    .into(),
                detail: format!("room {}, start {}", exit.room, exit.start),
                elsewhere: Some(Place { path: join(stages, &exit.stage), keys: keys.collect() }),
                ..Item::default()
            }
        });

    let actors =
        plan.actors().map(|(room, layout, Actor { name, kind, rotation, span, .. })| Item {
            label: if *kind == ActorKind::Start {
                format!("Start {}", rotation[2] as u8)
            } else {
                name.clone()
            },
            detail: room.map_or("stage".into(), |room| format!("room {room}")),
            record: Some(FileSpan { path: layout.path.clone(), span: (*span).into() }),
            ..Item::default()
        });
    let mut actors: Vec<_> = actors.collect();
    actors.sort_by_cached_key(|actor| actor.label.to_lowercase());
    vec![
        Section::plain("Rooms", rooms.collect()),
        Section {
            if_empty: "These rooms have none.".into(),
            ..Section::plain("Exits", exits.collect())
        },
        Section { if_empty: "These rooms have none.".into(), ..Section::plain("Actors", actors) },
    ]
}
