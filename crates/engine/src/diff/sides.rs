//! One difference, laid out to be looked at.

use glam::Vec2;
use hexcavate_core::{Dissection, Field, Result, Role, Span};
use hexcavate_document::{Bitmap, Compared, Kind, View};
use hexcavate_scene::{Layer, Material, Mesh, Model, Scene, Shading, Topology};
use hexcavate_vfs::File;
use serde::Serialize;
use ts_rs::TS;

use super::geometry::{Element, unmatched};
use super::{Detail, looks, pairing, view};
use crate::{Explorer, support};

/// Of what was removed, and of what was added.
const TINTS: [[u8; 3]; 2] = [[255, 70, 70], [40, 220, 110]];
/// On either side of the one that differs.
const NEIGHBOURS: u64 = 6;
const MOST_ROWS: usize = 300;
const ROW_BYTES: u64 = 8;

#[derive(Default)]
pub struct Sides {
    pub sights: [Option<Sight>; 2],
    pub rows: Vec<AlignedRow>,
}

pub enum Sight {
    /// With the faces that the other lacks tinted.
    Model(Box<Scene>),
    Picture(Bitmap),
}

/// One field, as each side has it.
#[derive(Debug, Serialize, TS)]
pub struct AlignedRow {
    pub label: String,
    pub cells: [Option<Cell>; 2],
    pub differs: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "AlignedCell")]
pub struct Cell {
    pub span: hexcavate_document::Span,
    pub hex: String,
    pub value: String,
}

impl Sides {
    pub async fn of(explorers: [&Explorer; 2], detail: &Detail) -> Result<Self> {
        let (mut sides, mut cells) = (Self::default(), [Vec::new(), Vec::new()]);
        for side in 0..2 {
            let Some(way) = &detail.ways[side] else { continue };
            let Ok(file) = explorers[side].open(way).await else { continue };
            if let Some(span) = detail.spans[side] {
                cells[side] = cells_around(&file, span.into())?;
            }
            let support = support(file.format);
            if support.compared == Compared::View || support.kind == Kind::Model {
                sides.sights[side] =
                    view(explorers[side], &file).await.ok().and_then(|it| sight(it, detail));
            }
        }
        if let [Some(Sight::Model(before)), Some(Sight::Model(after))] = &mut sides.sights {
            for (before, after) in before.models.iter_mut().zip(&mut after.models) {
                let [[removed, _], [added, _]] = unmatched([before, after]);
                tint(before, &removed, TINTS[0]);
                tint(after, &added, TINTS[1]);
            }
        }
        // Items may have moved in their list.
        let plain =
            |label: &str| String::from_iter(label.chars().filter(|it| !it.is_ascii_digit()));
        let keys = cells.each_ref().map(|all| Vec::from_iter(all.iter().map(|it| plain(&it.0))));
        for places in pairing::aligned([&keys[0], &keys[1]]) {
            let pair = [0, 1].map(|side| places[side].map(|it| cells[side][it].clone()));
            let label = pair.iter().rev().flatten().next().map_or(String::new(), |it| it.0.clone());
            let cells = pair.map(|it| it.map(|it| it.1));
            let [before, after] =
                cells.each_ref().map(|it| it.as_ref().map(|it| (&it.hex, &it.value)));
            sides.rows.push(AlignedRow { label, differs: before != after, cells });
        }
        Ok(sides)
    }
}

fn sight(view: View, detail: &Detail) -> Option<Sight> {
    match (view, &detail.picture) {
        (View::Scene(scene), Some((name, _))) => {
            let all = looks::stored_textures(scene.models.first()?);
            let frame = all.into_iter().find(|it| it.0.eq_ignore_ascii_case(name))?.1.frame;
            Some(Sight::Picture(Bitmap {
                width: frame.width,
                height: frame.height,
                rgba: frame.rgba.clone(),
            }))
        }
        (View::Scene(scene), None) => {
            let is_drawn = |it: &Model| !it.meshes.is_empty() || !it.plot.placements.is_empty();
            scene.models.iter().any(is_drawn).then_some(Sight::Model(scene))
        }
        (View::Pictures(all), picture) => {
            let (name, frame) = picture.clone().unwrap_or_default();
            let index = all.sequences.iter().position(|it| {
                picture.is_none() || all.is_still || it.name.eq_ignore_ascii_case(&name)
            })?;
            let bitmap = (all.decode)(index).ok()?.into_iter().nth(frame)?.bitmap;
            (!bitmap.rgba.is_empty()).then_some(Sight::Picture(bitmap))
        }
        _ => None,
    }
}

fn tint(model: &mut Model, elements: &[Element], colour: [u8; 3]) {
    let mut lit =
        Mesh::new(Some(model.materials.len() as u32), Layer::Surface, Topology::Triangles);
    for &Element { mesh, index, .. } in elements {
        let mesh = &model.meshes[mesh];
        if mesh.topology != Topology::Triangles {
            continue;
        }
        for (vertex, uv) in
            mesh.indices.as_chunks::<3>().0[index].into_iter().zip([Vec2::ZERO, Vec2::X, Vec2::Y])
        {
            lit.indices.push(lit.positions.len() as u32);
            lit.positions.push(mesh.positions[vertex as usize]);
            lit.normals.push(mesh.normals.get(vertex as usize).copied().unwrap_or_default());
            lit.bindings.push(mesh.bindings[vertex as usize]);
            lit.sources.push(Mesh::NO_SOURCE);
            lit.uvs[0].push(uv);
        }
        lit.faces.push(mesh.faces[index]);
        lit.edges.push(7);
    }
    model.materials.push(Material {
        translucent: true,
        ..Material::new("changed".into(), Shading::Outlined(colour))
    });
    model.meshes.push(lit);
}

fn cell(file: &File, span: Span, value: String) -> Result<Cell> {
    let bytes = file.contents.read(Span::new(span.start, span.len.min(ROW_BYTES)))?;
    let digits = Vec::from_iter(bytes.iter().map(|it| format!("{it:02x}"))).join(" ");
    Ok(Cell {
        span: span.into(), hex: digits + if span.len > ROW_BYTES { "…" } else { "" }, value
    })
}

/// The fields in and round `span`, each with its label. Where there are none, rows of bytes.
fn cells_around(file: &File, span: Span) -> Result<Vec<(String, Cell)>> {
    let dissection = file.layers()[0].dissect();
    let way = dissection.locate(span);
    let Some(((place, own), above)) =
        way.split_last().filter(|it| it.0.1.role != Role::Bulk || it.0.1.span.len <= ROW_BYTES)
    else {
        let origin = way.last().map_or(Span::new(0, file.contents.size()), |it| it.1.span);
        let middle = span.start.saturating_sub(origin.start) / ROW_BYTES;
        let rows = (middle.saturating_sub(NEIGHBOURS)..=middle + NEIGHBOURS)
            .map(|it| it * ROW_BYTES)
            .filter(|&it| it < origin.len);
        let row = |at: u64| {
            Ok((
                format!("+{at}"),
                cell(
                    file,
                    Span::new(origin.start + at, ROW_BYTES.min(origin.len - at)),
                    String::new(),
                )?,
            ))
        };
        return rows.map(row).collect();
    };
    let fields = match own.role == Role::Group && own.span.len > 4 * ROW_BYTES {
        true => dissection.children(own, 0..MOST_ROWS as u64),
        false => dissection.fields_in(
            above.last().map(|it| &it.1),
            place.saturating_sub(NEIGHBOURS)..place + NEIGHBOURS + 1,
        ),
    };
    let mut leaves = Vec::new();
    fields.into_iter().for_each(|it| gather(&dissection, "", it, &mut leaves));
    let value = |it: &Field| {
        [Some(it.value.to_string()), it.meaning.clone()]
            .into_iter()
            .flatten()
            .filter(|it| !it.is_empty())
            .collect::<Vec<_>>()
            .join(" · ")
    };
    leaves
        .into_iter()
        .map(|(label, it)| Ok((label, cell(file, it.own_span(), value(&it))?)))
        .collect()
}

fn gather(dissection: &Dissection, way: &str, field: Field, leaves: &mut Vec<(String, Field)>) {
    let label = hexcavate_vfs::join(way, &field.label());
    match dissection.child_count(&field) {
        _ if leaves.len() >= MOST_ROWS => {}
        1..=32 if field.span.len > ROW_BYTES || field.meaning.is_none() => {
            let way = if crate::fields::is_array(&field) { way } else { &label };
            dissection
                .children(&field, 0..32)
                .into_iter()
                .for_each(|it| gather(dissection, way, it, leaves));
        }
        _ => leaves.push((label, field)),
    }
}
