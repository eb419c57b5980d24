//! The fragment stage: TEV, the alpha test and fog.

use hexcavate_core::gx::{AlphaTest, Program, Stage};
use hexcavate_scene::gx::passes;

use super::{
    Output, Shader,
    combiner::{self, REGISTERS},
    lookup::Lookups,
};

pub fn write(shader: &Shader, text: &mut String) {
    let program = &shader.program;
    line!(text, "// Colours are integers, in which 255 stands for 1.");
    line!(text, "@fragment\nfn fragment_main(in: Varyings) -> @location(0) vec4f {{");
    for (index, register) in REGISTERS.iter().enumerate() {
        line!(text, "    var {register} = material.registers[{index}];");
    }
    let lookups = Lookups::begin(program, text);
    for (index, stage) in program.stages.iter().enumerate() {
        line!(text, "\n    // Stage {index}\n    {{");
        let inputs = combiner::Expressions::of(stage);
        let swap = |table: u8| swizzle(program.swap_tables[usize::from(table & 3)]);
        let texel = lookups.stage(index, text);
        if inputs.reads_texture {
            line!(text, "        let tex = {texel}{};", swap(stage.texture_swap));
        }
        if inputs.reads_raster {
            let raster = raster(program, stage, &lookups);
            line!(text, "        let ras = {raster}{};", swap(stage.raster_swap));
        }
        // Both combiners read their inputs before either writes.
        line!(text, "        let colour = {};", inputs.colour);
        line!(text, "        let alpha = {};", inputs.alpha);
        let [colour, alpha] = destinations(stage);
        if colour == alpha {
            line!(text, "        {colour} = vec4i(colour, alpha);");
        } else {
            line!(text, "        {colour} = vec4i(colour, {colour}.a);");
            line!(text, "        {alpha}.a = alpha;");
        }
        line!(text, "    }}");
    }

    let result = match program.stages.last().map_or([REGISTERS[0]; 2], destinations) {
        [colour, alpha] if colour == alpha => colour.into(),
        [colour, alpha] => format!("vec4i({colour}.rgb, {alpha}.a)"),
    };
    line!(text, "\n    var pixel = {result} & vec4i(255);");
    if let Some(test) = alpha_test(program.alpha_test) {
        line!(text, "    if !({test}) {{\n        discard;\n    }}");
    }
    if let Some(density) = fog_density(shader.fog_curve) {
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

fn destinations(stage: &Stage) -> [&'static str; 2] {
    [stage.colour, stage.alpha].map(|it| REGISTERS[usize::from(it.destination & 3)])
}

fn swizzle(table: [u8; 4]) -> String {
    let letters: String = table.iter().map(|&n| ['r', 'g', 'b', 'a'][usize::from(n & 3)]).collect();
    if letters == "rgba" { String::new() } else { format!(".{letters}") }
}

fn raster(program: &Program, stage: &Stage, lookups: &Lookups<'_>) -> String {
    match stage.channel {
        channel @ 0..=5 if usize::from(channel & 1) < program.channels.len() => {
            format!("to_bytes(in.raster{})", channel & 1)
        }
        7 => format!("vec4i({})", lookups.bump_alpha(stage)),
        8 => format!("widen_bump({})", lookups.bump_alpha(stage)),
        _ => "vec4i(0)".into(),
    }
}

/// `None` if every pixel passes: a shader that cannot discard is tested for depth sooner.
fn alpha_test(test: AlphaTest) -> Option<String> {
    if (0..=255).all(|alpha| passes(test, alpha)) {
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

fn fog_density(curve: u8) -> Option<&'static str> {
    match curve {
        2 => Some("depth"),
        4 => Some("1.0 - exp2(-8.0 * depth)"),
        5 => Some("1.0 - exp2(-8.0 * depth * depth)"),
        6 => Some("exp2(-8.0 * (1.0 - depth))"),
        7 => Some("exp2(-8.0 * (1.0 - depth) * (1.0 - depth))"),
        _ => None,
    }
}
