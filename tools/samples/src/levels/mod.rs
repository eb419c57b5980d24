//! A small level of each of four games, and writers for their tables.
//!
//! Each is a yard with a sky and a post. Its files are loose, under paths such as `A.arc/b.bmd`,
//! until [`packed`] makes the archives.

pub mod galaxy;
pub mod mkdd;
pub mod sms;
pub mod ww;

use std::collections::BTreeMap;

use glam::{Vec3, vec3};

use crate::gc::{rarc, yaz0};
use crate::j3d::{Material, Model, Primitive, Stage, Vertex, alpha, colour};

pub type Files = Vec<(String, Vec<u8>)>;

/// Half the yard's width.
pub const YARD: f32 = 3000.;

/// All four, each in a folder that is named for its game.
pub fn all() -> Files {
    let games = [("ww", ww::game()), ("mkdd", mkdd::game()), ("sms", sms::game())];
    let games = games.into_iter().chain([("galaxy", galaxy::game())]);
    games.flat_map(|(name, files)| under(name, files)).collect()
}

/// With an archive in place of each folder that is named as one.
pub fn packed(files: Files) -> Files {
    let (mut loose, mut archives) = (Vec::new(), BTreeMap::<_, Files>::new());
    for (path, bytes) in files {
        match path.find(".arc/").or(path.find(".szs/")) {
            Some(at) => {
                let members = archives.entry(path[..at + 4].to_owned()).or_default();
                members.push((path[at + 5..].into(), bytes));
            }
            None => loose.push((path, bytes)),
        }
    }
    loose.extend(archives.into_iter().map(|(path, members)| {
        let bytes = rarc("top", &members);
        let bytes = if path.ends_with(".szs") { yaz0(&bytes) } else { bytes };
        (path, bytes)
    }));
    loose
}

fn under<N: AsRef<str>>(folder: &str, files: impl IntoIterator<Item = (N, Vec<u8>)>) -> Files {
    files.into_iter().map(|(name, bytes)| (format!("{folder}/{}", name.as_ref()), bytes)).collect()
}

/// The yard's two triangles, counter-clockwise from above.
fn ground() -> [[Vec3; 3]; 2] {
    let [a, b, c, d] = [(-1., -1.), (-1., 1.), (1., 1.), (1., -1.)].map(|(x, z)| vec3(x, 0., z));
    [[a, b, c], [a, c, d]].map(|corners| corners.map(|it| it * YARD))
}

/// In one colour, which is its K0.
fn solid(name: &str, konst: [u8; 4], triangles: &[[Vec3; 3]]) -> Vec<u8> {
    let zero = colour::ZERO;
    let stages = vec![Stage::new([zero, zero, zero, colour::KONST], alpha::OPAQUE)];
    let material = Material { stages, konsts: [konst; 4], fog: 2, ..Material::new(name) };
    let vertices = triangles.iter().flatten().map(|&it| Vertex::at(it)).collect();
    let mut model = Model::rigid(name);
    model.add(0, material.two_sided(), vec![Primitive { opcode: Primitive::TRIANGLES, vertices }]);
    model.to_bytes()
}

/// Two pyramids, base to base.
fn diamond(centre: Vec3, half: Vec3) -> Vec<[Vec3; 3]> {
    let sign =
        |corner: u8| Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { 1. } else { -1. }));
    (0..8).map(|corner| Vec3::AXES.map(|axis| centre + axis * sign(corner) * half)).collect()
}

fn yard() -> Vec<u8> {
    solid("yard", [70, 150, 60, 255], &ground())
}

fn sky() -> Vec<u8> {
    solid("sky", [110, 160, 240, 255], &diamond(Vec3::ZERO, Vec3::splat(40_000.)))
}

/// 400 high, and 200 wide half way up.
pub fn post() -> Vec<u8> {
    solid("post", [220, 90, 40, 255], &diamond(Vec3::Y * 200., vec3(100., 200., 100.)))
}
