//! What the columns of a `.pa` mean.

use super::{Row, hash};
use crate::collision::Surface;
use crate::read::name_of;

#[rustfmt::skip]
const FLOORS: &[&str] = &[
    "Normal", "Death", "Slip", "NoSlip", "DamageNormal", "Ice", "JumpLow", "JumpMiddle", "JumpHigh",
    "Slider", "DamageFire", "JumpNormal", "FireDance", "Sand", "Glass", "DamageElectric", "PullBack",
    "Sink", "SinkPoison", "Slide", "WaterBottomH", "WaterBottomM", "WaterBottomL", "Wet", "Needle",
    "SinkDeath", "Snow", "RailMove", "AreaMove", "Press", "NoStampSand", "SinkDeathMud", "Brake",
    "GlassIce", "JumpParasol",
];
#[rustfmt::skip]
const WALLS: &[&str] = &[
    "Normal", "NotWallJump", "NotWallSlip", "NotGrab", "GhostThroughCode", "NotSideStep", "Rebound",
    "Fur", "NoAction",
];
#[rustfmt::skip]
const SOUNDS: &[&str] = &[
    "none", "Soil", "Lawn", "Stone", "Marble", "WoodThick", "WoodThin", "Metal", "Snow", "Ice",
    "Shallow", "Sand", "Beach", "Carpet", "Mud", "Honey",
];
const CODES: [(&str, &str, &[&str]); 3] = [
    ("Floor_code", "Floor", FLOORS),
    ("Wall_code", "Wall", WALLS),
    ("Sound_code", "Sound", SOUNDS),
];

/// The words for the values of the column with this hash.
pub(super) fn choices(column: u32) -> Option<&'static [&'static str]> {
    CODES.iter().find(|it| hash(it.0) == column).map(|it| it.2)
}

/// A row of a `.pa` as labels and values, and what to colour its triangles by unless they are plain.
pub fn describe_surface(row: Row<'_>) -> ([(&'static str, &'static str); 3], Option<Surface>) {
    use Surface::*;
    let words = CODES.map(|(column, label, names)| {
        (label, name_of(names, row.whole(column).map_or(0, |code| code as usize)))
    });
    let surface = match words.map(|it| it.1) {
        ["Death" | "SinkDeath" | "SinkDeathMud" | "PullBack", ..] => Some(Pit),
        ["DamageFire" | "FireDance", ..] => Some(Lava),
        ["DamageNormal" | "DamageElectric" | "SinkPoison" | "Needle", ..] => Some(Harmful),
        ["Ice" | "GlassIce", ..] => Some(Ice),
        ["Slip" | "Slider" | "Slide", ..] => Some(Slide),
        ["Sand" | "Sink" | "NoStampSand", ..] => Some(Sand),
        ["Snow", ..] => Some(Snow),
        [floor, ..] if floor.starts_with("Jump") => Some(Boost),
        [floor, ..] if floor.starts_with("Water") => Some(Water),
        [_, "Fur", _] => Some(Climbable),
        _ => None,
    };
    (words, surface)
}
