//! The names that players know stages and rooms by.

/// A line for each stage, in the order of the story: its folder, its name, and after each `|` a
/// room's number and name. The last two are the sample disc's.
const PLACES: &str = include_str!("places.txt");

pub struct Place {
    /// Where it comes in a list of stages.
    pub order: usize,
    pub name: &'static str,
    rooms: &'static str,
}

impl Place {
    pub fn of(stage: &str) -> Option<Self> {
        PLACES.lines().enumerate().find_map(|(order, line)| {
            let (folder, rest) = line.split_once(' ')?;
            let (name, rooms) = rest.split_once('|').unwrap_or((rest, ""));
            folder.eq_ignore_ascii_case(stage).then_some(Self { order, name, rooms })
        })
    }

    pub fn room(&self, number: u8) -> Option<&'static str> {
        let mut rooms = self.rooms.split('|').filter_map(|room| room.split_once(' '));
        rooms.find(|room| room.0.parse() == Ok(number)).map(|room| room.1)
    }
}

/// The heading that a stage is listed under.
pub fn region(stage: &str) -> &'static str {
    match stage.to_ascii_uppercase().as_bytes() {
        [b'F', b'_', ..] => "Outdoors",
        [b'D', b'_', b'M', ..] => "Dungeons",
        [b'D', b'_', ..] => "Caves",
        [b'R', b'_', ..] => "Interiors",
        _ => "Others",
    }
}
