//! The fragment stage: TEV, the alpha test and fog.

use hexcavate_core::gx::{AlphaTest, FogCurve, Operand, Raster};

use super::combiner::{COMPONENTS, REGISTERS, expression};
use super::{Alpha, Output, Shader, lookup};
use crate::program::Stage;

pub fn write(shader: &Shader, text: &mut String) {
    let tev = &shader.tev;
    line!(text, "// Colours are integers, in which 255 stands for 1.");
    line!(text, "@fragment\nfn fragment_main(in: Varyings) -> @location(0) vec4f {{");
    for (index, register) in REGISTERS.iter().enumerate() {
        line!(text, "    var {register} = material.registers[{index}];");
    }
    lookup::begin(tev, &shader.program.tex_gens, text);
    for (index, stage) in tev.stages.iter().enumerate() {
        line!(text, "\n    // Stage {index}\n    {{");
        let texel = lookup::texel(stage, shader.refracting >> index & 1 != 0, text);
        if stage.reads(Operand::Texture) {
            line!(text, "        let tex = {texel}{};", swizzle(stage.texture_swap));
        }
        if stage.reads(Operand::Raster) {
            line!(text, "        let ras = {}{};", raster(stage), swizzle(stage.raster_swap));
        }
        line!(text, "        let colour = {};", expression(&stage.formulas, true));
        line!(text, "        let alpha = {};", expression(&stage.formulas, false));
        let [colour, alpha] = stage.formulas.map(|formula| REGISTERS[formula.destination]);
        if colour == alpha {
            line!(text, "        {colour} = vec4i(colour, alpha);");
        } else {
            line!(text, "        {colour} = vec4i(colour, {colour}.a);");
            line!(text, "        {alpha}.a = alpha;");
        }
        line!(text, "    }}");
    }

    let result = match tev.outputs().map(|register| REGISTERS[register]) {
        [colour, alpha] if colour == alpha => colour.into(),
        [colour, alpha] => format!("vec4i({colour}.rgb, {alpha}.a)"),
    };
    line!(text, "\n    var pixel = {result} & vec4i(255);");
    if let Some(test) = alpha_test(tev.alpha_test) {
        let failure = shader.rejected.map_or("discard;".into(), |[grey, .., alpha]| {
            let (grey, alpha) = (grey / 255, alpha / 255);
            format!("return vec4f(vec3f({grey}), {alpha}); // Unseen, but it writes its depth.")
        });
        line!(text, "    if !({test}) {{\n        {failure}\n    }}");
    }
    match shader.alpha {
        Alpha::Own => {}
        Alpha::SixBits => line!(text, "    pixel.a = (pixel.a & 252) | (pixel.a >> 6);"),
        Alpha::Constant(alpha) => line!(text, "    pixel.a = {alpha};"),
    }
    if let Some(density) = shader.fog_curve.map(fog_density) {
        line!(
            text,
            "    let depth = saturate((in.distance - material.fog_start) * material.fog_rate);"
        );
        line!(text, "    pixel = fog(pixel, {density});");
    }
    let output = match shader.output {
        Output::Colour => "vec4f(pixel) / 255.0",
        Output::Inverse => "1.0 - vec4f(pixel) / 255.0",
        Output::White => "vec4f(1.0)",
    };
    line!(text, "    return {output};\n}}");
}

fn swizzle(table: [usize; 4]) -> String {
    let letters = table.map(|part| COMPONENTS[part]).concat();
    if letters == "rgba" { String::new() } else { format!(".{letters}") }
}

fn raster(stage: &Stage) -> String {
    match stage.raster {
        Raster::Channel(channel) => format!("to_bytes(in.raster{channel})"),
        Raster::Bump(false) => format!("vec4i({})", lookup::bump_alpha(stage)),
        Raster::Bump(true) => format!("widen_bump({})", lookup::bump_alpha(stage)),
        Raster::Zero => "vec4i(0)".into(),
    }
}

/// `None` if every pixel passes: a shader that cannot discard is tested for depth sooner.
fn alpha_test(test: AlphaTest) -> Option<String> {
    if !test.can_fail() {
        return None;
    }
    let [a, b] = [0, 1].map(|n| match usize::from(test.functions[n] & 7) {
        0 => "false".into(),
        7 => "true".into(),
        function => {
            let sign = ["<", "==", "<=", ">", "!=", ">="][function - 1];
            format!("(pixel.a {sign} {})", test.references[n])
        }
    });
    Some(format!("{a} {} {b}", ["&&", "||", "!=", "=="][usize::from(test.op & 3)]))
}

fn fog_density(curve: FogCurve) -> String {
    let FogCurve::Exponential { squared, reversed } = curve else { return "depth".into() };
    let (start, reach) = if reversed { ("", " * (1.0 - depth)") } else { ("1.0 - ", " * depth") };
    format!("{start}exp2(-8.0{})", reach.repeat(1 + usize::from(squared)))
}
