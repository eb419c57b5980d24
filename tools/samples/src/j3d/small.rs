//! Files small enough to cut at every byte.

use glam::{Vec3, vec3, vec4};

use super::{
    Cluster, Indirect, Joint, Keys, Material, Model, Primitive, TexMatrix, Texels, Texture, Timing,
    Vertex, bls, bmt,
};

/// A textured strip 10 wide and 20 high that bends at its `elbow` joint, and a plain fan there.
pub fn small_model() -> Model {
    let mut model = Model::rigid("root");
    model.joints.push(Joint::new("elbow", Some(0), vec3(0., 10., 0.)));
    model.textures.push(
        Texture::painted("ramp", Texels::I8, [8, 8], |at| vec4(at.x, 0., 0., 1.)).mipmapped(),
    );
    let weights: [&[_]; 3] = [&[(0, 1.)], &[(0, 0.5), (1, 0.5)], &[(1, 1.)]];
    let vertices = (0..6_u8).map(|n| {
        let (x, y) = (f32::from(1 - n % 2), f32::from(n / 2));
        Vertex::at([10. * x, 10. * y, 0.])
            .normal(Vec3::Z)
            .uv([x, y / 2.])
            .weights(weights[usize::from(n / 2)])
    });
    let mut skin = Material::textured("skin", 0).lit(1);
    skin.tex_gens[0].1 = Some(TexMatrix::mode(0));
    model.add(0, skin, vec![Primitive { opcode: Primitive::STRIP, vertices: vertices.collect() }]);
    let corners = [[10., 10., 0.], [10., 15., 0.], [15., 15., 0.], [15., 10., 0.]];
    let vertices = corners.map(|corner| Vertex::at(corner).colour([255, 0, 0, 255])).into();
    model.add(
        1,
        Material::new("fin").vertex_coloured(),
        vec![Primitive { opcode: Primitive::FAN, vertices }],
    );
    model
}

/// A file of each kind, with its name. The animations fit [`small_model`].
pub fn small_files() -> Vec<(&'static str, Vec<u8>)> {
    let (model, timing) = (small_model(), Timing::repeating(10));
    let mut old = small_model();
    old.style.is_version_2 = true;
    let mut water = Material::textured("skin", 0);
    water.indirect = Some(Indirect {
        coordinate: 0,
        map: 0,
        matrix: [[0.5, 0., 0.], [0., 0.5, 0.]],
        exponent: -2,
    });
    water.stages[0] = water.stages[0].displaced();

    let (mut bend, mut slide) = (Keys::still([0., 10., 0.]), Keys::still([0.; 3]));
    (bend[7], slide[2]) = (Keys::ramp(10., 0., 16000.), Keys::ramp(10., 0., 1.));
    let frames = |y: f32| {
        std::array::from_fn(|n| if n == 5 { vec![y, 2. * y] } else { vec![f32::from(n % 3 == 0)] })
    };
    let fade =
        || [Keys::ramp(10., 0., 250.), Keys::constant(20.), Keys::default(), Keys::constant(255.)];
    // The foot of the strip, which turns its one normal as it spreads.
    let foot = Cluster {
        name: "foot".into(),
        positions: vec![0, 1],
        shapes: vec![
            ("rest".into(), vec![vec3(10., 0., 0.), Vec3::ZERO], vec![Vec3::Z]),
            ("wide".into(), vec![vec3(20., -4., 0.), vec3(-20., -4., 0.)], vec![Vec3::NEG_X]),
        ],
        normal_groups: vec![vec![[0, 0]]],
        angles: [30., 40.],
    };
    vec![
        ("model.bmd", model.to_bytes()),
        ("old.bmd", old.to_bytes()),
        ("water.bmt", bmt(&[water], &model.textures)),
        ("ramp.bti", model.textures[0].to_bti()),
        ("bend.bck", timing.bck(&[Keys::still([0.; 3]), bend])),
        ("hop.bca", timing.bca(&[frames(0.), frames(10.)])),
        ("slide.btk", timing.btk(&[("skin", 0, slide)])),
        ("glow.brk", timing.brk(&[("skin", 1, fade())], &[("fin", 2, fade())])),
        ("blush.bpk", timing.bpk(&[("skin", fade())])),
        ("swap.btp", timing.btp(&[("skin", 0, vec![0, 0])])),
        ("blink.bva", timing.bva(&[vec![true], vec![true, false]])),
        ("foot.bls", bls(&[foot])),
        ("spread.blk", timing.blk(&[Keys::ramp(10., 1., 0.), Keys::ramp(10., 0., 1.)])),
        ("twitch.bla", timing.bla(&[vec![1.], vec![0., 1., 3.]])),
    ]
}
