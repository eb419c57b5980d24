//! The names that players know levels and rooms by.

pub struct Place {
    /// Where it comes in a list of levels.
    pub order: usize,
    pub name: &'static str,
    rooms: &'static str,
}

impl Place {
    /// `table` has a line for each level, in the order of the story: its file, its name, and after
    /// each `|` a room's number and name.
    pub fn of(table: &'static str, level: &str) -> Option<Self> {
        table.lines().enumerate().find_map(|(order, line)| {
            let (file, rest) = line.split_once(' ')?;
            let (name, rooms) = rest.split_once('|').unwrap_or((rest, ""));
            file.eq_ignore_ascii_case(level).then_some(Self { order, name, rooms })
        })
    }

    pub fn room(&self, number: u8) -> Option<&'static str> {
        let mut rooms = self.rooms.split('|').filter_map(|room| room.split_once(' '));
        rooms.find(|room| room.0.parse() == Ok(number)).map(|room| room.1)
    }
}
