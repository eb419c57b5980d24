//! A room's lights, the sun and the moon, as the hardware's.

use glam::Vec3;
use hexcavate_core::tp::RoomLight;

use hexcavate_scene::Light;

/// How much a light has dimmed at its reference distance.
const DIMMING: f32 = 1.0 / 0.99999 - 1.0;
const EVEN: [f32; 3] = [1.0, 0.0, 0.0];

pub(super) const DARK: Light = Light::headlamp([0; 4], Vec3::ZERO);

/// From the camera to the sun. The moon is half a day behind.
pub(super) fn to_sun(time: f32) -> Vec3 {
    let since_sunrise = (time - 90.0).rem_euclid(360.0);
    let degrees = match since_sunrise - 180.0 {
        ..=0.0 => 105.0 + 150.0 * since_sunrise / 180.0,
        since_sunset => 255.0 + 210.0 * since_sunset / 180.0,
    };
    let (sin, cos) = degrees.to_radians().sin_cos();
    Vec3::new(80_000.0 * sin, -80_000.0 * cos, -48_000.0 * cos)
}

/// Every switch is off, as in a new game.
pub(super) fn of_room(colour: [u8; 4], light: &RoomLight) -> Light {
    if light.switch.is_some_and(|(_, when_on)| when_on) {
        return DARK;
    }
    let (aim, functions) =
        ([light.pitch, light.yaw, light.cone], [light.spot_function, light.distance_function]);
    aimed(colour, light.position.into(), aim, light.distance, functions)
}

/// `aim` and `functions` are as a [`Beam`](crate::tags::Beam) has them.
pub(super) fn aimed(
    colour: [u8; 4],
    position: Vec3,
    aim: [f32; 3],
    distance: f32,
    functions: [u8; 2],
) -> Light {
    let [(rise, level), (z, x)] = [aim[0], aim[1]].map(|degrees| degrees.to_radians().sin_cos());
    Light {
        colour,
        follows_camera: false,
        position,
        direction: -Vec3::new(level * x, rise, level * z),
        angle: cone(functions[0], aim[2]),
        falloff: falloff(functions[1], distance),
    }
}

/// It shines every way, and is at half strength about 316 times `distance` away.
pub(super) fn point(colour: [u8; 4], position: Vec3, distance: f32) -> Light {
    Light {
        follows_camera: false,
        falloff: falloff(3, distance),
        ..Light::headlamp(colour, position)
    }
}

fn falloff(function: u8, distance: f32) -> [f32; 3] {
    let [linear, square] = [DIMMING / distance, DIMMING / (distance * distance)];
    match function {
        _ if !square.is_finite() || distance < 0.0 => EVEN,
        1 => [1.0, linear, 0.0],
        2 => [1.0, linear / 2.0, square / 2.0],
        3 => [1.0, 0.0, square],
        _ => EVEN,
    }
}

/// Each function is a polynomial in the cosine that is 0 at the cone's edge.
fn cone(function: u8, degrees: f32) -> [f32; 3] {
    let edge = degrees.to_radians().cos();
    let (width, area) = (1.0 - edge, (1.0 - edge).powi(2));
    match function {
        _ if !(degrees > 0.0 && degrees <= 90.0 && area > 0.0) => EVEN,
        1 => [-1000.0 * edge, 1000.0, 0.0],
        2 => [-edge, 1.0, 0.0].map(|term| term / width),
        3 => [0.0, -edge, 1.0].map(|term| term / width),
        4 => [edge * (edge - 2.0), 2.0, -1.0].map(|term| term / area),
        5 => [-4.0 * edge, 4.0 * (1.0 + edge), -4.0].map(|term| term / area),
        6 => [area - 2.0 * edge * edge, 4.0 * edge, -2.0].map(|term| term / area),
        _ => EVEN,
    }
}
