//! The arithmetic of one TEV stage, in terms of the registers, `tex` and `ras`.

use hexcavate_core::gx::{Formula, Input, Operand, Operation};

pub const REGISTERS: [&str; 4] = ["prev", "c0", "c1", "c2"];
pub const COMPONENTS: [&str; 4] = ["r", "g", "b", "a"];

fn input(input: Input, is_colour: bool) -> String {
    let (operand, part) = match input {
        Input::Constant(value) if !is_colour => return value.to_string(),
        Input::Constant(0) => return "ZERO".into(),
        Input::Constant(128) => return "HALF".into(),
        Input::Constant(255) => return "ONE".into(),
        Input::Constant(value) => return format!("vec3i({value})"),
        Input::Colour(operand) => (operand, "rgb".into()),
        Input::Component(operand, part) => {
            (operand, COMPONENTS[part].repeat(if is_colour { 3 } else { 1 }))
        }
    };
    match operand {
        Operand::Register(index) => format!("{}.{part}", REGISTERS[index]),
        Operand::Texture => format!("tex.{part}"),
        Operand::Raster => format!("ras.{part}"),
        Operand::Konst(index) => format!("material.konsts[{index}].{part}"),
    }
}

/// Of the colour formula, or of the alpha one. A packed comparison looks at colours in both.
pub fn expression([colour, alpha]: &[Formula; 2], is_colour: bool) -> String {
    let (formula, side) = if is_colour { (colour, "rgb") } else { (alpha, "alpha") };
    let [a, b, c, d] = formula.inputs.map(|own| input(own, is_colour));
    let zero = input(Input::Constant(0), is_colour);
    let value = match formula.operation {
        Operation::Compare { equals, packed } => {
            let [a, b] = match packed {
                Some(count) => {
                    let pack = ["r8", "gr16", "bgr24"][count - 1];
                    [0, 1].map(|place| format!("{pack}({})", input(colour.inputs[place], true)))
                }
                None => [a, b].map(|own| format!("low_{side}({own})")),
            };
            let sign = if equals { "==" } else { ">" };
            format!("{d} + select({zero}, low_{side}({c}), {a} {sign} {b})")
        }
        Operation::Sum { subtracts, bias, shift } => {
            let mut value = d + ["", " + 128", " - 128"][bias.signum().rem_euclid(3) as usize];
            let scale = 1 << shift.max(0);
            if scale > 1 {
                value = format!("({value}) * {scale}");
            }
            if a != zero || b != zero {
                let rounding = if shift < 0 { 0 } else { 128 - u8::from(subtracts) };
                let lerp = format!("lerp_{side}({a}, {b}, {c}, {scale}, {rounding})");
                value = match subtracts {
                    true => format!("{value} - {lerp}"),
                    false if value == zero => lerp,
                    false => format!("{value} + {lerp}"),
                };
            }
            let one_bit = if is_colour { "vec3u(1u)" } else { "1u" };
            if shift < 0 { format!("({value}) >> {one_bit}") } else { value }
        }
    };
    format!("{}_{side}({value})", if formula.clamps { "clamp" } else { "limit" })
}
