//! Which layer the game gives a room, which its code decides by the story so far.

use hexcavate_levels::dzs::lists;

const TABLE: &str = include_str!("layers.tsv");
/// It is twilight in every stage.
pub(crate) const TWILIGHT: u8 = 14;

#[derive(Default)]
pub(crate) struct Layers {
    pub first: u8,
    pub last: u8,
    twilight: &'static str,
}

impl Layers {
    pub fn of(stage: &str, room: u8) -> Self {
        let found = TABLE.lines().find_map(|line| {
            let mut cells = line.split('\t');
            let (name, rooms) = (cells.next()?, cells.next()?);
            if !name.eq_ignore_ascii_case(stage) || !rooms.is_empty() && !lists(rooms, room.into())
            {
                return None;
            }
            let (first, last) = (cells.next()?.parse().ok()?, cells.next()?.parse().ok()?);
            Some(Self { first, last, twilight: cells.next().unwrap_or("") })
        });
        found.unwrap_or_default()
    }

    pub fn is_twilight(&self, layer: u8) -> bool {
        layer == TWILIGHT || lists(self.twilight, layer.into())
    }
}
