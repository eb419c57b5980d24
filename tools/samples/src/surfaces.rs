//! The sample surfaces: MESH files of our own, written to be read.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;

use glam::{Vec2, Vec3, vec2, vec3};

/// What the page shows first.
pub const START: &str = "torus.mesh";

/// `vertex` is given (u, v) as shares of the grid's size, and gives groups of numbers.
fn mesh(
    about: &str,
    keyword: &str,
    [across, down]: [u16; 2],
    vertex: impl Fn(Vec2) -> Vec<Vec<f32>>,
) -> Vec<u8> {
    let mut text: String = about.lines().flat_map(|line| ["# ", line.trim_start(), "\n"]).collect();
    let _ = writeln!(text, "{keyword}\n{across} {down}");
    for v in 0..down {
        let _ = writeln!(text, "\n# v = {v}");
        for u in 0..across {
            let groups =
                vertex(vec2(f32::from(u) / f32::from(across), f32::from(v) / f32::from(down)));
            // Rounding first, and adding zero, keeps -0.000 out of the file.
            let number = |value: &f32| {
                format!("{:<6}", format!("{:.3}", (value * 1000.).round() / 1000. + 0.))
            };
            let groups =
                groups.iter().map(|group| group.iter().map(number).collect::<Vec<_>>().join(" "));
            let _ = writeln!(text, "{}", groups.collect::<Vec<_>>().join("  ").trim_end());
        }
    }
    text.into_bytes()
}

/// A colour a share of the way along `stops`, with its alpha.
fn gradient(stops: &[[f32; 3]], share: f32, alpha: f32) -> Vec<f32> {
    let place = share.clamp(0., 0.9999) * (stops.len() - 1) as f32;
    let [from, to] = [place as usize, place as usize + 1].map(|stop| Vec3::from(stops[stop]));
    from.lerp(to, place.fract()).extend(alpha).to_array().into()
}

const DUSK: [[f32; 3]; 5] = [
    [0.12, 0.62, 0.78],
    [0.42, 0.32, 0.85],
    [0.95, 0.33, 0.52],
    [1., 0.76, 0.3],
    [0.12, 0.62, 0.78],
];

fn torus() -> Vec<u8> {
    let about = "A twisted torus. C gives each vertex a colour after its position.
        u and v join the last column and row to the first, so the file repeats no vertex.";
    mesh(about, "CuvMESH", [120, 40], |at| {
        let (round, through) = (at.x * TAU, at.y * TAU);
        let tube = 0.72 + 0.13 * (4. * through + 5. * round).cos();
        let out = 2. + tube * through.cos();
        let position = vec3(out * round.cos(), tube * through.sin(), -out * round.sin());
        vec![position.to_array().into(), gradient(&DUSK, (at.x + at.y).fract(), 1.)]
    })
}

fn height_field() -> Vec<u8> {
    let about = "A height field. With Z a vertex stores only its height: x and y are its u and v.";
    let stops = [
        [0.05, 0.16, 0.42],
        [0.1, 0.55, 0.68],
        [0.55, 0.85, 0.7],
        [1., 0.85, 0.45],
        [1., 0.45, 0.3],
    ];
    let keyword = "# This matrix stands the heights up along y.\n\
        INST transform { 1 0 0 0  0 0 -1 0  0 1 0 0  0 0 0 1 }\ngeom CZMESH";
    mesh(about, keyword, [80, 80], |at| {
        let ripple = |centre: Vec2, size: f32| {
            let distance = at.distance(centre);
            size * (distance * 11. * PI).cos() / (1. + (distance * 8.).powi(2))
        };
        let height = ripple(vec2(0.4, 0.58), 18.) + ripple(vec2(0.72, 0.26), 8.);
        vec![vec![height], gradient(&stops, (height + 9.) / 27., 1.)]
    })
}

fn klein_bottle() -> Vec<u8> {
    let about =
        "A Klein bottle, which passes through itself only when its fourth coordinate is dropped.
        nMESH 4 gives each vertex four coordinates. It wraps in v; in u it closes with a flip.";
    mesh(about, "CvnMESH 4", [81, 32], |at| {
        let (round, through) = (at.x * 81. / 80. * TAU, at.y * TAU);
        let (out, up) = (2. + through.cos(), through.sin() * 1.2);
        let position = vec![
            out * round.cos(),
            up * (round / 2.).cos(),
            -out * round.sin(),
            up * (round / 2.).sin(),
        ];
        vec![position, gradient(&DUSK, round / TAU, 1.)]
    })
}

pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    vec![(START, torus()), ("ripples.mesh", height_field()), ("klein-bottle.mesh", klein_bottle())]
}
