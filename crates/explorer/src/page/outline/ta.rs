//! The catalogue of units, a definition as a tree, and a script's disassembly.

use std::collections::BTreeMap;

use hexcavate_core::ta::{Script, Section};

use crate::Explorer;
use crate::page::protocol::{Card, CodeLine, Item, Link, Place, Shelf};
use crate::ta::definitions::{Definition, Definitions};
use crate::ta::game::Game;
use crate::ta::problems::MODEL_KEYS;
use crate::ta::roles::Role;
use crate::ta::unit::{self, Unit};

/// More is for the field tree, which reads only what is in sight.
const MOST_LINES: usize = 20_000;

impl Place {
    /// Its model, shown as this unit.
    pub(in crate::page) async fn of_unit(
        explorer: &Explorer,
        unit: &Unit,
        game: &Game,
    ) -> Option<Self> {
        let (model, keys) = explorer.way_to_model(unit, game).await?;
        Some(Self { path: model.path, keys })
    }

    fn of_definition(Definition { path, section }: &Definition) -> Self {
        Self::of_bytes(path, section.span.into())
    }
}

/// The units in the folder at hand, by side.
pub(in crate::page) async fn shelves(explorer: &Explorer, game: &Game) -> Vec<Shelf> {
    let files: Vec<_> =
        game.here.children().await.into_iter().filter(|it| unit::is_unit(&it.entry)).collect();
    if files.is_empty() {
        return Vec::new();
    }
    let weapons = explorer.ta.definitions.of(game, Role::Weapons).await;
    let features = explorer.ta.definitions.of(game, Role::Features).await;
    let mut sides: BTreeMap<String, Vec<Card>> = BTreeMap::new();
    for file in files {
        let (side, card) = match Unit::read(file.clone()).await {
            Some(unit) => {
                let side = unit.info.get("Side").unwrap_or("No side").to_ascii_uppercase();
                (side, card(explorer, &unit, game, &weapons, &features).await)
            }
            None => {
                let card = Card::new(
                    file.stem().into(),
                    "No [UNITINFO]".into(),
                    Place::of_file(&file.path),
                );
                ("Not units".into(), card)
            }
        };
        sides.entry(side).or_default().push(card);
    }
    let shelves = sides.into_iter().map(|(title, mut cards)| {
        cards.sort_by_cached_key(|card| card.title.to_lowercase());
        Shelf { title, cards }
    });
    shelves.collect()
}

async fn card(
    explorer: &Explorer,
    unit: &Unit,
    game: &Game,
    weapons: &Definitions,
    features: &Definitions,
) -> Card {
    let (info, name, own_file) = (&unit.info, unit.code_name(), &unit.file.path);
    let model = Place::of_unit(explorer, unit, game).await;
    let place = model.clone().unwrap_or_else(|| Place::of_file(own_file));
    let detail = [Some(name), info.get("Description")].into_iter().flatten().collect::<Vec<_>>();
    let mut card = Card::new(info.get("Name").unwrap_or(name).into(), detail.join(" · "), place);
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
        link(
            weapon.section.get("name").unwrap_or(&weapon.section.name),
            Place::of_definition(weapon),
        );
    }
    for weapon in &unit.weapons {
        link(
            weapon.get("name").unwrap_or(&weapon.name),
            Place::of_bytes(own_file, weapon.span.into()),
        );
    }
    if let Some(wreck) = info.get("Corpse").and_then(|name| features.get(name)) {
        let model = unit::find_model(game, wreck.section.get("object").unwrap_or("")).await;
        link(
            "Wreck",
            model.map_or_else(|| Place::of_definition(wreck), |it| Place::of_file(&it.path)),
        );
    }
    card
}

/// Each setting that names something leads to it.
pub(in crate::page) async fn tree(explorer: &Explorer, game: &Game, root: &Section) -> Vec<Item> {
    let mut items = Vec::new();
    add_items(root, None, &mut items);
    let mut as_unit = None;
    if let Some(unit) = Unit::read(game.here.clone()).await {
        as_unit = Place::of_unit(explorer, &unit, game).await;
    }
    for item in items.iter_mut().filter(|item| !item.detail.is_empty()) {
        let (key, name) = (item.label.to_ascii_lowercase(), item.detail.as_str());
        let defined_in = async |role| {
            explorer.ta.definitions.of(game, role).await.get(name).map(Place::of_definition)
        };
        item.elsewhere = match key.as_str() {
            "weapon1" | "weapon2" | "weapon3" | "explodeas" | "selfdestructas" => {
                defined_in(Role::Weapons).await
            }
            "corpse" | "featuredead" | "featureburnt" | "featurename" => {
                defined_in(Role::Features).await
            }
            "unitname" => game
                .find("scripts", &format!("{name}.cob"))
                .await
                .map(|it| Place::of_file(&it.path)),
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
    let item = |label: String, span: hexcavate_core::Span| Item {
        label,
        parent,
        span: Some(span.into()),
        ..Item::default()
    };
    let settings = section.settings.iter();
    items.extend(
        settings.map(|it| Item { detail: it.value.clone(), ..item(it.key.clone(), it.span) }),
    );
    for inner in &section.sections {
        items.push(item(format!("[{}]", inner.name), inner.span));
        add_items(inner, Some(items.len() as u32 - 1), items);
    }
}

pub(in crate::page) fn code(script: &Script) -> Vec<CodeLine> {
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
