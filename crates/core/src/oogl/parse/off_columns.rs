//! What the columns of an OFF mean, where each vertex has a line. Writers stray from their keyword.

use super::text::Text;
use super::vertex_list::Columns;

/// How many vertices are asked what their numbers are.
const POLLED: u32 = 256;

/// The numbers after each position, for the first few vertices.
struct Sample(Vec<Vec<f32>>);

impl Sample {
    fn new(t: &Text<'_>, position: usize, len: usize, count: u32) -> Self {
        let mut t = t.quiet();
        let rows = (0..count.min(POLLED)).map_while(|_| {
            let mut row = vec![0.0; len];
            t.fill("", &[""], &mut row).ok().map(|()| row.split_off(position))
        });
        Self(rows.collect())
    }

    fn may_be_colours(&self, first: usize, len: usize) -> bool {
        self.0
            .iter()
            .flat_map(|row| &row[first..][..len])
            .all(|value| (0.0..=255.0).contains(value))
    }

    /// How many are of unit length.
    fn normals(&self, first: usize) -> usize {
        let square =
            |row: &Vec<f32>| row[first..][..3].iter().map(|value| value * value).sum::<f32>();
        self.0.iter().filter(|row| (square(row) - 1.0).abs() < 0.05).count()
    }

    fn are_normals(&self, first: usize) -> bool {
        2 * self.normals(first) > self.0.len()
    }

    /// Where the numbers suit both orders alike, the keyword's holds.
    fn is_colour_first(&self, columns: Columns) -> bool {
        let len = columns.colour;
        let colour_first = (self.may_be_colours(0, len), self.normals(len));
        let normal_first = (self.may_be_colours(3, len), self.normals(0));
        if colour_first == normal_first {
            columns.is_colour_first
        } else {
            colour_first > normal_first
        }
    }
}

/// `None` unless the `count` vertices at `t` have a line each, and it is not as `promised`.
pub(super) fn infer(t: &Text<'_>, promised: Columns, count: u32) -> Option<Columns> {
    let on_line = t.columns();
    let has_both = |columns: &Columns| columns.has_normal && columns.colour > 0;
    let is_as_promised = on_line == promised.len();
    if count == 0 || promised.has_back_colour || is_as_promised && !has_both(&promised) {
        return None;
    }
    let extra = on_line.checked_sub(promised.position)?;
    let sample = Sample::new(t, promised.position, on_line, count);
    let mut columns = if is_as_promised { promised } else { divide(extra, promised, &sample) };
    columns.is_colour_first = has_both(&columns) && sample.is_colour_first(columns);
    (columns != promised && t.has_lines(count.into(), on_line)).then_some(columns)
}

/// Shares out the `extra` numbers that follow a position.
fn divide(extra: usize, promised: Columns, sample: &Sample) -> Columns {
    let texture = if matches!(extra, 2 | 5 | 6 | 8 | 9..) { promised.texture } else { 0 };
    let (has_normal, has_colour) = (promised.has_normal, promised.colour > 0);
    let (has_normal, colour) = match extra - texture {
        ..3 => (false, 0),
        len @ (6 | 7) => (true, len - 3),
        8.. if has_normal && has_colour => (true, 4),
        _ if has_normal && (!has_colour || sample.are_normals(0)) => (true, 0),
        len if has_colour => (false, len.min(4)),
        len @ (3 | 4) if sample.may_be_colours(0, len) => (false, len),
        _ => (sample.are_normals(0), 0),
    };
    let spare = extra - texture - colour - 3 * usize::from(has_normal);
    Columns { has_normal, colour, texture, spare, ..promised }
}
