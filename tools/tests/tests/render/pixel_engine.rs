//! The frame's alpha and the early depth test, against pixels that are worked out here.

use glam::{Vec3, vec3};
use hexcavate_core::gx;
use hexcavate_render::{Snapshot, snapshot};
use hexcavate_samples::j3d::{Material, Model};

use crate::frames::Screen;
use crate::patches::{BACKGROUND, Patch, draw, flat, gap, rasterised};
use crate::support::{import_j3d, options};
use crate::tiny_stage::panels;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn blending(colour: [u8; 4], [source, destination]: [u8; 2]) -> gx::Material {
    let mut state = flat(colour);
    (state.blend.mode, state.blend.source, state.blend.destination) = (1, source, destination);
    state
}

fn writing_alpha(mut state: gx::Material) -> gx::Material {
    state.blend.alpha_update = true;
    state
}

/// Replaces a pixel's colour with the frame's alpha.
pub fn showing_alpha() -> gx::Material {
    blending([255; 4], [6, 0])
}

fn assert_near(pixels: Vec<[u8; 4]>, expected: &[[u8; 4]]) {
    assert_eq!(pixels.len(), expected.len());
    assert!(pixels.iter().zip(expected).all(|(a, b)| gap(a, b) <= 1), "{pixels:?} {expected:?}");
}

#[test]
fn the_frames_alpha_is_what_was_written_and_the_picture_stays_opaque() {
    let grey = |level| [level, level, level, 255];
    let mut mask = writing_alpha(flat([9, 9, 9, 200]));
    mask.blend.colour_update = false;
    let patches = vec![
        // 6 bits keep 200 as 50, which reads as 203. They keep 3 as 0.
        Patch::new(mask.clone()).then(showing_alpha()),
        Patch::new(writing_alpha(flat([9, 9, 9, 3]))).then(showing_alpha()),
        Patch::new(mask.clone()).then(flat([9, 9, 9, 77])).then(showing_alpha()),
        Patch::new(flat(RED)).then(mask.clone()),
        Patch::new(flat(RED)).then(mask).then(blending(GREEN, [6, 7])),
        // It starts at 0.
        Patch::new(flat(RED)).then(showing_alpha()),
    ];
    let expected = [grey(203), grey(0), grey(203), RED, [52, 203, 0, 255], grey(0)];
    assert_eq!(draw(patches, "", false), expected);
    // A frame in which nothing writes it is RGB8.
    assert_eq!(draw(vec![Patch::new(flat([9; 4])).then(showing_alpha())], "", false), [grey(255)]);
}

#[test]
fn a_constant_alpha_is_stored_while_the_pixels_own_blends() {
    let constant = |passes: bool, writes_depth| {
        let mut state = writing_alpha(blending([200, 0, 0, 51], [4, 5]));
        state.blend.constant_alpha = Some(130);
        (state.depth.test, state.depth.function, state.depth.write) = (true, 1, writes_depth);
        state.program.alpha_test.functions[0] = 7 * u8::from(passes);
        Patch::new(flat([0, 100, 0, 255])).then(state)
    };
    let patches = vec![
        constant(true, false),
        constant(true, false).then(showing_alpha()),
        constant(true, true).then(showing_alpha()),
        constant(false, true).then(showing_alpha()),
    ];
    let stored = [130, 130, 130, 255];
    assert_near(draw(patches, "", false), &[[40, 80, 0, 255], stored, stored, [0, 0, 0, 255]]);
}

/// A cut-out, and then a green square behind it.
fn cut_out(mut state: gx::Material, is_early: bool) -> Patch {
    (state.depth.test, state.depth.early) = (true, is_early);
    (state.program.alpha_test.functions[0], state.program.alpha_test.references[0]) = (6, 128);
    let mut behind = flat(GREEN);
    behind.depth.test = true;
    let mut patch = Patch::new(flat(BLUE)).then(state).then(behind);
    patch.model.meshes[2].positions.iter_mut().for_each(|it| it.z = -0.01);
    patch
}

#[test]
fn a_pixel_that_fails_the_alpha_test_has_written_its_depth_if_that_is_early() {
    let (hole, solid) = ([255, 0, 0, 127], [255, 0, 0, 204]);
    let mut subtracting = flat([0, 0, 55, 0]);
    subtracting.blend.mode = 3;
    // Each way of blending, with what it makes of the blue where the test passes.
    let cases = [
        (flat(solid), RED),
        (blending(solid, [1, 0]), RED),
        (blending(solid, [4, 5]), [204, 0, 51, 255]),
        (blending(solid, [4, 1]), [204, 0, 255, 255]),
        (blending(solid, [2, 0]), [0, 0, 0, 255]),
        (blending(solid, [4, 0]), [204, 0, 0, 255]),
        (writing_alpha(flat(solid)), RED),
        (subtracting, [0, 0, 200, 255]),
    ];
    for (state, mixed) in cases {
        let with_alpha = |alpha: u8| {
            let mut state = state.clone();
            state.registers[1][3] = alpha.into();
            state
        };
        let patches = [(hole, true), (hole, false), (solid, true), (solid, false)]
            .map(|(pixel, is_early)| cut_out(with_alpha(pixel[3]), is_early));
        assert_near(draw(patches.into(), "", false), &[BLUE, GREEN, mixed, mixed]);
    }
}

#[test]
fn within_one_draw_a_hole_hides_only_what_comes_after_it() {
    let patch = |layers: [([u8; 4], f32); 2]| {
        let mut painted = gx::Channel::default();
        painted.material_from_vertex = true;
        let mut state = rasterised([painted; 2]);
        (state.depth.test, state.program.alpha_test.functions[0]) = (true, 4);
        let mut patch = Patch::new(state.clone()).then(state);
        for (mesh, (colour, z)) in patch.model.meshes.iter_mut().zip(layers) {
            (mesh.material, mesh.colours[0]) = (Some(0), vec![colour; 4]);
            mesh.positions.iter_mut().for_each(|it| it.z = z);
        }
        patch
    };
    let (hole, near, far) = (([0; 4], 0.), (RED, 0.), (GREEN, -0.01));
    let patches = [[hole, far], [far, hole], [near, far]].map(patch);
    assert_eq!(draw(patches.into(), "", false), [BACKGROUND, GREEN, RED]);
}

#[test]
fn a_cut_out_takes_a_second_draw_only_where_no_blend_can_stand_in() {
    let changes = |is_early, blend| {
        let material = Material { is_early, blend, ..Material::new("leaf").cut_out() };
        let scene = import_j3d(&panels([(material, Vec3::ZERO, 1.)]).to_bytes(), &[]);
        Screen::showing(scene).draw().pipeline_changes
    };
    let (plain, fading) = ([0, 1, 0, 3], [1, 4, 0, 3]);
    assert_eq!([changes(false, fading), changes(true, plain), changes(true, fading)], [1, 1, 2]);
}

/// Three pixels across: an eye on the face, under the hair, and behind a hand.
fn head(root: &str) -> Model {
    let solid = |name, colour| Material { colour, ..Material::new(name) };
    let decal = |name, colour, blend, tests| Material {
        blend,
        depth: [tests, 3, 0],
        ..solid(name, colour).translucent()
    };
    let (wide, aside) = (|z| (vec3(0., 0., z), 100.), (vec3(0., 900., 0.), 1.));
    let parts = [
        (solid("hand", [255; 4]), (vec3(20., 0., 3.), 5.)),
        (solid("hair", GREEN), (vec3(0., 0., 2.), 5.)),
        (solid("hat", RED), aside),
        (solid("legs", RED), aside),
        (solid("face", RED), wide(0.)),
        (solid("mouth", RED), aside),
        (solid("sleeve", RED), aside),
        (decal("eye", BLUE, [1, 6, 7, 3], 0), wide(1.)),
        (decal("eyedamA", [9, 9, 9, 204], [1, 4, 5, 3], 1), wide(1.)),
        (decal("eyedamB", [9, 9, 9, 0], [0, 4, 5, 3], 0), wide(1.)),
    ];
    let mut model = panels(parts.map(|(material, (centre, half))| (material, centre, half)));
    model.joints[0].name = root.into();
    model.joints.push(hexcavate_samples::j3d::Joint::new("eye", Some(0), Vec3::ZERO));
    model.shapes[7..].iter_mut().for_each(|shape| shape.joint = 1);
    model
}

#[test]
fn eyes_show_through_links_hair_but_not_through_his_hand() {
    let row = |root, query| {
        let request = Snapshot {
            size: [3, 1],
            eye: Some([0., 0., 1000.]),
            target: Some([0.; 3]),
            fov: Some(2. * 0.01_f32.atan().to_degrees()),
            samples: Some(1),
            options: options(query),
            ..Snapshot::default()
        };
        let pixels = snapshot(import_j3d(&head(root).to_bytes(), &[]), &request).unwrap();
        pixels.as_chunks().0.to_vec()
    };
    // The mask's alpha is blended by itself over 0: 0.8 × 0.8 is 163 of 255, and leaves 92.
    let (on_face, on_hair) = ([92, 0, 163, 255], [0, 92, 163, 255]);
    assert_near(row("link_root", ""), &[on_face, on_hair, [255; 4]]);
    // Of another character, nothing says which parts are the head.
    assert_near(row("root", ""), &[on_face, on_hair, [92, 92, 255, 255]]);
    assert_near(row("link_root", "masks=1"), &[[9, 9, 9, 255], [9, 9, 9, 255], [255; 4]]);
}
