//! MESH, in memory or a window at a time.

use super::text::{Numbers, Text};
use super::vertex_list::{Attempt, Builder, Columns};
use super::{Context, Keyword, Kind};
use crate::oogl::{Document, Geometry, Mesh, Object};
use crate::read::{Input, Trace};
use crate::{Result, SortOnKey, Span, Value, limits};

const LONGEST_SIDE: u32 = 9_999_999;

struct Header {
    mesh: Mesh,
    /// As the keyword has it, with three texture values.
    columns: Columns,
    count: u64,
    may_lack_normals: bool,
}

impl Header {
    fn read(t: &mut Text<'_>, cx: &mut Context, keyword: &Keyword<'_>) -> Result<Self> {
        keyword.take(t)?;
        let mut columns = Columns::lettered(keyword, keyword.position(t)?);
        columns.texture = if keyword.has_texture() { 3 } else { 0 };
        let is_height_field = keyword.has(b'Z');
        if is_height_field {
            columns.position = 1;
        }
        let is_binary = t.binary_header()?;
        if is_binary && keyword.suffix.is_empty() && is_little_endian(t, columns.len()) {
            cx.warn_of_byte_order(t);
        }
        let [colour, back_colour] = keyword.whole_colours(t)?;
        let start = t.offset();
        let (nu, nv) = (t.within("Nu", 1..=LONGEST_SIDE)?, t.within("Nv", 1..=LONGEST_SIDE)?);
        let count = u64::from(nu) * u64::from(nv);
        limits::check_vertices(count, start)?;
        columns.nu = Some(nu);
        let mesh = Mesh {
            keyword: keyword.text(),
            is_binary,
            nu,
            nv,
            wraps_u: keyword.has(b'u'),
            wraps_v: keyword.has(b'v'),
            is_height_field,
            colour,
            back_colour,
            ..Mesh::default()
        };
        Ok(Self { mesh, columns, count, may_lack_normals: keyword.has(b'n') && keyword.has(b'N') })
    }

    /// What a vertex may hold, likeliest first. Text may have two texture values or three, and
    /// Geomview itself reads no normals in N dimensions. Only one reading can use every number.
    fn readings(&self, t: &Text<'_>) -> Vec<Columns> {
        let mut readings = vec![self.columns];
        if t.is_binary() {
            return readings;
        }
        if self.columns.texture > 0 {
            readings.push(Columns { texture: 2, ..self.columns });
        }
        if self.may_lack_normals {
            readings.extend(
                readings.clone().iter().map(|&columns| Columns { has_normal: false, ..columns }),
            );
        }
        if readings.len() > 1 {
            let on_line = t.columns();
            readings.sort_on_key(|reading| reading.len() != on_line);
        }
        readings
    }
}

/// Whether the sizes only make sense, and then exactly, with their low byte first.
fn is_little_endian(t: &Text<'_>, numbers: usize) -> bool {
    let end = |encoding| {
        let mut t = t.quiet();
        t.numbers = encoding;
        let mut side = || t.within("", 1..=LONGEST_SIDE).map(u64::from).ok();
        let size = (side()? * side()?).checked_mul(4 * numbers as u64)?;
        t.bulk("", usize::try_from(size).ok().filter(|&size| size <= t.rest().len())?);
        t.resume_text();
        Some(t)
    };
    end(Numbers::BigEndian).is_none()
        && end(Numbers::LittleEndian).is_some_and(|t| t.is_at_end_of_object())
}

/// Where each vertex has a line, with more numbers than any reading wants.
fn with_spare_columns(
    t: &Text<'_>,
    cx: &mut Context,
    readings: &[Columns],
    count: u64,
) -> Option<Vec<Columns>> {
    let on_line = if t.is_binary() || count < 2 { 0 } else { t.columns() };
    let widest = *readings.iter().max_by_key(|columns| columns.len())?;
    let spare =
        on_line.checked_sub(widest.len()).filter(|&count| count > 0 && widest.position > 1)?;
    t.has_lines(count, on_line).then_some(())?;
    cx.warn(t.offset(), || {
        format!(
            "vertices have {on_line} numbers, {spare} more than the keyword says, which are unused"
        )
    });
    Some(vec![Columns { spare, ..widest }])
}

pub(super) fn read(t: &mut Text<'_>, cx: &mut Context, keyword: &Keyword<'_>) -> Result<Geometry> {
    let header = Header::read(t, cx, keyword)?;
    let readings = header.readings(t);
    let readings = with_spare_columns(t, cx, &readings, header.count).unwrap_or(readings);
    let mut attempts =
        readings.iter().map(|&columns| (columns, Attempt::new(t, columns, header.count)));
    let attempt = match attempts.find(|(_, attempt)| readings.len() == 1 || attempt.is_exact()) {
        Some((columns, attempt)) => {
            let (len, first) = (columns.len(), readings[0].len());
            if len < first && t.columns() == first {
                cx.warn(t.offset(), || {
                    format!(
                        "the numbers are just enough for {len} to a vertex, and are read so, \
                         but this line has {first}: the file may be cut short"
                    )
                });
            }
            attempt
        }
        None => {
            let ends_by_line = readings[0].texture > 0;
            let texture = readings[0].texture.min(2);
            Attempt::new(t, Columns { texture, ends_by_line, ..readings[0] }, header.count)
        }
    };
    let vertices = attempt.commit(t)?;
    Ok(Geometry::Mesh(Box::new(Mesh { vertices, ..header.mesh })))
}

/// Reads a large file that is one bare MESH through a small buffer, which is quicker than holding
/// it whole. `None` leaves the file, with anything else or anything wrong, to [`read`].
pub(super) fn stream(input: Input<'_>) -> Result<Option<Document>> {
    const WINDOW: usize = 256 << 10;
    let size = input.source.size();
    if input.source.as_bytes().is_some()
        || !(2 * WINDOW as u64..=limits::FILE_BYTES).contains(&size)
    {
        return Ok(None);
    }
    let head = input.source.read(Span::new(0, 16 << 10))?;
    let mut t = Text::start(&head, Trace::OFF);
    let (start, mut cx) = (t.offset(), Context::default());
    let Some(keyword) = Keyword::find(t.word()).filter(|keyword| keyword.kind == Kind::Mesh) else {
        return Ok(None);
    };
    let Some(header) = Header::read(&mut t, &mut cx, &keyword).ok().filter(|_| t.peek().is_some())
    else {
        return Ok(None);
    };
    if !cx.warnings.is_empty() {
        return Ok(None);
    }
    let (columns, encoding, count) = (header.readings(&t)[0], t.numbers, header.count);
    let mut builder = Builder::new(columns, encoding, t.offset(), count, size - t.offset());
    let mut buffer = vec![0; WINDOW];
    while builder.found() < count {
        let (at, before) = (builder.end(), builder.found());
        let window = &mut buffer[..(size - at).min(WINDOW as u64) as usize];
        input.source.read_at(at, window)?;
        let mut t = Text::new(window, at, Trace::OFF);
        t.numbers = encoding;
        // The window may end inside a number. A true fault is met again at the next one's start.
        let _ = builder.extend(&mut t, count, at + (window.len() as u64) < size);
        if builder.found() == before {
            return Ok(None);
        }
    }
    if builder.is_far() {
        return Ok(None);
    }
    let end = builder.end();
    let tail = input.source.read(Span::new(end, 64))?;
    if end + (tail.len() as u64) < size || !tail.trim_ascii().is_empty() {
        return Ok(None);
    }

    let vertices = Text::start(&head, input.trace).group("object", |t| {
        Header::read(t, &mut cx, &keyword)?;
        let vertices = builder.finish(input.trace);
        Text::new(&tail, end, input.trace).resume_text();
        Ok(vertices)
    })?;
    input.trace.amend(|field| field.value = Value::Text(header.mesh.keyword.clone()));
    let geometry = Geometry::Mesh(Box::new(Mesh { vertices, ..header.mesh }));
    let root = Object::new(Span::between(start, size), geometry);
    Ok(Some(Document { root, ..Document::default() }))
}
