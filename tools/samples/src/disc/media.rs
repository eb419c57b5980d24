//! The sample disc's sounds, film, text, screen, particles and code.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::gc::rarc;
use crate::j3d::{Texels, Texture};
use crate::particles::{Emitter, jpc};
use crate::screen::{Pane, bfn, blo, bmg, bnr, tpl};
use crate::sound::{aaf, afc, ast, baa, bas, bms, thp, wave_system};
use crate::{code, small_tables};

const TUNE: [u8; 8] = [69, 72, 76, 74, 79, 76, 72, 74];

pub const FIRE: Emitter = Emitter {
    id: 0x100,
    rate: 1.5,
    life: 24,
    radius: 12,
    speed: 2.5,
    spread: 0.05,
    gravity: -0.12,
    size: 0.9,
    colours: [[255, 170, 60, 170], [200, 30, 0, 0]],
};
pub const FOUNTAIN: Emitter = Emitter {
    id: 0x200,
    rate: 4.0,
    life: 40,
    radius: 4,
    speed: 12.0,
    spread: 0.07,
    gravity: 0.6,
    size: 0.35,
    colours: [[170, 220, 255, 220], [40, 110, 255, 30]],
};

/// Plucked notes of `each` samples.
pub fn tune(notes: &[u8], rate: f32, each: usize) -> Vec<i16> {
    let sample = |at: usize| {
        let (pitch, time) = (
            440.0 * 2_f32.powf((f32::from(notes[at / each]) - 69.0) / 12.0),
            (at % each) as f32 / rate,
        );
        let fade = (1.0 - (at % each) as f32 / each as f32).powi(2) * (400.0 * time).min(1.0);
        (14000.0 * fade * ((TAU * pitch * time).sin() + 0.3 * (2.0 * TAU * pitch * time).sin()))
            as i16
    };
    (0..notes.len() * each).map(sample).collect()
}

/// Rings that spread on water, at a share of their round.
fn ripples(at: Vec2, time: f32) -> Vec3 {
    let wave = (TAU * (4.0 * at.length() - time)).sin() * (1.2 - at.length()).max(0.0);
    vec3(0.1, 0.38, 0.55) + vec3(0.2, 0.25, 0.25) * wave
}

pub fn glow() -> Texture {
    Texture::painted("glow", Texels::Ia8, [16, 16], |at| {
        Vec4::ONE.with_w((1.0 - (2.0 * at - 1.0).length()).max(0.0))
    })
    .clamped()
}

fn film() -> Vec<u8> {
    let picture = |frame: usize| {
        let pixel = |at: usize| {
            ripples(
                vec2((at % 96) as f32 - 48.0, (at / 96) as f32 - 32.0) / 48.0,
                frame as f32 / 12.0,
            )
        };
        (0..96 * 64).flat_map(|at| pixel(at).to_array()).map(|it| (255.0 * it) as u8).collect()
    };
    let sound = tune(&TUNE[..3], 28000.0, 8 * 1120);
    thp([96, 64], &Vec::from_iter((0..12).map(picture)), 24, Some([&sound, &sound]))
}

/// Its layout, and what that names.
pub fn screen() -> [(&'static str, Vec<u8>); 3] {
    let water = Texture::painted("water", Texels::Rgb565, [32, 32], |at| {
        ripples(2.0 * at - 1.0, 0.0).extend(1.0)
    });
    let panes = vec![
        (b"back", [0, 0, 320, 240], Pane::Picture("water.bti", [255; 4])),
        (b"band", [40, 90, 240, 60], Pane::Picture("", [10, 20, 40, 200])),
        (b"name", [40, 90, 240, 60], Pane::Text("small.bfn", "Still Lake", [16, 24])),
    ];
    let layout = blo([320, 240], &[(b"ROOT", [0, 0, 320, 240], Pane::Group(panes))]);
    [
        ("scrn/title.blo", layout),
        ("timg/water.bti", water.clamped().to_bti()),
        ("font/small.bfn", bfn()),
    ]
}

/// By their paths in the disc's `files`.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let [high, low] = [TUNE, TUNE.map(|it| it - 12)].map(|notes| tune(&notes, 8000.0, 2400));
    let waves = [&high[..2400], &low[..4800]];
    let (system, aw) = wave_system("pond.aw", 8000.0, &waves);
    let texts: [&[u8]; 3] = [
        b"Good morning, \x1a\x05\0\0\0.\nThe \x1a\x06\xff\0\0\x01koi\x1a\x06\xff\0\0\0 are biting.",
        b"Press \x1a\x05\0\0\x0a to cast.",
        b"The caf\xe9 opens at dusk.",
    ];
    let paint = |x, y| {
        ripples(vec2(x as f32 - 48.0, y as f32 - 16.0) / 48.0, 0.0)
            .to_array()
            .map(|it| (31.0 * it) as usize)
    };
    let main = [
        (0x8000_3100, 4, "__start"),
        (0x8000_3104, 4, "swim__3KoiFf"),
        (0x8000_3108, 24, "ripple__Fv"),
    ];
    let own = [
        (
            "opening.bnr",
            bnr(["Still Lake", "Hexcavate", "A sample disc, with one file of each kind."], paint),
        ),
        ("Audiores/Stream/lake.ast", ast(&[&high, &low], 8000, Some([4800, 19200]), true)),
        ("Audiores/Stream/chime.afc", afc([&high[..2400], &low[..2400]], 8000)),
        ("Audiores/Waves/pond.aw", aw),
        ("Audiores/pond.baa", baa(&system)),
        ("Audiores/pond.aaf", aaf(&system)),
        ("Audiores/lake.bms", bms(&TUNE)),
        ("Audiores/swim.bas", bas(&[(10, 0.0), (11, 20.0)])),
        ("Movie/ripples.thp", film()),
        ("res/Msg/lake.bmg", bmg(1, &texts)),
        (
            "res/Layout/title.arc",
            rarc("title", &screen().map(|(path, bytes)| (path.to_owned(), bytes))),
        ),
        ("res/Layout/glow.tpl", tpl(&[glow()])),
        ("res/Particle/lake.jpc", jpc(2, &[FIRE, FOUNTAIN], &glow())),
        ("res/Particle/fountain.jpa", FOUNTAIN.jpa(&glow())),
        ("rel/koi.rel", code::rel()),
        (
            "map/koi.map",
            code::map(&[(".text", &[(0, 16, "_prolog")]), (".data", &[(0, 4, "count__3Koi")])]),
        ),
        ("map/main.map", code::map(&[(".text", &main)])),
    ];
    let tables = small_tables::gamecube()
        .into_iter()
        .map(|(name, bytes)| (format!("res/Tables/{name}"), bytes));
    own.into_iter().map(|(path, bytes)| (path.into(), bytes)).chain(tables).collect()
}
