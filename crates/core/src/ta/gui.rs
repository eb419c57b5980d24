//! Kingdoms' screens: controls between blank lines, each followed by its children.

use crate::read::Reader;
use crate::{Error, Result, Span, TextEncoding, limits};

/// A `.gui` file of Kingdoms. Those of Total Annihilation are [`Tdf`](super::Tdf).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Gui {
    /// Each after its parent.
    pub controls: Vec<Control>,
    /// What stopped the reading.
    pub fault: Option<Error>,
}

/// A button, a label or the like.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Control {
    /// What the game's code calls it.
    pub name: String,
    /// Its left, top, width and height.
    pub rectangle: [i32; 4],
    /// The GAF files that it is drawn from.
    pub pictures: Vec<String>,
    /// An index into the controls.
    pub parent: Option<u32>,
    /// Its lines.
    pub span: Span,
}

impl Gui {
    /// Reads as far as it can.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut own = Self::default();
        own.fault = own.fill(&mut Reader::new(bytes)).err();
        own
    }

    pub(crate) fn dissect(r: &mut Reader<'_>) -> Result<()> {
        Self::default().fill(r)
    }

    fn fill(&mut self, r: &mut Reader<'_>) -> Result<()> {
        // Each control that still awaits children, and how many.
        let mut open: Vec<(u32, u64)> = Vec::new();
        while !r.rest().trim_ascii().is_empty() {
            let (mut control, children) = r.record("control", read_control)?;
            r.trace.title(Some(self.controls.len()), &control.name);
            control.parent = open.last_mut().map(|(parent, left)| {
                *left -= 1;
                *parent
            });
            open.pop_if(|it| it.1 == 0);
            open.extend((children > 0).then_some((self.controls.len() as u32, children)));
            limits::check_depth(open.len(), control.span.start, "controls")?;
            self.controls.push(control);
        }
        r.remainder("blank")
    }
}

fn read_control(r: &mut Reader<'_>) -> Result<(Control, u64)> {
    let (start, mut lines) = (r.offset(), Vec::<String>::new());
    let mut placed = None;
    while !r.rest().is_empty() {
        let len = memchr::memchr(b'\n', r.rest()).map_or(r.rest().len(), |end| end + 1);
        let line = TextEncoding::WINDOWS_1252.decode(&r.rest()[..len]).trim().to_owned();
        let numbers: Vec<i32> = line.split(' ').map_while(|it| it.parse().ok()).collect();
        let name = match (placed, &numbers[..]) {
            (None, &[2, left, top, width, height, _, _, _, _]) => {
                placed = Some((lines.len(), [left, top, width, height]));
                "rectangle"
            }
            (Some((at, _)), _) => {
                *["colour", "cursor", "font", "name"].get(lines.len() - at - 1).unwrap_or(&"line")
            }
            _ => "line",
        };
        r.rendered(name, len, |_| line.clone())?;
        r.trace.amend(|field| field.encoding = crate::Encoding::Token(TextEncoding::WINDOWS_1252));
        if line.is_empty() && placed.is_some() {
            break;
        }
        lines.push(line);
    }
    let found = placed.and_then(|(at, rectangle)| {
        // A string follows its length.
        let (len, rest) = lines.get(at + 4)?.split_once(' ')?;
        let name = rest.chars().take(len.parse().ok()?).collect();
        Some((name, rectangle, lines.last()?.parse().ok()?, at))
    });
    let Some((name, rectangle, children, at)) = found else {
        // The layout is known from few files, so this one may be sound.
        bail!(
            unsupported,
            start,
            "this control lacks its rectangle, its name or its count of children"
        );
    };
    let words = lines[at + 5..].iter().flat_map(|line| line.split(' '));
    let mut pictures = Vec::from_iter(words.filter(|it| it.ends_with(".gaf")).map(String::from));
    pictures.dedup();
    Ok((Control { name, rectangle, pictures, parent: None, span: r.since(start) }, children))
}

/// It begins with lines of numbers, one of them a rectangle's, where a TDF would have a bracket.
pub(crate) fn sniff(head: &[u8]) -> bool {
    let lines = head.split(|&it| it == b'\n').map(<[u8]>::trim_ascii);
    let mut numbers = lines.take_while(|line| line.iter().all(|it| b"0123456789 -".contains(it)));
    numbers.any(|line| line.starts_with(b"2 ") && line.split(|&it| it == b' ').count() == 9)
}
