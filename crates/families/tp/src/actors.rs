//! Puts actors in a stage. Each look is built once, and every actor that has it becomes instances.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3};
use hexcavate_collision::Collision;
use hexcavate_core::tp::ActorKind;
use hexcavate_gx::radians;
use hexcavate_levels::dzs::{Assembler, Cast, Look, Objects, add_figure, numbers, of_actor, zone};
use hexcavate_levels::{File, Loaded, Play};
use hexcavate_scene::{Instance, Lighting, Marker};

use crate::assembly::Builder;
use crate::lighting::{Exposure, SCENERY};
use crate::rules::{ModelRules, Placing, Role};

/// Each takes a draw of its own. Past this many, an actor is lit by its room alone.
const MOST_EXPOSURES: usize = 2000;

impl Assembler for Builder<'_> {
    fn builder(&mut self) -> &mut hexcavate_levels::Builder {
        &mut self.level
    }

    fn add_actor(
        &mut self,
        model: File<'_>,
        with: &[(File<'_>, Play)],
        look: &Look,
        owner: &str,
    ) -> Option<u32> {
        let role = Role::Actor { light: look.light, is_scenery: look.is_scenery() };
        self.add_model(model, with, role, owner)
    }

    fn add_collision(&mut self, dzb: File<'_>, owner: &str) -> Option<(Collision, Option<u32>)> {
        let collision = self.read_dzb(dzb)?;
        let overlay = self.add_overlay(&collision, owner);
        Some((collision, overlay))
    }
}

impl Builder<'_> {
    /// Wherever an actor gives light.
    pub fn add_flames(&mut self, emitters: Vec<Loaded>) {
        let plan = self.plan;
        for emitter in emitters {
            let model = self.add(emitter, ModelRules::of(Role::Flame));
            for cast in plan.cast().filter(|it| !it.look.glow.is_empty()) {
                let [.., x, y, z] = numbers::<7>(&cast.look.glow);
                let offset =
                    Quat::from_rotation_y(radians(cast.actor.rotation[1])) * Vec3::new(x, y, z);
                let instance = Instance::new(
                    model,
                    Mat4::from_translation(Vec3::from(cast.actor.position) + offset),
                );
                self.place(Instance { origin: Some(cast.origin()), ..instance }, zones(&cast));
            }
        }
    }

    pub fn add_actors(&mut self, cast: Vec<Cast<'_>>, objects: &Objects) {
        let plan = self.plan;
        let (mut figures, mut tags) = (BTreeMap::new(), BTreeMap::new());
        let mut exposures = 0;
        for cast in cast {
            let Cast { room, layout, actor, look, .. } = &cast;
            let key = ([&look.models, &look.idle, &look.held].map(String::clone), look.light);
            let figure =
                figures.entry(key).or_insert_with(|| add_figure(self, look, &plan.shared, objects));
            let (world_from_actor, origin, zones) =
                (look.world_from_actor(actor), cast.origin(), zones(&cast));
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
                let facing = front(&cast).map(|front| (front, instance.world_from_model));
                self.place_facing(instance, Placing { zones, facing });
            }
            if let Some((collision, overlay)) = &figure.collision {
                self.rules.ground.add_water(collision, world_from_actor);
                overlay.inspect(|&model| self.place(Instance::new(model, world_from_actor), zones));
            }
            let marker = of_actor(&cast, origin, figure.parts.is_empty());
            self.level.markers.extend(marker.map(|it| Marker { zones, ..it }));
        }
    }

    fn lighting_for(&mut self, model: u32, exposure: Exposure) -> u32 {
        let known = &mut self.rules.models[model as usize].exposures;
        let place = known.iter().position(|it| *it == exposure).unwrap_or_else(|| {
            known.push(exposure);
            self.level.scene.models[model as usize].other_lightings.push(Lighting::default());
            known.len() - 1
        });
        place as u32
    }
}

/// The rooms before and behind it, if it is a door.
fn sides(Cast { actor, .. }: &Cast<'_>) -> Option<[u8; 2]> {
    let is_between = actor.kind == ActorKind::Door;
    is_between.then(|| [13, 19].map(|shift| (actor.parameters >> shift & 63) as u8))
}

fn zones(cast: &Cast<'_>) -> u64 {
    match (cast.room, sides(cast)) {
        (Some(room), _) => zone(room),
        (None, Some([front, back])) => zone(front) | zone(back),
        (None, None) => u64::MAX,
    }
}

/// For a door that turns about to face the player, the zones from which it is as placed.
fn front(cast: &Cast<'_>) -> Option<u64> {
    let front = zone(sides(cast)?[0]);
    match cast.look.turn.as_str() {
        "front" => Some(front),
        "back" => Some(!front),
        _ => None,
    }
}
