//! The TEV's stages, with their lookups.

use glam::{IVec2, IVec3, IVec4, Vec4, Vec4Swizzles};
use hexcavate_core::gx::{Formula, Input, Material, Operand, Operation, Raster};

use super::{eleven_bits, indirect_rows, narrow, wide};
use crate::program::{Displacement, Stage};
use crate::{Tev, bytes, unit};

/// What one pixel feeds the stages.
pub trait Surface {
    fn raster(&self, channel: usize) -> [u8; 4];

    /// In 128ths of a texel of this map.
    fn coordinate(&self, index: usize, map: usize) -> IVec2;

    fn texel(&self, map: usize, at: IVec2) -> [u8; 4];

    /// Is told of each stage in turn, after the texel that it asked for.
    fn note(&self, _: &Step) {}
}

/// What one stage read and wrote.
#[derive(Clone, Copy)]
pub struct Step {
    /// A, B, C and D, each with the colour combiner's in RGB and the alpha combiner's in alpha.
    pub inputs: [IVec4; 4],
    pub result: IVec4,
}

/// One texel for each map, and the first channel. The second is nearly always a highlight.
struct Even<'a>(&'a [Vec4; 8], Vec4);

impl Surface for Even<'_> {
    fn raster(&self, channel: usize) -> [u8; 4] {
        if channel == 0 { bytes(self.1) } else { [0; 4] }
    }

    fn coordinate(&self, _: usize, _: usize) -> IVec2 {
        IVec2::ZERO
    }

    fn texel(&self, map: usize, _: IVec2) -> [u8; 4] {
        bytes(self.0[map])
    }
}

impl Tev {
    /// With colours from 0 to 1, a texel for each map, and light in the first channel alone.
    pub fn shade(&self, state: &Material, texels: &[Vec4; 8], raster: Vec4) -> Vec4 {
        unit(self.run(state, &Even(texels, raster)))
    }

    /// The pixel before the alpha test.
    pub fn run(&self, state: &Material, surface: &impl Surface) -> [u8; 4] {
        let plain =
            |index: Option<usize>, map| index.map_or(IVec2::ZERO, |n| surface.coordinate(n, map));
        let mut samples = [IVec3::ZERO; 4];
        for (sample, lookup) in samples.iter_mut().zip(&self.lookups) {
            let at = plain(lookup.coordinate, lookup.map) >> lookup.shifts;
            *sample = wide(surface.texel(lookup.map, at)).wzy();
        }
        let mut registers =
            state.registers.map(|own| IVec4::from(own.map(|n| eleven_bits(n.into()))));
        let mut displaced = IVec2::ZERO;
        for stage in &self.stages {
            if let Some(own) = &stage.displacement {
                displaced = own.apply(state, plain(stage.coordinate, own.map), displaced, &samples);
            }
            let texel = match (stage.map, stage.coordinate, stage.displacement) {
                (None, ..) => [255; 4],
                (_, None, _) => [0; 4],
                (Some(map), _, Some(own)) if own.is_used => surface.texel(map, displaced),
                (Some(map), index, _) => surface.texel(map, plain(index, map)),
            };
            let raster = stage.rasterised(surface, &samples);
            let texel = wide(stage.texture_swap.map(|part| texel[part]));
            let raster = wide(stage.raster_swap.map(|part| raster[part]));
            let operand = |operand| match operand {
                Operand::Register(index) => registers[index],
                Operand::Texture => texel,
                Operand::Raster => raster,
                Operand::Konst(index) => wide(state.konsts[index]),
            };
            let [colour, alpha] = &stage.formulas;
            let [colours, alphas] = [colour, alpha].map(|formula| {
                formula.inputs.map(|input| match input {
                    Input::Constant(value) => IVec4::splat(value.into()),
                    Input::Colour(whole) => operand(whole),
                    Input::Component(whole, part) => IVec4::splat(operand(whole)[part]),
                })
            });
            let target = &mut registers[colour.destination];
            *target = combine(colour, colours, colours).with_w(target.w);
            registers[alpha.destination].w = combine(alpha, alphas, colours).w;
            surface.note(&Step {
                inputs: [0, 1, 2, 3].map(|n| colours[n].with_w(alphas[n].w)),
                result: registers[colour.destination].with_w(registers[alpha.destination].w),
            });
        }
        let [colour, alpha] = self.outputs();
        narrow(registers[colour].with_w(registers[alpha].w))
    }
}

impl Stage {
    fn rasterised(&self, surface: &impl Surface, samples: &[IVec3; 4]) -> [u8; 4] {
        match (self.raster, self.bump) {
            (Raster::Channel(channel), _) => surface.raster(channel),
            (Raster::Bump(is_stretched), Some(bump)) => {
                let alpha = (samples[bump.lookup][bump.component] << bump.shift) as u8 & 248;
                [if is_stretched { alpha | alpha >> 5 } else { alpha }; 4]
            }
            _ => [0; 4],
        }
    }
}

impl Displacement {
    fn apply(
        &self,
        state: &Material,
        plain: IVec2,
        previous: IVec2,
        samples: &[IVec3; 4],
    ) -> IVec2 {
        let offset = self.offset.map_or(IVec2::ZERO, |offset| {
            let sample = (samples[offset.lookup] >> offset.shift) + offset.bias;
            let [s, t] = indirect_rows(&state.indirect_matrices[offset.matrix]);
            let unscaled: IVec2 = match offset.dynamic {
                Some(part) => plain.wrapping_mul(IVec2::splat(sample[part])) >> 8,
                None => IVec2::new(s.xyz().dot(sample), t.xyz().dot(sample)) >> 3,
            };
            (unscaled << s.w.max(0)) >> (-s.w).max(0)
        });
        let carried = if self.adds_previous { previous } else { IVec2::ZERO };
        // The sum keeps 24 bits.
        ((plain & self.masks).wrapping_add(offset).wrapping_add(carried) << 8) >> 8
    }
}

/// Of a, b and c, only the low 8 bits count. A packed comparison looks at `colours`, even for alpha.
fn combine(formula: &Formula, [a, b, c, d]: [IVec4; 4], colours: [IVec4; 4]) -> IVec4 {
    let [a, b, c]: [IVec4; 3] = [a & 255, b & 255, c & 255];
    let result: IVec4 = match formula.operation {
        Operation::Sum { subtracts, bias, shift } => {
            let (share, up) = (c + (c >> 7), shift.max(0));
            let rounding = if shift < 0 { 0 } else { 128 - i32::from(subtracts) };
            let mixed: IVec4 = (((a * (256 - share) + b * share) << up) + rounding) >> 8;
            (((d + bias) << up) + if subtracts { -mixed } else { mixed }) >> (-shift).max(0)
        }
        Operation::Compare { equals, packed } => {
            let number = |side: IVec4, count| (0..count).map(|n| (side[n] & 255) << (8 * n)).sum();
            let [a, b] = packed
                .map_or([a, b], |count| [0, 1].map(|n| IVec4::splat(number(colours[n], count))));
            d + IVec4::select(if equals { a.cmpeq(b) } else { a.cmpgt(b) }, c, IVec4::ZERO)
        }
    };
    let [least, most] = if formula.clamps { [0, 255] } else { [-1024, 1023] };
    result.clamp(IVec4::splat(least), IVec4::splat(most))
}
