//! From a J3D triangle to its bytes, and back.

use glam::{Vec2, Vec3, Vec4};
use hexcavate_core::{Span, j3d};
use hexcavate_samples::j3d::{
    Keys, Material, Primitive, Texels, Texture, Timing, Vertex, small_model,
};
use hexcavate_scene::ByteRange;
use hexcavate_viewer::{Command, Viewer};

use crate::support::{import_j3d, options, spreading_model};
use crate::tiny_stage::panels;

/// The strip spans (0, 0) to (10, 20), and the fan (10, 10) to (15, 15). By frame 10 the elbow,
/// and so the fan, has moved 20 to the right.
fn viewer(query: &str, yaw: u32) -> (Viewer, Vec<u8>) {
    let file = small_model().to_bytes();
    let mut elbow = Keys::still([0., 10., 0.]);
    elbow[2] = Keys::ramp(10., 0., 20.);
    let slide = Timing::repeating(20).bck(&[Keys::still([0.; 3]), elbow]);
    let mut viewer = Viewer::default();
    viewer.apply(Command::Resize { width: 400., height: 400., scale: 1. });
    viewer.show(import_j3d(&file, &[slide]), &options(query), Some(&format!("0,0,0,{yaw},0,200")));
    (viewer, file)
}

/// The view's 400 pixels span 35 degrees.
fn at(x: f32, y: f32) -> Vec2 {
    200. + Vec2::new(x, -y) / 17.5f32.to_radians().tan()
}

fn bytes(file: &[u8], span: ByteRange) -> &[u8] {
    &file[span.start as usize..][..span.len as usize]
}

fn lit(viewer: &mut Viewer, span: impl Into<ByteRange>) -> usize {
    viewer.select(Some(span.into()));
    viewer.overlays()[1].fills.len() / 3
}

#[test]
fn a_strips_triangle_leads_to_its_three_vertices_and_their_positions() {
    let (mut viewer, file) = viewer("", 0);
    let hit = viewer.pick(at(2., 8.)).unwrap();
    assert!(hit.label.ends_with(" · shape 0 · face 1 · skin"), "{}", hit.label);
    // A vertex is a matrix byte and three indices, and this triangle starts with the second.
    let header = hit.related[0];
    assert_eq!(bytes(&file, header), [0x98, 0, 6]);
    assert_eq!(hit.span, ByteRange::new(header.start + 3 + 7, 3 * 7));
    let position = |&span| -> Vec<_> {
        bytes(&file, span).as_chunks().0.iter().map(|&it| f32::from_be_bytes(it)).collect()
    };
    let positions: Vec<_> = hit.related[1..].iter().map(position).collect();
    assert_eq!(positions, [[0., 0., 0.], [10., 10., 0.], [0., 10., 0.]]);

    assert_eq!(lit(&mut viewer, hit.span), 1);
    assert_eq!(lit(&mut viewer, ByteRange::new(hit.span.start + 7, 1)), 3, "all that share it");
    assert_eq!(lit(&mut viewer, header), 4);
    assert_eq!(lit(&mut viewer, hit.related[1]), 2, "the two that use (0, 0, 0)");
}

#[test]
fn a_fans_triangle_has_its_hub_apart() {
    let (mut viewer, file) = viewer("", 0);
    let hit = viewer.pick(at(14., 11.)).unwrap();
    assert_eq!(hit.label, "elbow · shape 1 · face 1 · fin");
    // A vertex is two indices.
    assert_eq!(bytes(&file, hit.related[0])[..3], [0xa0, 0, 4]);
    assert_eq!(hit.related[0].len, 3 + 4);
    assert_eq!(hit.span, ByteRange::new(hit.related[0].start + 3 + 2 * 4, 2 * 4));
    assert_eq!(lit(&mut viewer, hit.span), 1);
}

#[test]
fn picking_follows_the_pose_and_the_culling() {
    let node = |query, yaw, x| viewer(query, yaw).0.pick(at(x, 11.)).map(|hit| hit.node);
    assert_eq!(node("frame=10", 0, 14.), Some(1), "the strip, which leans");
    assert_eq!(node("frame=10&hideshape=0", 0, 14.), None);
    assert_eq!(node("frame=10", 0, 34.), Some(1));
    assert_eq!(node("frame=0", 0, 34.), None);
    assert_eq!(node("frame=10", 180, -34.), None);
}

#[test]
fn a_joint_shape_material_or_texture_lights_what_uses_it() {
    let (mut viewer, file) = viewer("", 0);
    let model = j3d::Model::parse(&file).unwrap();
    let first_byte = |span: Span| ByteRange::new(span.start as u32, 1);
    let cases = [(model.joints[0].span, 4), (model.joints[1].span, 6), (model.shapes[1].span, 2)];
    for (span, triangles) in cases {
        assert_eq!(lit(&mut viewer, first_byte(span)), triangles, "{span:?}");
    }
    // A strip or a fan of n triangles has n + 2 outer sides.
    let outlined = [
        (model.materials[0].span, 6),
        (model.materials[1].stage_spans[0], 4),
        (model.textures[0].header, 6),
        (model.textures[0].image, 6),
    ];
    for (span, sides) in outlined {
        assert_eq!(lit(&mut viewer, first_byte(span)), 0, "a tint would hide its colour");
        assert_eq!(viewer.overlays()[1].strokes.len(), sides, "{span:?}");
    }
}

#[test]
fn a_click_passes_through_the_clear_part_of_a_cut_out() {
    let mut model = panels([(Material::new("wall"), Vec3::NEG_Z, 20.)]);
    let left_half = |at: Vec2| Vec4::ONE.with_w(f32::from(at.x < 0.5));
    model.textures.push(Texture::painted("leaf", Texels::Rgba8, [16, 16], left_half).clamped());
    let corners = [(0., 1.), (1., 1.), (1., 0.), (0., 0.)];
    let vertices = corners.map(|(u, v)| Vertex::at([20. * u - 10., 20. * v - 10., 0.]).uv([u, v]));
    let quad = Primitive { opcode: Primitive::QUADS, vertices: vertices.into() };
    model.add(0, Material::textured("leaf", 0).cut_out(), vec![quad]);
    let mut viewer = Viewer::default();
    viewer.apply(Command::Resize { width: 400., height: 400., scale: 1. });
    let mut clicked = |query| {
        viewer.show(import_j3d(&model.to_bytes(), &[]), &options(query), Some("0,0,0,0,0,200"));
        [-5., 5.].map(|x| viewer.pick(at(x, 2.)).unwrap().material.unwrap().name)
    };
    assert_eq!(clicked(""), ["leaf", "wall"]);
    // Drawn in one colour, it has no holes.
    assert_eq!(clicked("shade=flat"), ["leaf", "leaf"]);
}

#[test]
fn picking_and_the_highlight_follow_blend_shapes() {
    let bytes = spreading_model().to_bytes().unwrap();
    let scene = hexcavate_scene::Scene::from_bytes(&bytes, &hexcavate_engine::ANIMATORS).unwrap();
    let mut viewer = Viewer::default();
    viewer.apply(Command::Resize { width: 400., height: 400., scale: 1. });
    viewer.show(scene, &options(""), Some("0,0,0,0,0,200"));
    viewer.prepare_picking();
    let (inside, outside) = (at(2., 1.), at(-7., -1.));
    let hit = viewer.pick(inside).unwrap();
    assert!(viewer.pick(outside).is_none());
    let corners = |viewer: &Viewer| -> Vec<_> {
        viewer.overlays()[1].fills.iter().map(|corner| corner.point.position).collect()
    };
    viewer.select(Some(hit.span));
    assert!(corners(&viewer).contains(&Vec3::ZERO));

    // Half way, the corner at the origin has gone to (-10, -2), and the normal half way to -X.
    viewer.set_time(5. / 30.);
    assert_eq!(viewer.pick(outside).unwrap().span, hit.span);
    let moved = Vec3::new(-10., -2., 0.);
    assert!(corners(&viewer).iter().any(|corner| corner.abs_diff_eq(moved, 1e-4)));
    let model = &viewer.scene().models[0];
    assert!(model.vertices.iter().any(|vertex| vertex.position.abs_diff_eq(moved, 1e-4)));
    assert!(model.meshes[0].normals[1].abs_diff_eq(Vec3::new(-1., 0., 1.).normalize(), 1e-4));
}
