//! A GX material as one picture: its stages are run on every texel of its main texture, with each
//! other texture at its average and the light full.

use glam::{Affine2, Mat2, Vec2, Vec3, Vec4};
use hexcavate_core::gx::{Combiner, Material, Stage};

use super::looks::{picture, unit};
use crate::{Model, Texture};

pub(super) struct Approximation<'a> {
    pub color: Vec4,
    pub picture: Option<(&'a Texture, [u32; 2], Vec<u8>)>,
    pub mapping: (usize, Affine2),
    /// As [`Look`](super::looks::Look) has it.
    pub gain: Vec4,
}

impl<'a> Approximation<'a> {
    pub fn of(model: &'a Model, state: &Material) -> Self {
        let texture = |map: usize| model.drawn_texture(usize::from((*state.maps.get(map)?)?));
        let mut texels: [Vec4; 8] = std::array::from_fn(|map| {
            let Some((_, _, rgba)) = texture(map).and_then(|it| picture(model, it)) else {
                return Vec4::ONE;
            };
            let (texels, _) = rgba.as_chunks();
            texels.iter().map(|&it| unit(it)).sum::<Vec4>() / texels.len() as f32
        });
        // Stages often double or quadruple a light that is dim to begin with.
        let stages = &state.program.stages;
        let boost = stages.iter().map(|it| [1.0, 2.0, 4.0, 0.5][usize::from(it.colour.scale & 3)]);
        let boost = boost.product::<f32>().clamp(1.0, 4.0);
        let [colour, alpha] = state.program.channels.first().copied().unwrap_or_default();
        let (from_vertex, own) = (colour.material_from_vertex, unit(state.material_colours[0]));
        let rgb = if from_vertex { Vec3::ONE } else { own.truncate() };
        let rgb = if from_vertex || colour.lit { rgb / boost } else { rgb };
        let raster = rgb.extend(if alpha.material_from_vertex { 1.0 } else { own.w });
        let gain = Vec3::splat(f32::from(from_vertex) * if colour.lit { 1.0 } else { boost });
        let gain = gain.extend(alpha.material_from_vertex.into());

        let mapped = stages.iter().filter_map(|stage| {
            let map = usize::from(stage.map);
            Some((map, picture(model, texture(map)?)?, mapping(state, stage)?))
        });
        // The largest that has coordinates of its own, and of those the first.
        let Some((map, mut picture, mapping)) = mapped.rev().max_by_key(|it| it.1.2.len()) else {
            let color = run(state, &texels, raster);
            return Self { color, picture: None, mapping: (0, Affine2::IDENTITY), gain };
        };
        for texel in picture.2.as_chunks_mut().0 {
            texels[map] = unit(*texel);
            *texel = (run(state, &texels, raster) * 255.0).round().to_array().map(|it| it as u8);
        }
        Self { color: Vec4::ONE, picture: Some(picture), mapping, gain }
    }
}

/// `None` unless a stage's coordinates come from the vertices'.
fn mapping(state: &Material, stage: &Stage) -> Option<(usize, Affine2)> {
    let generator = state.program.tex_gens.get(usize::from(stage.coordinate))?;
    let set = usize::from(generator.source).checked_sub(4).filter(|&set| set < 8)?;
    let slot = usize::from(generator.matrix).checked_sub(30).map(|row| row / 3);
    let Some(matrix) = slot.and_then(|slot| *state.tex_matrices.get(slot)?) else {
        return Some((set, Affine2::IDENTITY));
    };
    let [s, t] = crate::j3d::tex_plane(&matrix);
    let turn = Mat2::from_cols(Vec2::new(s[0], t[0]), Vec2::new(s[1], t[1]));
    Some((set, Affine2::from_mat2_translation(turn, Vec2::new(s[2], t[2]))))
}

fn run(state: &Material, texels: &[Vec4; 8], raster: Vec4) -> Vec4 {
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
    let mut result = raster;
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
