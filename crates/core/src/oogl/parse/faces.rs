//! Lists of vertex indices, each with a colour after it.

use super::text::{RGBA, Text};
use crate::oogl::{FaceColour, Faces};
use crate::text::listed;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Off,
    /// Meshview's, with a colour for each side.
    TwoSided,
    /// BINARY with no count of colour numbers.
    Bare,
    Skel,
    /// A polytope's cells, whose indices are of faces.
    Cell,
}

/// Reads `count` lists of indices that are under `targets`.
pub(super) fn read(t: &mut Text<'_>, style: Style, count: u32, targets: u32) -> Result<Faces> {
    let name = match style {
        Style::Skel => "polylines",
        Style::Cell => "cells",
        _ => "faces",
    };
    let (start, mut faces) = (t.offset(), Faces::default());
    let room = (count as usize).min(t.rest().len() / 4);
    faces.ends.reserve_exact(room);
    faces.places.starts.reserve_exact(room);
    t.counted(name, count, &mut faces, move |t, faces| {
        t.group(name, |t| face(t, style, targets, faces))?;
        let corners = || faces.corners(faces.len() - 1).iter().take(16);
        t.trace.amend(|field| field.meaning = Some(listed(corners())));
        Ok(())
    })?;
    faces.places.whole = t.since(start);
    for colours in [&mut faces.colours, &mut faces.back_colours] {
        if !colours.is_empty() {
            colours.resize(count as usize, FaceColour::None);
        }
    }
    Ok(faces)
}

fn face(t: &mut Text<'_>, style: Style, targets: u32, faces: &mut Faces) -> Result<()> {
    faces.places.starts.push(t.offset() as u32);
    for _ in 0..t.within("corner count", 1..=i32::MAX as u32)? {
        let (start, index) = (t.offset(), t.integer("index")?);
        if !(0..targets.into()).contains(&index) {
            let what = if style == Style::Cell { "faces" } else { "vertices" };
            let cause =
                format!("index {index} is not one of the {targets} {what}, which count from 0");
            return Err(Error::malformed(start, cause));
        }
        faces.indices.push(index as u32);
    }
    if style != Style::Bare && (t.is_binary() || t.line_has_number()) {
        let (mut values, start) = ([0.0; 8], t.offset());
        let most = if style == Style::TwoSided { 8 } else { 4 };
        let len = colour_numbers(t, &mut values[..most])?;
        if style == Style::Skel && (1..3).contains(&len) {
            bail!(malformed, start, "a colour needs 3 or 4 numbers, not {len}");
        }
        let (front, back) = values[..len].split_at(if len > 4 { len / 2 } else { len });
        for (colours, values) in [(&mut faces.colours, front), (&mut faces.back_colours, back)] {
            if !values.is_empty() {
                colours.resize(faces.ends.len(), FaceColour::None);
                colours.push(colour(values, style));
            }
        }
    }
    faces.ends.push(faces.indices.len() as u32);
    Ok(())
}

fn colour_numbers(t: &mut Text<'_>, values: &mut [f32]) -> Result<usize> {
    let len = match t.is_binary() {
        true => t.within("colour count", 0..=values.len() as u32)? as usize,
        false => t.quiet().skip_line(values.len() + 1).max(1),
    };
    let Some(values) = values.get_mut(..len) else {
        return Err(t.fault(
            "more numbers follow the indices than a colour has: put each face on a line of its own",
        ));
    };
    let labels: &[&str] = match len {
        1 => &["colour map index"],
        6 => &["red", "green", "blue", "back red", "back green", "back blue"],
        8 => {
            &["red", "green", "blue", "alpha", "back red", "back green", "back blue", "back alpha"]
        }
        _ => &RGBA,
    };
    t.fill("colour", labels, values)?;
    if !t.is_binary() && t.line_has_number() {
        // The count of columns stopped at something that is not a number.
        return Err(t.not_a_number("the colour"));
    }
    Ok(len)
}

fn colour(values: &[f32], style: Style) -> FaceColour {
    let is_skel = style == Style::Skel;
    let scale = if !is_skel && values.iter().any(|&value| value > 1.0) { 255.0 } else { 1.0 };
    let alpha = if is_skel { 1.0 } else { 170.0 / 255.0 };
    match *values {
        [index] => FaceColour::Indexed(u8::try_from(index as i32).unwrap_or(0)),
        [r, g] => FaceColour::Rgba([r / scale, g / scale, g / scale, alpha]),
        [r, g, b] => FaceColour::Rgba([r / scale, g / scale, b / scale, alpha]),
        [r, g, b, a] => FaceColour::Rgba([r, g, b, a].map(|value| value / scale)),
        _ => FaceColour::None,
    }
}
