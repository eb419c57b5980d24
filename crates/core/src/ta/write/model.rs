//! A 3DO, made afresh.

use foldhash::{HashMap, HashMapExt};

use crate::span::write::{refusal, stored_name};
use crate::{Result, TextEncoding, limits};

const PIECE_SIZE: usize = 52;

/// A piece that is to be written. Its numbers are as in a [`Piece`](crate::ta::Piece).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewPiece {
    /// The name by which scripts know it.
    pub name: String,
    /// An earlier piece. The first has none, and no other is without.
    pub parent: usize,
    /// Its place relative to the parent.
    pub origin: [i32; 3],
    /// The first of its vertices. Effects are emitted from the first towards the second.
    pub anchors: Vec<[i32; 3]>,
    /// Its points, lines and faces.
    pub faces: Vec<NewFace>,
    /// The face that is not drawn. The first piece's is the ground plate.
    pub selection: Option<usize>,
}

/// A point, a line or a face that is to be written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewFace {
    /// Clockwise from outside, from the top left of the texture.
    pub corners: Vec<[i32; 3]>,
    /// The game draws it only on four corners.
    pub texture: Option<String>,
    /// A palette index.
    pub colour: Option<u8>,
}

fn words(values: impl IntoIterator<Item = i32>) -> impl Iterator<Item = u8> {
    values.into_iter().flat_map(i32::to_le_bytes)
}

/// A 3DO of these pieces. Corners of one piece that lie together become one vertex.
pub fn new_3do(pieces: &[NewPiece]) -> Result<Vec<u8>> {
    let mut depths = vec![0; pieces.len()];
    for (index, piece) in pieces.iter().enumerate().skip(1) {
        let name = &piece.name;
        depths[index] = 1 + depths[..index]
            .get(piece.parent)
            .ok_or_else(|| refusal(format!("\"{name}\" comes before its parent")))?;
        if depths[index] >= limits::DEPTH {
            return Err(refusal(format!(
                "\"{name}\" lies deeper than the limit of {}",
                limits::DEPTH
            )));
        }
    }
    // Where each one's first child and next sibling are.
    let mut links = vec![[0; 2]; pieces.len()];
    for (index, piece) in pieces.iter().enumerate().skip(1).rev() {
        links[index][0] =
            std::mem::replace(&mut links[piece.parent][1], (PIECE_SIZE * index) as i32);
    }
    let (mut file, mut names) = (vec![0; PIECE_SIZE * pieces.len()], HashMap::new());
    let mut name_at = |file: &mut Vec<u8>, name: &str| -> Result<i32> {
        let stored = stored_name(name, TextEncoding::WINDOWS_1252)?;
        Ok(*names.entry(name.to_owned()).or_insert_with(|| {
            file.extend(stored.iter().chain(&[0]));
            (file.len() - stored.len() - 1) as i32
        }))
    };
    for (index, piece) in pieces.iter().enumerate() {
        let (mut vertices, mut records) = (piece.anchors.clone(), Vec::new());
        let mut places: HashMap<_, _> = vertices.iter().copied().zip(0..).collect();
        for face in &piece.faces {
            let texture = face.texture.as_ref().map_or(Ok(0), |name| name_at(&mut file, name))?;
            let (colour, count) = (face.colour.unwrap_or(0).into(), face.corners.len() as i32);
            records.extend([
                colour,
                count,
                0,
                file.len() as i32,
                texture,
                0,
                0,
                face.colour.is_some().into(),
            ]);
            for (place, corner) in face.corners.iter().enumerate() {
                let vertex = *places.entry(*corner).or_insert_with(|| {
                    vertices.push(*corner);
                    vertices.len() - 1
                });
                // The game draws no piece that has fewer than three.
                if place == 2 && vertices.len() < 3 {
                    vertices.resize(3, *corner);
                }
                file.extend((vertex as u16).to_le_bytes());
            }
        }
        // The game's indices are signed.
        if vertices.len() > 1 << 15 {
            let (name, count) = (&piece.name, vertices.len());
            return Err(refusal(format!(
                "\"{name}\" has {count} vertices; the limit for a piece is 32768"
            )));
        }
        let name = name_at(&mut file, &piece.name)?;
        let counts = [
            1,
            vertices.len() as i32,
            piece.faces.len() as i32,
            piece.selection.map_or(-1, |it| it as i32),
        ];
        let places = [name, 0, file.len() as i32, (file.len() + 12 * vertices.len()) as i32];
        file.extend(words(vertices.into_iter().flatten().chain(records)));
        limits::check_unpacked(file.len() as u64, file.len() as u64, 1, 0)?;
        let record = counts.into_iter().chain(piece.origin).chain(places).chain(links[index]);
        file.splice(
            PIECE_SIZE * index..PIECE_SIZE * (index + 1),
            words(record).collect::<Vec<_>>(),
        );
    }
    if file.is_empty() { Err(refusal("a model needs a piece")) } else { Ok(file) }
}
