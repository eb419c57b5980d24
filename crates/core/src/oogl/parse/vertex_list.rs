//! Vertices, in text or BINARY, for every kind of object.

use super::faults::were_found;
use super::runs::lazy_list;
use super::text::{Numbers, RGBA, STR, Text, XYZW};
use super::{far, number, ragged};
use crate::dissect::Layout;
use crate::oogl::{Coordinates, Vertices};
use crate::read::Trace;
use crate::text::listed;
use crate::{Error, Result, Span, limits};

/// The numbers that make a vertex, in the order in which they are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Columns {
    pub(super) coordinates: Coordinates,
    /// 1 in a height field.
    pub(super) position: usize,
    pub(super) has_normal: bool,
    /// 0, 3 or 4.
    pub(super) colour: usize,
    pub(super) has_back_colour: bool,
    /// 0, 2 or 3.
    pub(super) texture: usize,
    /// Whether a third texture value is there only if it stands on the second's line.
    pub(super) ends_by_line: bool,
    /// Whether the colour comes before the normal, as MeshLab writes them.
    pub(super) is_colour_first: bool,
    /// Further numbers, of no known meaning.
    pub(super) spare: usize,
    /// The length of a row, in a MESH.
    pub(super) nu: Option<u32>,
}

impl Columns {
    pub(super) fn positions((coordinates, position): (Coordinates, usize)) -> Self {
        Self { coordinates, position, ..Self::default() }
    }

    /// With the normal and colours that a keyword promises.
    pub(super) fn lettered(keyword: &super::Keyword<'_>, position: (Coordinates, usize)) -> Self {
        Self {
            has_normal: keyword.has(b'N'),
            colour: if keyword.has(b'C') { 4 } else { 0 },
            has_back_colour: keyword.count(b'C') > 1,
            ..Self::positions(position)
        }
    }

    pub(super) fn len(&self) -> usize {
        let optional = 3 * usize::from(self.has_normal) + 4 * usize::from(self.has_back_colour);
        self.position + optional + self.colour + self.texture + self.spare
    }

    /// Reads one vertex into `row`, token by token.
    fn read(&self, t: &mut Text<'_>, place: u64, row: &mut [f32]) -> Result<()> {
        const AXES: [&str; 10] =
            ["divisor", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "coordinate"];
        let axes: &[&str] = match self.coordinates {
            _ if self.position == 1 => &["z"],
            Coordinates::DivisorFirst => &AXES,
            Coordinates::Euclidean if self.position > 4 => &AXES[1..],
            _ => &XYZW,
        };
        let start = t.offset();
        t.group("vertices", |t| {
            let (position, mut rest) = row.split_at_mut(self.position);
            for (index, value) in position.iter_mut().enumerate() {
                *value = t.float(axes[index.min(axes.len() - 1)])?;
            }
            let mut groups = [
                ("normal", &XYZW, 3 * usize::from(self.has_normal)),
                ("colour", &RGBA, self.colour),
                ("back colour", &RGBA, 4 * usize::from(self.has_back_colour)),
            ];
            if self.is_colour_first {
                groups.swap(0, 1);
            }
            for (name, labels, len) in groups {
                let values;
                (values, rest) = rest.split_at_mut(len);
                t.fill(name, labels, values)?;
            }
            let names = STR.into_iter().take(self.texture).chain(std::iter::repeat("unused"));
            for (value, name) in rest.iter_mut().zip(names) {
                *value = t.float(name)?;
            }
            if self.ends_by_line && t.line_has_number() {
                t.float("r")?;
            }
            Ok::<(), Error>(())
        })?;
        t.trace.amend(|field| field.meaning = Some(listed(&row[..self.position])));
        if let Some(nu) = self.nu.map(u64::from) {
            t.title(start, || format!("(u, v) = ({}, {})", place % nu, place / nu));
        }
        Ok(())
    }
}

/// Vertices that are being read, from one stretch of the file or from several in turn.
pub(super) struct Builder {
    columns: Columns,
    numbers: Numbers,
    row: Vec<f32>,
    found: usize,
    vertices: Vertices,
}

impl Builder {
    /// Makes room for `count` vertices at `start`, or for as many as `remain` bytes could hold.
    pub(super) fn new(
        columns: Columns,
        numbers: Numbers,
        start: u64,
        count: u64,
        remain: u64,
    ) -> Self {
        let is_text = numbers == Numbers::Text;
        let least_size = columns.len() as u64 * if is_text { 2 } else { 4 };
        let room = count.min((remain + 1) / least_size) as usize;
        let array = |len: usize| Vec::with_capacity(room * len);
        let dimension = if columns.position == 1 { 3 } else { columns.position };
        let mut vertices = Vertices {
            coordinates: columns.coordinates,
            dimension,
            positions: array(dimension),
            normals: array(3 * usize::from(columns.has_normal)),
            colours: array(4 * usize::from(columns.colour > 0)),
            back_colours: array(4 * usize::from(columns.has_back_colour)),
            texture: array(2 * usize::from(columns.texture > 0)),
            ..Vertices::default()
        };
        vertices.places.whole = Span::new(start, 0);
        match is_text {
            true => vertices.places.starts.reserve_exact(room),
            false => vertices.places.stride = least_size,
        }
        Self { columns, numbers, row: vec![0.0; columns.len()], found: 0, vertices }
    }

    pub(super) fn found(&self) -> u64 {
        self.found as u64
    }

    /// Whether the positions must be read again, more precisely.
    pub(super) fn is_far(&self) -> bool {
        self.columns.position == 3 && far::is_far(&self.vertices)
    }

    /// The offset after the last whole vertex.
    pub(super) fn end(&self) -> u64 {
        self.vertices.places.whole.end()
    }

    #[inline(always)]
    fn push_row(&mut self) {
        let Self { columns, vertices, row, .. } = self;
        // Copies of a fixed size are a few moves; others are calls.
        match columns.position {
            1 => {
                let nu = columns.nu.unwrap_or(1) as usize;
                let (u, v) = (self.found % nu, self.found / nu);
                vertices.positions.extend_from_slice(&[u as f32, v as f32, row[0]]);
            }
            3 => vertices.positions.extend_from_slice(&row[..3]),
            4 => vertices.positions.extend_from_slice(&row[..4]),
            len => vertices.positions.extend_from_slice(&row[..len]),
        }
        if columns.is_colour_first {
            row[columns.position..][..columns.colour + 3].rotate_left(columns.colour);
        }
        let mut rest = &row[columns.position..];
        if columns.has_normal {
            vertices.normals.extend_from_slice(&rest[..3]);
            rest = &rest[3..];
        }
        match columns.colour {
            4 => vertices.colours.extend_from_slice(&rest[..4]),
            3 => vertices.colours.extend_from_slice(&[rest[0], rest[1], rest[2], 1.0]),
            _ => {}
        }
        rest = &rest[columns.colour..];
        if columns.has_back_colour {
            vertices.back_colours.extend_from_slice(&rest[..4]);
            rest = &rest[4..];
        }
        if columns.texture > 0 {
            vertices.texture.extend_from_slice(&rest[..2]);
        }
        self.found += 1;
    }

    /// Reads from `t`, which is quiet, until there are `count` vertices or the numbers stop
    /// between two. If `is_cut`, more of the file follows, so one that touches the end is left.
    pub(super) fn extend(&mut self, t: &mut Text<'_>, count: u64, is_cut: bool) -> Result<()> {
        if t.is_binary() {
            let size = 4 * self.row.len();
            let wanted = (count - self.found()).min((t.rest().len() / size) as u64) as usize;
            let stored = t.bulk("vertices", wanted * size);
            match self.numbers {
                Numbers::LittleEndian => self.extend_stored(stored, f32::from_le_bytes),
                _ => self.extend_stored(stored, f32::from_be_bytes),
            }
            return Ok(());
        }
        while self.found() < count {
            let start = t.offset();
            match number::row(t.bytes, t.at, &mut self.row) {
                Some(end) if !self.columns.ends_by_line => {
                    t.at = end;
                    t.skip_comments();
                }
                _ if !t.is_at_number() && (t.has_run_out() || count == UNCOUNTED) => break,
                _ => self.columns.read(t, 0, &mut self.row)?,
            }
            if is_cut && t.peek().is_none() {
                break;
            }
            self.push_row();
            let places = &mut self.vertices.places;
            places.starts.push(start as u32);
            places.whole.len = t.offset() - places.whole.start;
        }
        Ok(())
    }

    #[inline(always)]
    fn extend_stored(&mut self, stored: &[u8], decode: impl Fn([u8; 4]) -> f32) {
        for vertex in stored.as_chunks().0.chunks_exact(self.row.len()) {
            self.row.iter_mut().zip(vertex).for_each(|(value, bytes)| *value = decode(*bytes));
            self.push_row();
        }
        self.vertices.places.whole.len += stored.len() as u64;
    }

    /// Records the vertices as one list, and gives them up.
    pub(super) fn finish(self, trace: Trace<'_>) -> Vertices {
        let Self { columns, numbers, found, vertices, .. } = self;
        if found > 0 {
            trace.add(|| {
                let places = &vertices.places;
                let marks = places.starts.iter().step_by(Layout::MARK_EVERY as usize);
                let layout = match places.stride {
                    0 => Layout::Marks(marks.map(|&start| start.into()).collect()),
                    stride => Layout::Stride(stride),
                };
                lazy_list(
                    "vertices",
                    (places.whole, found as u64, layout),
                    numbers,
                    move |t, place| columns.read(t, place, &mut vec![0.0; columns.len()]),
                )
            });
        }
        vertices
    }
}

/// The count of vertices that go on for as long as there are numbers.
pub(super) const UNCOUNTED: u64 = limits::VERTICES + 1;

/// Vertices that were read without a trace, so that another reading may yet be tried instead.
pub(super) struct Attempt<'a> {
    builder: Builder,
    end: Text<'a>,
    outcome: Result<()>,
}

impl<'a> Attempt<'a> {
    pub(super) fn new(t: &Text<'a>, columns: Columns, count: u64) -> Self {
        let (room, remain) = (if count == UNCOUNTED { 0 } else { count }, t.rest().len() as u64);
        let mut builder = Builder::new(columns, t.numbers, t.offset(), room, remain);
        let mut end = t.quiet();
        let mut outcome = builder.extend(&mut end, count, false);
        let is_short = outcome.is_err() || count != UNCOUNTED && builder.found() < count;
        let ran_out = is_short && (end.is_binary() || end.has_run_out());
        if ran_out {
            outcome = Err(end.fault(shortfall(t, &builder, count, end.offset())));
        }
        let is_counted_text = count != UNCOUNTED && !end.is_binary();
        if is_counted_text
            && (ran_out || !is_short && stops_in_a_line(&end))
            && let Some(error) = ragged::fault(t, columns, count, ran_out)
        {
            // Only what comes before that line is sound.
            let at = error.offset().unwrap_or(0);
            let sound =
                builder.vertices.places.starts.partition_point(|&start| u64::from(start) < at);
            (builder, end) = (Builder::new(columns, t.numbers, t.offset(), 0, 0), t.quiet());
            outcome = builder.extend(&mut end, sound as u64, false).and(Err(error));
        }
        Self { builder, end, outcome }
    }

    /// Whether it used up the numbers, and needed no more.
    pub(super) fn is_exact(&self) -> bool {
        self.outcome.is_ok() && !self.end.is_at_number()
    }

    pub(super) fn commit(self, t: &mut Text<'a>) -> Result<Vertices> {
        let Self { builder, end, outcome } = self;
        let (columns, found, last) = (builder.columns, builder.found(), builder.end());
        let is_far = builder.is_far();
        let mut vertices = builder.finish(t.trace);
        if outcome.is_err() {
            // Show the vertex that failed, as far as it goes.
            t.at = (last - t.base) as usize;
            let _ = columns.read(t, found, &mut vec![0.0; columns.len()]);
        }
        t.catch_up(&end);
        outcome?;
        limits::check_vertices(found, t.offset())?;
        vertices.far = is_far.then(|| far::read(t, &vertices)).flatten();
        Ok(vertices)
    }
}

/// Whether a number comes next, on the line of the one before.
fn stops_in_a_line(t: &Text<'_>) -> bool {
    let before = t.bytes[..t.at].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
    t.is_at_number() && !matches!(before, Some(b'\n' | b'\r'))
}

fn shortfall(start: &Text<'_>, builder: &Builder, count: u64, stop: u64) -> String {
    let (found, len) = (builder.found(), builder.columns.len());
    if count == UNCOUNTED {
        return format!("the numbers end in the middle of vertex {found}, which needs {len}");
    }
    let grid = builder.columns.nu.map(|nu| format!(" ({nu} × {})", count / u64::from(nu)));
    let mut cause = format!(
        "the header promises {count} vertices{}, but {}",
        grid.unwrap_or_default(),
        were_found(found)
    );
    if stop > builder.end() {
        cause += ", and part of another";
    }
    let on_line = if start.is_binary() { 0 } else { start.columns() };
    if (1..len).contains(&on_line) {
        cause +=
            &format!("; the keyword asks for {len} numbers each, and the first line has {on_line}");
    }
    cause
}

/// Reads the `count` vertices that a header promised.
pub(super) fn read(t: &mut Text<'_>, columns: Columns, count: u32) -> Result<Vertices> {
    limits::check_vertices(count.into(), t.offset())?;
    Attempt::new(t, columns, count.into()).commit(t)
}
