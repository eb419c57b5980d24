//! The pixel pipeline, with every selector resolved and every index in range.

use glam::{IVec2, IVec3, UVec2};
use hexcavate_core::gx::{self, AlphaTest, Formula, Input, Operand, Operation, Program, Raster};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tev {
    pub lookups: Vec<Lookup>,
    pub stages: Vec<Stage>,
    pub alpha_test: AlphaTest,
}

/// A sample that displaces others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lookup {
    /// `None` if the material makes none.
    pub coordinate: Option<usize>,
    pub map: usize,
    /// How far s and t are shifted down.
    pub shifts: UVec2,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stage {
    /// Of colour, and of alpha. Both read their inputs before either writes.
    pub formulas: [Formula; 2],
    pub coordinate: Option<usize>,
    /// Without one, the texel is white.
    pub map: Option<usize>,
    /// Present also where the coordinate is only handed on to the next stage.
    pub displacement: Option<Displacement>,
    pub raster: Raster,
    pub bump: Option<Bump>,
    /// Which component each of red, green, blue and alpha is taken from.
    pub texture_swap: [usize; 4],
    pub raster_swap: [usize; 4],
}

/// Coordinates count 128ths of a texel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Displacement {
    /// The map whose texels are counted. A stage without one prepares for the next that has one.
    pub map: usize,
    /// The bits of the plain coordinate that are kept.
    pub masks: IVec2,
    pub offset: Option<Offset>,
    pub adds_previous: bool,
    /// Whether the stage's own texel is moved.
    pub is_used: bool,
    pub keeps_level: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Offset {
    pub lookup: usize,
    /// The sample is shifted down by this, and then given the bias.
    pub shift: u32,
    pub bias: IVec3,
    pub matrix: usize,
    /// Whether S or T multiplies the plain coordinate, so that only the matrix's scale counts.
    pub dynamic: Option<usize>,
}

/// `(sample[component] << shift) & 248`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bump {
    pub lookup: usize,
    pub component: usize,
    pub shift: u32,
}

impl Tev {
    pub fn decode(program: &Program) -> Self {
        let lookups = program.indirect_stages.iter().take(4).map(|lookup| Lookup {
            coordinate: coordinate(program, lookup.coordinate),
            map: (lookup.map & 7).into(),
            shifts: lookup.scale.map(|shift| u32::from(shift & 15)).into(),
        });
        let stages = &program.stages[..program.stages.len().min(16)];
        let stages = (0..stages.len()).map(|index| Stage::decode(program, &stages[index..]));
        let (lookups, stages) = (lookups.collect(), stages.collect());
        Self { lookups, stages, alpha_test: program.alpha_test }
    }

    /// The registers that hold the final colour and the final alpha.
    pub fn outputs(&self) -> [usize; 2] {
        self.stages.last().map_or([0; 2], |last| last.formulas.map(|formula| formula.destination))
    }
}

fn coordinate(program: &Program, wanted: u8) -> Option<usize> {
    let (count, wanted) = (program.tex_gens.len().min(8), usize::from(wanted));
    (count > 0).then_some(if wanted < count { wanted } else { 0 })
}

impl Stage {
    /// The first of `stages`.
    fn decode(program: &Program, stages: &[gx::Stage]) -> Self {
        let (stage, indirect) = (&stages[0], stages[0].indirect);
        let lookup =
            Some(usize::from(indirect.stage & 3)).filter(|&n| n < program.indirect_stages.len());
        let map_of = |stage: &gx::Stage| Some(usize::from(stage.map)).filter(|&map| map < 8);
        let format = u32::from(indirect.format & 3);
        let offset = || {
            let bias =
                |bit: u8| i32::from(indirect.bias >> bit & 1) * if format == 0 { -128 } else { 1 };
            Some(Offset {
                lookup: lookup?,
                shift: if format == 0 { 0 } else { format + 2 },
                bias: [0, 1, 2].map(bias).into(),
                matrix: usize::from(indirect.matrix & 3).checked_sub(1)?,
                dynamic: *[None, Some(0), Some(1)].get(usize::from(indirect.matrix >> 2 & 3))?,
            })
        };
        let masks = indirect.wrap.map(|wrap| match wrap & 7 {
            0 => -1,
            wrap @ 1..6 => (512 >> wrap) * 128 - 1,
            _ => 0,
        });
        let is_used = indirect.matrix != 0 || indirect.wrap != [0; 2] || indirect.add_previous;
        let is_handed_on = stages.get(1).is_some_and(|next| next.indirect.add_previous);
        let bump = lookup.zip(usize::from(indirect.bump_alpha & 3).checked_sub(1));
        let swap =
            |table: u8| program.swap_tables[usize::from(table & 3)].map(|n| usize::from(n & 3));
        Self {
            formulas: stage.formulas(),
            coordinate: coordinate(program, stage.coordinate),
            map: map_of(stage),
            displacement: (is_used || is_handed_on).then(|| Displacement {
                map: stages.iter().find_map(map_of).unwrap_or(0),
                masks: masks.into(),
                offset: offset(),
                adds_previous: indirect.add_previous,
                is_used,
                keeps_level: indirect.unmodified_lod,
            }),
            raster: match stage.raster() {
                Raster::Channel(channel) if channel >= program.channels.len() => Raster::Zero,
                raster => raster,
            },
            bump: bump.map(|(lookup, component)| Bump {
                lookup,
                component,
                shift: if format == 0 { 0 } else { 6 - format },
            }),
            texture_swap: swap(stage.texture_swap),
            raster_swap: swap(stage.raster_swap),
        }
    }

    pub fn reads(&self, wanted: Operand) -> bool {
        let mut inputs = self.formulas.iter().flat_map(|formula| formula.inputs);
        inputs.any(
            |input| matches!(input, Input::Colour(own) | Input::Component(own, _) if own == wanted),
        )
    }

    /// What it multiplies its colour by.
    pub fn scale(&self) -> f32 {
        match self.formulas[0].operation {
            Operation::Sum { shift, .. } => 2_f32.powi(shift),
            Operation::Compare { .. } => 1.0,
        }
    }
}
