//! Assembles one scenario of a galaxy from its zones, or a zone by itself.

use std::collections::VecDeque;

use glam::Mat4;
use hexcavate_core::galaxy::{Bcsv, Row};
use hexcavate_core::{Result, SortOnKey};
use hexcavate_document::outline::counted;
use hexcavate_document::{Context, Document, Item, Link, Located, Section};
use hexcavate_levels::{Found, Place, Site, behind, from_degrees};
use hexcavate_scene::{Choice, Origin};
use hexcavate_vfs::{file_name, join, parent, stem};

use crate::detect::galaxy_of;
use crate::objects::Objects;
use crate::{SCENARIO, markers};

const PLACES: &str = include_str!("places.txt");
/// A zone can place others, and so itself.
const MOST_ZONES: usize = 256;

/// A table, and its path.
pub(crate) type Table = (String, Bcsv);

/// A zone, where it has been placed.
pub(crate) struct Zone {
    pub name: String,
    pub archive: Located,
    pub world_from_zone: Mat4,
    /// The names of the layers that are on.
    layers: Vec<String>,
}

/// A fault is a warning.
pub(crate) async fn read_table(
    top: &Located,
    path: &str,
    warnings: &mut Vec<String>,
) -> Option<Table> {
    let Located { path, entry } = top.below(path).await?;
    let table = entry.open().await.and_then(|file| file.parse(Bcsv::parse));
    Some((path, table.map_err(|error| warnings.push(error.to_string())).ok()?))
}

/// The three columns that are named `stem` and an axis.
pub(crate) fn triple(row: Row<'_>, stem: &str, usual: f32) -> [f32; 3] {
    ["_x", "_y", "_z"].map(|axis| row.real(&[stem, axis].concat()).unwrap_or(usual))
}

impl Zone {
    /// The table of this name in each layer that is on.
    pub async fn tables(&self, folder: &str, name: &str, warnings: &mut Vec<String>) -> Vec<Table> {
        let mut tables = Vec::new();
        for layer in &self.layers {
            let path = format!("jmp/{folder}/{layer}/{name}");
            tables.extend(read_table(&self.archive, &path, warnings).await);
        }
        tables
    }

    /// Without its scale.
    pub fn world_from(&self, row: Row<'_>) -> Mat4 {
        self.world_from_zone
            * from_degrees([1.0; 3], triple(row, "dir", 0.0), triple(row, "pos", 0.0))
    }

    pub fn origin(&self, name: &str, path: &str, row: Row<'_>) -> Origin {
        let turn = self.world_from_zone.to_scale_rotation_translation().1;
        let mut origin =
            Origin { turn, ..Origin::new(format!("{} · {name}", self.name), path, row.span) };
        let arguments =
            (0..8).map_while(|at| Some(row.whole(&format!("Obj_arg{at}"))?.to_string()));
        let arguments = Vec::from_iter(arguments).join(", ");
        if !arguments.is_empty() {
            origin.fact("Arguments", arguments);
        }
        let route = row.whole("CommonPath_ID").filter(|&it| it >= 0);
        route.inspect(|route| origin.fact("Path", route.to_string()));
        origin
    }
}

/// If `level` is a galaxy's folder: its name, and its scenarios if they can be read.
async fn scenarios(level: &Located, warnings: &mut Vec<String>) -> Option<(String, Bcsv)> {
    let children = level.children().await;
    let (name, archive) = children.iter().find_map(|it| Some((galaxy_of(it.entry.name())?, it)))?;
    let table = read_table(archive, "scenariodata.bcsv", warnings).await;
    if table.is_none() {
        warnings.push(format!(
            "without scenariodata.bcsv in {}, only the common layers are shown",
            archive.path
        ));
    }
    Some((name.into(), table.unwrap_or_default().1))
}

/// Each one's number, name and row, in order.
fn numbered(table: &Bcsv) -> Vec<(u32, String, Row<'_>)> {
    let rows = table.rows().take(MOST_ZONES).filter_map(|row| {
        let number = u32::try_from(row.whole("ScenarioNo")?).ok()?;
        Some((number, format!("{number} {}", row.text("ScenarioName").unwrap_or_default()), row))
    });
    let mut rows = Vec::from_iter(rows);
    rows.sort_on_key(|it| it.0);
    rows
}

pub(crate) async fn cards(levels: Vec<Located>) -> Result<Vec<Found>> {
    let mut cards = Vec::new();
    for level in levels {
        let Some((name, table)) = scenarios(&level, &mut Vec::new()).await else { continue };
        let mut found = Found::new(&level, Place::of(PLACES, &name).as_ref(), (0, "Galaxies"));
        let links = numbered(&table).into_iter().map(|(number, label, _)| {
            let keys = SCENARIO.with(number);
            Link { label, place: hexcavate_document::Place { path: level.path.clone(), keys } }
        });
        found.links = links.collect();
        found.details.push(counted(found.links.len(), "scenario"));
        cards.push(found);
    }
    Ok(cards)
}

pub(crate) async fn open(cx: &Context, level: Located) -> Result<Document> {
    let mut site = Site::new(&cx.options, 0);
    (site.near, site.pace) = (20.0, 3.0);
    let own =
        if level.path.is_empty() { file_name(level.entry.mount()) } else { level.entry.name() };
    let galaxy = scenarios(&level, &mut site.warnings).await;
    let (name, all) =
        galaxy.as_ref().map_or((stem(own), Vec::new()), |it| (&it.0, numbered(&it.1)));
    let asked = SCENARIO.given(&cx.options).and_then(|it| it.parse().ok());
    let scenario = all.iter().find(|it| Some(it.0) == asked).or(all.first());
    // A zone by itself has its first layer on.
    let mask_of = |zone: &str| match &galaxy {
        Some(_) => scenario.and_then(|it| it.2.whole(zone)).unwrap_or(0),
        None => 1,
    };

    let (stages, mut zones) = (parent(&level.path), Vec::<Zone>::new());
    let mut waiting = VecDeque::from([(name.to_owned(), Mat4::IDENTITY)]);
    for place in 0..MOST_ZONES {
        let Some((name, world_from_zone)) = waiting.pop_front() else { break };
        let archive = match cx.locate(&join(stages, &format!("{}.arc", file_name(&name)))).await {
            _ if place == 0 && galaxy.is_none() => level.clone(),
            Ok((archive, _)) => archive,
            Err(_) => {
                site.warn_once(format!("the zone {name}.arc is missing"));
                continue;
            }
        };
        let layers = ('a'..='p').enumerate().filter(|it| mask_of(&name) >> it.0 & 1 == 1);
        let layers = ["common".into()]
            .into_iter()
            .chain(layers.map(|it| format!("layer{}", it.1)))
            .collect();
        let zone = Zone { name, archive, world_from_zone, layers };
        for (_, table) in zone.tables("placement", "stageobjinfo", &mut site.warnings).await {
            let rows = table.rows().take(MOST_ZONES);
            waiting.extend(rows.filter_map(|row| Some((row.text("name")?, zone.world_from(row)))));
        }
        zones.push(zone);
    }
    if !waiting.is_empty() {
        site.warnings
            .push(format!("some zones are left out, being over the limit of {MOST_ZONES}"));
    }

    let (mut objects, mut start) = (Objects::new(cx, stages, &mut site).await, None);
    for zone in &zones {
        for (folder, name) in [("placement", "objinfo"), ("mapparts", "mappartsinfo")] {
            for (path, table) in zone.tables(folder, name, &mut site.warnings).await {
                for row in table.rows() {
                    objects.add(&mut site, zone, &path, row).await;
                }
            }
        }
    }
    for zone in &zones {
        start = start.or(markers::add_all(&mut site, zone).await);
    }
    site.start = start.and_then(|start| behind(start, 1400.0, &objects.solid_near(start)));

    let mut document = site.document(Place::of(PLACES, name).map(|it| it.name), name);
    if !all.is_empty() {
        let choices = all.iter().map(|it| Choice::new(it.0, &it.1));
        document.controls.insert(0, SCENARIO.control_of(choices));
    }
    let zones = zones.iter().map(|zone| Item {
        elsewhere: Some(hexcavate_document::Place::of_file(&zone.archive.path)),
        ..Item::new(&zone.name, zone.layers[1..].join(", "))
    });
    document.sections.push(Section::plain("Zones", zones.collect()));
    Ok(document)
}
