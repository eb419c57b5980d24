//! Where particles are born, and how they move.

use std::f32::consts::{PI, TAU};

use glam::{EulerRot, Quat, Vec3};
use hexcavate_core::Values;
use hexcavate_core::particles::{Curve, Emitter};

/// Seeded, so that a link shows the same picture every time.
pub(crate) struct Dice(pub u32);

impl Dice {
    /// From 0 to 1.
    pub fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    /// From -1 to 1.
    pub fn signed(&mut self) -> f32 {
        2.0 * self.roll() - 1.0
    }

    /// 1, give or take `share`.
    pub fn about(&mut self, share: f32) -> f32 {
        1.0 + share * self.signed()
    }

    /// In a cube of side 1 round the origin.
    fn point(&mut self) -> Vec3 {
        Vec3::new(self.roll(), self.roll(), self.roll()) - 0.5
    }
}

/// An emitter at one frame of its run.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub emitter: &'a Emitter,
    pub frame: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Particle {
    /// From the emitter.
    pub position: Vec3,
    /// How far it moved in the last frame.
    pub step: Vec3,
    pub life: u32,
    /// What the air slows, and what it does not.
    own: Vec3,
    pushed: Vec3,
    weight: f32,
    air: f32,
    acceleration: Vec3,
}

fn value_at(curve: &Curve, frame: f32) -> Option<f32> {
    let last = curve.keys.last()?;
    let frame = if curve.loops { frame % (last[0].floor() + 1.0) } else { frame };
    let Some(pair) = curve.keys.windows(2).find(|it| frame < it[1][0]) else {
        return Some(last[1]);
    };
    let ([start, from, _, out], [end, to, into, _]) = (pair[0], pair[1]);
    let (t, span) = (((frame - start) / (end - start)).max(0.0), end - start);
    Some(
        from + (to - from) * t * t * (3.0 - 2.0 * t)
            + span * t * (1.0 - t) * (out * (1.0 - t) - into * t),
    )
}

impl Moment<'_> {
    /// A value of the source, as its curve has it now.
    pub fn get(self, name: &str) -> Option<f32> {
        let keyed = self.emitter.curves.iter().find(|it| it.target == name);
        let stored = self.emitter.source.find(name).map(|it| it[0] as f32);
        keyed.and_then(|it| value_at(it, self.frame as f32)).or(stored)
    }

    fn number(self, name: &str) -> f32 {
        self.get(name).unwrap_or(0.0)
    }

    pub fn turn(self) -> Quat {
        let [x, y, z] = self.emitter.source.vector("rotation").map(f32::to_radians);
        Quat::from_euler(EulerRot::ZYX, z, y, x)
    }

    /// How many are born. `owed` carries the fractions.
    pub fn births(self, owed: &mut f32, dice: &mut Dice) -> u32 {
        let source = &self.emitter.source;
        if !self.frame.is_multiple_of(source.whole("interval") + 1) {
            return 0;
        }
        let divisions = source.whole("divisions").min(1 << 12);
        if source.is_set("even_spacing") {
            return if source.whole("volume") == 1 {
                4 * divisions * divisions + 2
            } else {
                divisions
            };
        }
        let rate = self.number("rate") * dice.about(source.number("rate_random"));
        *owed += rate.max(0.0);
        let count = (*owed as u32).max(u32::from(self.frame == 0 && rate > 0.0));
        *owed = owed.fract();
        count
    }

    /// Also gives the way that is outwards from there. `share` is its place among this frame's.
    fn birthplace(self, share: f32, dice: &mut Dice) -> [Vec3; 2] {
        let source = &self.emitter.source;
        let (size, inner, volume) =
            (self.number("size"), self.number("inner_radius"), source.whole("volume"));
        let along = if source.is_set("even_spacing") { share } else { dice.roll() };
        let ring = |turns: f32| Vec3::new((turns * TAU).sin(), 0.0, (turns * TAU).cos());
        let (around, mut reach) = (ring((along - 0.5) * self.number("sweep")), dice.roll());
        if source.is_set("even_density") {
            reach = 1.0 - reach.powi(if volume == 1 { 3 } else { 2 });
        }
        let (radius, tilt) = (size * (inner + reach * (1.0 - inner)), ring(dice.roll()));
        let place = match volume {
            0 => dice.point() * size,
            1 => (around * tilt.z.abs() + Vec3::Y * tilt.x) * radius,
            2 => around * radius + Vec3::Y * size * dice.signed(),
            3 => around * size + (around * tilt.z + Vec3::Y * tilt.x) * size * inner,
            5 => around * radius,
            6 => Vec3::Z * size * (along - 0.5),
            _ => return [Vec3::ZERO, dice.point()],
        };
        [place; 2]
    }

    pub fn bear(self, share: f32, dice: &mut Dice) -> Particle {
        let source = &self.emitter.source;
        let ([place, outward], scale) =
            (self.birthplace(share, dice), Vec3::from(source.vector("scale")));
        let aim = Vec3::from(source.vector("direction")).normalize_or(Vec3::Y);
        let stray = Quat::from_rotation_z(TAU * dice.roll())
            * Quat::from_rotation_y(PI * self.number("spread") * dice.signed());
        let mut speed = outward.normalize_or_zero() * self.number("outward_speed")
            + outward.with_y(0.0).normalize_or_zero() * self.number("axial_speed")
            + Quat::from_rotation_arc(Vec3::Z, aim)
                * stray
                * Vec3::Z
                * self.number("directed_speed")
            + dice.point() * source.number("random_speed");
        speed *= dice.about(source.number("speed_random"))
            * if source.is_set("scales_speed") { scale } else { Vec3::ONE };
        let own = self.turn() * speed;
        Particle {
            position: self.turn() * (place * scale),
            step: own,
            life: (self.number("life") * (1.0 - source.number("life_random") * dice.roll())) as u32,
            own,
            pushed: Vec3::ZERO,
            weight: self.get("weight").unwrap_or(1.0)
                * (1.0 - source.number("weight_random") * dice.roll()),
            air: (source.number("air_resistance")
                + source.number("air_random") * dice.signed() / 2.0)
                .min(1.0),
            acceleration: own.normalize_or_zero()
                * source.number("acceleration")
                * dice.about(source.number("acceleration_random")),
        }
    }
}

impl Particle {
    pub fn child(&self, own: &Values, dice: &mut Dice) -> Self {
        let speed = own.number("speed") * dice.about(own.number("speed_random"));
        Self {
            position: self.position
                + dice.point().normalize_or_zero() * own.number("scatter") * dice.roll(),
            life: own.whole("life"),
            own: self.own * own.number("inherited_speed")
                + dice.point().normalize_or_zero() * speed,
            pushed: self.pushed * own.number("inherited_speed"),
            acceleration: Vec3::NEG_Y * own.number("gravity"),
            ..*self
        }
    }

    pub fn advance(&mut self, age: u32, forces: &[Values], turn: Quat, dice: &mut Dice) {
        let (mut passing, mut drag) = (Vec3::ZERO, 1.0);
        self.own += self.acceleration;
        for force in forces {
            let share = fade(force, age as f32 / self.life as f32);
            if force.whole("kind") == 6 {
                drag *= 1.0 - share * (1.0 - force.number("strength"));
            }
            let push = self.push(force, age, turn, dice) * share;
            *[&mut self.pushed, &mut self.own, &mut passing]
                [force.whole("adds_to").min(2) as usize] += push;
        }
        (self.own, self.weight) = (self.own * self.air, self.weight * drag);
        self.step = (self.own + self.pushed + passing) * self.weight;
        self.position += self.step;
    }

    fn push(&self, force: &Values, age: u32, turn: Quat, dice: &mut Dice) -> Vec3 {
        let (strength, radius, here) =
            (force.number("strength"), force.number("radius"), self.position);
        let [place, direction] =
            ["position", "direction"].map(|name| Vec3::from(force.vector(name)));
        let (axis, towards) = ((turn * direction).normalize_or(Vec3::Y), turn * place - here);
        let from_axis = here.reject_from_normalized(axis);
        let aimed = if force.is_set("is_global") { direction } else { turn * direction };
        match force.whole("kind") {
            0 => aimed * strength,
            1 => aimed.normalize_or_zero() * strength,
            2 => towards.normalize_or_zero() * strength,
            3 => {
                towards.normalize_or_zero()
                    * 10.0
                    * strength
                    * (radius * radius / towards.length_squared()).min(1.0)
            }
            4 => {
                let out = (from_axis.length_squared() / (place.z * place.z)).min(1.0);
                from_axis.normalize_or_zero().cross(axis)
                    * (strength + (force.number("outer_strength") - strength) * out)
            }
            5 if age == 0 || age.checked_rem(force.whole("cycle")) == Some(0) => {
                dice.point() * strength
            }
            7 => {
                let core = from_axis.normalize_or_zero() * radius;
                axis.cross(core).cross(here - core).normalize_or_zero() * strength
            }
            8 => Quat::from_axis_angle(axis, strength) * here - here,
            _ => Vec3::ZERO,
        }
    }
}

/// How much of a force applies, at this share of a particle's life.
fn fade(force: &Values, time: f32) -> f32 {
    let [start, full, waning, end] =
        ["start", "fade_in", "fade_out", "end"].map(|it| force.number(it));
    let share = match time {
        _ if force.is_set("starts") && time < start || force.is_set("ends") && time >= end => 0.0,
        _ if force.is_set("fades_out") && time >= waning => (end - time) / (end - waning),
        _ if force.is_set("fades_in") && time < full => (time - start) / (full - start),
        _ => 1.0,
    };
    if share.is_finite() { share.clamp(0.0, 1.0) } else { 1.0 }
}
