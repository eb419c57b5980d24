//! What a particle looks like at each age.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Quat, Vec2, Vec3, Vec4};
use hexcavate_core::Values;
use hexcavate_core::particles::Emitter;
use serde::{Deserialize, Serialize};

use crate::motion::{Dice, Moment, Particle};

/// Half the side of a particle of size 1.
const HALF: f32 = 25.0;
const SHAPES: [&str; 11] = [
    "points",
    "lines",
    "billboards",
    "pointing quads",
    "pointing crosses",
    "a stripe",
    "a crossed stripe",
    "turning quads",
    "turning crosses",
    "pointing billboards",
    "upright billboards",
];

/// One quad in one frame.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sprite {
    pub place: Vec3,
    /// From there to its middle, and from its middle to its right edge and to its top.
    pub axes: [Vec3; 3],
    /// The texture's points at its top left and its bottom right.
    pub window: [Vec2; 2],
    pub colours: [[u8; 4]; 2],
}

/// What stays the same all through one particle's life.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    scale: f32,
    phase: u32,
    flicker: f32,
    /// In radians, and radians a frame.
    angle: f32,
    turning: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub texture: u32,
    scale: Vec2,
    colours: [Vec4; 2],
    angle: f32,
    window: [Vec2; 2],
}

pub(crate) fn summary(emitter: &Emitter) -> String {
    let shape = SHAPES.get(emitter.shape.whole("shape") as usize).unwrap_or(&"shapes");
    match emitter.source.whole("last_frame") {
        0 => format!("{shape}, without end"),
        frames => format!(
            "{shape}, for {}",
            hexcavate_document::outline::counted(frames as usize, "frame")
        ),
    }
}

/// Whether its sprites' axes are the camera's, and if so whether they stay upright.
pub(crate) fn billboard(shape: &Values) -> Option<bool> {
    let kind = shape.whole("shape");
    matches!(kind, 0 | 2 | 10).then_some(kind == 10)
}

/// JPAC2 counts 65536 to a turn, and the others 2.
fn radians(version: usize) -> f32 {
    if version == 2 { PI / 32768.0 } else { PI }
}

impl Traits {
    pub fn new(born: Moment<'_>, version: usize, dice: &mut Dice) -> Self {
        let change = &born.emitter.change;
        let unit = radians(version) * f32::from(change.is_set("turns"));
        let share = change.number("turning_share");
        let is_forward = if version == 2 { dice.signed() } else { dice.roll() } < share;
        let spread =
            change.number("angle_random") * dice.signed() * if version == 2 { 0.5 } else { 1.0 };
        Self {
            scale: born.get("particle_scale").unwrap_or(1.0)
                * dice.about(change.number("scale_random") * change.number("scales")),
            phase: (dice.roll() * born.emitter.shape.number("phase_random")) as u32,
            flicker: dice.about(change.number("flicker_random")),
            angle: unit * (change.number("angle") + spread),
            turning: unit
                * change.number("turning")
                * dice.about(change.number("turning_random"))
                * if is_forward { 1.0 } else { -1.0 },
        }
    }

    /// `frame` is the emitter's.
    pub fn look(self, emitter: &Emitter, age: u32, life: u32, frame: u32) -> Look {
        let (shape, change, time) = (&emitter.shape, &emitter.change, age as f32 / life as f32);
        // Which of `count` steps an animation is at.
        let step = |mode: &str, is_shared: &str, count: u32| {
            let (clock, last) =
                (if shape.is_set(is_shared) { frame } else { age }, count.max(1) - 1);
            match shape.whole(mode) {
                0 => clock.min(last),
                1 => (clock + self.phase) % (last + 1),
                2 => last - ((clock + self.phase) % (2 * last).max(1)).abs_diff(last),
                3 => ((time * count as f32) as u32 + self.phase) % (last + 1),
                _ => self.phase % (last + 1),
            }
        };
        let at = step("fade_mode", "shares_colours", shape.whole("fade_frames") + 1) as f32;
        let mut colours = [(0, "primary"), (1, "secondary")].map(|(index, name)| {
            faded(&emitter.fades[index], at).unwrap_or(shape.vector(name).into())
        });
        if change.is_set("fades") {
            colours[0].w *= ramp(
                change,
                time,
                ["alpha_in", "alpha_out", "first_alpha", "last_alpha"],
                change.number("alpha"),
            );
        }
        if change.is_set("flickers") {
            let wave = (self.flicker * age as f32 * (1.0 - change.number("flicker_rate")) * TAU
                / 4.0)
                .sin();
            colours[0].w *= 1.0 + change.number("flicker_depth") * (wave - 1.0) / 2.0;
        }
        let grown = |[first, last, mode, cycle]: [&str; 4]| {
            let rounds = age as f32 / change.number(cycle).max(1.0);
            let time = [time, rounds.fract(), 1.0 - (rounds % 2.0 - 1.0).abs()]
                [change.whole(mode).min(2) as usize];
            if change.is_set("scales") {
                ramp(change, time, ["scale_in", "scale_out", first, last], 1.0)
            } else {
                1.0
            }
        };
        let width = grown(["first_width", "last_width", "width_mode", "width_cycle"]);
        let height = if change.is_set("scales_apart") {
            grown(["first_height", "last_height", "height_mode", "height_cycle"])
        } else {
            width
        };
        let swap =
            emitter
                .swaps
                .get(step("swap_mode", "shares_textures", emitter.swaps.len() as u32) as usize);
        Look {
            texture: swap.map_or(shape.whole("texture"), |&it| it.into()),
            scale: Vec2::new(width, height) * self.scale,
            colours,
            angle: self.angle + self.turning * age as f32,
            window: window(shape, age as f32),
        }
    }
}

/// From a first value up to `middle`, and from that to a last, by the times that `names` give.
fn ramp(values: &Values, time: f32, names: [&str; 4], middle: f32) -> f32 {
    match names.map(|it| values.number(it)) {
        [full, _, first, _] if time < full => first + (middle - first) * time / full,
        [_, waning, _, last] if time > waning => {
            middle + (last - middle) * (time - waning) / (1.0 - waning)
        }
        _ => middle,
    }
}

/// Turns y to `facing`, and x as near to the emitter's `up` as it can.
fn pointing(facing: Vec3, up: Vec3) -> Quat {
    let y = facing.normalize_or(Vec3::Y);
    let z = up.cross(y).normalize_or(y.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z))
}

fn faded(keys: &[(i16, [u8; 4])], at: f32) -> Option<Vec4> {
    let key = |it: &(i16, [u8; 4])| (f32::from(it.0), Vec4::from(it.1.map(f32::from)));
    let Some(pair) = keys.windows(2).find(|it| at < it[1].0.into()) else {
        return Some(key(keys.last()?).1);
    };
    let [(start, from), (end, to)] = [key(&pair[0]), key(&pair[1])];
    Some(from.lerp(to, ((at - start) / (end - start)).max(0.0)))
}

fn window(shape: &Values, age: f32) -> [Vec2; 2] {
    let pair = |s, t| Vec2::new(shape.number(s), shape.number(t));
    let tiling = if shape.find("tiling_s").is_some() {
        pair("tiling_s", "tiling_t")
    } else {
        pair("doubles_s", "doubles_t") + 1.0
    };
    if !shape.is_set("scrolls") {
        return [Vec2::ZERO, tiling];
    }
    let scale = pair("scale_s", "scale_t") + pair("grow_s", "grow_t") * age;
    let middle =
        tiling / 2.0 - (pair("offset_s", "offset_t") + pair("scroll_s", "scroll_t") * age) * scale;
    [-0.5, 0.5].map(|side| middle + tiling * scale * side)
}

impl Look {
    /// Of a child of a particle that looked like this when it was born.
    pub fn of_child(self, own: &Values, version: usize, age: u32) -> Self {
        let left = 1.0 - age as f32 / own.number("life");
        let inherited = |switch, share| own.is_set(switch).then(|| own.number(share));
        let stored = ["primary", "secondary"].map(|name| Vec4::from(own.vector(name)));
        let mut colours = inherited("inherits_colour", "inherited_colour")
            .map_or(stored, |share| self.colours.map(|it| it * share));
        colours[0].w = inherited("inherits_alpha", "inherited_alpha")
            .map_or(stored[0].w, |share| self.colours[0].w * share);
        colours[0].w *= if own.is_set("fades") { left } else { 1.0 };
        let scale = inherited("inherits_scale", "inherited_scale")
            .map_or(Vec2::ONE, |share| self.scale * share);
        Self {
            texture: own.whole("texture"),
            scale: scale * if own.is_set("shrinks") { left } else { 1.0 },
            colours,
            angle: self.angle
                + radians(version)
                    * own.number("turning")
                    * f32::from(own.is_set("turns"))
                    * age as f32,
            window: [Vec2::ZERO, Vec2::ONE],
        }
    }

    /// One quad, or two that cross. `before` is where the particle that was born before it now is.
    pub fn sprites(
        self,
        moment: Moment<'_>,
        shape: &Values,
        particle: &Particle,
        before: Option<Vec3>,
    ) -> Vec<Sprite> {
        let (source, change, kind) =
            (&moment.emitter.source, &moment.emitter.change, shape.whole("shape"));
        let half = self.scale
            * Vec2::new(shape.number("width"), shape.number("height"))
            * if kind == 0 { 2.0 } else { HALF };
        let to_last = before.map_or(Vec3::ZERO, |it| it - particle.position);
        let facing = match shape.whole("facing") {
            _ if matches!(kind, 5 | 6) => to_last,
            0 => particle.step,
            1 => particle.position,
            2 => -particle.position,
            3 => moment.turn() * Vec3::from(source.vector("direction")),
            _ => to_last,
        };
        let axis = [Vec3::Y, Vec3::X, Vec3::Z, Vec3::ONE.normalize(), Vec3::Y]
            [shape.whole("axis").min(4) as usize];
        let (pointed, spun) =
            (pointing(facing, moment.turn() * Vec3::Y), Quat::from_axis_angle(axis, self.angle));
        let turn = match kind {
            0 | 2 | 10 => Quat::from_rotation_z(self.angle),
            7 | 8 => spun,
            _ => pointed * spun,
        };
        let lies_flat = shape.is_set("plane") && matches!(kind, 3 | 7);
        let (mut up, mut pivot) = (if lies_flat { Vec3::Z } else { Vec3::Y } * half.y, Vec2::ZERO);
        if matches!(kind, 5 | 6) {
            (up, pivot) = (Vec3::Y * to_last.length() / 2.0, Vec2::Y);
        } else if change.is_set("scales") {
            pivot = Vec2::new(1.0 - change.number("pivot_x"), change.number("pivot_y") - 1.0);
        }
        // What would turn to the camera about its own way is a cross here, which shows from any side.
        let sides = [Vec3::X, Vec3::Z].into_iter().take(if matches!(kind, 1 | 4 | 6 | 8 | 9) {
            2
        } else {
            1
        });
        let sprite = |side: Vec3| {
            let [right, up] = [side * if kind == 1 { 1.0 } else { half.x }, up].map(|it| turn * it);
            let colours = self.colours.map(|it| it.to_array().map(|part| part as u8));
            let place = particle.position + Vec3::from(source.vector("position"));
            Sprite {
                place,
                axes: [right * pivot.x + up * pivot.y, right, up],
                window: self.window,
                colours,
            }
        };
        sides
            .map(sprite)
            .filter(|it| (it.place + it.axes[0] + it.axes[1] + it.axes[2]).is_finite())
            .collect()
    }
}
