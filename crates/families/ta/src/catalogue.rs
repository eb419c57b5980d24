//! The catalogue of units, a definition as a tree, and a script's disassembly.

use std::collections::BTreeMap;

use hexcavate_core::ta::{Script, Section};
use hexcavate_core::{Result, SortOnKey};
use hexcavate_document::{Card, CodeLine, Context, Document, Item, Link, Place, Shelf, View};

use crate::around::Around;
use crate::definitions::{Definition, Definitions};
use crate::problems::MODEL_KEYS;
use crate::roles::Role;
use crate::unit::{self, Unit};

/// More is for the field tree, which reads only what is in sight.
const MOST_LINES: usize = 20_000;

fn place_of(Definition { path, section }: &Definition) -> Place {
    Place::of_bytes(path, section.span)
}

/// A folder of units is shown as their catalogue, and a game's folder leads there.
pub async fn describe(cx: &Context, is_game: bool, page: &mut Document) -> Result<()> {
    let game = Around::path(cx, &cx.path).await?;
    // A game's own folder is no catalogue, whatever lies loose in it.
    if !game.above.is_empty() && Role::Units.suits(&game.here).await {
        let shelves = shelves(&game).await;
        if !shelves.is_empty() {
            page.view = View::Cards(shelves);
        }
    } else if is_game {
        let inside = Around { above: vec![game.here.clone()], ..game };
        for (place, folder) in inside.folders(Role::Units).await.iter().enumerate() {
            let name = if place == 0 { "the catalogue" } else { folder.entry.name() };
            page.link_fact("Units", &format!("Open {name}"), &folder.path);
        }
    }
    Ok(())
}

/// The units in the folder at hand, by side.
pub async fn shelves(game: &Around) -> Vec<Shelf> {
    let files: Vec<_> =
        game.here.children().await.into_iter().filter(|it| unit::is_unit(&it.entry)).collect();
    if files.is_empty() {
        return Vec::new();
    }
    let weapons = game.definitions(Role::Weapons).await;
    let features = game.definitions(Role::Features).await;
    let mut sides: BTreeMap<String, Vec<Card>> = BTreeMap::new();
    for file in files {
        let (side, card) = match Unit::read(file.clone()).await {
            Some(unit) => {
                let side = unit.info.get("Side").unwrap_or("No side").to_ascii_uppercase();
                (side, card(&unit, game, &weapons, &features).await)
            }
            None => {
                let place = Place::of_file(&file.path);
                ("Not units".into(), Card::new(file.stem().into(), "No [UNITINFO]".into(), place))
            }
        };
        sides.entry(side).or_default().push(card);
    }
    let shelves = sides.into_iter().map(|(title, mut cards)| {
        cards.sort_on_key(|card| card.title.to_lowercase());
        Shelf { title, cards }
    });
    shelves.collect()
}

async fn card(unit: &Unit, game: &Around, weapons: &Definitions, features: &Definitions) -> Card {
    let (info, name, own_file) = (&unit.info, unit.code_name(), &unit.file.path);
    let model = game.way_to_model(unit).await.map(|way| way.1);
    let place = model.clone().unwrap_or_else(|| Place::of_file(own_file));
    let detail = [Some(name), info.get("Description")].into_iter().flatten().collect::<Vec<_>>();
    let mut card = Card::new(unit.name().into(), detail.join(" · "), place);
    card.warning = model.is_none().then(|| format!("Its model, {}, is missing", unit.object()));
    card.picture = match game.find_in(Role::Portraits, &format!("{name}.pcx")).await {
        None => game.find("anims/buildpic", &format!("{name}.jpg")).await,
        found => found,
    }
    .map(|found| found.path);
    let figures = [
        ("MaxDamage", "health"),
        ("BuildCostMetal", "metal"),
        ("BuildCostEnergy", "energy"),
        ("BuildCost", "mana"),
        ("MaxVelocity", "speed"),
    ];
    let figure =
        |(key, label)| info.number(key).filter(|&it| it != 0.0).map(|it| format!("{it} {label}"));
    card.figures = figures.into_iter().filter_map(figure).collect();

    let mut link = |label: &str, place| card.links.push(Link { label: label.to_owned(), place });
    link("Definition", Place::of_file(own_file));
    if let Some(script) = unit.script(game).await {
        link("Script", Place::of_file(&script.path));
    }
    for weapon in
        ["Weapon1", "Weapon2", "Weapon3"].iter().filter_map(|key| weapons.get(info.get(key)?))
    {
        link(weapon.section.get("name").unwrap_or(&weapon.section.name), place_of(weapon));
    }
    for weapon in &unit.weapons {
        link(weapon.get("name").unwrap_or(&weapon.name), Place::of_bytes(own_file, weapon.span));
    }
    if let Some(wreck) = info.get("Corpse").and_then(|name| features.get(name)) {
        let model = unit::find_model(game, wreck.section.get("object").unwrap_or("")).await;
        link("Wreck", model.map_or_else(|| place_of(wreck), |it| Place::of_file(&it.path)));
    }
    card
}

/// Each setting that names something leads to it.
pub async fn tree(game: &Around, root: &Section) -> Vec<Item> {
    let mut items = Vec::new();
    add_items(root, None, &mut items);
    let mut as_unit = None;
    if let Some(unit) = Unit::read(game.here.clone()).await {
        as_unit = game.way_to_model(&unit).await.map(|way| way.1);
    }
    for item in items.iter_mut().filter(|item| !item.detail.is_empty()) {
        let (key, name) = (item.label.to_ascii_lowercase(), item.detail.as_str());
        let defined_in = async |role| game.definitions(role).await.get(name).map(place_of);
        item.elsewhere = match key.as_str() {
            "weapon1" | "weapon2" | "weapon3" | "explodeas" | "selfdestructas" => {
                defined_in(Role::Weapons).await
            }
            "corpse" | "featuredead" | "featureburnt" | "featurename" => {
                defined_in(Role::Features).await
            }
            "unitname" => unit::find_script(game, name).await.map(|it| Place::of_file(&it.path)),
            "objectname" if as_unit.is_some() => as_unit.clone(),
            _ if MODEL_KEYS.iter().any(|it| it.eq_ignore_ascii_case(&key)) => {
                unit::find_model(game, name).await.map(|it| Place::of_file(&it.path))
            }
            _ => None,
        };
    }
    items
}

fn add_items(section: &Section, parent: Option<u32>, items: &mut Vec<Item>) {
    let item = |label: &str, detail: &str, span: hexcavate_core::Span| Item {
        parent,
        span: Some(span.into()),
        ..Item::new(label, detail)
    };
    items.extend(section.settings.iter().map(|it| item(&it.key, &it.value, it.span)));
    for inner in &section.sections {
        items.push(item(&format!("[{}]", inner.name), "", inner.span));
        add_items(inner, Some(items.len() as u32 - 1), items);
    }
}

pub fn code(script: &Script) -> Vec<CodeLine> {
    let lines = script.disassemble().into_iter().take(MOST_LINES).map(|line| CodeLine {
        word: line.word,
        span: line.span.into(),
        label: line.labels.join(", "),
        name: line.name.to_owned(),
        operands: line.operands,
        target: line.target,
    });
    lines.collect()
}
