//! What the vectors and the real models leave out, worked out by hand.

use glam::{Mat4, Quat, Vec2, Vec3};
use hexcavate_core::gx;
use hexcavate_scene::{Filter, Fog, Frame, Instance, Light, Sampler, Scene, Wrap};
use wgpu::naga;

use crate::frames::Screen;
use crate::patches::{BACKGROUND, Patch, draw, flat, gap, rasterised, textured};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn pixel(patch: Patch, query: &str) -> [u8; 4] {
    draw(vec![patch], query, false)[0]
}

/// Numbers are mostly small, where they mean something, and otherwise any byte.
fn random_state(rng: &mut fastrand::Rng) -> gx::Material {
    let counts = [4, 10, 6, 18].map(|most| rng.usize(..most));
    let mut n = |usual: u8| if rng.u8(..8) == 0 { rng.u8(..) } else { rng.u8(..usual) };
    let mut state = gx::Material::default();
    let program = &mut state.program;
    program.channels.resize(counts[0], Default::default());
    program.tex_gens.resize(counts[1], Default::default());
    program.indirect_stages.resize(counts[2], Default::default());
    program.stages.resize(counts[3], Default::default());
    for it in program.channels.as_flattened_mut() {
        [it.lit, it.material_from_vertex, it.ambient_from_vertex] = [2; 3].map(|it| n(it) == 0);
        [it.lights, it.diffuse, it.attenuation] = [255, 3, 3].map(&mut n);
    }
    for it in &mut program.tex_gens {
        let most = [2, 11][usize::from(n(2) & 1)];
        [it.kind, it.source, it.matrix] = [most, 21, 61].map(&mut n);
    }
    for it in &mut program.indirect_stages {
        [it.coordinate, it.map, it.scale[0], it.scale[1]] = [8, 8, 9, 9].map(&mut n);
    }
    for it in &mut program.stages {
        [it.coordinate, it.map, it.channel, it.konst_colour] = [8, 8, 9, 32].map(&mut n);
        [it.konst_alpha, it.raster_swap, it.texture_swap] = [32, 4, 4].map(&mut n);
        for side in [&mut it.colour, &mut it.alpha] {
            // Constant inputs make constant expressions, which WGSL has its own rules for.
            let constant = n(4) == 0;
            side.inputs = [16; 4].map(|most| n(most) | if constant { 14 } else { 0 });
            [side.op, side.bias, side.scale, side.destination] = [16, 4, 4, 4].map(&mut n);
            side.clamp = n(2) == 0;
        }
        let it = &mut it.indirect;
        [it.stage, it.format, it.bias, it.matrix, it.bump_alpha] = [4, 4, 8, 12, 4].map(&mut n);
        it.wrap = [2, 7].map(&mut n);
        [it.add_previous, it.unmodified_lod] = [2; 2].map(|it| n(it) == 0);
    }
    program.swap_tables = [[4; 4]; 4].map(|table| table.map(&mut n));
    let test = &mut program.alpha_test;
    (test.functions, test.references, test.op) = ([8; 2].map(&mut n), [255; 2].map(&mut n), n(4));
    state.tex_matrices.iter_mut().for_each(|it| it.insert(Default::default()).mode = n(12));
    [state.fog.kind, state.cull, state.depth.function] = [16, 3, 8].map(&mut n);
    let it = &mut state.blend;
    [it.mode, it.source, it.destination, it.logic_op] = [4, 8, 8, 16].map(&mut n);
    state.maps = [4; 8].map(|most| Some(n(most).into()));
    state
}

#[test]
fn any_state_gives_valid_wgsl() {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    for seed in 0..200 {
        let mut state = random_state(&mut fastrand::Rng::with_seed(seed));
        (state.depth.early, state.blend.alpha_update) = (seed % 2 == 0, seed % 3 == 0);
        state.blend.constant_alpha = (seed % 5 == 0).then_some(seed as u8);
        let passes = hexcavate_gx::passes(&state, false, 0);
        let own = passes[seed as usize % passes.len()].shader.source();
        let source = own + include_str!("../../../../crates/render/src/shaders/common.wgsl");
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("seed {seed}: {}", error.emit_to_string(&source)));
        Validator::new(ValidationFlags::all(), Capabilities::empty())
            .validate(&module)
            .unwrap_or_else(|error| panic!("seed {seed}: {}", error.emit_to_string(&source)));
    }
}

#[test]
fn any_state_fits_the_devices_limits() {
    let states = (0..12).map(|seed| random_state(&mut fastrand::Rng::with_seed(seed)));
    let mut widest = rasterised(Default::default());
    widest.program.channels.push(Default::default());
    widest.program.channels.iter_mut().for_each(|it| it[0].material_from_vertex = true);
    widest.program.tex_gens = vec![Default::default(); 8];
    (4..).zip(&mut widest.program.tex_gens).for_each(|(source, it)| it.source = source);
    // The device's errors would come back from `draw`. A colour that a mesh lacks is white.
    let pixels = draw(states.chain([widest]).map(Patch::new).collect(), "", false);
    assert_eq!(pixels[12], [255; 4]);
}

#[test]
fn materials_that_differ_only_in_values_share_a_pipeline() {
    let mut culled = flat(GREEN);
    culled.cull = 0;
    let patch = Patch::new(flat(RED)).then(flat(GREEN)).then(culled).then(textured());
    let mut screen = Screen::showing(Scene::of(patch.model));
    for _ in 0..2 {
        screen.renderer.load(screen.viewer.scene()).unwrap();
        screen.draw();
        assert_eq!(screen.renderer.gx_pipeline_count(), 3);
    }
}

#[test]
fn each_cull_mode_keeps_its_sides() {
    let patches = (0..8).map(|n| {
        let mut state = flat(RED);
        state.cull = n / 2;
        let mut patch = Patch::new(state);
        if n % 2 == 1 {
            patch.model.meshes[0].indices.reverse();
        }
        patch
    });
    let drawn: Vec<_> = draw(patches.collect(), "", false).iter().map(|&it| it == RED).collect();
    // Front then back, for none, front, back and all.
    assert_eq!(drawn, [true, true, false, true, true, false, false, false]);
}

#[test]
fn each_depth_function_compares_with_what_was_written() {
    let layered = |first: [bool; 2], function: u8, nearer: f32| {
        let (mut under, mut over) = (flat(RED), flat(GREEN));
        [under.depth.test, under.depth.write] = first;
        (over.depth.test, over.depth.function) = (true, function);
        let mut patch = Patch::new(under).then(over);
        patch.model.meshes[1].positions.iter_mut().for_each(|it| it.z = nearer);
        patch
    };
    let tested =
        (0..8).flat_map(|function| [0.1, 0., -0.1].map(|z| layered([true; 2], function, z)));
    // Without the test, the first square writes nothing either.
    let unwritten = [[true, false], [false, true]].map(|first| layered(first, 3, -0.1));
    let pixels = draw(tested.chain(unwritten).collect(), "", false);
    let passed: String = pixels.iter().map(|&it| if it == GREEN { 'y' } else { '-' }).collect();
    // Nearer, equal and farther, for never, <, =, <=, >, !=, >= and always.
    assert_eq!(passed, ["---", "y--", "-y-", "yy-", "--y", "y-y", "-yy", "yyy", "yy"].concat());
}

/// The texel that a generator reaches, in a repeating picture of 100 by 100.
///
/// The joint turns a quarter about Y and moves by (1, 0.25, 0.5), so that the square faces a
/// camera on the +X side.
fn generated(kind: u8, source: u8, matrix: Option<gx::TexMatrix>) -> [u8; 2] {
    let mut state = textured();
    let tex_gen = &mut state.program.tex_gens[0];
    (tex_gen.kind, tex_gen.source, tex_gen.matrix) = (kind, source, 33);
    state.tex_matrices[1] = matrix;
    let texels = (0..100).flat_map(|y| (0..100).flat_map(move |x| [x, y, 0, 255])).collect();
    let sampler = Sampler {
        wrap: [Wrap::Repeat; 2],
        magnify: Filter::Nearest,
        minify: Filter::Nearest,
        ..Sampler::default()
    };
    let mut patch = Patch::new(state).texture(Frame::still(100, 100, texels), sampler);
    patch = patch.uv(0, Vec2::new(0.105, 0.205));
    let mesh = &mut patch.model.meshes[0];
    mesh.normals = vec![Vec3::new(0.36, 0.48, 0.8); 4];
    (mesh.binormals, mesh.tangents) = (vec![Vec3::new(0., 0.315, 0.); 4], vec![Vec3::Z * 0.425; 4]);
    let joint = &mut patch.model.nodes[0].transform;
    joint.rotation = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
    joint.translation = Vec3::new(1., 0.25, 0.5);
    let light = Light::headlamp([0; 4], Vec3::new(1e6, 0., 0.));
    patch.model.lighting.lights = vec![Light { follows_camera: false, ..light }];
    let request = hexcavate_render::Snapshot {
        size: [1, 1],
        eye: Some([5., 0.375, 0.125]),
        target: Some([0., 0.375, 0.125]),
        fov: Some(90.),
        samples: Some(1),
        ..Default::default()
    };
    let pixel = hexcavate_render::snapshot(Scene::of(patch.model), &request).unwrap();
    [pixel[0], pixel[1]]
}

#[test]
fn plain_texture_matrices_follow_both_formulas() {
    let mut matrix = gx::TexMatrix::default();
    (matrix.scale, matrix.translation, matrix.rotation) = ([3., 5.], [0.1, 0.3], 16384);
    assert_eq!(generated(1, 4, None), [10, 20]);
    // s = -3 (0.205 - 0.5) + 0.5 + 0.1 = 1.485; t = 5 (0.105 - 0.5) + 0.5 + 0.3 = -1.175
    assert_eq!(generated(1, 4, Some(matrix)), [48, 82]);
    // s = 5 * 0.205 - (0.3 - 0.5 + 5) + 0.5 = -3.275; t = -3 * 0.105 - (0.1 - 0.5) + 0.5 = 0.585
    matrix.maya = true;
    assert_eq!(generated(1, 4, Some(matrix)), [72, 58]);
}

#[test]
fn each_texture_matrix_mode_maps_its_own_space() {
    // The pixel is at (0.375, 0.125, 0) as stored, (1, 0.375, 0.125) in the world and (0, 0, -4)
    // in the view. The normal is (0.8, 0.48, -0.36) in the world, and as stored in the view.
    const POSITION: u8 = 0;
    const NORMAL: u8 = 1;
    // The effect matrix gives (z + 0.1, y, 2x), and the matrix's own shift adds 0.002.
    let cases = [
        (0, 1, POSITION, [37, 12]),
        (1, 1, NORMAL, [36, 48]),
        (2, 1, POSITION, [22, 37]),
        // -4 + 0.1, and 0.
        (3, 1, POSITION, [10, 0]),
        (4, 1, POSITION, [10, 12]),
        // -0.36 + 0.1
        (5, 1, NORMAL, [74, 48]),
        // 0.5 + 0.36 / 2, and 0.5 - 0.48 / 2.
        (6, 1, NORMAL, [68, 26]),
        // 0.5 + 0.18 / 0.8, and 0.5 - 0.24 / 0.8.
        (7, 0, NORMAL, [72, 20]),
        // 0.5 + 0.225 / 4, and 0.5 - 0.375 / 4.
        (8, 0, POSITION, [55, 40]),
        // The middle of the screen.
        (9, 0, POSITION, [50, 50]),
        // 0.5 - 0.26 / 2
        (10, 1, NORMAL, [37, 26]),
        // 0.5 - 0.13 / 1.6, and 0.5 - 0.24 / 1.6.
        (11, 0, NORMAL, [42, 35]),
    ];
    for (mode, kind, source, expected) in cases {
        let mut matrix = gx::TexMatrix::default();
        (matrix.mode, matrix.translation) = (mode, [0.002; 2]);
        matrix.effect = [[0., 0., 1., 0.1], [0., 1., 0., 0.], [2., 0., 0., 0.], [0., 0., 0., 1.]];
        assert_eq!(generated(kind, source, Some(matrix)), expected, "mode {mode}");
    }
}

#[test]
fn binormals_and_tangents_feed_generators_and_embossing() {
    assert_eq!(generated(1, 2, None), [0, 31]);
    // With no earlier coordinate it starts from 0. The light lies along the tangent, and across
    // the binormal.
    let [s, t] = generated(2, 12, None);
    assert!(matches!((s, t), (0 | 99, 42)), "{s}, {t}");
}

#[test]
fn the_level_follows_the_scale_the_bias_and_the_limits() {
    // Levels 0 to 3 are all 10, 20, 30 and 40. The pixel spans two texels, which is level 1.
    let mips = [vec![20; 64], vec![30; 16], vec![40; 4]].concat();
    let frame = Frame { mips, ..Frame::still(8, 8, vec![10; 256]) };
    let linear = Sampler::default();
    let samplers = [
        linear,
        Sampler { lod_bias: 1., ..linear },
        Sampler { lod_bias: -0.5, ..linear },
        Sampler { lod_bias: 1.3, between_levels: Some(Filter::Nearest), ..linear },
        Sampler { lod_bias: 5., lod_range: [0., 2.], ..linear },
        Sampler { lod_range: [3., 9.], ..linear },
        Sampler { between_levels: None, ..linear },
    ];
    let patches = samplers.map(|sampler| {
        let mut patch = Patch::new(textured()).texture(frame.clone(), sampler);
        let mesh = &mut patch.model.meshes[0];
        mesh.uvs[0] = mesh.positions.iter().map(|it| it.truncate() / 8.).collect();
        patch
    });
    let levels: Vec<_> = draw(patches.into(), "", false).iter().map(|pixel| pixel[0]).collect();
    assert!(gap(&levels, &[20, 30, 15, 30, 30, 40, 10]) <= 1, "{levels:?}");
}

#[test]
fn full_bright_lifts_lighting_to_the_material_colour() {
    let mut control = gx::Channel::default();
    control.lit = true;
    let mut state = rasterised([control; 2]);
    state.material_colours[0] = [200, 100, 0, 255];
    // 200 * 50 >> 8
    assert_eq!(pixel(Patch::new(state.clone()), ""), [39, 19, 0, 255]);
    assert_eq!(pixel(Patch::new(state), "bright=1"), [200, 100, 0, 255]);
}

#[test]
fn fog_is_off_until_it_is_asked_for_or_the_scene_gives_it() {
    let mut state = flat([200; 4]);
    let fog = &mut state.fog;
    (fog.kind, fog.end, fog.far, fog.colour) = (2, 3.99, 9., [40; 4]);
    let mut patch = Patch::new(state);
    assert_eq!(pixel(patch.clone(), "")[0], 200);
    // (200 * 192 + 40 * 64) >> 8
    assert_eq!(pixel(patch.clone(), "fog=1")[0], 160);
    patch.model.lighting.fog = Some(Fog { start: 0., end: 1.995, colour: [0; 3] });
    assert_eq!(pixel(patch, "")[0], 100);
}

#[test]
fn a_material_can_be_drawn_as_of_a_stage() {
    // The first stage puts C0 in C1, with no alpha. The second halves that, and passes the test.
    let mut state = flat([200, 100, 50, 255]);
    let mut second = state.program.stages[0];
    (second.colour.inputs[3], second.colour.scale) = (4, 3);
    let first = &mut state.program.stages[0];
    (first.colour.destination, first.alpha.inputs[3]) = (2, 7);
    state.program.stages.push(second);
    (state.blend.mode, state.program.alpha_test.functions[0]) = (1, 4);
    for (query, red) in [("", 100), ("tev=0,1", 200), ("tev=0,2", 100), ("tev=1,1", 100)] {
        assert_eq!(pixel(Patch::new(state.clone()), query)[0], red, "{query}");
    }
}

#[test]
fn the_plain_shades_replace_every_material() {
    // Clay, facing the camera, with or without normals.
    let mut patch = Patch::new(flat(RED));
    assert!(gap(&pixel(patch.clone(), "shade=flat"), &[179, 184, 194]) <= 1);
    patch.model.meshes[0].normals.clear();
    assert!(gap(&pixel(patch.clone(), "shade=flat"), &[179, 184, 194]) <= 1);
    assert_eq!(pixel(patch, "hide=0"), BACKGROUND);
}

#[test]
fn translucent_meshes_wait_and_their_models_go_from_far_to_near() {
    let model = |colour, translucent| {
        let mut model = Patch::new(flat(colour)).model;
        model.materials[0].translucent = translucent;
        model
    };
    let at = |model, z| Instance::new(model, Mat4::from_translation(Vec3::Z * z));
    let mut both_sides = Scene {
        models: vec![model(RED, true), model(GREEN, true), model([9; 4], false)],
        instances: vec![at(0, 1.), at(1, -1.), at(2, 2.)],
        clips: Vec::new(),
        ..Scene::default()
    };
    for model in &mut both_sides.models {
        model.meshes[0].indices.extend([2, 1, 0, 3, 2, 0]);
        model.meshes[0].faces.extend([0, 0]);
    }
    for (z, nearest) in [(9., RED), (-9., GREEN)] {
        let request = hexcavate_render::Snapshot {
            size: [1, 1],
            eye: Some([0.1, 0.2, z]),
            target: Some([0.1, 0.2, 0.]),
            samples: Some(1),
            ..Default::default()
        };
        assert_eq!(hexcavate_render::snapshot(both_sides.clone(), &request).unwrap(), nearest);
    }
}
