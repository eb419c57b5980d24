//! Puts actors in a stage. Each look is built once, and every actor that has it becomes instances.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, Quat, Vec3};
use hexcavate_collision::Collision;
use hexcavate_core::tp::ActorKind;
use hexcavate_j3d::Bundle;
use hexcavate_scene::{Binding, Instance, Lighting, Model, Mount};
use hexcavate_vfs::{file_name, stem};

use crate::assembly::{Builder, Objects};
use crate::lighting::{Exposure, SCENERY};
use crate::look::{Look, STAGE, numbers};
use crate::markers;
use crate::models::{File, Loaded, Play, find_model};
use crate::plan::Cast;
use crate::rooms::zone;
use crate::rules::{Placing, Role};

/// Each takes a draw of its own. Past this many, an actor is lit by its room alone.
const MOST_EXPOSURES: usize = 2000;
/// A warning names no more of the files that are missing.
const MOST_NAMED: usize = 12;

/// The models of one look.
#[derive(Default)]
struct Figure {
    /// Each with its place on the actor.
    parts: Vec<(u32, Mat4)>,
    /// With the model that shows it, if that is asked for.
    collision: Option<(Collision, Option<u32>)>,
}

/// One word of a cell of `models`, such as `~Arc/model|Other/model?@4(0,10,0,180)`.
struct Part<'a> {
    /// The places where it may be, of which the first that has it counts.
    names: &'a str,
    is_drawn: bool,
    is_optional: bool,
    /// The number or the name of the first part's joint that it rides.
    joint: Option<&'a str>,
    /// Where it goes if it rides none.
    offset: Mat4,
}

impl<'a> Part<'a> {
    fn parse(word: &'a str) -> Self {
        let (word, place) = word.split_once('(').unwrap_or((word, ""));
        // An archive's name can start with the same sign.
        let (word, joint) = word
            .rsplit_once('@')
            .filter(|it| !it.1.contains('/'))
            .map_or((word, None), |it| (it.0, Some(it.1)));
        let [x, y, z, degrees] = numbers(place);
        let offset = Mat4::from_rotation_translation(
            Quat::from_rotation_y(degrees.to_radians()),
            Vec3::new(x, y, z),
        );
        let (is_drawn, is_optional) = (!word.starts_with('~'), word.ends_with('?'));
        Self { names: word.trim_matches(['~', '?']), is_drawn, is_optional, joint, offset }
    }
}

/// The archives that one look's files lie in.
struct Shelf<'a> {
    home: &'a str,
    stage: &'a Bundle,
    objects: &'a Objects,
}

impl<'a> Shelf<'a> {
    fn split<'b>(&'b self, name: &'b str) -> (&'b str, &'b str) {
        name.split_once('/').unwrap_or((self.home, name))
    }

    fn archive(&self, name: &str) -> Option<&'a Bundle> {
        if name == STAGE { Some(self.stage) } else { self.objects.as_ref()?.get(name) }
    }

    /// `*` is the archive's namesake, or else its largest model.
    fn model(&self, name: &str) -> Option<(&'a Bundle, File<'a>)> {
        let (archive, stem) = self.split(name);
        let files = self.archive(archive)?;
        let largest = || find_model(files, files.models().max_by_key(|model| model.1)?.0);
        let found = if stem == "*" {
            find_model(files, archive).or_else(largest)
        } else {
            find_model(files, stem)
        };
        Some((files, found?))
    }

    /// What to call a file that was not found, unless a warning has told of its whole folder.
    fn lack(&self, name: &str) -> Option<String> {
        match self.split(name) {
            (STAGE, _) if self.stage.0.is_empty() => None,
            (archive, file) if self.archive(archive).is_some() => {
                Some(format!("{file} in {archive}.arc"))
            }
            (archive, _) => self.objects.as_ref().map(|_| format!("{archive}.arc")),
        }
    }

    /// Those of a look's animations that are for one of its models: its namesakes, and for the
    /// first model, any that is no other's.
    fn animations(
        &self,
        look: &Look,
        (files, own): (&'a Bundle, &str),
        stems: &[&str],
        missing: &mut BTreeSet<String>,
    ) -> Vec<(File<'a>, Play)> {
        let mut found = Vec::new();
        for (cell, is_held) in [(&look.held, true), (&look.idle, false)] {
            for word in cell.split_whitespace() {
                let (name, frame) = word.split_once('=').unwrap_or((word, ""));
                let play = match look.basis.as_str() {
                    _ if is_held => Play::Hold(numbers::<1>(frame)[0]),
                    "unlisted" => Play::IfRepeating,
                    _ => Play::Repeat,
                };
                let (archive, file) = self.split(name);
                let owner = stems
                    .iter()
                    .find(|it| it.eq_ignore_ascii_case(stem(file)))
                    .unwrap_or(&stems[0]);
                if let Some(suffix) = name.strip_prefix('*') {
                    found.extend(files.find(&[own, suffix].concat()).map(|file| (file, play)));
                } else if *owner == own {
                    match self.archive(archive).and_then(|files| files.find_like(file)) {
                        Some(file) => found.push((file, play)),
                        None => missing.extend(self.lack(name)),
                    }
                }
            }
        }
        found
    }
}

fn joint_of(model: &Model, wanted: &str) -> Option<usize> {
    let named = || model.nodes.iter().position(|node| node.name == wanted);
    wanted.parse().ok().filter(|&number| number < model.nodes.len()).or_else(named)
}

impl Builder<'_> {
    pub fn add_actors(&mut self, cast: Vec<Cast<'_>>, objects: &Objects) {
        let plan = self.plan;
        let (mut figures, mut missing, mut tags) =
            (BTreeMap::new(), BTreeSet::new(), BTreeMap::new());
        let mut exposures = 0;
        for cast in cast {
            let Cast { room, layout, actor, look } = &cast;
            let key = ([&look.models, &look.idle, &look.held].map(String::clone), look.light);
            let figure =
                figures.entry(key).or_insert_with(|| self.add_figure(look, objects, &mut missing));
            let (world_from_actor, origin, zones) =
                (look.world_from_actor(actor), cast.origin(), cast.zones());
            let own = &tags.entry(*room).or_insert_with(|| plan.tags(*room, layout)).glows;
            let glows = own.iter().chain(&self.rules.environment.tags.glows);
            let glows = glows.filter(|_| look.light < SCENERY && exposures < MOST_EXPOSURES);
            let exposure = Exposure::at(actor.position.into(), *room, glows);
            exposures += usize::from(exposure.glow.is_some() && !figure.parts.is_empty());
            for &(model, offset) in &figure.parts {
                let (lighting, origin) =
                    (Some(self.lighting_for(model, exposure)), Some(origin.clone()));
                let instance = Instance {
                    lighting,
                    origin,
                    ..Instance::new(model, world_from_actor * offset)
                };
                let facing = cast.front().map(|front| (front, instance.world_from_model));
                self.place_facing(instance, Placing { zones, facing });
            }
            if let Some((collision, overlay)) = &figure.collision {
                self.rules.ground.add_water(collision, world_from_actor);
                overlay.inspect(|&model| self.place(Instance::new(model, world_from_actor), zones));
            }
            self.markers.extend(markers::of_actor(&cast, origin, figure.parts.is_empty()));
        }
        if !missing.is_empty() {
            let names: Vec<_> = missing.iter().take(MOST_NAMED).map(String::as_str).collect();
            let more = if missing.len() > MOST_NAMED {
                format!(" and {} more", missing.len() - MOST_NAMED)
            } else {
                String::new()
            };
            self.warnings.push(format!(
                "some actors are markers or stand still, for want of {}{more}",
                names.join(", ")
            ));
        }
    }

    fn lighting_for(&mut self, model: u32, exposure: Exposure) -> u32 {
        let known = &mut self.rules.models[model as usize].exposures;
        let place = known.iter().position(|it| *it == exposure).unwrap_or_else(|| {
            known.push(exposure);
            self.scene.models[model as usize].other_lightings.push(Lighting::default());
            known.len() - 1
        });
        place as u32
    }

    fn add_figure(
        &mut self,
        look: &Look,
        objects: &Objects,
        missing: &mut BTreeSet<String>,
    ) -> Figure {
        let shelf = Shelf { home: look.home(), stage: &self.plan.shared, objects };
        let parts: Vec<_> = look.models.split_whitespace().map(Part::parse).collect();
        let found: Vec<_> = parts
            .iter()
            .map(|part| part.names.split('|').find_map(|name| shelf.model(name)))
            .collect();
        let stems: Vec<_> =
            found.iter().map(|it| it.map_or("", |(_, (path, _))| stem(file_name(path)))).collect();
        let role = Role::Actor { light: look.light, is_scenery: look.is_scenery() };
        let mut figure = Figure::default();
        // The first part: as a model of the scene, or as it is posed if it is not drawn.
        let (mut carrier, mut undrawn): (Option<u32>, Option<Loaded>) = (None, None);
        for (index, (part, found)) in parts.iter().zip(found).enumerate() {
            let Some((files, file)) = found else {
                missing.extend(
                    shelf
                        .lack(part.names.rsplit('|').next().unwrap_or(""))
                        .filter(|_| !part.is_optional),
                );
                continue;
            };
            if let Some(&(model, _)) =
                figure.parts.first().filter(|_| stems[index] == stems[0] && part.joint.is_none())
            {
                figure.parts.push((model, part.offset));
                continue;
            }
            let animations = shelf.animations(look, (files, stems[index]), &stems, missing);
            let owner = shelf.split(part.names).0;
            let Some(mut loaded) = self.load(file, &animations, role, owner) else { continue };
            if !part.is_drawn {
                undrawn = Some(loaded);
                continue;
            }
            let mut offset = part.offset;
            if let (Some(wanted), Some(Loaded { model, .. })) = (part.joint, &undrawn) {
                offset =
                    joint_of(model, wanted).map_or(offset, |joint| model.node_matrices()[joint]);
            } else if let Some(mount) =
                part.joint.zip(carrier).and_then(|(wanted, model)| self.mount(model, wanted))
            {
                (loaded.model.mount, offset) = (Some(mount), Mat4::IDENTITY);
            }
            let model = self.add_loaded(loaded);
            figure.parts.push((model, offset));
            if index == 0 {
                carrier = Some(model);
                let collision =
                    files.find_like(&format!("{}.dzb", stems[0])).and_then(|it| self.read_dzb(it));
                let overlay = collision.as_ref().and_then(|it| self.add_overlay(it, owner));
                figure.collision = collision.map(|collision| (collision, overlay));
            }
        }
        figure
    }

    fn mount(&mut self, model: u32, joint: &str) -> Option<Mount> {
        let carrier = &mut self.scene.models[model as usize];
        let binding = Binding::Node(joint_of(carrier, joint)? as u32);
        carrier.bindings.push(binding);
        Some(Mount { model, binding: carrier.bindings.len() as u32 - 1 })
    }
}

impl Cast<'_> {
    /// The rooms before and behind it, if it is a door.
    fn sides(&self) -> Option<[u8; 2]> {
        let is_between = self.actor.kind == ActorKind::Door;
        is_between.then(|| [13, 19].map(|shift| (self.actor.parameters >> shift & 63) as u8))
    }

    pub fn zones(&self) -> u64 {
        match (self.room, self.sides()) {
            (Some(room), _) => zone(room),
            (None, Some([front, back])) => zone(front) | zone(back),
            (None, None) => u64::MAX,
        }
    }

    /// For a door that turns about to face the player, the zones from which it is as placed.
    fn front(&self) -> Option<u64> {
        let front = zone(self.sides()?[0]);
        match self.look.turn.as_str() {
            "front" => Some(front),
            "back" => Some(!front),
            _ => None,
        }
    }
}
