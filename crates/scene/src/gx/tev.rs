//! The TEV's stages, on the CPU, for one pixel.

use glam::Vec4;
use hexcavate_core::gx::{Combiner, Material};

use super::unit;

pub fn run(state: &Material, texels: &[Vec4; 8], raster: Vec4) -> Vec4 {
    let program = &state.program;
    let mut registers = state.registers.map(|it| Vec4::from(it.map(f32::from)) / 255.0);
    let swapped = |it: Vec4, table: u8| {
        Vec4::from(
            program.swap_tables[usize::from(table & 3)].map(|part| it[usize::from(part & 3)]),
        )
    };
    let konst = |selector: u8| match selector {
        ..8 => Vec4::splat(f32::from(8 - selector) / 8.0),
        8..16 => unit(state.konsts[usize::from(selector & 3)]),
        _ => Vec4::splat(
            unit(state.konsts[usize::from(selector & 3)])[usize::from(selector >> 2 & 3)],
        ),
    };
    let mut result = registers[0];
    for stage in &program.stages {
        let texel = swapped(
            texels.get(usize::from(stage.map)).copied().unwrap_or(Vec4::ONE),
            stage.texture_swap,
        );
        // The second channel is nearly always a highlight.
        let lit = if matches!(stage.channel, 0 | 2 | 4) { raster } else { Vec4::ZERO };
        let [prev, c0, c1, c2] = registers;
        let sources = [prev, c0, c1, c2, texel, swapped(lit, stage.raster_swap)];
        let colour = stage.colour.inputs.map(|input| match usize::from(input) {
            input @ ..12 if input % 2 == 0 => sources[input / 2],
            input @ ..12 => Vec4::splat(sources[input / 2].w),
            12 => Vec4::ONE,
            13 => Vec4::splat(0.5),
            14 => konst(stage.konst_colour),
            _ => Vec4::ZERO,
        });
        let alpha = stage.alpha.inputs.map(|input| match usize::from(input) {
            input @ ..6 => sources[input],
            6 => konst(stage.konst_alpha),
            _ => Vec4::ZERO,
        });
        result = combine(&stage.colour, colour).with_w(combine(&stage.alpha, alpha).w);
        let target = &mut registers[usize::from(stage.colour.destination & 3)];
        *target = result.with_w(target.w);
        registers[usize::from(stage.alpha.destination & 3)].w = result.w;
    }
    result.clamp(Vec4::ZERO, Vec4::ONE)
}

fn combine(combiner: &Combiner, [a, b, c, d]: [Vec4; 4]) -> Vec4 {
    let result = match combiner.op {
        op @ ..2 => {
            let mixed = (a + (b - a) * c) * if op == 0 { 1.0 } else { -1.0 };
            let bias = [0.0, 0.5, -0.5, 0.0][usize::from(combiner.bias & 3)];
            (d + mixed + bias) * [1.0, 2.0, 4.0, 0.5][usize::from(combiner.scale & 3)]
        }
        // Comparisons of packed components are taken one component at a time.
        op => d + Vec4::select(if op % 2 == 0 { a.cmpgt(b) } else { a.cmpeq(b) }, c, Vec4::ZERO),
    };
    if combiner.clamp { result.clamp(Vec4::ZERO, Vec4::ONE) } else { result }
}
