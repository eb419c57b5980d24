//! Each of a stage's effects, on a tiny stage, against the game's formulas.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4, vec3};
use hexcavate_render::{Snapshot, snapshot};
use hexcavate_samples::j3d::{self, Indirect, Material, TexMatrix, Texels, Texture, alpha, colour};
use hexcavate_samples::tp::{LightingSet, Palette, RoomLight, Sky, Stage, executable};
use hexcavate_scene::{DrawList, Scene, Shading};
use hexcavate_tp::Presets;

use crate::frames::Screen;
use crate::pixel_engine::showing_alpha;
use crate::support::options;
use crate::tiny_stage::{collision, files, floor, panels, parts, stage};

/// The game's own height.
const SIDE: usize = 448;
const MIDDLE: usize = SIDE / 2;
const AHEAD: Vec3 = vec3(0., 0., -1000.);
const ROOM_LIGHTS: u8 = 0xfc;

/// From the origin down -Z, through a lens of 60 degrees, on black.
struct Picture(Vec<u8>);

impl Picture {
    fn of(stage: &Stage, query: &str) -> Self {
        Self::with(stage, query, &[], 0.)
    }

    /// `presets` are numbered from 2.
    fn with(stage: &Stage, query: &str, presets: &[[u8; 12]], time: f64) -> Self {
        Self::drawn(assembled(stage, query, presets), query, time, 1)
    }

    fn drawn(scene: Scene, query: &str, time: f64, samples: u32) -> Self {
        let request = Snapshot {
            size: [SIDE as u32; 2],
            fov: Some(60.),
            background: Some([0; 3]),
            samples: Some(samples),
            time,
            options: options(&format!("markers=0&{query}")),
            ..Snapshot::default()
        };
        Self(snapshot(scene, &request).unwrap())
    }

    /// At a column of the middle row.
    #[track_caller]
    fn assert_column(&self, x: usize, expected: Vec3, tolerance: f32) {
        let found = rgb(*self.0[(MIDDLE * SIDE + x) * 4..].first_chunk().unwrap());
        assert!(found.abs_diff_eq(expected, tolerance), "column {x} is {found}, not {expected}");
    }

    /// Where a point at the eye's height shows.
    #[track_caller]
    fn assert_at(&self, point: Vec3, expected: Vec3) {
        let x = MIDDLE as f32 * (1. + point.x / -point.z * 3_f32.sqrt());
        self.assert_column(x as usize, expected, 2.);
    }
}

fn assembled(stage: &Stage, query: &str, presets: &[[u8; 12]]) -> Scene {
    let presets = Presets::find(&executable(presets)).unwrap();
    let scene = parts(stage, presets, query).into_iter().reduce(|mut scene, part| {
        scene.append(part);
        scene
    });
    scene.unwrap()
}

fn rgb(bytes: [u8; 3]) -> Vec3 {
    bytes.map(f32::from).into()
}

fn plain([red, green, blue]: [u8; 3]) -> Material {
    Material { colour: [red, green, blue, 255], ..Material::new("plain") }
}

/// Shows one of the combiner's inputs.
fn showing(name: &str, input: u8) -> Material {
    let stage = j3d::Stage::new([15, 15, 15, input], [7, 7, 7, alpha::KONST]);
    Material { stages: vec![stage], ..Material::new(name) }
}

/// Shows the light that falls on it. It is small, since light is worked out at its corners.
fn lit_panel() -> j3d::Model {
    panels([(Material::new("lit").lit(ROOM_LIGHTS), AHEAD, 10.)])
}

fn ambient(colour: [u8; 3]) -> Palette {
    Palette { scenery: [colour; 4], ..Palette::default() }
}

/// Gives it a sky, behind the camera, so that the sun and the clouds are active.
fn outdoors(mut stage: Stage) -> Stage {
    stage.files = files(&[("vrbox_sora", panels([(plain([0; 3]), -AHEAD, 1.)]))]);
    stage.rooms[0].is_outdoors = true;
    stage.lighting[0].0[0].iter_mut().for_each(|palette| palette.sky.colour = [1; 3]);
    stage
}

#[test]
fn fog_thickens_evenly_with_depth_between_its_start_and_end() {
    let (own, fog) = ([200, 40, 0], [20, 120, 240]);
    let places = [(-0.4, 500.), (-0.2, 2000.), (0., 3000.), (0.2, 4500.), (0.4, 8000.)]
        .map(|(across, depth)| vec3(across, 0., -1.) * depth);
    let model = panels(places.map(|at| (Material { fog: 2, ..plain(own) }, at, at.z / -20.)));
    let palette = Palette { fog, fog_range: [1000., 5000.], ..Palette::default() };
    let stage = stage(palette, &[("model", model)]);
    let (on, off) = (Picture::of(&stage, ""), Picture::of(&stage, "fog=0"));
    for at in places {
        on.assert_at(at, rgb(own).lerp(rgb(fog), ((-at.z - 1000.) / 4000.).clamp(0., 1.)));
        off.assert_at(at, rgb(own));
    }
}

#[test]
fn cloud_shadows_move_with_the_wind() {
    // The texture, whose red and green are its coordinates, times K1's red.
    let mut shadow = j3d::Stage::new([15, colour::TEX, colour::KONST, 15], [7, 7, 7, alpha::KONST]);
    shadow.konst[0] = 0x11;
    let material = Material {
        tex_gens: vec![(Material::FROM_UV, None), (Material::FROM_UV, Some(TexMatrix::mode(0)))],
        stages: vec![shadow.sampling(1, 0)],
        ..Material::textured("aa_MA00_ground", 0)
    };
    let mut model = panels([(material, AHEAD, 100.)]);
    model
        .textures
        .push(Texture::painted("kumo", Texels::Rgba8, [64, 64], |at| at.extend(0.).extend(1.)));
    let palette = Palette { cloud_density: 200, ..Palette::default() };
    let mut stage = outdoors(stage(palette, &[("model", model)]));
    for (wind, bearing, power) in [([0, 1], 0_f32, 0.6), ([2, 2], -90., 0.9)] {
        stage.rooms[0].wind = wind;
        let (s, t) = (bearing + 135.).to_radians().sin_cos();
        let [s, t] = [s, t].map(|part| 0.5 + 0.042 * power * 10. * part);
        Picture::with(&stage, "", &[], 10.).assert_at(AHEAD, vec3(s, t, 0.) * 200.);
        Picture::with(&stage, "frame=300", &[], 77.).assert_at(AHEAD, vec3(s, t, 0.) * 200.);
    }
    Picture::with(&stage, "clouds=0", &[], 10.).assert_at(AHEAD, Vec3::ZERO);
}

const BANKS: [[u8; 3]; 2] = [[200, 0, 30], [30, 0, 200]];

/// Water fills the picture, and behind it the banks meet in the middle.
fn pond(more: Option<j3d::Model>) -> Stage {
    let [left, right] = BANKS;
    let behind = panels(
        [(left, -600.), (right, 600.)].map(|(it, x)| (plain(it), AHEAD + Vec3::X * x, 600.)),
    );
    let mut water = showing("cc_MA02_water", colour::TEX).translucent();
    water.tex_gens =
        vec![(Material::FROM_POSITION, Some(TexMatrix::mode(9))), (Material::FROM_UV, None)];
    water.maps = vec![0, 1];
    water.stages[0] = water.stages[0].sampling(0, 0).displaced();
    water.indirect =
        Some(Indirect { coordinate: 1, map: 1, matrix: [[0.5, 0., 0.], [0.; 3]], exponent: -1 });
    let mut sheet = panels([(water, AHEAD / 2., 400.)]);
    sheet.textures = vec![
        Texture::painted("fbtex_dummy", Texels::Rgba8, [8, 8], |_| Vec4::Y).clamped(),
        Texture::painted("ripple", Texels::Rgba8, [8, 8], |_| Vec4::ONE),
    ];
    let more = more.map(|model| ("model2", model));
    let models = [("model", behind), ("model1", sheet)].into_iter().chain(more);
    stage(Palette::default(), &models.collect::<Vec<_>>())
}

/// The column at which the banks meet through the water.
fn moved_edge() -> usize {
    // In texels of a copy 304 wide, less the half of 0.01 by which the projection is shifted.
    let shift = (255. - 128.) * 0.5 * 0.5 / 304. - 0.005;
    ((0.5 - shift) * SIDE as f32) as usize
}

#[track_caller]
fn assert_banks_meet(picture: &Picture, column: usize) {
    picture.assert_column(column - 2, rgb(BANKS[0]), 2.);
    picture.assert_column(column + 2, rgb(BANKS[1]), 2.);
}

#[test]
fn refraction_moves_what_lies_behind() {
    assert_banks_meet(&Picture::of(&pond(None), ""), moved_edge());
    assert_banks_meet(&Picture::of(&pond(None), "refraction=0"), MIDDLE);
}

#[test]
fn refraction_leaves_alone_what_stands_in_front() {
    // Nothing else has any green. Its edges cut through pixels.
    let stage = pond(Some(panels([(plain([0, 255, 0]), vec3(-60., 0., -250.), 19.7)])));
    for samples in [1, 4] {
        let [wet, dry] = ["", "refraction=0"]
            .map(|query| Picture::drawn(assembled(&stage, query, &[]), query, 0., samples));
        let pixels = || wet.0.as_chunks::<4>().0.iter().zip(dry.0.as_chunks::<4>().0);
        assert_eq!(pixels().any(|(_, dry)| dry[1] % 255 != 0), samples == 4);
        let smeared = pixels().filter(|(wet, dry)| wet[1] != dry[1]).count();
        assert_eq!(smeared, 0, "with {samples} samples");
        assert!(pixels().all(|(wet, _)| wet[3] == 255));
        wet.assert_column(130, rgb([0, 255, 0]), 0.);
        // The water here looks towards the post.
        wet.assert_column(80, rgb(BANKS[0]), 0.);
        assert_banks_meet(&wet, moved_edge());
    }
}

#[test]
fn a_steady_frame_of_refraction_makes_nothing() {
    let mut screen = Screen::showing(assembled(&pond(None), "", &[]));
    let first = screen.draw();
    assert!(first.copied_frame);
    assert_eq!(screen.draw(), first);
}

#[test]
fn the_frames_alpha_outlasts_its_copy() {
    let at = vec3(60., 0., -250.);
    let stage = pond(Some(panels([(plain([0; 3]), at, 20.)])));
    for samples in [1, 4] {
        let mut scene = assembled(&stage, "", &[]);
        for model in &mut scene.models {
            let (is_bank, is_gauge) = (
                model.origin.path.ends_with("model.bmd"),
                model.origin.path.ends_with("model2.bmd"),
            );
            for material in &mut model.materials {
                let Shading::Gx(state) = &mut material.shading else { continue };
                if is_bank {
                    (state.blend.alpha_update, state.blend.constant_alpha) = (true, Some(130));
                } else if is_gauge {
                    (**state, model.list) = (showing_alpha(), DrawList::Weather);
                    state.cull = 0;
                    material.translucent = true;
                }
            }
        }
        let picture = Picture::drawn(scene, "", 0., samples);
        picture.assert_at(at, rgb([130; 3]));
        assert_banks_meet(&picture, moved_edge());
        assert!(picture.0.chunks(4).all(|pixel| pixel[3] == 255));
    }
}

#[test]
fn ma01_tests_alpha_and_writes_depth_only_under_water() {
    let (bed, wall) = ([200, 100, 0], [0, 0, 200]);
    let [faint, firm, covered, flagged] = [-300., -100., 100., 300.].map(|x| AHEAD + Vec3::X * x);
    let coded = |alpha| Material {
        colour: [bed[0], bed[1], bed[2], alpha],
        ..Material::new("cc_MA01_bed").translucent()
    };
    // The code sets K1's alpha, which this shows as grey.
    let mut flag = showing("cc_MA01_flag", colour::KONST);
    flag.stages[0].konst[0] = 0x1d;
    let beds = [(coded(128), faint), (coded(129), firm), (coded(255), covered), (flag, flagged)];
    let beds = panels(beds.map(|(material, at)| (material, at, 40.)));
    // It is farther, and drawn later.
    let late = panels([(plain(wall).translucent(), covered * 2., 80.)]);
    for (level, is_under) in [(-10., false), (100., true)] {
        let mut stage =
            stage(Palette::default(), &[("model", late.clone()), ("model1", beds.clone())]);
        let squares = [floor(Vec3::NEG_Y * 170., 900., 0), floor(Vec3::Y * level, 900., 1)];
        stage.rooms[0].files.extend(collision(&squares));
        let picture = Picture::of(&stage, "");
        picture.assert_at(faint, rgb(bed) * if is_under { 0. } else { 128. / 255. });
        picture.assert_at(firm, rgb(bed) * 129. / 255.);
        picture.assert_at(covered, rgb(if is_under { bed } else { wall }));
        picture.assert_at(flagged, rgb([255 * u8::from(is_under); 3]));
    }
}

#[test]
fn a_bright_spot_blooms() {
    // It covers the middle half of the picture.
    let spot = panels([(plain([200, 160, 220]), AHEAD, 500. / 3_f32.sqrt())]);
    let stage = stage(Palette { bloom: 2, ..Palette::default() }, &[("model", spot)]);
    let (own, tint) = (rgb([200, 160, 220]) / 255., rgb([255, 128, 64]) / 255.);
    let bright = own * (own.dot(vec3(0.25, 0.25, 0.5)) - 32. / 255.);
    // Far from the spot's top and bottom, the blur is one of columns, counted from its right edge.
    let radius = 255. / 6400. * SIDE as f32;
    let blur = |source: &dyn Fn(f32) -> f32, x: f32| {
        let ring = (0..7_u8).map(|n| source(x + radius * (f32::from(n) * TAU / 7.).cos()));
        (source(x) + ring.sum::<f32>()) * 24. / 255.
    };
    let once = |x| blur(&|x| f32::from(x < 0.), x);
    let glow = |x| bright * tint * (once(x) + (blur(&once, x) - once(x)) * 64. / 255.);

    let edge = SIDE * 3 / 4;
    for kind in [0, 1] {
        let preset = [kind, 32, 255, 24, 255, 128, 64, 128, 0, 0, 0, 0];
        let picture = Picture::with(&stage, "", &[preset], 0.);
        let room = 1. - own * f32::from(kind);
        picture.assert_column(MIDDLE, (glow(-112.) * room + own * 128. / 255.) * 255., 2.);
        picture.assert_column(edge + 10, glow(10.5) * 255., 3.);
        picture.assert_column(edge + 60, Vec3::ZERO, 0.);
        let off = Picture::with(&stage, "bloom=0", &[preset], 0.);
        off.assert_column(MIDDLE, own * 255., 0.5);
        off.assert_column(edge + 10, Vec3::ZERO, 0.);
    }
    assert!(glow(10.5).x * 255. > 15.);
}

#[test]
fn the_wash_tints_by_red_even_with_no_glow() {
    let own = [200, 40, 120];
    let stage = stage(
        Palette { bloom: 2, ..Palette::default() },
        &[("model", panels([(plain(own), AHEAD, 200.)]))],
    );
    let preset = [0, 255, 64, 128, 255, 255, 255, 255, 60, 255, 0, 96];
    let washed = rgb(own).lerp(rgb([60, 255, 0]) * 200. / 255., 96. / 255.);
    Picture::with(&stage, "", &[preset], 0.).assert_at(AHEAD, washed);
    Picture::with(&stage, "bloom=0", &[preset], 0.).assert_at(AHEAD, rgb(own));
}

#[test]
fn at_eight_the_second_and_third_palettes_blend_by_half() {
    let mut stage = stage(Palette::default(), &[("model", lit_panel())]);
    let clear = [[0; 3], [200, 40, 100], [100, 240, 20], [0; 3], [0; 3], [0; 3]];
    stage.lighting = vec![LightingSet(vec![clear.map(ambient), [ambient([9, 90, 190]); 6]])];
    Picture::of(&stage, "hour=8").assert_at(AHEAD, rgb([150, 140, 60]));
    Picture::of(&stage, "hour=8&weather=1").assert_at(AHEAD, rgb([9, 90, 190]));
    // Plain daylight.
    Picture::of(&stage, "hour=8&palettes=0").assert_at(AHEAD, rgb([170; 3]));
}

#[test]
fn a_room_light_falls_off_with_distance_and_angle() {
    let light = [250, 150, 50];
    let palette = Palette { lights: [light; 6], light_strength: 80, ..ambient([20; 3]) };
    let mut stage = stage(palette, &[("model", lit_panel())]);
    // It is 500 away, where it has half its strength, and the cosine is 400 / 500.
    let position = AHEAD + vec3(0., 300., 400.);
    stage.rooms[0].chunks.add("LGT0", RoomLight { position, reach: 500. });
    Picture::of(&stage, "").assert_at(AHEAD, 20. + rgb(light) * 0.8 * 0.5 * 0.8);
    Picture::of(&stage, "lights=0").assert_at(AHEAD, rgb([20; 3]));
}

#[test]
fn the_sun_and_the_moon_shine_from_their_places() {
    let mut palette = Palette { light_strength: 100, ..ambient([20; 3]) };
    (palette.lights[0], palette.lights[1]) = ([250, 200, 0], [0, 100, 250]);
    let stage = outdoors(stage(palette, &[("model", lit_panel())]));
    // At 8:00 the time is 120. At 20:00 the moon is there. The other is behind the panel.
    let (sin, cos) = (105. + 150. * (120. - 90.) / 180_f32).to_radians().sin_cos();
    let facing = (vec3(80_000. * sin, -80_000. * cos, -48_000. * cos) - AHEAD).normalize().z;
    Picture::of(&stage, "hour=8").assert_at(AHEAD, 20. + rgb(palette.lights[0]) * facing);
    Picture::of(&stage, "hour=20").assert_at(AHEAD, 20. + rgb(palette.lights[1]) * facing);
    Picture::of(&stage, "hour=8&sun=0").assert_at(AHEAD, rgb([20; 3]));
}

#[test]
fn the_sky_takes_its_colours_and_stays_behind_what_is_further() {
    let sky = Sky {
        colour: [10, 90, 200],
        far_haze: [200, 150, 100, 255],
        near_haze: [90, 200, 90, 255],
        cloud_shade: [120, 60, 180],
        ..Sky::default()
    };
    let wall = panels([(plain([255; 3]), AHEAD, 20.)]);
    let mut stage = stage(Palette { sky, ..Palette::default() }, &[("model", wall)]);
    // The domes rise by 0.09 of the horizon's height over the eye, which brings these level.
    stage.rooms[0].horizon = 1000.;
    let piece = |x| (showing("sky", colour::C0), vec3(x, -90., -100.), 9.);
    stage.files = files(&[
        ("vrbox_sora", panels([piece(0.), piece(20.)])),
        ("vrbox_kasumim", panels([piece(40.)])),
        ("vrbox_kumo", panels([piece(-20.)])),
    ]);
    let (on, off) = (Picture::of(&stage, ""), Picture::of(&stage, "sky=0"));
    on.assert_at(AHEAD, rgb([255; 3]));
    for (x, colour) in
        [(6., sky.colour), (20., [200, 150, 100]), (40., [90, 200, 90]), (-20., sky.cloud_shade)]
    {
        on.assert_at(vec3(x, 0., -100.), rgb(colour));
        off.assert_at(vec3(x, 0., -100.), Vec3::ZERO);
    }
}

#[test]
fn a_code_in_a_materials_name_gives_it_a_palettes_colour() {
    let scenery = [[1; 3], [30, 90, 150], [200, 100, 50], [70, 220, 70]];
    // A code counts only from the fourth character.
    let cases = [
        ("cc_MA06_a", scenery[1]),
        ("cc_MA03_a", scenery[2]),
        ("cc_MA13_a", scenery[3]),
        ("c_MA06_a", [99; 3]),
    ];
    let at = |n: usize| AHEAD + Vec3::X * 100. * n as f32;
    let model = panels(cases.iter().enumerate().map(|(n, (name, _))| {
        (Material { registers: [[99; 4]; 3], ..showing(name, colour::C1) }, at(n), 40.)
    }));
    let stage = stage(Palette { scenery, ..Palette::default() }, &[("model", model)]);
    let (on, off) = (Picture::of(&stage, ""), Picture::of(&stage, "codes=0"));
    for (n, (_, colour)) in cases.into_iter().enumerate() {
        on.assert_at(at(n), rgb(colour));
        off.assert_at(at(n), rgb([99; 3]));
    }
}

#[test]
fn twilight_has_its_own_palettes_and_mist_at_midnight_with_no_moon() {
    let beside = AHEAD + Vec3::X * 200.;
    let mist = panels([(showing("aa_MA11_mist", colour::C1), beside, 40.)]);
    let mut stage = outdoors(stage(ambient([40; 3]), &[("model", lit_panel()), ("model1", mist)]));
    let mut twilight = [ambient([255; 3]); 6];
    twilight[5] = Palette { lights: [[255; 3]; 6], light_strength: 100, ..ambient([150, 110, 30]) };
    stage.lighting.push(LightingSet(vec![twilight]));
    let on = Picture::of(&stage, "story=14&hour=12");
    on.assert_at(AHEAD, rgb([150, 110, 30]));
    on.assert_at(beside, rgb([170, 160, 255]));
    let off = Picture::of(&stage, "story=14&hour=12&twilight=0");
    off.assert_at(AHEAD, rgb([40; 3]));
    off.assert_at(beside, rgb([120, 90, 180]));
}

#[test]
fn the_mirror_flips_the_finished_picture() {
    let right = AHEAD + Vec3::X * 300.;
    let stage =
        stage(Palette::default(), &[("model", panels([(plain([200, 90, 0]), right, 50.)]))]);
    let (on, off) = (Picture::of(&stage, "mirror=1"), Picture::of(&stage, ""));
    off.assert_at(right, rgb([200, 90, 0]));
    on.assert_at(right, Vec3::ZERO);
    let rows = off.0.as_chunks::<4>().0.chunks(SIDE);
    assert!(rows.flat_map(|row| row.iter().rev()).eq(on.0.as_chunks::<4>().0));
}

#[test]
fn a_room_is_turned_and_then_moved() {
    // A quarter turn takes (x, z) to (z, -x), so (400, 200) ends at (200 + 100, -400 - 600).
    let mut model = panels([(plain([0, 200, 90]).two_sided(), Vec3::ZERO, 20.)]);
    for vertex in &mut model.shapes[0].primitives[0].vertices {
        vertex.position = vec3(400., vertex.position.y, 200. + vertex.position.x);
    }
    let mut stage = stage(Palette::default(), &[("model", model)]);
    let unplaced = Picture::of(&stage, "");
    (stage.rooms[0].offset, stage.rooms[0].turn) = ([100., -600.], 0x4000);
    let placed = Picture::of(&stage, "");
    for (x, is_covered) in [(275., false), (285., true), (315., true), (325., false)] {
        placed.assert_at(AHEAD + Vec3::X * x, rgb([0, 200, 90]) * f32::from(is_covered));
        unplaced.assert_at(AHEAD + Vec3::X * x, Vec3::ZERO);
    }
}
