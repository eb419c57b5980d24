//! Gives each object its model and its collision, from `ObjectData`.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use hexcavate_collision::Collision;
use hexcavate_core::collision::Kcl;
use hexcavate_core::galaxy::{Bcsv, Row};
use hexcavate_document::{Located, Sources};
use hexcavate_j3d::Bundle;
use hexcavate_levels::{Play, Role, Site, find_model, namesakes};
use hexcavate_scene::{Bounds, Instance, Marker, MarkerKind};
use hexcavate_vfs::{join, parent};

use crate::galaxy::{Zone, read_table, triple};

const TABLE: &str = include_str!("objects.tsv");
const SUFFIXES: [&str; 9] = ["bdl", "bmd", "bck", "btk", "brk", "btp", "bpk", "kcl", "pa"];
/// Past this many triangles, the first view takes no more into account.
const MOST_SOLID: usize = 500_000;

#[derive(Default)]
struct Look {
    models: Vec<u32>,
    /// With its box, and the model that shows it if that is asked for.
    collision: Option<(Collision, Bounds, Option<u32>)>,
}

pub(crate) struct Objects {
    folder: Option<Located>,
    /// By name, the endings of the further archives that a planet has.
    planets: BTreeMap<String, Vec<&'static str>>,
    looks: BTreeMap<String, Look>,
    /// The look and the place of each that has collision.
    solid: Vec<(String, Mat4)>,
}

impl Objects {
    /// `stages` is the path of `StageData`.
    pub async fn new(sources: &Sources, stages: &str, site: &mut Site) -> Self {
        let folder = sources.locate(&join(parent(stages), "ObjectData")).await.ok().map(|it| it.0);
        let mut planets = BTreeMap::new();
        let Some(top) = &folder else {
            site.warnings.push(
                "Without the game's ObjectData, planets and objects are only markers.".into(),
            );
            return Self { folder, planets, looks: BTreeMap::new(), solid: Vec::new() };
        };
        let table = "PlanetMapDataTable.arc/planetmapdatatable.bcsv";
        let table = read_table(top, table, &mut site.warnings).await.unwrap_or_default().1;
        planets.extend(table.rows().filter_map(|row| {
            let has = |ending: &&str| row.whole(&format!("{ending}Flag")).is_some_and(|it| it > 0);
            Some((row.text("PlanetName")?, ["Water", "Indirect"].into_iter().filter(has).collect()))
        }));
        Self { folder, planets, looks: BTreeMap::new(), solid: Vec::new() }
    }

    pub async fn add(&mut self, site: &mut Site, zone: &Zone, path: &str, row: Row<'_>) {
        let name = row.text("name").unwrap_or_default();
        let line = TABLE.lines().find_map(|line| line.strip_prefix(&*name)?.strip_prefix('\t'));
        let (archives, is_sky) = line.map_or((&*name, false), |line| {
            line.strip_suffix("\tsky").map_or((line, false), |archives| (archives, true))
        });
        let choice = row.whole("Obj_arg0").unwrap_or(0).max(1) as usize - 1;
        let archive = archives.split('|').nth(choice).or(archives.split('|').next()).unwrap_or("");
        if !self.looks.contains_key(archive) {
            let role = match self.planets.contains_key(archive) {
                _ if is_sky => Role::Sky { follows_camera: true },
                true => Role::Scenery,
                false => Role::Actor,
            };
            let look = self.read_look(site, archive, role, line.is_some()).await;
            self.looks.insert(archive.into(), look);
        }
        let (look, placed) = (&self.looks[archive], zone.world_from(row));
        let world_from_model = placed * Mat4::from_scale(triple(row, "scale", 1.0).into());
        if let Some((.., overlay)) = &look.collision {
            overlay.inspect(|&model| _ = site.place(Instance::new(model, world_from_model)));
            self.solid.push((archive.into(), world_from_model));
        }
        let marker = Marker::new(
            &name,
            MarkerKind::Object,
            placed.w_axis.truncate(),
            zone.origin(&name, path, row),
        );
        site.add_object(marker, &zone.name, world_from_model, &look.models);
    }

    /// Many names are of things that draw nothing, so only what is known to have an archive can lack it.
    async fn read_look(&self, site: &mut Site, name: &str, role: Role, is_listed: bool) -> Look {
        let (mut look, endings) = (Look::default(), self.planets.get(name));
        for ending in [&""].into_iter().chain(endings.into_iter().flatten()) {
            let (Some(folder), stem) = (&self.folder, [name, ending].concat()) else { break };
            let Some(Located { path, entry }) = folder.child(&format!("{stem}.arc")).await else {
                site.missing
                    .extend((is_listed || endings.is_some()).then(|| format!("{stem}.arc")));
                continue;
            };
            let files = Bundle::read(&entry, &path, &SUFFIXES, &mut site.warnings).await;
            let mut with = namesakes(&files, &stem, ".bck .btk .brk .btp .bpk", Play::IfRepeating);
            if with.is_empty() {
                with = namesakes(&files, "wait", ".bck .btk .brk", Play::Repeat);
            }
            // What an event brings in has been brought.
            let arrivals = ["revival", "before"].iter().zip([f32::MAX, 0.0]);
            with.splice(
                ..0,
                arrivals.flat_map(|(stem, frame)| {
                    namesakes(&files, stem, ".brk .btk", Play::Hold(frame))
                }),
            );
            let model = find_model(&files, &stem);
            site.missing.extend(model.is_none().then(|| format!("a model in {stem}.arc")));
            look.models.extend(model.and_then(|file| site.model(file, &with, role, name)));
            if ending.is_empty() {
                look.collision = read_collision(site, &files, name);
            }
        }
        look
    }

    /// What could stand between a camera and the player.
    pub fn solid_near(&self, world_from_player: Mat4) -> Vec<[Vec3; 3]> {
        let near = self.solid.iter().filter_map(|(name, world_from_model)| {
            let (collision, bounds, _) = self.looks[name].collision.as_ref()?;
            let bounds =
                Bounds::around(bounds.corners().map(|it| world_from_model.transform_point3(it)))?;
            let distance = bounds.center().distance(world_from_player.w_axis.truncate());
            (distance < bounds.radius() + 5000.0).then(|| collision.solid(*world_from_model))
        });
        near.flatten().take(MOST_SOLID).collect()
    }
}

fn read_collision(
    site: &mut Site,
    files: &Bundle,
    stem: &str,
) -> Option<(Collision, Bounds, Option<u32>)> {
    let file = files.find(&format!("{stem}.kcl"))?;
    let kcl = site.parse(file, Kcl::parse, |it| &it.warnings)?;
    let table = files.find(&format!("{stem}.pa")).filter(|_| site.shows_collision());
    let collision = match table.and_then(|it| Some((it.0, site.parse(it, Bcsv::parse, |_| &[])?))) {
        Some((path, pa)) => Collision::of_kcl_and_pa(file.0, &kcl, (path, &pa), &mut site.warnings),
        None => Collision::of_kcl(file.0, &kcl, None, &mut site.warnings),
    };
    let bounds = Bounds::around(collision.triangles.iter().flat_map(|it| it.corners))?;
    let overlay = site.overlay(&collision, stem);
    Some((collision, bounds, overlay))
}
