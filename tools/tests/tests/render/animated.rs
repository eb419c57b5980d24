//! Clips reach the picture, frame after frame.

use glam::{Vec3, vec4};
use hexcavate_render::{Snapshot, snapshot};
use hexcavate_samples::j3d::{
    Keys, Material, Model, Primitive, Stage, Texels, Texture, Timing, Vertex, alpha, colour,
};

use crate::support::{gx_state, import_j3d, options, spreading_model};

/// A square that faces +Z. Its red is C0's, its green the material's and its blue the texture's.
fn square(billboard: Option<u8>) -> Vec<u8> {
    let mut model = Model::rigid("root");
    let blue = |name, blue: [f32; 2]| Texture {
        is_smooth: false,
        ..Texture::painted(name, Texels::Rgba8, [4, 4], |at| {
            vec4(0., 0., blue[usize::from(at.x > 0.5)], 1.)
        })
    };
    model.textures = vec![blue("halves", [0.2, 0.4]), blue("other", [0.8; 2])];
    let add = |a, d| Stage::new([a, colour::ZERO, colour::ZERO, d], [alpha::ZERO; 4]);
    let material = Material {
        colour: [0; 4],
        stages: vec![add(colour::C0, colour::RAS), add(colour::TEX, colour::PREV).sampling(0, 0)],
        ..Material::textured("m", 0)
    };
    let corners = [[-1., 1., 0.], [1., 1., 0.], [1., -1., 0.], [-1., -1., 0.]];
    let vertices = corners.map(|it| Vertex::at(it).uv([0.1, 0.1])).into();
    model.add(0, material, vec![Primitive { opcode: Primitive::QUADS, vertices }]).billboard =
        billboard;
    model.to_bytes()
}

fn middle(eye: Vec3) -> Snapshot {
    let (eye, background) = (Some(eye.into()), Some([9; 3]));
    Snapshot { size: [1, 1], eye, background, samples: Some(1), ..Snapshot::default() }
}

#[test]
fn colours_textures_and_visibility_follow_the_clock() {
    let timing = Timing::repeating(10);
    let rising = |part: usize| {
        std::array::from_fn(|n| if n == part { Keys::ramp(10., 0., 200.) } else { Keys::default() })
    };
    let mut slide = Keys::still([0.; 3]);
    slide[2] = Keys::ramp(10., 0., 1.);
    let animations = [
        timing.brk(&[("m", 0, rising(0))], &[]),
        timing.bpk(&[("m", rising(1))]),
        timing.btk(&[("m", 0, slide)]),
        timing.btp(&[("m", 0, vec![0, 0, 0, 0, 0, 0, 1])]),
        timing.bva(&[[vec![true; 8], vec![false]].concat()]),
    ];
    let scene = import_j3d(&square(None), &animations);
    assert_eq!(gx_state(&scene, 0).maps[0], Some(0));
    let cases = [
        ("", 0., [0, 0, 51]),
        ("frame=5", 0., [100, 100, 102]),
        ("frame=5,0,0,6,0", 0., [100, 0, 204]),
        ("speed=0.5", 0.5, [150, 150, 204]),
        ("frame=8", 0., [9; 3]),
    ];
    for (query, time, expected) in cases {
        let request = Snapshot { options: options(query), time, ..middle(Vec3::Z * 5.) };
        assert_eq!(snapshot(scene.clone(), &request).unwrap()[..3], expected, "{query}");
    }
}

#[test]
fn a_billboard_shows_its_front_from_behind() {
    for (billboard, blue) in [(None, 9), (Some(1), 51), (Some(2), 51)] {
        let pixel = snapshot(import_j3d(&square(billboard), &[]), &middle(Vec3::Z * -5.)).unwrap();
        assert_eq!(pixel[2], blue, "{billboard:?}");
    }
}

#[test]
fn blend_shapes_move_vertices_that_are_already_uploaded() {
    let mut screen = crate::frames::Screen::showing(spreading_model());
    // The model at rest is all out of this view.
    let spot = Vec3::new(-7., -1., 0.);
    let camera = hexcavate_viewer::Camera::looking(spot + 2. * Vec3::Z, spot).unwrap();
    let mut middle = |seconds| {
        screen.viewer.set_time(seconds);
        screen.viewer.place_camera(camera);
        screen.draw();
        screen.middle_pixel()
    };
    let [rest, spread, again] = [0., 5. / 30., 10. / 30.].map(&mut middle);
    assert!(rest != spread && rest == again, "{rest:?} {spread:?} {again:?}");
}
