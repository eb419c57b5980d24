//! Builds a stage in parts: its sky, each room, and then all the actors.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, Quat, Vec3};
use hexcavate_core::j3d::{self, Animation};
use hexcavate_core::tp::Actor;

use super::actors::Look;
use super::codes::Code;
use super::plan::{Layout, Plan, Room};
use super::rules::{ModelRules, Role, Rules};
use super::sky::{PIECES, Piece};
use crate::keys;
use hexcavate_gx::radians;
use hexcavate_j3d::import::{Source, borrow_textures, import};
use hexcavate_j3d::{Bundle, METRES_PER_UNIT};
use hexcavate_scene::limits::MAX_VERTICES;
use hexcavate_scene::{
    DrawList, Driver, Effects, Instance, Level, Marker, Origin, Scene, Shading, Subject,
};

/// Each of a room's models, and which of BG0 to BG3 lights it.
const ROOM_MODELS: [(&str, usize); 6] =
    [("model", 0), ("model1", 1), ("model2", 2), ("model3", 3), ("model4", 3), ("model5", 0)];

/// Every instance has a matrix for each binding, and a million of those are enough.
const VERTICES_PER_BINDING: u64 = 25;

/// The archives of `res/Object` that were found, by the names that were asked for.
pub type Objects = BTreeMap<String, Bundle>;

/// Some of a stage. [`Scene::append`] adds it to the parts before it.
pub struct Part {
    pub scene: Scene,
    /// What had to be left out.
    pub warnings: Vec<String>,
    /// What it counts towards the limit, with its instances.
    pub vertices: u64,
}

struct Builder<'a> {
    plan: &'a Plan,
    scene: Scene,
    rules: Rules,
    markers: Vec<Marker>,
    warnings: Vec<String>,
    /// How many vertices may be added, and how many have been.
    room_left: u64,
    vertices: u64,
    /// How many an instance of each model counts as.
    costs: Vec<u64>,
}

fn turn(angle: i16) -> Quat {
    Quat::from_rotation_y(radians(angle))
}

fn is_scenery(actor: &Actor) -> bool {
    matches!(Look::of(actor), Look::Scenery(_))
}

impl Plan {
    fn builder(&self, used: u64) -> Builder<'_> {
        let (options, (effects, rooms, models)) = (self.options.clone(), Default::default());
        let rules = Rules { environment: self.environment(), options, effects, rooms, models };
        let room_left = MAX_VERTICES.saturating_sub(used);
        Builder {
            plan: self,
            scene: Scene { metres_per_unit: METRES_PER_UNIT, ..Scene::default() },
            rules,
            markers: Vec::new(),
            warnings: Vec::new(),
            room_left,
            vertices: 0,
            costs: Vec::new(),
        }
    }

    /// The first part.
    pub fn backdrop(&self) -> Part {
        let mut builder = self.builder(0);
        let draws_sun = self.layout.chunks.stage.is_some_and(|stage| stage.draws_sun);
        let has_sky = builder.rules.environment.has_sky;
        for (piece, stem) in
            PIECES.into_iter().filter(|it| has_sky && (it.0 != Piece::Sun || draws_sun))
        {
            if let Some(model) = builder.add_model(&self.shared, stem, Role::Sky(piece), "Sky") {
                builder.place(model, Mat4::IDENTITY, None);
            }
        }
        builder.finish(true)
    }

    /// A room's models and scenery. `used` is the vertices of the parts before it.
    pub fn room(&self, room: &Room, files: &Bundle, objects: &Objects, used: u64) -> Part {
        let mut builder = self.builder(used);
        let placement = self.layout.chunks.placements.iter().find(|it| it.room == room.number);
        let world_from_room = placement.map_or(Mat4::IDENTITY, |it| {
            let [x, z] = it.offset;
            Mat4::from_rotation_translation(turn(it.turn), Vec3::new(x, 0.0, z))
        });
        let (mut environment, owner) =
            (self.room_environment(room), format!("Room {}", room.number));
        for (stem, ambient) in ROOM_MODELS {
            let role = Role::Scenery { room: room.number, ambient };
            if let Some(model) = builder.add_model(files, stem, role, &owner) {
                builder.place(model, world_from_room, None);
                let bounds = || builder.scene.bounds().map(|it| [it.min, it.max]);
                environment.bounds = environment.bounds.or_else(bounds);
            }
        }
        if files.models().next().is_none() {
            builder.warnings.push(format!("{owner} has no models"));
        }
        builder.rules.rooms.push(environment);
        let scenery = self.actors_of(&room.layout).filter(|actor| is_scenery(actor));
        builder.add_actors(scenery.map(|actor| (Some(room.number), &room.layout, actor)), objects);
        builder.finish(true)
    }

    /// The last part: whatever the rooms have not added.
    pub fn actors_part(&self, objects: &Objects, used: u64) -> Part {
        let mut builder = self.builder(used);
        let actors = self.actors().filter(|(room, _, actor)| room.is_none() || !is_scenery(actor));
        builder.add_actors(actors, objects);
        builder.finish(false)
    }
}

impl<'a> Builder<'a> {
    fn finish(mut self, awaits_part: bool) -> Part {
        let near = self.plan.layout.chunks.stage.map_or(5.0, |stage| stage.clip[0]);
        self.scene.subject = Subject::Level(Level {
            fov: 60.0,
            near: if near.is_finite() { near.clamp(5.0, 100.0) } else { 5.0 },
            start: self.plan.start(),
            effects: Effects::default(),

            markers: self.markers,
            awaits_part,
            rules: Driver::new(self.rules),
        });
        Part { scene: self.scene, warnings: self.warnings, vertices: self.vertices }
    }

    fn place(&mut self, model: u32, world_from_model: Mat4, origin: Option<Origin>) {
        let vertices = self.vertices + self.costs[model as usize];
        if vertices <= self.room_left && world_from_model.is_finite() {
            self.vertices = vertices;
            let instance = Instance { origin, ..Instance::new(model, world_from_model) };
            return self.scene.instances.push(instance);
        }
        let warning = match vertices > self.room_left {
            true => {
                format!("some models are left out, being over the limit of {MAX_VERTICES} vertices")
            }
            false => "some models are left out, because their places are not numbers".to_owned(),
        };
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Each model is built once, and every actor that has it becomes an instance.
    fn add_actors(
        &mut self,
        actors: impl Iterator<Item = (Option<u8>, &'a Layout, &'a Actor)>,
        objects: &Objects,
    ) {
        let mut built = BTreeMap::new();
        for (room, layout, actor) in actors {
            let look = Look::of(actor);
            let owner = room.map_or("Stage".to_owned(), |room| format!("Room {room}"));
            let label = format!("{owner} · {} · parameters {:#010x}", actor.name, actor.parameters);
            let origin = Origin { label, path: layout.path.clone(), span: actor.span.into() };
            let room = room.unwrap_or(self.rules.environment.entry.number);
            let models =
                built.entry(look).or_insert_with_key(|look| self.add_look(look, room, objects));
            let position = Vec3::from(actor.position);
            // Many actors use their other two angles, and a scale of 0, as parameters.
            let scale = if actor.scale.contains(&0.0) { Vec3::ONE } else { actor.scale.into() };
            let world_from_model =
                Mat4::from_scale_rotation_translation(scale, turn(actor.rotation[1]), position);
            for &model in &*models {
                self.place(model, world_from_model, Some(origin.clone()));
            }
            if models.is_empty() && position.is_finite() {
                self.markers.push(Marker { name: actor.name.clone(), position, origin });
            }
        }
    }

    fn add_look(&mut self, look: &Look, room: u8, objects: &Objects) -> Vec<u32> {
        let plan = self.plan;
        match look {
            Look::Start => Vec::new(),
            Look::InStage(stem) => {
                self.add_model(&plan.shared, stem, Role::Actor, "Door").into_iter().collect()
            }
            Look::Scenery(archive) => {
                // These two kinds are flags, which the game draws by code.
                let is_flag = |files: &&Bundle| {
                    files.find("spec.dat").is_some_and(|spec| matches!(spec.1, [0, 3 | 4, ..]))
                };
                let Some(files) = objects.get(archive).filter(|files| !is_flag(files)) else {
                    return Vec::new();
                };
                let add =
                    |stem| self.add_model(files, stem, Role::Scenery { room, ambient: 0 }, archive);
                ["model0", "model0_1"].into_iter().filter_map(add).collect()
            }
            Look::Object { archive, stem } => {
                let Some(files) = objects.get(archive) else { return Vec::new() };
                let named = stem.iter().chain([archive]).find_map(|stem| files.model_like(stem));
                let stem = named.or_else(|| Some(files.models().max_by_key(|model| model.1)?.0));
                Vec::from_iter(stem.and_then(|it| self.add_model(files, it, Role::Actor, archive)))
            }
        }
    }

    /// Adds the model of this stem, with its namesake animations, if there is one and it is sound.
    fn add_model(&mut self, files: &Bundle, stem: &str, role: Role, owner: &str) -> Option<u32> {
        let find = |suffix: &str| files.find(&format!("{stem}.{suffix}"));
        let (path, bytes) = find("bmd").or_else(|| find("bdl"))?;
        let stored = j3d::Model::parse(bytes).map_err(|error| error.in_file(path).to_string());
        let stored = stored.map_err(|warning| self.warnings.push(warning)).ok()?;
        self.warnings.extend(stored.warnings.first().map(|warning| format!("{path} {warning}")));
        let has_codes =
            matches!(role, Role::Scenery { .. }) && keys::CODES.is_on(&self.plan.options);
        let codes = stored.materials.iter().enumerate().filter(|_| has_codes);
        let codes: Vec<_> =
            codes.filter_map(|(index, it)| Some((index, Code::of(&it.name)?))).collect();

        let suffixes: &[_] = match role {
            Role::Actor => &["bck", "btk", "brk", "btp"],
            _ if codes.iter().any(|(_, code)| code.holds_colours()) => &["btk"],
            _ => &["btk", "brk"],
        };
        let mut animations = Vec::new();
        for (path, bytes) in suffixes.iter().filter_map(|suffix| find(suffix)) {
            match Animation::parse(bytes) {
                // An actor's other animations wait for something to happen.
                Ok(animation) if role == Role::Actor && animation.loop_mode != 2 => {}
                Ok(animation) => animations.push((path.to_owned(), animation)),
                Err(error) => self.warnings.push(error.in_file(path).to_string()),
            }
        }
        let imported = import(Source { animations: &animations, ..Source::new(&stored, bytes) });
        let mut scene =
            imported.map_err(|error| self.warnings.push(format!("{path}: {error}"))).ok()?.scene;
        scene.instances.clear();
        let model = &mut scene.models[0];
        let missing = borrow_textures(model, &stored, |name| self.plan.shared.find(name));
        self.warnings.extend(missing.map(|missing| format!("{path}: {missing}")));

        let name = path.rsplit('/').next().unwrap_or(path);
        model.origin =
            Origin { label: format!("{owner} · {name}"), path: path.into(), ..Origin::default() };
        let coded_list = codes.iter().map(|(_, code)| code.list(self.plan.is_twilight())).max();
        model.list = match role {
            Role::Sky(_) => DrawList::Backdrop,
            Role::Scenery { .. } => coded_list.unwrap_or_default(),
            Role::Actor => DrawList::Actors,
        };
        for material in &mut model.materials {
            let Shading::Gx(state) = &mut material.shading else { continue };
            (state.fog.near, state.fog.far) = (0.0, 1.0);
            if state.fog.kind == 7 {
                state.fog.kind = 2;
            }
            if matches!(role, Role::Sky(_)) {
                state.cull = 0;
            }
        }
        for &(index, code) in &codes {
            if let Shading::Gx(state) = &mut model.materials[index].shading {
                code.prepare(state);
            }
        }
        let refracting = mark_frame_copies(model);
        if !refracting.is_empty() && model.list != DrawList::Backdrop {
            model.list = DrawList::AfterCopy;
        }
        let vertices: u64 = model.meshes.iter().map(|mesh| mesh.positions.len() as u64).sum();
        self.costs.push(vertices.max(VERTICES_PER_BINDING * model.bindings.len() as u64));
        self.rules.models.push(ModelRules { role, codes, refracting });
        self.scene.append(scene);
        Some(self.scene.models.len() as u32 - 1)
    }
}

/// Returns the shapes that draw the frame's copy. Those that need its depth are hidden.
fn mark_frame_copies(model: &mut hexcavate_scene::Model) -> Vec<usize> {
    for texture in &mut model.textures {
        texture.is_frame_copy = ["fbtex_dummy", "dummy"].contains(&texture.name.as_str());
    }
    let mut refracting = BTreeSet::new();
    for mesh in &model.meshes {
        let (Some(shape), Some(material)) = (mesh.shape, mesh.material) else { continue };
        let textures = || {
            model.materials[material as usize].textures().filter_map(|it| model.textures.get(it))
        };
        if textures().any(|texture| texture.name == "Zbuffer") {
            model.shapes[shape as usize].visible = false;
        } else if textures().any(|texture| texture.is_frame_copy) {
            refracting.insert(shape as usize);
        }
    }
    refracting.into_iter().collect()
}
