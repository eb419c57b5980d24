//! What holds in each room, and which of them the camera is in.

use glam::Vec3;
use hexcavate_collision::Ground;
use hexcavate_core::tp::RoomLight;
use hexcavate_scene::Bounds;
use serde::{Deserialize, Serialize};

use crate::tags::Tags;

/// How far beyond its walls a camera is still in a room.
const MARGIN: f32 = 400.0;
/// A floor that is further down may be another room's, seen through a pit.
const LONGEST_DROP: f32 = 3000.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RoomEnvironment {
    pub number: u8,
    /// The zones that are drawn while the player is here.
    pub in_sight: u64,
    pub is_outdoors: bool,
    /// Its direction and strength.
    pub wind: [u8; 2],
    pub horizon: f32,
    pub lights: Vec<RoomLight>,
    pub tags: Tags,
    pub ground: Ground,
    pub starts: Vec<Vec3>,
    /// The corners of the box round its starts, its collision and its main model.
    pub bounds: Option<[Vec3; 2]>,
}

/// Where a camera is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Whereabouts {
    /// An index into the rooms: the one that holds it, or else the nearest.
    pub room: usize,
    pub is_inside: bool,
    pub is_under_water: bool,
}

impl RoomEnvironment {
    pub fn enclose(&mut self, points: impl Iterator<Item = Vec3>) {
        self.bounds = Bounds::around(points.chain(self.bounds.into_iter().flatten()))
            .map(|it| [it.min, it.max]);
    }

    /// The wind's bearing in degrees, and its power.
    pub fn wind(&self) -> (f64, f64) {
        let bearing = match self.wind[0] {
            2 => -90.0,
            4 => 90.0,
            5 => 180.0,
            _ => 0.0,
        };
        (bearing, [0.3, 0.6, 0.9, 0.0][usize::from(self.wind[1] & 3)])
    }
}

impl Whereabouts {
    /// The game goes by the floor under the player, and so does this. Rooms have copies of their
    /// neighbours' floors, so between those, and with no floor, it goes by the nearest start.
    /// `loose` is the ground that actors bring.
    pub fn find(rooms: &[RoomEnvironment], loose: &Ground, eye: Vec3) -> Self {
        let ranked = rooms.iter().enumerate().filter_map(|(index, room)| {
            let [min, max] = room.bounds?;
            let outside = eye.clamp(min - MARGIN, max + MARGIN).distance(eye);
            let starts = room.starts.iter().map(|start| start.distance(eye));
            let start = starts.fold(min.distance(max), f32::min);
            let rank = match (outside == 0.0).then(|| room.ground.drop_from(eye)) {
                Some(Some(drop)) if drop < LONGEST_DROP => {
                    (0, drop + 100.0 * start / (start + 1000.0))
                }
                Some(_) => (1, start),
                None => (2, outside),
            };
            Some((index, rank))
        });
        let best = ranked.reduce(|best, other| if other.1 < best.1 { other } else { best });
        // With nothing to go by, the camera has not left the entry.
        let (room, is_inside) = best.map_or((0, true), |(room, rank)| (room, rank.0 < 2));
        let grounds = rooms.get(room).map(|room| &room.ground).into_iter().chain([loose]);
        Self {
            room,
            is_inside,
            is_under_water: is_inside && { grounds }.any(|it| it.is_under_water(eye)),
        }
    }
}
