//! Double Dash: BOL and BCO.

use glam::{Vec3, vec3};

use super::{Files, YARD, ground, post, sky, under, yard};
use crate::j3d::out::{Out, Pool};

/// Everything in it faces +z.
#[derive(Default)]
pub struct Bol {
    /// One stretch.
    pub enemy_points: Vec<Vec3>,
    /// One group, which follows itself.
    pub checkpoints: Vec<[Vec3; 2]>,
    pub routes: Vec<Vec<Vec3>>,
    /// Each has an id.
    pub objects: Vec<(u16, Vec3)>,
    pub start: Vec3,
    pub areas: Vec<Vec3>,
    pub cameras: Vec<Vec3>,
    pub respawns: Vec<Vec3>,
}

const FORWARD_AND_UP: [i16; 6] = [0, 0, 10_000, 0, 10_000, 0];

fn placement(out: &mut Out, position: Vec3) -> &mut Out {
    out.f32s(position.as_ref()).f32s(&[1.; 3]).i16s(&FORWARD_AND_UP)
}

impl Bol {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Out(b"0015".into());
        out.bytes(&[0, 90, 90, 90, 255, 255, 255, 255]).f32s(&[0., 1000., 1000.]).bytes(&[3, 0x22]);
        out.u16(self.enemy_points.len()).u16(1).u16(self.objects.len()).u16(self.areas.len());
        out.u16(self.cameras.len()).u16(self.routes.len()).u16(self.respawns.len());
        out.bytes(&[0, 200, 210, 220]).f32s(&[8000., 90_000.]).bytes(&[0; 7]);
        let sections = out.bytes(&[1, 1, 0, 0]).bytes(&[0; 5]).offsets(11);
        let section = |out: &mut Out, place: usize| _ = out.table(sections + 4 * place, 1);
        section(out.bytes(&[0; 12]), 0);
        for (place, point) in self.enemy_points.iter().enumerate() {
            let is_end = place == 0 || place + 1 == self.enemy_points.len();
            out.f32s(point.as_ref()).i16s(&[0, if is_end { 0 } else { -1 }]).f32s(&[500.]);
            out.bytes(&[0; 12]);
        }
        section(&mut out, 1);
        out.u16(self.checkpoints.len()).i16s(&[0, 0, -1, -1, -1, 0, -1, -1, -1]);
        for [left, right] in &self.checkpoints {
            out.f32s(left.as_ref()).f32s(right.as_ref()).u32(0);
        }
        section(&mut out, 2);
        self.routes.iter().fold(0, |first, route| {
            out.u16(route.len()).u16(first).bytes(&[0; 12]);
            first + route.len()
        });
        section(&mut out, 3);
        for point in self.routes.iter().flatten() {
            out.f32s(point.as_ref()).bytes(&[0; 20]);
        }
        section(&mut out, 4);
        for &(id, position) in &self.objects {
            placement(&mut out, position).u16(id.into()).i16s(&[-1, 0, 0]);
            out.bytes(&[0xff, 3, 1, 0]).i16s(&[0; 8]);
        }
        section(&mut out, 5);
        placement(&mut out, self.start).bytes(&[0, 0xff, 0, 0]);
        section(&mut out, 6);
        for &position in &self.areas {
            placement(&mut out, position).bytes(&[0, 0, 0xff, 0xff]).bytes(&[0; 16]);
        }
        section(&mut out, 7);
        for position in &self.cameras {
            out.f32s(position.as_ref()).i16s(&FORWARD_AND_UP).f32s(&[0.; 6]);
            out.i16s(&[0, 45, 60, 1, 0, 0, -1, 0, 45, -1]).bytes(b"null");
        }
        section(&mut out, 8);
        for (id, position) in self.respawns.iter().enumerate() {
            out.f32s(position.as_ref()).i16s(&FORWARD_AND_UP).u16(id).i16s(&[0, -1, -1]);
        }
        section(&mut out, 9);
        section(&mut out, 10);
        out.0
    }
}

/// Each triangle has a type. The grid is one cell, as wide as the yard.
pub fn bco(triangles: &[([Vec3; 3], u8)]) -> Vec<u8> {
    let (mut out, mut vertices) = (Out(b"0003".into()), Pool::default());
    let [corner, side] = [-YARD, 2. * YARD].map(|it| [(it as i32).to_be_bytes(); 2]);
    out.u16(1).u16(1).bytes(corner.as_flattened()).bytes(side.as_flattened());
    let tables = out.u16(triangles.len()).u16(0).offsets(4);
    out.bytes(&[triangles.len() as u8, 0]).u16(0).u32(0);
    out.table(tables, 1).counting(triangles.len()).table(tables + 4, 4);
    for &([a, b, c], kind) in triangles {
        for corner in [a, b, c] {
            out.u32(vertices.index_of(&Out::default().f32s(corner.as_ref()).0));
        }
        let normal = (b - a).cross(c - a).normalize();
        out.f32s(&[-normal.dot(a)]).i16s(&normal.to_array().map(|it| (it * 1e4) as i16));
        out.bytes(&[kind, 0, 0, 0]).pad(6).u32(0);
    }
    out.table(tables + 8, 1).bytes(&vertices.bytes).table(tables + 12, 1);
    for &(_, kind) in triangles {
        out.bytes(&[kind, 0]).bytes(&[0; 10]);
    }
    out.0
}

pub fn game() -> Files {
    let along = |x: f32| [-2000., 0., 2000.].map(|z| vec3(x, 0., z)).to_vec();
    let bol = Bol {
        enemy_points: along(0.),
        checkpoints: along(0.).iter().map(|&it| [900., -900.].map(|x| it.with_x(x))).collect(),
        routes: vec![along(1500.), along(-1500.)],
        // A tree, and what no table knows.
        objects: vec![(0xe75, vec3(400., 0., 800.)), (0x7777, vec3(-400., 0., 800.))],
        start: Vec3::ZERO,
        areas: vec![vec3(0., 0., 1500.)],
        cameras: vec![vec3(700., 300., 0.)],
        respawns: vec![vec3(0., 0., -1000.)],
    };
    let [road, boost] = ground();
    let files = [
        ("luigi_course.bol", bol.to_bytes()),
        ("luigi_course.bco", bco(&[(road, 1), (boost, 8)])),
        ("luigi_course.bmd", yard()),
        ("luigi_sky.bmd", sky()),
        ("objects/mariotree1.bmd", post()),
    ];
    under("files/Course/Luigi.arc", files)
}
