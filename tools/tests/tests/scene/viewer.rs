//! From a point to bytes, and from bytes to geometry.

use glam::{Vec2, Vec3};
use hexcavate_samples::ta::{Frame, Piece, Primitive, Sequence};
use hexcavate_scene::ByteRange;
use hexcavate_viewer::{Command, Event, Overlay, Viewer};

use crate::support::{QUAD, import, options, square};

// The file that `viewer` writes. A piece takes 52 bytes, a corner 2, a vertex 12, a primitive 32.
const BASE: ByteRange = ByteRange::new(0, 52);
const TEXTURE_NAME: ByteRange = ByteRange::new(52, 6);
const BASE_CORNERS: ByteRange = ByteRange::new(58, 8);
const BASE_VERTICES: u32 = 66;
const BASE_FACE: ByteRange = ByteRange::new(114, 32);
const BASE_NAME: ByteRange = ByteRange::new(146, 5);
const LID: ByteRange = ByteRange::new(151, 52);
/// After two corner lists. The fifth vertex is unused.
const LID_VERTICES: u32 = 203 + 16;
const LID_FACE: ByteRange = ByteRange::new(279, 32);
const LID_UNDRAWN: ByteRange = ByteRange::new(311, 32);
const FLARE: ByteRange = ByteRange::new(347, 52);

const FRONT: &str = "0,0,0,0,0,40";
const BACK: &str = "0,0,0,180,0,40";

/// `base` is a square at the origin. `lid` is another, 4 to the right and 1 nearer, with an
/// undrawn back. `flare` is an empty piece at (-8, 0, 0).
fn viewer(query: &str, camera: &str) -> Viewer {
    let lid = square("lid")
        .origin([4., 0., -1.])
        .vertices([[0., 9., 0.]])
        .primitive(Primitive::coloured(7, QUAD))
        .primitive(Primitive::bare([3, 2, 1, 0]));
    let flare = Piece::new("flare").origin([-8., 0., 0.]);
    let base = square("base").primitive(Primitive::textured("plate", QUAD)).child(lid).child(flare);
    let plate =
        Sequence { ticks: 3, ..Sequence::new("plate", [1, 2].map(|n| Frame::raw(1, 1, [n]))) };

    let mut viewer = Viewer::default();
    viewer.apply(Command::Resize { width: 400., height: 200., scale: 2. });
    viewer.show(import(&base.to_bytes(), &[plate], ""), &options(query), Some(camera));
    viewer
}

/// Where (x, 0, 0) shows from the front: the view's 200 pixels span 35 degrees.
fn at(x: f32) -> Vec2 {
    Vec2::new(200. + x * 100. / (40. * 17.5f32.to_radians().tan()), 100.)
}

fn picked(query: &str, camera: &str, x: f32) -> Option<ByteRange> {
    viewer(query, camera).pick(at(x)).map(|hit| hit.span)
}

/// The numbers of triangles, lines and dots. A dot is two strokes.
fn tally(overlay: &Overlay) -> [usize; 3] {
    let dots = overlay.strokes.iter().filter(|stroke| stroke.ends[0] == stroke.ends[1]).count();
    [overlay.fills.len() / 3, overlay.strokes.len() - dots, dots / 2]
}

#[test]
fn a_click_gives_the_faces_bytes_and_lights_it() {
    let mut viewer = viewer("", FRONT);
    let Some(Event::Hit { hit: Some(hit) }) =
        viewer.apply(Command::SelectAt { x: at(-2.).x, y: 100. })
    else {
        panic!("nothing was hit");
    };
    assert_eq!((hit.span, hit.node, &*hit.label), (BASE_FACE, 0, "base · face 0 · plate"));
    let vertices = (0..4).map(|n| ByteRange::new(BASE_VERTICES + 12 * n, 12));
    assert_eq!(hit.related, [BASE_CORNERS].into_iter().chain(vertices).collect::<Vec<_>>());
    assert_eq!(tally(viewer.overlays()[1]), [2, 4, 0]);
}

#[test]
fn picking_takes_the_nearest_face_that_is_shown() {
    assert_eq!(picked("", FRONT, -3.9), Some(BASE_FACE));
    assert_eq!(picked("", FRONT, -4.1), None);
    assert_eq!(picked("", FRONT, 2.), Some(LID_FACE));
    assert_eq!(picked("hide=1", FRONT, 2.), Some(BASE_FACE));
    assert_eq!(picked("hidemat=junk,1", FRONT, 2.), Some(BASE_FACE));
    assert_eq!(picked("hide=0", FRONT, 2.), Some(LID_FACE), "children stay");
    assert_eq!(picked("hide=0,1", FRONT, 2.), None);
}

#[test]
fn backs_and_hidden_layers_cannot_be_picked() {
    assert_eq!(picked("", BACK, -2.), None);
    assert_eq!(picked("undrawn=1", BACK, -2.), Some(LID_UNDRAWN));
    assert_eq!(picked("", FRONT, -8.), None);
    assert_eq!(picked("anchors=1", FRONT, -8.5), Some(FLARE));
    assert_eq!(picked("anchors=1&hide=2", FRONT, -8.), None);
}

#[test]
fn a_byte_lights_whatever_owns_it() {
    let last_byte = |span: ByteRange| ByteRange::new(span.start + span.len - 1, 1);
    let cases = [
        (last_byte(BASE_FACE), Some(0), [2, 4, 0]),
        (last_byte(BASE_CORNERS), Some(0), [2, 4, 0]),
        (last_byte(LID_UNDRAWN), Some(1), [2, 4, 0]),
        (ByteRange::new(BASE_VERTICES + 11, 2), Some(0), [0, 0, 2]),
        // A whole piece also shows its pivot.
        (last_byte(BASE), Some(0), [2, 4, 1]),
        (ByteRange::new(BASE_NAME.start, 1), Some(0), [2, 4, 1]),
        (LID, Some(1), [4, 8, 1]),
        (last_byte(TEXTURE_NAME), None, [0, 4, 0]),
        (ByteRange::new(BASE_FACE.start, 0), None, [0, 0, 0]),
        (ByteRange::new(u32::MAX - 1, u32::MAX), None, [0, 0, 0]),
    ];
    let mut viewer = viewer("", FRONT);
    for (span, node, marks) in cases {
        assert_eq!(viewer.select(Some(span)), node, "{span:?}");
        assert_eq!(tally(viewer.overlays()[1]), marks, "{span:?}");
    }
}

#[test]
fn a_vertex_that_no_face_uses_can_be_selected_and_framed() {
    let mut viewer = viewer("", FRONT);
    assert_eq!(viewer.select(Some(ByteRange::new(LID_VERTICES + 4 * 12, 12))), Some(1));
    viewer.apply(Command::FrameSelection);
    assert_eq!(viewer.camera().target, Vec3::new(4., 9., 1.));
}

#[test]
fn hover_has_its_own_colour_and_gives_way_to_the_selection() {
    let mut viewer = viewer("", FRONT);
    viewer.select(Some(BASE_FACE));
    viewer.apply(Command::Hover { span: Some(LID_FACE) });
    let [_, selection, hover] = viewer.overlays();
    assert_ne!(selection.strokes[0].ink.colour, hover.strokes[0].ink.colour);
    viewer.select(Some(LID_FACE));
    assert_eq!(tally(viewer.overlays()[2]), [0, 0, 0]);
}

#[test]
fn the_wireframe_has_no_diagonals() {
    let viewer = viewer("shade=wire&hide=1", FRONT);
    let sides = viewer.overlays()[0].strokes.iter();
    let lengths: Vec<_> =
        sides.map(|side| side.ends[0].position.distance(side.ends[1].position)).collect();
    assert_eq!(lengths, [8.; 4]);
}

#[test]
fn only_a_change_asks_for_a_frame() {
    let mut animated = viewer("", FRONT);
    let revision = animated.revision();
    assert_eq!(animated.next_change(), Some(3. / 30.));
    animated.set_time(2.5 / 30.);
    animated.apply(Command::HoverAt { x: 0., y: 0. });
    animated.apply(Command::GetCamera);
    assert_eq!(animated.revision(), revision);
    animated.set_time(3.5 / 30.);
    assert_ne!(animated.revision(), revision);
    assert_eq!(animated.next_change(), Some(6. / 30.));
    for still in ["shade=flat", "hidemat=0"] {
        assert_eq!(viewer(still, FRONT).next_change(), None, "{still}");
    }
}

#[test]
fn the_default_view_follows_the_size_until_the_camera_is_moved() {
    let mut viewer = viewer("", "junk");
    let wide = viewer.camera();
    assert_eq!(wide.target, Vec3::new(2., 0., 0.5));
    viewer.apply(Command::Resize { width: 50., height: 200., scale: 1. });
    assert!(viewer.camera().distance > 2. * wide.distance);
    viewer.apply(Command::Orbit { dx: 10., dy: 0. });
    let moved = viewer.camera();
    viewer.apply(Command::Resize { width: 0., height: 0., scale: 1. });
    assert_eq!(viewer.camera(), moved);
}
