//! Writes the shader for one GX state. People read it, so it names things as the SDK does.

/// Adds a line to a `String`.
macro_rules! line {
    ($text:expr) => { $text.push('\n') };
    ($text:expr, $($format:tt)*) => {{
        $text.push_str(&format!($($format)*));
        $text.push('\n');
    }};
}

mod combiner;
mod lookup;
mod pixel;
mod vertex;

use hexcavate_core::gx::{Blend, BlendMode, FogCurve, Material, Program};

use crate::Tev;
use crate::tex_matrix::Space;
pub use vertex::{Attribute, attributes};

/// All that a shader's text depends on. Values that may change between frames are uniforms.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shader {
    /// Only its channels and coordinates are read.
    pub(crate) program: Program,
    pub(crate) tev: Tev,
    /// What each texture matrix is given.
    pub(crate) spaces: [Space; 8],
    pub(crate) fog_curve: Option<FogCurve>,
    pub(crate) output: Output,
    pub(crate) alpha: Alpha,
    /// What a pixel that fails the alpha test becomes, unless it is discarded.
    pub(crate) rejected: Option<[u8; 4]>,
    /// As [`refracting_stages`] gives them.
    pub(crate) refracting: u16,
}

/// The alpha of a pixel that passes the alpha test.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alpha {
    Own,
    SixBits,
    Constant(u8),
}

/// What the shader hands to the blender, which stands in for a logic op.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Output {
    Colour,
    Inverse,
    White,
}

impl Output {
    fn of(blend: Blend) -> Self {
        match blend.decoded() {
            BlendMode::Logic(10 | 15) => Self::White,
            BlendMode::Logic(4 | 8 | 9 | 12 | 13) => Self::Inverse,
            _ => Self::Colour,
        }
    }
}

/// A bit for each stage that looks through its surface: it projects the position onto one of
/// `copies`, which has a bit for each map that holds the frame's copy.
pub fn refracting_stages(program: &Program, copies: u32) -> u16 {
    let stages = program.stages.iter().take(16).enumerate().filter(|(_, stage)| {
        let tex_gen = program.tex_gens.get(usize::from(stage.coordinate));
        stage.map < 8 && copies >> stage.map & 1 != 0 && tex_gen.is_some_and(|it| it.source == 0)
    });
    stages.map(|(index, _)| 1 << index).sum()
}

impl Shader {
    /// With `stages`, the shader shows what the last of that many stages wrote.
    pub fn of(material: &Material, stages: Option<usize>) -> Self {
        let mut program = material.program.clone();
        program.channels.truncate(2);
        program.tex_gens.truncate(8);
        program.stages.truncate(stages.unwrap_or(usize::MAX));
        let mut shader = Self {
            tev: Tev::decode(&program),
            program,
            spaces: material.tex_matrices.map(|it| it.map_or(Space::Stored, |it| Space::of(&it))),
            fog_curve: material.fog.curve(),
            output: Output::of(material.blend),
            alpha: Alpha::Own,
            rejected: None,
            refracting: 0,
        };
        if stages.is_some() {
            // A value on its way to a later stage may lie outside 0 to 255, or have no alpha yet.
            let last = shader.tev.stages.last_mut().into_iter().flat_map(|last| &mut last.formulas);
            last.for_each(|formula| formula.clamps = true);
            shader.tev.alpha_test = Default::default();
            (shader.fog_curve, shader.output) = (None, Output::Colour);
        }
        shader
    }

    /// Without the view and the matrices, which the renderer declares for every shader.
    pub fn source(&self) -> String {
        let mut text = String::new();
        pixel::write(self, &mut text);
        line!(text);
        vertex::write(self, &mut text);

        let lit = self.program.channels.as_flattened().iter().any(|control| control.lit);
        let parts = [
            (true, include_str!("tev.wgsl")),
            (text.contains("to_fixed("), include_str!("indirect.wgsl")),
            (self.refracting != 0, include_str!("refraction.wgsl")),
            (lit, include_str!("lighting.wgsl")),
            (true, include_str!("bindings.wgsl")),
        ];
        for (_, part) in parts.into_iter().filter(|part| part.0) {
            line!(text);
            text.push_str(part);
        }
        text
    }
}
