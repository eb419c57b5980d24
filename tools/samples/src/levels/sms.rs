//! Sunshine: `scene.bin`, RAL and COL.

use glam::{Vec3, vec3};

use super::{Files, ground, post, sky, under, yard};
use crate::j3d::out::{Out, Pool};

fn string<'a>(out: &'a mut Out, text: &str) -> &'a mut Out {
    let bytes = encoding_rs::SHIFT_JIS.encode(text).0;
    out.u16(bytes.len()).bytes(&bytes)
}

pub fn node(class: &str, name: &str, body: &[u8]) -> Vec<u8> {
    let mut out = Out(vec![0; 4]);
    for text in [class, name] {
        let bytes = encoding_rs::SHIFT_JIS.encode(text).0;
        out.u16(bytes.iter().fold(0, |hash, &byte| (3 * hash + usize::from(byte)) & 0xffff));
        string(&mut out, text);
    }
    let size = out.bytes(body).0.len();
    out.set(0, size);
    out.0
}

pub fn group(name: &str, children: &[Vec<u8>]) -> Vec<u8> {
    node("GroupObj", name, &Out::default().u32(children.len()).bytes(&children.concat()).0)
}

/// Turned about y by `degrees`.
pub fn placed(class: &str, name: &str, position: Vec3, degrees: f32, keys: &[&str]) -> Vec<u8> {
    let mut body = Out::default();
    body.f32s(position.as_ref()).f32s(&[0., degrees, 0., 1., 1., 1.]);
    string(&mut body, "キャラ").u32(0);
    node(class, name, &keys.iter().fold(&mut body, |body, key| string(body, key)).0)
}

/// Each node has a position, and the nodes that it leads to.
pub fn ral(name: &str, nodes: &[([i16; 3], &[u16])]) -> Vec<u8> {
    let mut out = Out::default();
    let offsets = out.u32(nodes.len()).offsets(2);
    out.bytes(&[0; 12]).table(offsets, 1).bytes(name.as_bytes());
    out.bytes(&[0; 4][name.len() % 4..]).table(offsets + 4, 1);
    for (position, links) in nodes {
        out.i16s(position).u16(links.len()).u32(0).pad(8);
        (0..8).for_each(|at| _ = out.u16(links.get(at).map_or(0, |&it| it.into())));
        out.f32s(&[0.; 8]);
    }
    out.0
}

/// Each group has a type.
pub fn col(groups: &[(u16, &[[Vec3; 3]])]) -> Vec<u8> {
    let mut vertices = Pool::default();
    let mut index = |it: &Vec3| vertices.index_of(&Out::default().f32s(it.as_ref()).0) as i16;
    let corners = groups.iter().map(|it| Vec::from_iter(it.1.iter().flatten().map(&mut index)));
    let (corners, mut out) = (Vec::from_iter(corners), Out::default());
    out.u32(vertices.len()).u32(16).u32(groups.len()).u32(16 + vertices.bytes.len());
    out.bytes(&vertices.bytes);
    let offsets = groups.iter().map(|it| out.u16(it.0.into()).u16(it.1.len()).u32(0).offsets(4));
    for (at, corners) in Vec::from_iter(offsets).into_iter().zip(corners) {
        let codes = vec![0; corners.len() / 3];
        out.table(at, 1).i16s(&corners).table(at + 4, 1).bytes(&codes);
        out.table(at + 8, 1).bytes(&codes);
    }
    out.0
}

pub fn game() -> Files {
    let objects = [
        placed("MapObjBase", "柱", vec3(400., 0., 800.), 90., &["post"]),
        placed("MapObjBase", "隠れ", vec3(-400., 0., 800.), 0., &["WaterHitHideObj"]),
        placed("MapObjChangeStage", "出口", vec3(0., 0., 1500.), 0., &["ChangeStage"]),
    ];
    let mario = placed("Mario", "マリオ", Vec3::ZERO, 0., &[]);
    let fork: [(_, &[_]); 3] =
        [([0, 0, 500], &[1, 2]), ([600, 0, 900], &[]), ([-600, 0, 900], &[])];
    let [land, sea] = ground();
    let files = [
        ("map/scene.bin", group("全体シーン", &[group("オブジェクト", &objects), mario])),
        ("map/scene.ral", ral("fork", &fork)),
        ("map/map.col", col(&[(0, &[land]), (0x102, &[sea])])),
        ("map/map/map.bmd", yard()),
        ("map/map/sky.bmd", sky()),
        ("mapobj/post.bmd", post()),
    ];
    under("files/data/scene/dolpic0.szs", files)
}
