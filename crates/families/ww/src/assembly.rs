//! Builds a stage in parts: its sky and its sea, each room, and then all the actors.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use hexcavate_collision::{Collision, Surroundings, first_view};
use hexcavate_core::collision::{self, Dzb};
use hexcavate_core::tp::ActorKind;
use hexcavate_j3d::Bundle;
use hexcavate_levels::dzs::{
    Assembler, Cast, Layout, Look, Objects, Room, add_figure, of_actor, of_layout, stance,
};
use hexcavate_levels::keys::START;
use hexcavate_levels::{Builder, File, Loaded, Part, Play, Role, Site, find_model, namesakes};
use hexcavate_scene::{Bounds, DrawList, Driver, Instance, Lighting, Shading};

use crate::rules::{Piece, RoomSpace, Rules, Tint};
use crate::sea;
use crate::stage::Stage;

/// In the order that they are drawn.
const SKY: [(Piece, &str); 4] = [
    (Piece::Vault, "vr_sky"),
    (Piece::Sea, "vr_uso_umi"),
    (Piece::Haze, "vr_kasumi_mae"),
    (Piece::Clouds, "vr_back_cloud"),
];

struct Works {
    site: Site,
    rules: Rules,
}

impl Works {
    fn add(&mut self, loaded: Loaded, role: Role, tint: Tint) -> u32 {
        let model = self.site.add_model(loaded, role);
        self.rules.tints.resize(model as usize, Tint::Own);
        self.rules.tints.push(tint);
        model
    }

    fn finish(self, awaits_part: bool) -> Part {
        let mut rules = Rules { common: self.site.rules, ..self.rules };
        rules.tints.resize(rules.common.roles.len(), Tint::Own);
        self.site.builder.finish(Driver::new(rules), awaits_part)
    }

    fn read_dzb(&mut self, file: File<'_>) -> Option<Collision> {
        let dzb = self.site.parse(file, Dzb::parse, |it| &it.warnings)?;
        Some(Collision::of_dzb(file.0, &dzb, collision::Layout::WindWaker, &mut self.site.warnings))
    }
}

impl Assembler for Works {
    fn builder(&mut self) -> &mut Builder {
        &mut self.site
    }

    fn add_actor(
        &mut self,
        model: File<'_>,
        with: &[(File<'_>, Play)],
        look: &Look,
        owner: &str,
    ) -> Option<u32> {
        let loaded = self.site.load(model, with, owner)?;
        Some(self.add(loaded, Role::Actor, Tint::Pair { room: None, pair: look.light.min(4) }))
    }

    fn add_collision(&mut self, dzb: File<'_>, owner: &str) -> Option<(Collision, Option<u32>)> {
        let collision = self.site.shows_collision().then(|| self.read_dzb(dzb))??;
        let overlay = self.site.overlay(&collision, owner);
        Some((collision, overlay))
    }
}

/// An island's starts mostly face the open sea, so this looks at it from the north.
fn off_shore(collision: &Collision) -> Option<[Vec3; 2]> {
    let corners = collision.triangles.iter().flat_map(|it| it.corners);
    let land = Bounds::around(corners.filter(|it| it.y > 100.0))?;
    let (target, reach) =
        (land.center().with_y(0.2 * land.max.y), land.radius().clamp(1500.0, 20_000.0));
    Some([target + Vec3::new(0.25, 0.3, -1.1) * reach, target])
}

impl Stage {
    fn works(&self, used: u64) -> Works {
        let mut site = Site::new(&self.options, used);
        site.near = if self.has_sea() { 20.0 } else { 5.0 };
        site.pace = if self.has_sea() { 6.0 } else { 1.0 };
        Works { site, rules: Rules::default() }
    }

    fn start(&self, collision: &Collision) -> Option<[Vec3; 2]> {
        let is_asked = START.list::<u8>(&self.options).nth(1).is_some();
        if let Some(view) = (self.has_sea() && !is_asked).then(|| off_shore(collision)).flatten() {
            return Some(view);
        }
        let room = self.entry();
        let actors = [&room.layout, &self.layout].into_iter().flat_map(|it| &it.chunks.actors);
        let doors = Vec::from_iter(actors.filter(|it| it.kind == ActorKind::Door).map(stance));
        // A palette lights a whole room alike.
        let lighting = Lighting { ambient: Some([255; 4]), ..Lighting::default() };
        let stances = Vec::from_iter(self.starts(room).into_iter().map(stance));
        first_view(&stances, &Surroundings::new(collision, &doors, &lighting, 1.0))
    }

    /// The first part. `always` is the archive that has the sea's texture.
    pub fn backdrop(&self, always: Option<&Bundle>) -> Part {
        let mut works = self.works(0);
        works.site.start = self.start(&Collision::default());
        works.rules.colours = self.layout.chunks.colours.clone();
        works.rules.entry = self.entry().number;
        for (piece, stem) in SKY {
            let loaded =
                find_model(&self.shared, stem).and_then(|it| works.site.load(it, &[], "Sky"));
            let Some(mut loaded) = loaded else { continue };
            for material in &mut loaded.model.materials {
                if let Shading::Gx(state) = &mut material.shading {
                    (state.cull, state.depth.test, material.translucent) = (0, false, true);
                }
            }
            let model = works.add(loaded, Role::Sky { follows_camera: true }, Tint::Sky(piece));
            works.site.place(Instance::new(model, Mat4::IDENTITY));
        }
        if self.has_sea()
            && let Some(model) = works.site.unless_failed(sea::model(always))
        {
            let model = works.add(Loaded::still(model), Role::Scenery, Tint::Ocean);
            works.site.place(Instance::new(model, Mat4::IDENTITY));
        }
        works.finish(true)
    }

    /// A room's models and collision. `used` is the vertices of the parts before it.
    pub fn room(&self, room: &Room, files: &Bundle, used: u64) -> Part {
        let (mut works, owner) = (self.works(used), format!("Room {}", room.number));
        for (pair, stem) in (1..).zip(["model", "model1", "model2", "model3"]) {
            let with = namesakes(files, stem, ".btk .brk", Play::AsStored);
            // The test stages have a model that is named for its suffix.
            let file = find_model(files, stem).or(files.find(".bdl").filter(|_| pair == 1));
            let Some(mut loaded) = file.and_then(|it| works.site.load(it, &with, &owner)) else {
                continue;
            };
            if pair > 1 {
                loaded.model.list = DrawList::LateScenery;
            }
            let model =
                works.add(loaded, Role::Scenery, Tint::Pair { room: Some(room.number), pair });
            works.site.place(Instance::new(model, self.layout.world_from_room(room.number)));
        }
        // The sea's room 0 holds what all its squares share.
        let is_square = !self.has_sea() || room.number != 0;
        if files.models().next().is_none() && !self.has_sea() {
            works.site.warnings.push(format!("{owner} has no models"));
        }
        let bounds = works.site.scene.bounds();
        if let Some(collision) = files.find("room.dzb").and_then(|it| works.read_dzb(it)) {
            works.site.add_ground(&collision, &owner);
            if room.number == self.entry().number {
                works.site.start = self.start(&collision);
            }
        }
        let horizon = room.layout.chunks.room.map(|it| it.horizon).filter(|it| it.is_finite());
        let corners = works.site.floors.or(bounds.map(|it| [it.min, it.max])).filter(|_| is_square);
        let space =
            |corners| RoomSpace { number: room.number, corners, horizon: horizon.unwrap_or(0.0) };
        works.rules.rooms.extend(corners.map(space));
        works.finish(true)
    }

    /// The last part.
    pub fn actors(
        &self,
        cast: Vec<Cast<'_>>,
        layouts: &[(Option<u8>, &Layout)],
        objects: &Objects,
        used: u64,
    ) -> Part {
        let (mut works, mut figures) = (self.works(used), BTreeMap::new());
        for cast in cast {
            let look = &cast.look;
            let key = ([&look.models, &look.idle, &look.held].map(String::clone), look.light);
            let figure = figures
                .entry(key)
                .or_insert_with(|| add_figure(&mut works, look, &self.shared, objects));
            let (world_from_actor, origin) = (look.world_from_actor(cast.actor), cast.origin());
            for &(model, offset) in &figure.parts {
                let origin = Some(origin.clone());
                works
                    .site
                    .place(Instance { origin, ..Instance::new(model, world_from_actor * offset) });
            }
            if let Some((_, Some(overlay))) = figure.collision {
                works.site.place(Instance::new(overlay, world_from_actor));
            }
            works.site.markers.extend(of_actor(&cast, origin, figure.parts.is_empty()));
        }
        works
            .site
            .markers
            .extend(layouts.iter().flat_map(|&(room, layout)| of_layout(room, layout)));
        works.finish(false)
    }
}
