//! `room<n>.dzs`: what the game's maps show of a room that is not loaded. It is only dissected.

use super::chunks::Chunk;
use crate::Result;
use crate::read::{Reader, Table};

/// Its `FILI`.
pub(super) fn read_extent(r: &mut Reader<'_>) -> Result<()> {
    for name in ["least_x", "least_z", "greatest_x", "greatest_z"] {
        r.f32(name)?;
    }
    r.i8("lowest_floor")?;
    r.i8("highest_floor")?;
    r.u8("unknown_0x12")?;
    r.u8("unknown_0x13")?;
    r.f32("offset_x")?;
    r.f32("offset_z")?;
    r.angle("turn")?;
    r.unused(2)
}

/// A record of its `TRES`: a chest, or anything else that has an icon.
pub(super) fn read_icon(r: &mut Reader<'_>) -> Result<()> {
    r.u8("number")?;
    r.i8("room")?;
    r.u8("status")?;
    r.u8("argument_1")?;
    r.floats::<3>("position")?;
    r.u8("switch")?;
    r.u8("kind")?;
    r.u8("argument_2")?;
    let turn = r.i8("turn")?;
    r.means(|| format!("{}°", i32::from(turn) * 360 / 256));
    Ok(())
}

/// `MPAT` or a layer's `MPA?`. It holds one map, whatever the directory's count is.
#[inline(never)]
pub(super) fn read_map(chunk: &Chunk<'_, '_>) -> Result<()> {
    let (mut r, base) = (chunk.whole.within(chunk.room), chunk.room.start);
    let (floors, points) = r.record("header", |r| {
        let floor_count = r.count("floor_count", Reader::u8)?;
        r.unused(1)?;
        let count = r.count("point_count", Reader::u16)?;
        let floors =
            Table { count: floor_count, start: r.pointer_from(base, "floors")?, stride: 8 };
        Ok((floors, Table { count, start: r.pointer_from(base, "points")?, stride: 8 }))
    })?;
    points.step_over(&r, |r| r.f32("x").and(r.f32("z")).map(drop))?;
    let mut map = Map { r, base, points, unspent: 2 * chunk.room.len };
    let floors = map.tables(floors, move |r| {
        r.i8("number")?;
        let count = r.count("group_count", Reader::u8)?;
        r.unused(2)?;
        Ok(vec![Table { count, start: r.pointer_from(base, "groups")?, stride: 0x14 }])
    })?;
    for (index, groups) in floors.into_iter().enumerate() {
        r.trace.group("floor", || map.read_groups(groups))?;
        if groups.count.value > 0 {
            r.trace.amend(|field| field.index = Some(index as u64));
        }
    }
    r.claim_padding(chunk.room);
    Ok(())
}

struct Map<'a> {
    r: Reader<'a>,
    /// What offsets count from.
    base: u64,
    points: Table,
    /// The game's maps share no table, so their bytes bound the work.
    unspent: u64,
}

impl Map<'_> {
    fn spend(&mut self, table: Table) -> Result<()> {
        let Some(left) = self.unspent.checked_sub(table.count.value * table.stride as u64) else {
            bail!(malformed, table.start.at, "the map's tables add up to over twice its size");
        };
        self.unspent = left;
        Ok(())
    }

    /// The tables that the records of `table` lead to.
    fn tables(
        &mut self,
        table: Table,
        item: impl Fn(&mut Reader<'_>) -> Result<Vec<Table>> + Clone + 'static,
    ) -> Result<Vec<Table>> {
        let found = table.records(&self.r, item)?.concat();
        self.spend(table).map(|()| found)
    }

    fn read_groups(&mut self, groups: Table) -> Result<()> {
        let (base, points) = (self.base, self.points);
        let shapes = self.tables(groups, move |r| {
            let switch = r.u8("switch")?;
            let when_on = r.u8("shown_when")? != 0;
            r.means(|| match (switch, when_on) {
                (0xff, _) => "always",
                (_, true) => "the switch is on",
                _ => "the switch is off",
            });
            let line_count = r.count("line_count", Reader::u8)?;
            r.u8("unknown_0x3")?;
            let count = r.count("polygon_count", Reader::u8)?;
            r.unused(3)?;
            let lines =
                Table { count: line_count, start: r.pointer_from(base, "lines")?, stride: 8 };
            r.u32("unknown_0xc")?;
            Ok(vec![lines, Table { count, start: r.pointer_from(base, "polygons")?, stride: 8 }])
        })?;
        for (table, is_line) in shapes.into_iter().zip([true, false].into_iter().cycle()) {
            let strips = self.tables(table, move |r| {
                r.u8("kind")?;
                if is_line {
                    r.u8("width")?;
                }
                let count = r.count("point_count", Reader::u8)?;
                r.unused(if is_line { 1 } else { 2 })?;
                let name = if is_line { "line_strip" } else { "triangle_strip" };
                Ok(vec![Table { count, start: r.pointer_from(base, name)?, stride: 2 }])
            })?;
            for strip in strips {
                strip.step_over(&self.r, move |r| {
                    let index = r.u16("point")?;
                    r.leads_to(points.place_of(index.into()));
                    Ok(())
                })?;
                self.spend(strip)?;
            }
        }
        Ok(())
    }
}
