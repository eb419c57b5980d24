//! Stages of a few flat panels. The renderer's tests use it too.

use glam::{Vec3, vec3};
use hexcavate_core::tp::Chunks;
use hexcavate_j3d::Bundle;
use hexcavate_samples::j3d::{Material, Model, Primitive, Vertex};
use hexcavate_samples::tp::{Actor, LightingSet, Palette, Room, Stage};
use hexcavate_scene::Scene;
use hexcavate_tp::{self as tp, Layout, Plan, Presets};

use crate::support::options;

/// One room, whose camera starts at the origin and looks down -Z.
pub fn stage(palette: Palette, models: &[(&str, Model)]) -> Stage {
    let mut room = Room { files: files(models), ..Room::default() };
    room.chunks.add("PLYR", Actor::new("Link", vec3(0., -170., 0.), 180.));
    let lighting = vec![LightingSet(vec![[palette; 6]])];
    Stage { lighting, rooms: vec![room], ..Stage::field("F_TEST") }
}

pub fn files(models: &[(&str, Model)]) -> Vec<(String, Vec<u8>)> {
    models.iter().map(|(stem, model)| (format!("{stem}.bmd"), model.to_bytes())).collect()
}

/// Squares that face +Z, each with its material, centre and half-width. Every UV is (0.5, 0.5).
pub fn panels(squares: impl IntoIterator<Item = (Material, Vec3, f32)>) -> Model {
    let mut model = Model::rigid("panels");
    for (material, centre, half) in squares {
        let vertices = [(-1., 1.), (1., 1.), (1., -1.), (-1., -1.)].map(|(x, y)| {
            Vertex::at(centre + vec3(x, y, 0.) * half).normal(Vec3::Z).uv([0.5, 0.5])
        });
        model.add(
            0,
            material,
            vec![Primitive { opcode: Primitive::QUADS, vertices: vertices.into() }],
        );
    }
    model
}

fn bundle(folder: &str, files: &[(String, Vec<u8>)]) -> Bundle {
    Bundle(files.iter().map(|it| (format!("{folder}/{}", it.0), it.1.clone())).collect())
}

/// A room's files lie under its number, as in `0/room.dzr`, and the stage's under `stage`.
pub fn plan(stage: &Stage, presets: Presets, query: &str) -> Plan {
    let layout = |path, bytes: Vec<u8>| Layout { path, chunks: Chunks::parse(&bytes).unwrap() };
    let rooms = stage.rooms.iter().map(|room| tp::Room {
        number: room.number,
        layout: layout(format!("{}/room.dzr", room.number), room.dzr()),
    });
    Plan {
        name: stage.name.clone(),
        shared: bundle("stage", &stage.files),
        layout: layout("stage/stage.dzs".into(), stage.dzs()),
        rooms: rooms.collect(),
        presets,
        options: options(query),
    }
}

/// The backdrop, each room, and the actors.
pub fn parts(stage: &Stage, presets: Presets, query: &str) -> Vec<Scene> {
    let plan = plan(stage, presets, query);
    let rooms = plan.rooms.iter().zip(&stage.rooms).map(|(planned, room)| {
        plan.room(planned, &bundle(&room.number.to_string(), &room.files), &None, 0)
    });
    let parts = [plan.backdrop()].into_iter().chain(rooms).chain([plan.actors_part(&None, 0)]);
    parts.inspect(|part| assert_eq!(part.warnings, [""; 0])).map(|part| part.scene).collect()
}
