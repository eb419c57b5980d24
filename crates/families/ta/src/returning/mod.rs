//! A GLB as a 3DO.

mod faces;
mod kept;
mod paint;
mod pieces;

use std::collections::{BTreeMap, HashSet};

use glam::{DMat4, DVec3};
use hexcavate_core::ta::write::{NewFace, new_3do};
use hexcavate_core::{Format, Result};
use hexcavate_document::keys::RESIZE;
use hexcavate_document::outline::counted;
use hexcavate_document::write::{resize_control, warn_of};
use hexcavate_document::{Context, Incoming, Purpose, Rewritten};
use hexcavate_gltf::read::Glb;
use hexcavate_scene::Model;
use hexcavate_vfs::{File, file_name};

use crate::around::Around;
use crate::keys::PLATE;
use crate::write::{around_new, refusal};
use crate::{METRES_PER_UNIT, model};
use faces::Faces;
use kept::Corner;
pub(crate) use kept::prepare;
use paint::Paint;
use pieces::{Pieces, fixed};

pub(crate) async fn import(file: &File, incoming: &Incoming, cx: &Context) -> Result<Rewritten> {
    if file.format != Format::ThreeDo {
        return Err(refusal("of this game's files, a GLB goes only into a 3DO"));
    }
    // A damaged model can be replaced all the same.
    let exported = model::open(file, &Context { purpose: Purpose::Export, ..cx.clone() }).await;
    let old = exported.ok().and_then(|it| it.scene()?.models.pop());
    let made = make(incoming, old.as_ref(), &Around::file(file, cx).await?, cx).await;
    made.map_err(|error| error.in_file(&incoming.name))
}

pub(crate) async fn create(incoming: &Incoming, cx: &Context) -> Result<Rewritten> {
    make(incoming, None, &around_new(cx).await?, cx)
        .await
        .map_err(|error| error.in_file(&incoming.name))
}

fn face(corners: Vec<Corner>, texture: Option<String>, colour: Option<u8>) -> NewFace {
    let mut face = NewFace::default();
    (face.corners, face.texture, face.colour) = (corners, texture, colour);
    face
}

async fn make(
    incoming: &Incoming,
    old: Option<&Model>,
    game: &Around,
    cx: &Context,
) -> Result<Rewritten> {
    let mut glb = Glb::parse(&incoming.contents.read_all()?)?;
    let note = old.and_then(|old| glb.undo_pose(&kept::as_exported(old)));
    glb.warnings.extend(note);
    // A piece can be only a point, such as a projectile's.
    if glb.nodes.iter().all(|it| it.extras.is_none()) {
        glb.check_has_mesh()?;
    }
    let units = RESIZE.number(&cx.options).unwrap_or(1.0) / f64::from(METRES_PER_UNIT);
    let (mut own, mut warnings) = (Pieces::of(&glb, old, units)?, glb.warnings.clone());
    if own.pieces.is_empty() {
        return Err(refusal("it has no node that could be a piece"));
    }
    let known = old.iter().flat_map(|it| &it.materials).filter(|it| !it.spans.is_empty());
    let paints =
        paint::of(&glb, game, &Vec::from_iter(known.map(|it| &*it.name)), &mut warnings).await?;
    let [least, most] = add_faces(&mut own, &glb, &paints, units, &mut warnings)?;
    let drawn = own.pieces.iter().map(|it| it.faces.len()).sum();
    let is_new = old.is_none() && glb.nodes.iter().all(|it| it.extras.is_none());
    let was_lost = old.is_some_and(|it| own.lost.first() == Some(&it.nodes[0].name))
        && own.kept[0].selection.is_none();
    if drawn > 0 && (PLATE.is_on(&cx.options) || is_new || was_lost) {
        let corners = [(least.x, most.z), (most.x, most.z), (most.x, least.z), (least.x, least.z)];
        let corners =
            corners.map(|(x, z)| fixed(DVec3::new(x, 0.0, z) - own.places[0], &glb.nodes[0]));
        let root = &mut own.kept[0];
        root.selection.filter(|&it| it < root.undrawn.len()).map(|it| root.undrawn.remove(it));
        root.undrawn.insert(0, (corners.into_iter().collect::<Result<_>>()?, None, None));
        root.selection = Some(0);
    }
    for (piece, kept) in own.pieces.iter_mut().zip(own.kept) {
        piece.selection = kept.selection.filter(|&it| it < kept.undrawn.len());
        piece.anchors = kept.anchors;
        let undrawn = kept
            .undrawn
            .into_iter()
            .map(|(corners, texture, colour)| face(corners, texture, colour));
        piece.faces.splice(..0, undrawn);
    }
    warn_of(
        &mut warnings,
        "the GLB lacks these pieces, so a script can no longer move them",
        &own.lost,
    );
    if is_new && !glb.animation_names().is_empty() {
        warnings.push("a 3DO holds no animation; a unit moves by its script".into());
    }
    let (pieces, faces) = (counted(own.pieces.len(), "piece"), counted(drawn, "face"));
    let summary = format!("Made {} of {pieces} and {faces}.", file_name(&cx.path));
    let controls = vec![resize_control(), PLATE.control()];
    Ok(Rewritten {
        bytes: new_3do(&own.pieces)?,
        summary,
        warnings,
        controls,
        needs_review: true,
        ..Rewritten::default()
    })
}

/// Gives the least and greatest corner of all that is drawn.
fn add_faces(
    own: &mut Pieces,
    glb: &Glb,
    paints: &[Paint],
    units: f64,
    warnings: &mut Vec<String>,
) -> Result<[DVec3; 2]> {
    let ([mut least, mut most], mut stretched) =
        ([DVec3::MAX, DVec3::MIN], BTreeMap::<_, usize>::new());
    let kept: Vec<HashSet<_>> =
        own.kept.iter().map(|it| it.polygons.iter().map(Vec::as_slice).collect()).collect();
    for (node, &(piece, model_from_node)) in glb.nodes.iter().zip(&own.of_node) {
        for primitive in &node.primitives {
            let mut by_piece = BTreeMap::<_, Vec<_>>::new();
            for &[a, b, c] in &primitive.triangles {
                // A skin cannot bend here, so a face goes with the joint that moves it most.
                let weights = primitive.influences.get(a as usize).into_iter().flatten();
                let joint = weights
                    .max_by(|a, b| a.1.total_cmp(&b.1))
                    .zip(node.skin)
                    .map(|(it, skin)| glb.skins[skin][it.0].0);
                let piece = joint.map_or(piece, |it| own.of_node[it].0);
                let matrix = |vertex: u32| match joint {
                    Some(_) => {
                        DMat4::from_scale(DVec3::splat(units))
                            * glb.world_from_vertex(node, primitive, vertex as usize)
                    }
                    None => model_from_node,
                };
                let [a, b, c] = if matrix(a).determinant() < 0.0 { [a, b, c] } else { [a, c, b] }
                    .map(|vertex| {
                        let point = matrix(vertex)
                            .transform_point3(primitive.positions[vertex as usize].into());
                        (least, most) = (least.min(point), most.max(point));
                        fixed(point - own.places[piece], node).map(|it| (vertex, it))
                    });
                by_piece.entry(piece).or_default().push([a?, b?, c?]);
            }
            let (texture, colour) =
                match paints[primitive.material.unwrap_or(glb.materials.len())].clone() {
                    Paint::Texture(name) => (Some(name), None),
                    Paint::Colour(index) => (None, Some(index)),
                };
            let picture = primitive.material.and_then(|it| glb.materials[it].picture.as_ref());
            let (set, map) = picture.map_or((0, Default::default()), |it| it.mapping);
            let uvs = primitive.uvs.get(set).filter(|_| texture.is_some()).into_iter().flatten();
            let uvs: Vec<_> = uvs.map(|&it| map.transform_point2(it)).collect();
            for (piece, triangles) in by_piece {
                let (is_textured, kept) = (texture.is_some(), &kept[piece]);
                let mut faces = Faces {
                    primitive,
                    uvs: &uvs,
                    is_textured,
                    kept,
                    made: Vec::new(),
                    stretched: 0,
                };
                faces.add(&triangles);
                *stretched.entry(&node.name).or_default() += faces.stretched;
                own.pieces[piece]
                    .faces
                    .extend(faces.made.into_iter().map(|it| face(it, texture.clone(), colour)));
            }
        }
    }
    let names = stretched
        .into_iter()
        .filter(|it| it.1 > 0)
        .map(|(name, count)| format!("{name} ({count})"));
    warn_of(
        warnings,
        "the game shows a whole texture on each quad, so faces of these that had a part of one look different",
        names,
    );
    Ok([least, most])
}
