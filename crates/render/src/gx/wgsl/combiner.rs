//! The arithmetic of one TEV stage.

use hexcavate_core::gx::{Combiner, Stage};

pub const REGISTERS: [&str; 4] = ["prev", "c0", "c1", "c2"];

const FRACTIONS: [u8; 8] = [255, 223, 191, 159, 128, 96, 64, 32];
const COMPONENTS: [char; 4] = ['r', 'g', 'b', 'a'];

/// A stage's two results, in terms of the registers, `tex` and `ras`.
pub struct Expressions {
    pub colour: String,
    pub alpha: String,
    pub reads_texture: bool,
    pub reads_raster: bool,
}

/// How the colour combiner's expressions differ from the alpha combiner's.
struct Side {
    suffix: &'static str,
    zero: &'static str,
    /// The count of a right shift that halves.
    one_bit: &'static str,
}

const COLOUR: Side = Side { suffix: "rgb", zero: "ZERO", one_bit: "vec3u(1u)" };
const ALPHA: Side = Side { suffix: "alpha", zero: "0", one_bit: "1u" };

impl Expressions {
    pub fn of(stage: &Stage) -> Self {
        let colours = stage.colour.inputs.map(|input| colour_input(input, stage.konst_colour));
        let alphas = stage.alpha.inputs.map(|input| alpha_input(input, stage.konst_alpha));
        let colour = combine(&stage.colour, &COLOUR, &colours, &colours);
        let alpha = combine(&stage.alpha, &ALPHA, &alphas, &colours);
        let reads = |name| colour.contains(name) || alpha.contains(name);
        Self { reads_texture: reads("tex."), reads_raster: reads("ras."), colour, alpha }
    }
}

fn colour_input(selector: u8, konst: u8) -> String {
    let (selector, konst) = (usize::from(selector & 15), usize::from(konst & 31));
    let part = ["rgb", "aaa"][selector & 1];
    match (selector, konst) {
        (0..8, _) => format!("{}.{part}", REGISTERS[selector / 2]),
        (8 | 9, _) => format!("tex.{part}"),
        (10 | 11, _) => format!("ras.{part}"),
        (12, _) => "ONE".into(),
        (13, _) => "HALF".into(),
        (14, 0..8) => format!("vec3i({})", FRACTIONS[konst]),
        (14, 12..16) => format!("material.konsts[{}].rgb", konst & 3),
        (14, 16..) => {
            format!("material.konsts[{}].{1}{1}{1}", konst & 3, COMPONENTS[konst / 4 - 4])
        }
        _ => COLOUR.zero.into(),
    }
}

fn alpha_input(selector: u8, konst: u8) -> String {
    let (selector, konst) = (usize::from(selector & 7), usize::from(konst & 31));
    match (selector, konst) {
        (0..4, _) => format!("{}.a", REGISTERS[selector]),
        (4, _) => "tex.a".into(),
        (5, _) => "ras.a".into(),
        (6, 0..8) => FRACTIONS[konst].to_string(),
        (6, 16..) => format!("material.konsts[{}].{}", konst & 3, COMPONENTS[konst / 4 - 4]),
        _ => ALPHA.zero.into(),
    }
}

/// The packed comparisons look at `colours`, even for alpha.
fn combine(
    combiner: &Combiner,
    side: &Side,
    inputs: &[String; 4],
    colours: &[String; 4],
) -> String {
    let Side { suffix, zero, .. } = side;
    let [a, b, c, d] = inputs;
    let value = if combiner.op < 8 {
        sum(combiner, side, inputs)
    } else {
        let (key, a, b) = match combiner.op >> 1 & 3 {
            3 => (format!("low_{suffix}"), a, b),
            packing => {
                (["r8", "gr16", "bgr24"][usize::from(packing)].into(), &colours[0], &colours[1])
            }
        };
        let sign = if combiner.op & 1 == 0 { ">" } else { "==" };
        format!("{d} + select({zero}, low_{suffix}({c}), {key}({a}) {sign} {key}({b}))")
    };
    format!("{}_{suffix}({value})", if combiner.clamp { "clamp" } else { "limit" })
}

fn sum(combiner: &Combiner, side: &Side, [a, b, c, d]: &[String; 4]) -> String {
    let (subtracts, halves) = (combiner.op & 1 != 0, combiner.scale & 3 == 3);
    let scale = [1, 2, 4, 1][usize::from(combiner.scale & 3)];
    let biased = format!("{d}{}", ["", " + 128", " - 128", ""][usize::from(combiner.bias & 3)]);
    let mut value = match scale {
        1 => biased,
        _ => format!("({biased}) * {scale}"),
    };
    if a != side.zero || b != side.zero {
        let rounding = if halves { 0 } else { 128 - u8::from(subtracts) };
        let lerp = format!("lerp_{}({a}, {b}, {c}, {scale}, {rounding})", side.suffix);
        value = match subtracts {
            true => format!("{value} - {lerp}"),
            false if value == side.zero => lerp,
            false => format!("{value} + {lerp}"),
        };
    }
    if halves { format!("({value}) >> {}", side.one_bit) } else { value }
}
