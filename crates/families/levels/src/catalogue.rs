//! A disc's levels, by the names that players know.

use hexcavate_core::SortOnKey;
use hexcavate_document::{Card, Document, LevelEntry, Link, Located, Shelf, Value, View};

use crate::Place;

/// One level in the list.
pub struct Found {
    pub path: String,
    pub title: Option<&'static str>,
    /// Its file's, and then whatever else is worth saying.
    pub details: Vec<String>,
    /// Where it comes: its shelf's place and title, and its place on that.
    pub order: ((usize, &'static str), usize),
    pub picture: Option<String>,
    /// To its rooms or its scenarios.
    pub links: Vec<Link>,
    pub rooms: usize,
}

impl Found {
    pub fn new(level: &Located, place: Option<&Place>, shelf: (usize, &'static str)) -> Self {
        Self {
            path: level.path.clone(),
            title: place.map(|it| it.name),
            details: vec![level.entry.name().into()],
            order: (shelf, place.map_or(usize::MAX, |it| it.order)),
            picture: None,
            links: Vec::new(),
            rooms: 1,
        }
    }
}

#[inline(never)]
pub(crate) fn show(mut levels: Vec<Found>, page: &mut Document) {
    page.fact("Stages", Value::from(levels.len()));
    levels.sort_on_key(|it| (it.order, it.path.clone()));
    let mut shelves = Vec::<Shelf>::new();
    for Found { path, title, details, order: ((_, shelf), _), picture, links, .. } in levels {
        if shelves.last().is_none_or(|last| last.title != shelf) {
            shelves.push(Shelf { title: shelf.into(), cards: Vec::new() });
        }
        let (title, place) =
            (title.unwrap_or(&details[0]).into(), hexcavate_document::Place::of_file(&path));
        let card = Card { picture, links, ..Card::new(title, details.join(" · "), place) };
        shelves.last_mut().into_iter().zip([card]).for_each(|(shelf, card)| shelf.cards.push(card));
    }
    page.view = View::Cards(shelves);
}

pub(crate) fn entries(mut levels: Vec<Found>) -> Vec<LevelEntry> {
    levels.sort_on_key(|it| it.path.clone());
    let entry = |Found { path, title, rooms, .. }| LevelEntry { path, title, rooms };
    levels.into_iter().map(entry).collect()
}
