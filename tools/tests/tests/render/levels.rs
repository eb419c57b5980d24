//! Actors' lights, tags, the night sky and collision, drawn on tiny stages.

use glam::{Vec3, Vec4, vec2, vec3};
use hexcavate_render::{Snapshot, snapshot};
use hexcavate_samples::j3d::{self, Material, TexMatrix, Texels, Texture, alpha, colour};
use hexcavate_samples::tp::{Actor, LightingSet, Palette, PointLight, Room, RoomLight, Stage};

use crate::support::options;
use crate::tiny_stage::{Object, collision, files, floor, panels, stage, wall, whole};

const SIDE: usize = 200;
const AHEAD: Vec3 = vec3(0., 0., -1000.);

/// Through a lens of 60 degrees, on black.
struct Picture(Vec<u8>);

impl Picture {
    /// From the origin down -Z.
    fn of(stage: &Stage, objects: &[Object<'_>], query: &str) -> Self {
        Self::from([Vec3::ZERO, AHEAD], stage, objects, query)
    }

    fn from([eye, target]: [Vec3; 2], stage: &Stage, objects: &[Object<'_>], query: &str) -> Self {
        let request = Snapshot {
            size: [SIDE as u32; 2],
            eye: Some(eye.into()),
            target: Some(target.into()),
            background: Some([0; 3]),
            samples: Some(1),
            options: options(query),
            ..Snapshot::default()
        };
        Self(snapshot(whole(stage, objects, query).0, &request).unwrap())
    }

    /// Where a point shows that is so placed from the eye.
    fn at(&self, point: Vec3) -> Vec3 {
        let pixel = (1. + vec2(point.x, -point.y) / -point.z * 3_f32.sqrt()) * SIDE as f32 / 2.;
        rgb(*self.0[(pixel.y as usize * SIDE + pixel.x as usize) * 4..].first_chunk().unwrap())
    }

    #[track_caller]
    fn assert_at(&self, point: Vec3, expected: Vec3) {
        assert!(self.at(point).abs_diff_eq(expected, 3.), "{} is not {expected}", self.at(point));
    }

    fn differences(&self, other: &Self) -> usize {
        self.0.chunks(4).zip(other.0.chunks(4)).filter(|(a, b)| a != b).count()
    }
}

fn rgb(bytes: [u8; 3]) -> Vec3 {
    bytes.map(f32::from).into()
}

/// Shows the light that falls on it. It is small, since light is worked out at its corners.
fn lit_panel(centre: Vec3) -> j3d::Model {
    panels([(Material::new("lit").lit(0xff), centre, 12.)])
}

fn plain([red, green, blue]: [u8; 3]) -> Material {
    Material { colour: [red, green, blue, 255], ..Material::new("plain") }
}

fn scenery(colour: [u8; 3]) -> Palette {
    Palette { scenery: [colour; 4], ..Palette::default() }
}

fn dungeon(palette: Palette, models: &[(&str, j3d::Model)]) -> Stage {
    Stage { kind: 1, ..stage(palette, models) }
}

#[test]
fn each_actor_takes_its_own_rooms_lights_and_its_nearest_point_light() {
    let palette = Palette {
        actors: [20; 3],
        lights: [[0, 0, 200]; 6],
        light_strength: 50,
        ..scenery([70, 0, 0])
    };
    let mut stage = dungeon(palette, &[]);
    stage.rooms.push(Room { number: 1, ..Room::default() });
    stage.rooms[1].chunks.add("LGT0", RoomLight { position: Vec3::Z * 1e5, reach: 1e9 });
    let places = [-450., -150., 150., 450.].map(|x| AHEAD + Vec3::X * x);
    // A cow is lit as a character, and a table as scenery.
    for (room, name, place) in [(0, "Cow", 0), (0, "Cow", 1), (1, "Cow", 2), (1, "Table", 3)] {
        stage.rooms[room].chunks.add("ACTR", Actor::new(name, places[place], 0.));
    }
    // Each reaches 300. The first is 150 before the first cow, and the second is further.
    for (z, colour) in [(150., [0, 200, 0]), (200., [200, 0, 0])] {
        stage.chunks.add(
            "LGHT",
            PointLight { position: places[0] + Vec3::Z * z, power: 1.5, colour, flicker: 0 },
        );
    }
    let objects = [("Cow", "cow"), ("Table", "v_chizu")]
        .map(|(name, model)| (name, files(&[(model, lit_panel(Vec3::ZERO))])));
    let picture = Picture::of(&stage, &objects, "nearby=0");
    // Half of the light, and of that a twentieth as ambient.
    picture.assert_at(places[0], vec3(20., 20. + 100. + 5., 20.));
    picture.assert_at(places[1], Vec3::splat(20.));
    picture.assert_at(places[2], vec3(20., 20., 220.));
    picture.assert_at(places[3], vec3(70., 0., 100.));
}

#[test]
fn a_lit_torch_lights_its_wall_and_a_mask_tag_puts_that_out() {
    let wall_by = |name, parameters, mask: Option<u32>| {
        let mut stage = dungeon(scenery([10; 3]), &[("model", lit_panel(AHEAD))]);
        // Its flame is 130 up, and lights scenery from 200 higher: 316 before the wall.
        let torch = Actor { parameters, ..Actor::new(name, AHEAD + vec3(0., -330., 316.), 0.) };
        stage.rooms[0].chunks.add("ACTR", torch);
        stage.rooms[0].chunks.add("LGT0", RoomLight { position: Vec3::ZERO, reach: 1. });
        mask.inspect(|&parameters| {
            stage.chunks.add("ACTR", Actor { parameters, ..Actor::new("Lmask", Vec3::ZERO, 0.) })
        });
        Picture::of(&stage, &[], "")
    };
    // There it has half its strength.
    let flame = rgb([188, 102, 66]) / 2.;
    wall_by("Cldst01", 0, None).assert_at(AHEAD, 10. + flame);
    wall_by("Cldst01", 0x100, None).assert_at(AHEAD, 10. + flame / 4.);
    // This one waits for a switch.
    wall_by("Cldst00", 0, None).assert_at(AHEAD, Vec3::splat(10.));
    // It has the second of the room's lights, which mask 1 lacks and mask 2 has.
    wall_by("Cldst01", 0, Some(1)).assert_at(AHEAD, Vec3::splat(10.));
    wall_by("Cldst01", 0, Some(2)).assert_at(AHEAD, 10. + flame);
}

/// Weather `n` has an ambient of red 20 n.
fn weathers() -> Stage {
    let mut stage = stage(Palette::default(), &[("model", lit_panel(AHEAD))]);
    stage.lighting = vec![LightingSet((0..10).map(|n| [scenery([20 * n, 0, 0]); 6]).collect())];
    stage
}

fn weather_tag(parameters: u32, position: Vec3) -> Actor<'static> {
    Actor {
        parameters,
        rotation: [-1, 0, 0],
        scale: Some([1, 10, 1]),
        ..Actor::new("ky_tag0", position, 0.)
    }
}

#[test]
fn a_weather_tag_fades_in_over_its_edge() {
    // Its radius is 500, and it fades out over the next 1000.
    for (x, query, red) in
        [(400., "", 120.), (1000., "", 60.), (1600., "", 0.), (400., "weather=1", 20.)]
    {
        let mut stage = weathers();
        stage.rooms[0].chunks.add("SCOB", weather_tag(0xffff_0006, vec3(x, -100., 0.)));
        Picture::of(&stage, &[], query).assert_at(AHEAD, Vec3::X * red);
    }
}

#[test]
fn colours_change_under_water_but_not_in_a_cave_below_it() {
    let red = |height: f32, has_roof: bool, query| {
        let mut stage = weathers();
        let roof =
            floor(Vec3::Y * 50., 900., 0).map(|([a, b, c], attributes)| ([c, b, a], attributes));
        let squares = [floor(Vec3::NEG_Y * 170., 900., 0), floor(Vec3::Y * height, 900., 1), roof];
        stage.rooms[0].files.extend(collision(&squares[..2 + usize::from(has_roof)]));
        Picture::of(&stage, &[], query).at(AHEAD).x
    };
    assert_eq!(
        [
            red(-10., false, ""),
            red(100., false, ""),
            red(100., false, "weather=2"),
            red(100., true, "")
        ],
        [0., 160., 180., 0.]
    );
}

/// A black dome behind the camera, and white pictures for the moon and the clouds.
fn open_air(pictures: &[&str], models: &[(&str, j3d::Model)]) -> Stage {
    let mut palette = Palette::default();
    palette.sky.cloud_top = [0, 200, 0];
    let mut stage = stage(palette, models);
    stage.rooms[0].is_outdoors = true;
    stage.files = files(&[("vrbox_sora", panels([(plain([0; 3]), -AHEAD, 1.)]))]);
    let white = Texture::painted("white", Texels::Rgba8, [8, 8], |_| Vec4::ONE).to_bti();
    stage.files.extend(pictures.iter().map(|name| (format!("{name}.bti"), white.clone())));
    stage
}

/// Towards where the sun is at noon, and the moon at midnight.
const ZENITH: [Vec3; 2] = [Vec3::ZERO, vec3(0., 800., 480.)];

#[test]
fn the_moon_and_the_stars_are_out_at_night() {
    let stage = open_air(&["f_moon", "f_moon_a"], &[]);
    let [night, cloudy, day] = ["hour=0", "hour=0&weather=1&rain=0", "hour=12"]
        .map(|it| Picture::from(ZENITH, &stage, &[], it));
    // It reaches 8000 to each side at a distance of 93,295.
    night.assert_at(AHEAD + Vec3::X * 75., Vec3::splat(255.));
    assert!(night.at(AHEAD + Vec3::X * 100.).x < 60.);
    assert!(day.0.chunks(4).all(|pixel| pixel[..3] == [0; 3]));
    assert!(night.differences(&cloudy) > 20, "no stars");
}

#[test]
fn a_storm_brings_clouds_of_the_skys_colour_and_a_tag_brings_rain() {
    let stage = open_air(&["cloudtx_01", "cloudtx_02", "cloudtx_03"], &[]);
    let green = |query| {
        let picture = Picture::from([Vec3::ZERO, vec3(0., 500., -1000.)], &stage, &[], query);
        assert!(picture.0.chunks(4).all(|pixel| pixel[0] == 0 && pixel[1] <= 200));
        picture.0.chunks(4).filter(|pixel| pixel[1] > 0).count()
    };
    assert!(green("weather=2&rain=0") > green("") && green("") > 0 && green("sky=0") == 0);

    let mut stage = dungeon(Palette::default(), &[]);
    stage.rooms[0].chunks.add("SCOB", weather_tag(0xffff_01ff, Vec3::NEG_Y * 100.));
    let [dry, wet, later, same] =
        ["rain=0", "frame=0", "frame=5", "frame=5"].map(|it| Picture::of(&stage, &[], it));
    assert!(
        wet.differences(&dry) > 100
            && wet.differences(&later) > 100
            && later.differences(&same) == 0
    );
}

#[test]
fn the_lens_flares_only_while_the_sun_is_in_sight() {
    let flare = |is_hidden: bool| {
        let [_, sun] = ZENITH;
        let leaf = panels([(plain([0, 90, 0]).two_sided(), sun * f32::from(is_hidden), 200.)]);
        let mut stage = Stage { draws_sun: true, ..open_air(&[], &[("model", leaf)]) };
        stage.files.extend(files(&[("vrbox_sun", panels([(plain([255; 3]), Vec3::ZERO, 400.)]))]));
        let view = [Vec3::ZERO, sun + Vec3::X * 200.];
        Picture::from(view, &stage, &[], "").differences(&Picture::from(
            view,
            &stage,
            &[],
            "flare=0",
        ))
    };
    assert!(flare(false) > 1000);
    assert_eq!(flare(true), 0);
}

#[test]
fn ma20_projects_its_texture_straight_down_round_the_camera() {
    let stage_of = j3d::Stage::new([15, 15, 15, colour::TEX], [7, 7, 7, alpha::KONST]);
    let plain_uv = (Material::FROM_UV, None);
    let material = Material {
        tex_gens: vec![plain_uv, plain_uv, (Material::FROM_POSITION, Some(TexMatrix::mode(8)))],
        stages: vec![stage_of.sampling(2, 0)],
        ..Material::textured("aa_MA20_mud", 0)
    };
    // The lens is at a height of -14,570, and this is 200 below that.
    let eye = vec3(5000., -14_770., 3000.);
    let mut model = panels([(material, eye + AHEAD, 600.)]);
    model
        .textures
        .push(Texture::painted("uv", Texels::Rgba8, [64, 64], |at| at.extend(0.).extend(1.)));
    let picture =
        Picture::from([eye, eye + AHEAD], &stage(Palette::default(), &[("model", model)]), &[], "");
    let per_unit = 0.5 * 1.5 / 85_f32.to_radians().tan() / 200.;
    picture.assert_at(
        AHEAD + Vec3::X * 400.,
        vec3(0.5 + 400. * per_unit, 0.5 - 1000. * per_unit, 0.) * 255.,
    );
}

#[test]
fn collision_tints_the_wall_that_it_lies_just_behind_and_markers_wait_to_be_asked_for() {
    let mut stage =
        stage(Palette::default(), &[("model", panels([(plain([0, 0, 200]), AHEAD, 500.)]))]);
    let (near, far) = (AHEAD + vec3(-250., 0., -15.), AHEAD + vec3(250., 0., -200.));
    stage.rooms[0].files.extend(collision(&[wall(near, 200., 2), wall(far, 200., 2)]));
    stage.rooms[0].chunks.add("ACTR", Actor::new("Nothing", AHEAD / 2., 0.));
    let (off, on) = (Picture::of(&stage, &[], ""), Picture::of(&stage, &[], "collision=1"));
    // Half of a ladder's colour, away from the triangles' edges.
    on.assert_at(near + Vec3::Y * 100., rgb([0, 0, 200]).midpoint(rgb([0xa8, 0x64, 0x2c])));
    on.assert_at(far + Vec3::Y * 100., rgb([0, 0, 200]));
    assert!(off.0.chunks(4).all(|pixel| pixel[..2] == [0; 2]));
    assert!(Picture::of(&stage, &[], "markers=1").differences(&off) > 10);
}
