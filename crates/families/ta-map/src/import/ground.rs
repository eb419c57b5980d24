//! The heights as meshes, with the picture draped over them.

use glam::{Vec2, Vec3};
use hexcavate_core::ta::Map;

use super::{CELL, GROUND, Tiles, add_face, add_material, add_wall, corner_height, join_quad};
use hexcavate_scene::{Face, Material, Mesh, Model, Sampler, Shading};

/// Cells along a chunk. With the oblique shift and a margin, its picture fits in the 2,048 pixels
/// that every WebGL2 device allows.
const CHUNK: u32 = 112;
const MOST_QUADS: u32 = 1_500_000;
const EARTH: [u8; 3] = [104, 86, 68];
const TILE: f32 = Map::TILE as f32;

pub(super) fn add(model: &mut Model, map: &Map, tiles: &Tiles, notes: &mut Vec<String>) {
    let fits = |step: &u32| map.width.div_ceil(*step) * map.height.div_ceil(*step) <= MOST_QUADS;
    let step = [1, 2, 4, 8].into_iter().find(fits).unwrap_or(16);
    if step > 1 {
        notes.push(format!("This map is so large that one cell in {step} is drawn, each way."));
    }
    if let Some(reduction) = tiles.reduction().filter(|&it| it > 1) {
        let [width, height] = [map.width, map.height].map(|cells| cells * Map::CELL);
        notes.push(format!(
            "The ground's picture has {width}×{height} pixels, and is shown at 1/{reduction} scale."
        ));
    }
    let chunks = |cells: u32| {
        (0..cells).step_by(CHUNK as usize).map(move |first| {
            let end = cells.min(first + CHUNK);
            (first..end).step_by(step as usize).chain([end]).collect::<Vec<_>>()
        })
    };
    for rows in chunks(map.height) {
        for columns in chunks(map.width) {
            add_chunk(model, map, tiles, &columns, &rows);
        }
    }
    add_walls(model, map, step);
}

/// From the edges down to height 0, so that the ground reads as solid from any side.
fn add_walls(model: &mut Model, map: &Map, step: u32) {
    let earth = Shading::Basic { colour: EARTH, texture: None };
    let mut mesh = add_material(model, Material::new("edge".into(), earth));
    let lines = |cells: u32| (0..cells).step_by(step as usize).chain([cells]);
    let (east, south) = (map.width, map.height);
    let top =
        |[x, z]: [u32; 2]| Vec3::new(CELL * x as f32, corner_height(map, x, z), CELL * z as f32);
    // Each runs from left to right as seen from outside, unless it is marked as backwards.
    let sides: [(Vec<_>, bool); 4] = [
        (lines(east).map(|x| [x, south]).collect(), false),
        (lines(south).map(|z| [0, z]).collect(), false),
        (lines(east).map(|x| [x, 0]).collect(), true),
        (lines(south).map(|z| [east, z]).collect(), true),
    ];
    for (corners, is_backwards) in sides {
        for pair in corners.windows(2) {
            let cell = pair[0][1].min(south - 1) * east + pair[0][0].min(east - 1);
            let face = add_face(model, map.cell_span(cell).into(), GROUND, cell);
            let [left, right] = [is_backwards, !is_backwards].map(|it| top(pair[usize::from(it)]));
            add_wall(&mut mesh, left, right, face);
        }
    }
    model.meshes.push(mesh);
}

/// The picture is painted in the game's oblique view, which lifts a point by half its height.
fn pixel_of(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z - point.y / 2.)
}

/// `columns` and `rows` are the grid lines that have vertices.
fn add_chunk(model: &mut Model, map: &Map, tiles: &Tiles, columns: &[u32], rows: &[u32]) {
    let corners = || rows.iter().flat_map(|&z| columns.iter().map(move |&x| (x, z)));
    let height = |x, z| corner_height(map, x, z);
    let positions: Vec<_> =
        corners().map(|(x, z)| Vec3::new(CELL * x as f32, height(x, z), CELL * z as f32)).collect();
    let normals = corners().map(|(x, z)| {
        let east = height(x.saturating_sub(1), z) - height(x + 1, z);
        let south = height(x, z.saturating_sub(1)) - height(x, z + 1);
        Vec3::new(east, 2. * CELL, south).normalize()
    });

    // A tile's margin keeps filtering from showing where chunks meet.
    let places = Vec2::new((map.width / 2) as f32, (map.height / 2) as f32);
    let place_of = |point: Vec3| (pixel_of(point) / TILE).floor().clamp(Vec2::ZERO, places - 1.);
    let used = || positions.iter().map(|&point| place_of(point));
    let first = (used().fold(places, Vec2::min) - 1.).max(Vec2::ZERO);
    let end = (used().fold(Vec2::ZERO, Vec2::max) + 2.).min(places);
    let frame = tiles.picture(map, first.x as u32..end.x as u32, first.y as u32..end.y as u32);

    let name = format!("cells from {}, {}", columns[0], rows[0]);
    let texture = Some(model.add_texture(&name, vec![frame], Sampler::default()));
    let material = Material::new(name, Shading::Basic { colour: [255; 3], texture });
    let uv = |&point: &Vec3| (pixel_of(point) / TILE - first) / (end - first);
    let mut mesh = add_material(model, material);
    mesh.uvs[0] = positions.iter().map(uv).collect();
    mesh.normals = normals.collect();
    mesh.bindings = vec![0; positions.len()];
    mesh.sources = vec![Mesh::NO_SOURCE; positions.len()];
    let across = columns.len() as u32;
    for (row, &z) in (0..).zip(&rows[..rows.len() - 1]) {
        for (column, &x) in (0..).zip(&columns[..columns.len() - 1]) {
            let (cell, corner) = (z * map.width + x, row * across + column);
            let quad = [corner, corner + across, corner + across + 1, corner + 1];
            let place = place_of(positions[corner as usize].midpoint(positions[quad[2] as usize]));
            join_quad(&mut mesh, quad, model.faces.len() as u32);
            model.faces.push(Face {
                record: map.cell_span(cell).into(),
                detail: map.tile_span(place.y as u32 * (map.width / 2) + place.x as u32).into(),
                node: GROUND,
                number: cell,
            });
        }
    }
    model.meshes.push(Mesh { positions, ..mesh });
}
