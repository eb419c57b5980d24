//! Stages of a few flat panels. The renderer's tests use it too.

use glam::{Vec3, vec3};
use hexcavate_core::tp::Chunks;
use hexcavate_j3d::Bundle;
use hexcavate_levels::Part;
use hexcavate_levels::dzs::{self, Layout, Objects};
use hexcavate_samples::collision::{Attributes, Face, kcl, plc};
use hexcavate_samples::j3d::{Material, Model, Primitive, Vertex};
use hexcavate_samples::tp::{Actor, LightingSet, Palette, Room, Stage};
use hexcavate_scene::Scene;
use hexcavate_tp::{Plan, Presets};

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
    let rooms = stage.rooms.iter().map(|room| dzs::Room {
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
    let parts = build(stage, plan(stage, presets, query), &None).into_iter();
    parts.inspect(|part| assert_eq!(part.warnings, [""; 0])).map(|part| part.scene).collect()
}

fn build(stage: &Stage, plan: Plan, objects: &Objects) -> Vec<Part> {
    let rooms = plan.shown().into_iter().map(|planned| {
        let room = stage.rooms.iter().find(|room| room.number == planned.number).unwrap();
        plan.room(planned, &bundle(&room.number.to_string(), &room.files), objects, 0)
    });
    [plan.backdrop()]
        .into_iter()
        .chain(rooms)
        .chain([plan.actors_part(objects, Vec::new(), 0)])
        .collect()
}

/// An archive of `res/Object`: its name and its files.
pub type Object<'a> = (&'a str, Vec<(String, Vec<u8>)>);

/// All its parts, and their warnings.
pub fn whole(stage: &Stage, objects: &[Object<'_>], query: &str) -> (Scene, Vec<String>) {
    let objects = objects.iter().map(|(name, files)| (name.to_string(), bundle(name, files)));
    let mut parts =
        build(stage, plan(stage, Presets::default(), query), &Some(objects.collect())).into_iter();
    let Part { mut scene, mut warnings, .. } = parts.next().unwrap();
    for part in parts {
        scene.append(part.scene);
        warnings.extend(part.warnings);
    }
    (scene, warnings)
}

/// A level square, which faces up.
pub fn floor(centre: Vec3, half: f32, attributes: u16) -> [Face; 2] {
    let [a, b, c, d] =
        [(-1., -1.), (-1., 1.), (1., 1.), (1., -1.)].map(|(x, z)| centre + vec3(x, 0., z) * half);
    [([a, b, c], attributes), ([a, c, d], attributes)]
}

/// An upright square, which faces +Z.
pub fn wall(centre: Vec3, half: f32, attributes: u16) -> [Face; 2] {
    let [a, b, c, d] =
        [(-1., 1.), (-1., -1.), (1., -1.), (1., 1.)].map(|(x, y)| centre + vec3(x, y, 0.) * half);
    [([a, b, c], attributes), ([a, c, d], attributes)]
}

/// Attributes 0 are plain, 1 water and 2 a ladder.
pub fn collision(squares: &[[Face; 2]]) -> [(String, Vec<u8>); 2] {
    let plain = Attributes::default();
    let water = Attributes { is_liquid: true, material: 7, ..plain };
    let table = plc(&[plain, water, Attributes { wall: 4, ..plain }]);
    [("room.kcl".into(), kcl(squares.as_flattened())), ("room.plc".into(), table)]
}
