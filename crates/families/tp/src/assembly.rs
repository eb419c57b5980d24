//! Builds a stage in parts: its sky, each room, and then all the actors.

use glam::Mat4;
use hexcavate_collision::Collision;
use hexcavate_core::collision::{Dzb, Kcl, Layout, Plc};
use hexcavate_j3d::Bundle;
use hexcavate_levels::dzs::{Objects, Room, of_layout, zone};
use hexcavate_levels::{File, Loaded, Part};
use hexcavate_scene::keys::COLLISION;
use hexcavate_scene::{Driver, Instance, Lighting};

use crate::plan::Plan;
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

pub(crate) struct Builder<'a> {
    pub plan: &'a Plan,
    pub level: hexcavate_levels::Builder,
    pub rules: Rules,
}

impl Plan {
    fn builder(&self, used: u64) -> Builder<'_> {
        let mut level = hexcavate_levels::Builder::new(used);
        level.near = self.layout.chunks.stage.map_or(0.0, |stage| stage.clip[0]);
        Builder { plan: self, level, rules: Rules::new(self.environment(), self.options.clone()) }
    }

    /// The first part.
    pub fn backdrop(&self) -> Part {
        let mut builder = self.builder(0);
        builder.level.start = self.start(&Collision::default(), &Lighting::default());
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
                    let model = builder.level.unless_failed(sprite.model(&self.shared)).flatten();
                    model.map(|model| builder.add(Loaded::still(model), ModelRules::of(role)))
                }
                _ => builder.add_namesakes(&self.shared, stem, role, "Sky"),
            };
            model.inspect(|&model| builder.place(Instance::new(model, Mat4::IDENTITY), u64::MAX));
        }
        builder.finish(true)
    }

    /// A room's models, scenery and collision. `used` is the vertices of the parts before it.
    pub fn room(&self, room: &Room, files: &Bundle, objects: &Objects, used: u64) -> Part {
        let mut builder = self.builder(used);
        let world_from_room = self.layout.world_from_room(room.number);
        let (mut environment, owner) =
            (self.room_environment(room), format!("Room {}", room.number));
        let mut main_bounds = None;
        for (stem, ambient) in ROOM_MODELS {
            let role = Role::Room { room: room.number, ambient };
            if let Some(model) = builder.add_namesakes(files, stem, role, &owner) {
                builder.place(Instance::new(model, world_from_room), zone(room.number));
                main_bounds = main_bounds.or_else(|| builder.level.scene.bounds());
            }
        }
        if files.models().next().is_none() {
            builder.level.warnings.push(format!("{owner} has no models"));
        }
        match builder.room_collision(files) {
            Some(collision) => {
                if room.number == self.entry().number {
                    builder.level.start =
                        self.start(&collision, &builder.rules.lighting_on_entry());
                }
                builder.level.floors = collision.floors().map(|it| [it.min, it.max]);
                environment.ground.add(&collision);
                environment.enclose(collision.triangles.iter().flat_map(|it| it.corners));
                let overlay = builder.add_overlay(&collision, &owner);
                overlay.inspect(|&model| {
                    builder.place(Instance::new(model, Mat4::IDENTITY), zone(room.number))
                });
            }
            None if COLLISION.is_on(&self.options) => {
                builder.level.warnings.push(format!("{owner} has no collision to show"))
            }
            None => {}
        }
        // The sky above a field is part of it, though nothing there is solid.
        environment.enclose(main_bounds.into_iter().flat_map(|it| [it.min, it.max]));
        builder.rules.rooms.push(environment);
        builder.add_actors(self.cast_in_part(Some(room)), objects);
        builder.finish(true)
    }

    /// The last part: whatever the rooms have not added.
    pub fn actors_part(&self, objects: &Objects, flame: Vec<Loaded>, used: u64) -> Part {
        let mut builder = self.builder(used);
        builder.add_actors(self.cast_in_part(None), objects);
        builder.add_flames(flame);
        builder
            .level
            .markers
            .extend(self.layouts().flat_map(|(room, layout)| of_layout(room, layout)));
        builder.finish(false)
    }
}

impl Builder<'_> {
    fn finish(self, awaits_part: bool) -> Part {
        self.level.finish(Driver::new(self.rules), awaits_part)
    }

    pub fn add(&mut self, loaded: Loaded, rules: ModelRules) -> u32 {
        self.rules.models.push(rules);
        self.level.add(loaded)
    }

    pub fn place(&mut self, instance: Instance, zones: u64) {
        self.place_facing(instance, Placing { zones, facing: None });
    }

    pub fn place_facing(&mut self, instance: Instance, placing: Placing) {
        if self.level.place(instance) {
            self.rules.placed.push(placing);
        }
    }

    fn room_collision(&mut self, files: &Bundle) -> Option<Collision> {
        let Some(file @ (path, _)) = files.find("room.kcl") else {
            if let Some((path, _)) = files.find("room.plc") {
                self.level.warnings.push(format!("{path} has no room.kcl beside it"));
            }
            return self.read_dzb(files.find("room.dzb")?);
        };
        let kcl = self.level.parse(file, Kcl::parse, |it| &it.warnings)?;
        let table = files.find("room.plc");
        if table.is_none() {
            self.level
                .warnings
                .push(format!("{path} has no room.plc beside it, so its surfaces count as plain"));
        }
        let plc = table.and_then(|file| self.level.parse(file, Plc::parse, |it| &it.warnings));
        Some(Collision::of_kcl(
            path,
            &kcl,
            table.map(|it| it.0).zip(plc.as_ref()),
            &mut self.level.warnings,
        ))
    }

    pub fn read_dzb(&mut self, file: File<'_>) -> Option<Collision> {
        let dzb = self.level.parse(file, Dzb::parse, |it| &it.warnings)?;
        Some(Collision::of_dzb(file.0, &dzb, Layout::TwilightPrincess, &mut self.level.warnings))
    }

    /// Its model, if the options ask for that.
    pub fn add_overlay(&mut self, collision: &Collision, owner: &str) -> Option<u32> {
        let overlay =
            COLLISION.is_on(&self.plan.options).then(|| Loaded::overlay(collision, owner))??;
        Some(self.add(overlay, ModelRules::of(Role::Collision)))
    }
}
