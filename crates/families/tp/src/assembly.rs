//! Builds a stage in parts: its sky, each room, and then all the actors.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3};
use hexcavate_collision::Collision;
use hexcavate_core::collision::{Dzb, Kcl, Layout, Plc};
use hexcavate_core::{Result, Warning};
use hexcavate_gx::radians;
use hexcavate_j3d::{Bundle, METRES_PER_UNIT};
use hexcavate_scene::keys::COLLISION;
use hexcavate_scene::limits::MAX_VERTICES;
use hexcavate_scene::{Driver, Effects, Instance, Level, Marker, Model, Scene, Subject};
use hexcavate_vfs::file_name;

use crate::plan::{Plan, Room};
use crate::rooms::zone;
use crate::rules::{ModelRules, Placing, Role, Rules};
use crate::sky::Piece;
use crate::weather::Sprite;

/// Each of a room's models, and which of BG0 to BG3 lights it.
const ROOM_MODELS: [(&str, u8); 6] =
    [("model", 0), ("model1", 1), ("model2", 2), ("model3", 3), ("model4", 3), ("model5", 0)];

/// In the order that they are drawn, each with the stem of its model if it has one.
const SKY: [(Role, &str); 10] = [
    (Role::Sky(Piece::Vault), "vrbox_sora"),
    (Role::Sprite(Sprite::Stars), ""),
    (Role::Sprite(Sprite::Moon), ""),
    (Role::Sky(Piece::Sun), "vrbox_sun"),
    (Role::Sky(Piece::Clouds), "vrbox_kumo"),
    (Role::Sprite(Sprite::Clouds), ""),
    (Role::Sky(Piece::Haze), "vrbox_kasumim"),
    (Role::Sprite(Sprite::Rain), ""),
    (Role::Sprite(Sprite::Snow), ""),
    (Role::Sprite(Sprite::Flare), ""),
];

/// Every instance has a matrix for each binding, and a million of those are enough.
const VERTICES_PER_BINDING: u64 = 25;

/// The archives of `res/Object` that were found, by the names that were asked for. `None` if there
/// is no such folder.
pub type Objects = Option<BTreeMap<String, Bundle>>;

/// Some of a stage. [`Scene::append`] adds it to the parts before it.
pub struct Part {
    pub scene: Scene,
    /// What had to be left out.
    pub warnings: Vec<String>,
    /// What it counts towards the limit, with its instances.
    pub vertices: u64,
}

pub(crate) struct Builder<'a> {
    pub plan: &'a Plan,
    pub scene: Scene,
    pub rules: Rules,
    pub markers: Vec<Marker>,
    pub warnings: Vec<String>,
    /// How many vertices may be added, and how many have been.
    room_left: u64,
    vertices: u64,
    /// How many an instance of each model counts as.
    costs: Vec<u64>,
}

impl Plan {
    fn builder(&self, used: u64) -> Builder<'_> {
        Builder {
            plan: self,
            scene: Scene { metres_per_unit: METRES_PER_UNIT, ..Scene::default() },
            rules: Rules::new(self.environment(), self.options.clone()),
            markers: Vec::new(),
            warnings: Vec::new(),
            room_left: MAX_VERTICES.saturating_sub(used),
            vertices: 0,
            costs: Vec::new(),
        }
    }

    /// The first part. `entry` holds that room's collision, by which the camera finds a clear view.
    pub fn backdrop(&self, entry: &Bundle) -> Part {
        let mut builder = self.builder(0);
        // The room's own part tells of any fault in it.
        let start = self.start(&builder.room_collision(entry).unwrap_or_default());
        builder.warnings.clear();
        let draws_sun = self.layout.chunks.stage.is_some_and(|stage| stage.draws_sun);
        let has_sky = builder.rules.environment.has_sky;
        let zones: Vec<_> =
            self.layouts().flat_map(|(room, layout)| self.tags(room, layout).zones).collect();
        for (role, stem) in SKY {
            let is_wanted = match role {
                Role::Sky(Piece::Sun) => has_sky && draws_sun,
                Role::Sprite(Sprite::Rain) => has_sky || zones.iter().any(|zone| zone.has_rain),
                Role::Sprite(Sprite::Snow) => zones.iter().any(|zone| zone.has_snow),
                _ => has_sky,
            };
            let model = match role {
                _ if !is_wanted => None,
                Role::Sprite(sprite) => {
                    let model = builder.unless_failed(sprite.model(&self.shared)).flatten();
                    model.map(|model| builder.add_built(model, ModelRules::of(role)))
                }
                _ => builder.add_namesakes(&self.shared, stem, role, "Sky"),
            };
            model.inspect(|&model| builder.place(Instance::new(model, Mat4::IDENTITY), u64::MAX));
        }
        builder.finish(start, true)
    }

    /// A room's models, scenery and collision. `used` is the vertices of the parts before it.
    pub fn room(&self, room: &Room, files: &Bundle, objects: &Objects, used: u64) -> Part {
        let mut builder = self.builder(used);
        let placement = self.layout.chunks.placements.iter().find(|it| it.room == room.number);
        let world_from_room = placement.map_or(Mat4::IDENTITY, |it| {
            let [x, z] = it.offset;
            Mat4::from_rotation_translation(
                Quat::from_rotation_y(radians(it.turn)),
                Vec3::new(x, 0.0, z),
            )
        });
        let (mut environment, owner) =
            (self.room_environment(room), format!("Room {}", room.number));
        let mut main_bounds = None;
        for (stem, ambient) in ROOM_MODELS {
            let role = Role::Room { room: room.number, ambient };
            if let Some(model) = builder.add_namesakes(files, stem, role, &owner) {
                builder.place(Instance::new(model, world_from_room), zone(room.number));
                main_bounds = main_bounds.or_else(|| builder.scene.bounds());
            }
        }
        if files.models().next().is_none() {
            builder.warnings.push(format!("{owner} has no models"));
        }
        match builder.room_collision(files) {
            Some(collision) => {
                environment.ground.add(&collision);
                environment.enclose(collision.triangles.iter().flat_map(|it| it.corners));
                let overlay = builder.add_overlay(&collision, &owner);
                overlay.inspect(|&model| {
                    builder.place(Instance::new(model, Mat4::IDENTITY), zone(room.number))
                });
            }
            None if COLLISION.is_on(&self.options) => {
                builder.warnings.push(format!("{owner} has no collision to show"))
            }
            None => {}
        }
        // The sky above a field is part of it, though nothing there is solid.
        environment.enclose(main_bounds.into_iter().flat_map(|it| [it.min, it.max]));
        builder.rules.rooms.push(environment);
        builder.add_actors(self.cast_in_part(Some(room)), objects);
        builder.finish(None, true)
    }

    /// The last part: whatever the rooms have not added.
    pub fn actors_part(&self, objects: &Objects, used: u64) -> Part {
        let mut builder = self.builder(used);
        builder.add_actors(self.cast_in_part(None), objects);
        builder.markers.extend(
            self.layouts().flat_map(|(room, layout)| crate::markers::of_layout(room, layout)),
        );
        builder.finish(None, false)
    }
}

impl Builder<'_> {
    fn finish(mut self, start: Option<[Vec3; 2]>, awaits_part: bool) -> Part {
        let near = self.plan.layout.chunks.stage.map_or(5.0, |stage| stage.clip[0]);
        self.scene.subject = Subject::Level(Level {
            fov: 60.0,
            near: if near.is_finite() { near.clamp(5.0, 100.0) } else { 5.0 },
            start,
            effects: Effects::default(),
            markers: self.markers,
            awaits_part,
            rules: Driver::new(self.rules),
        });
        Part { scene: self.scene, warnings: self.warnings, vertices: self.vertices }
    }

    pub fn warn_once(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn unless_failed<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.warn_once(error.to_string())).ok()
    }

    /// A fault is a warning, as is the first thing that the parser read past.
    pub fn parse<T>(
        &mut self,
        (path, bytes): (&str, &[u8]),
        parse: fn(&[u8]) -> Result<T>,
        warnings: fn(&T) -> &[Warning],
    ) -> Option<T> {
        let parsed = self.unless_failed(parse(bytes).map_err(|error| error.in_file(path)))?;
        warnings(&parsed).first().inspect(|warning| self.warn_once(format!("{path} {warning}")));
        Some(parsed)
    }

    pub fn add_built(&mut self, model: Model, rules: ModelRules) -> u32 {
        let vertices: u64 = model.meshes.iter().map(|mesh| mesh.positions.len() as u64).sum();
        self.costs.push(vertices.max(VERTICES_PER_BINDING * model.bindings.len() as u64));
        self.rules.models.push(rules);
        self.scene.models.push(model);
        self.scene.models.len() as u32 - 1
    }

    pub fn place(&mut self, instance: Instance, zones: u64) {
        self.place_facing(instance, Placing { zones, facing: None });
    }

    pub fn place_facing(&mut self, instance: Instance, placing: Placing) {
        let vertices = self.vertices + self.costs[instance.model as usize];
        if vertices > self.room_left {
            self.warn_once(format!(
                "some models are left out, being over the limit of {MAX_VERTICES} vertices"
            ));
        } else if !instance.world_from_model.is_finite() {
            self.warn_once("some models are left out, because their places are not numbers".into());
        } else {
            self.vertices = vertices;
            self.scene.instances.push(instance);
            self.rules.placed.push(placing);
        }
    }

    fn room_collision(&mut self, files: &Bundle) -> Option<Collision> {
        let Some(file @ (path, _)) = files.find("room.kcl") else {
            if let Some((path, _)) = files.find("room.plc") {
                self.warnings.push(format!("{path} has no room.kcl beside it"));
            }
            return self.read_dzb(files.find("room.dzb")?);
        };
        let kcl = self.parse(file, Kcl::parse, |it| &it.warnings)?;
        let table = files.find("room.plc");
        if table.is_none() {
            self.warnings
                .push(format!("{path} has no room.plc beside it, so its surfaces count as plain"));
        }
        let plc = table.and_then(|file| self.parse(file, Plc::parse, |it| &it.warnings));
        Some(Collision::of_kcl(
            path,
            &kcl,
            table.map(|it| it.0).zip(plc.as_ref()),
            &mut self.warnings,
        ))
    }

    pub fn read_dzb(&mut self, file: (&str, &[u8])) -> Option<Collision> {
        let dzb = self.parse(file, Dzb::parse, |it| &it.warnings)?;
        Some(Collision::of_dzb(file.0, &dzb, Layout::TwilightPrincess, &mut self.warnings))
    }

    /// Its model, if the options ask for that.
    pub fn add_overlay(&mut self, collision: &Collision, owner: &str) -> Option<u32> {
        let is_wanted = COLLISION.is_on(&self.plan.options) && !collision.triangles.is_empty();
        let label = format!("{owner} · {}", file_name(&collision.path));
        is_wanted
            .then(|| self.add_built(collision.model(label, true), ModelRules::of(Role::Collision)))
    }
}
