//! A stage as large as any in the game, for benchmarks.

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::{Actor, Room, Stage};
use crate::disc::{self, land, palettes, sample_disc, sky, surface::surface};
use crate::gc::Disc;
use crate::j3d::{self, Material, Model, Texels, Texture, alpha, colour};

/// Its folder on the disc.
pub const PATH: &str = "files/res/Stage/F_HX900";

/// Rooms along each side of the stage, tiles along each side of a room, and squares of a tile.
const ROOMS: u8 = 4;
const TILES: u8 = 8;
const SQUARES: u16 = 16;
const ROOM_WIDTH: f32 = 8000.;
const COLLISION_CELL: f32 = 160.;
const ACTORS: usize = 500;
const TEXTURES_IN_A_ROOM: u8 = 16;

fn on_ground(at: Vec2) -> Vec3 {
    vec3(at.x, 200. + 300. * (at.x / 900.).sin() * (at.y / 1300.).cos(), at.y)
}

/// The states repeat after 48 tiles.
fn material(tile: u8) -> Material {
    let texture = (tile % TEXTURES_IN_A_ROOM).into();
    let mut material = Material::textured(&format!("tile{tile}"), texture).lit(4 << (tile % 4));
    material.fog = 2;
    material.konsts[0] = [255 - tile, 255, 190 + tile, 255];
    let tint = j3d::Stage::new(
        [colour::ZERO, colour::PREV, colour::KONST, colour::ZERO],
        [alpha::ZERO, alpha::ZERO, alpha::ZERO, alpha::PREV],
    );
    material.stages.extend((0..tile % 3).map(|_| tint));
    match tile / 12 % 4 {
        0 => material,
        1 => material.two_sided(),
        2 => material.cut_out(),
        _ => material.translucent(),
    }
}

fn ground(corner: Vec2) -> Model {
    let mut model = Model::rigid("ground");
    model.textures.extend((0..TEXTURES_IN_A_ROOM).map(|index| {
        let stripes = |at: Vec2| {
            let shade = 0.8 + 0.2 * ((at.x + at.y) * 6.3 * f32::from(index)).sin();
            Vec4::new(0.5 * shade, 0.7 * shade, 0.3 * shade, 1.)
        };
        Texture::painted(&format!("grass{index}"), Texels::Rgba8, [128; 2], stripes).mipmapped()
    }));
    for tile in 0..TILES * TILES {
        let place = vec2((tile % TILES).into(), (tile / TILES).into());
        let point = |at: Vec2| {
            on_ground(corner + (place + vec2(at.y, at.x)) * ROOM_WIDTH / f32::from(TILES))
        };
        model.add(0, material(tile), surface([SQUARES; 2], point, |vertex, at| vertex.uv(at)));
    }
    model
}

/// The sample disc, with a stage of 16 rooms, 1,024 tiles of ground and 500 actors. Each tile has
/// 512 triangles and a material of its own, and each room 5,000 triangles of collision.
pub fn disc() -> Disc {
    let corner = |room: u8| (vec2((room % ROOMS).into(), (room / ROOMS).into()) - 2.) * ROOM_WIDTH;
    let room = |number| {
        let plot = [corner(number), corner(number) + ROOM_WIDTH];
        let mut files = vec![("bmdr/model.bmd".into(), ground(plot[0]).to_bytes())];
        files.extend(disc::ground::files(&disc::ground::sheet(plot, COLLISION_CELL, on_ground)));
        Room { number, is_outdoors: true, wind: [4, 1], files, ..Room::default() }
    };
    let mut rooms: Vec<_> = (0..ROOMS * ROOMS).map(room).collect();
    rooms[0].chunks.add("PLYR", Actor::new("Link", on_ground(corner(0)) + Vec3::Y * 900., 45.));
    for (stem, (model, animation)) in [("model1", land::ripples()), ("model2", land::water())] {
        rooms[0].files.push((format!("bmdr/{stem}.bmd"), model.to_bytes()));
        rooms[0].files.push((format!("btk/{stem}.btk"), animation));
    }
    let rng = &mut Rng::with_seed(1);
    let names = ["Boulder", "Ginkgo", "Koi", "Lantern", "Maple", "Pine"].iter().cycle();
    for (room, name) in (0..ROOMS * ROOMS).cycle().zip(names).take(ACTORS) {
        let at = on_ground(corner(room) + vec2(rng.f32(), rng.f32()) * ROOM_WIDTH);
        rooms[usize::from(room)].chunks.add("ACTR", Actor::new(name, at, rng.f32() * 360.));
    }

    let files = sky::files().into_iter().chain(land::shared_files()).collect();
    let lighting = palettes::outdoors();
    let stage = Stage { draws_sun: true, lighting, rooms, files, ..Stage::field("F_HX900") };
    let mut disc = sample_disc();
    disc.files.extend(stage.archives());
    disc
}
