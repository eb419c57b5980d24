//! What an export must carry along for a piece, since glTF has only the triangles that are drawn.

use std::collections::HashSet;

use glam::Vec3;
use hexcavate_core::ta;
use hexcavate_scene::{FrameInput, Layer, QuadWarp, Scene, Subject, Transform};
use serde::{Deserialize, Serialize};

use crate::import::PICTURE;

pub(super) type Corner = [i32; 3];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Kept {
    /// The vertices of a piece that draws nothing.
    pub(super) anchors: Vec<Corner>,
    /// The points, lines and faces that are not drawn: each one's corners, texture and colour.
    pub(super) undrawn: Vec<(Vec<Corner>, Option<String>, Option<u8>)>,
    /// One of those.
    pub(super) selection: Option<usize>,
    /// The textured faces that are drawn although they are not quads.
    pub(super) polygons: Vec<Vec<Corner>>,
    /// Where it rests, and where its script has it in the export, if those differ.
    pub(super) pose: Option<(Vec3, Transform)>,
}

/// Each piece's name, and how it stands in an export.
pub(super) fn as_exported(model: &hexcavate_scene::Model) -> Vec<(&str, Transform)> {
    let shown = |index| serde_json::from_str::<Kept>(model.extras.get(&index)?).ok()?.pose;
    let own = (0..).zip(&model.nodes);
    own.map(|(index, it)| (&*it.name, shown(index).map_or(it.transform, |it| it.1))).collect()
}

pub(crate) fn prepare(source: &ta::Model, scene: &mut Scene) {
    let model = &mut scene.models[0];
    let mut posed = hexcavate_scene::Model {
        nodes: model.nodes.clone(),
        shapes: model.shapes.clone(),
        ..Default::default()
    };
    if let Subject::Scripted(script) = &scene.subject {
        script.clone().animate(FrameInput::at(0.0), std::slice::from_mut(&mut posed), &mut []);
    }
    let mut drawn = HashSet::new();
    for mesh in model.meshes.iter_mut().filter(|it| it.layer == Layer::Surface) {
        for (&face, first) in mesh.faces.iter().zip(mesh.indices.iter().step_by(3)) {
            let (face, corners) =
                (model.faces[face as usize], *first as usize..*first as usize + 4);
            drawn.insert((face.node as usize, face.number as usize));
            // Each corner of a quad must say which of the picture's it is, even where two lie together.
            let own = &source.pieces[face.node as usize].primitives[face.number as usize];
            if own.corners.len() == 4 && !mesh.warps.is_empty() {
                mesh.uvs[0][corners.clone()].copy_from_slice(&PICTURE);
                mesh.warps[corners].fill(QuadWarp::default());
            }
        }
    }
    for (index, piece) in source.pieces.iter().enumerate() {
        let (rest, shown) = (model.nodes[index].transform, posed.nodes[index].transform);
        let mut kept =
            Kept { pose: (rest != shown).then_some((rest.translation, shown)), ..Kept::default() };
        // The game takes any index that is out of range for 0.
        let selection =
            usize::try_from(piece.selection).ok().filter(|&it| it < piece.primitives.len());
        let selection = selection.or((piece.selection != -1).then_some(0));
        let mut draws = false;
        for (number, face) in piece.primitives.iter().enumerate() {
            let corners =
                face.corners.iter().map(|&it| piece.vertices.get(usize::from(it)).copied());
            let Some(corners) = corners.collect::<Option<Vec<_>>>() else { continue };
            if drawn.contains(&(index, number)) {
                draws = true;
                kept.polygons
                    .extend((face.texture.is_some() && corners.len() != 4).then_some(corners));
                continue;
            }
            kept.selection =
                kept.selection.or((selection == Some(number)).then_some(kept.undrawn.len()));
            let texture = face.texture.map(|it| source.textures[it].name.clone());
            kept.undrawn.push((corners, texture, face.flat.then_some(face.colour)));
        }
        if !draws {
            kept.anchors.clone_from(&piece.vertices);
        }
        model.extras.insert(index as u32, serde_json::to_string(&kept).unwrap_or_default());
    }
}
