//! Writes the shader for one GX state. People read it, so it names things as the SDK does.
//!
//! The state comes from files, so any number is accepted in any field.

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

use hexcavate_core::gx::{Material, Program};

use super::{
    fixed::{self, Output},
    tex_matrix::Space,
};
use crate::pipeline::COMMON;

pub(super) use vertex::{Attribute, attributes};

/// The complete shader that draws `material`.
pub fn wgsl(material: &Material) -> String {
    Shader::of(material, None).source()
}

/// All that a shader's text depends on. Values that may change between frames are uniforms.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Shader {
    program: Program,
    /// What each texture matrix is given.
    spaces: [Space; 8],
    /// 0 for none.
    fog_curve: u8,
    output: Output,
}

impl Shader {
    /// With `stages`, the shader shows what the last of that many stages wrote.
    pub fn of(material: &Material, stages: Option<usize>) -> Self {
        let mut program = material.program.clone();
        program.channels.truncate(2);
        program.tex_gens.truncate(8);
        program.indirect_stages.truncate(4);
        program.stages.truncate(16);
        let mut shader = Self {
            program,
            spaces: material.tex_matrices.map(|it| it.map_or(Space::Stored, |it| Space::of(&it))),
            fog_curve: material.fog.kind & 7,
            output: fixed::blend(material.blend, false).0,
        };
        if let Some(count) = stages {
            shader.program.stages.truncate(count);
            // A value on its way to a later stage may lie outside 0 to 255, or have no alpha yet.
            if let Some(last) = shader.program.stages.last_mut() {
                (last.colour.clamp, last.alpha.clamp) = (true, true);
            }
            shader.program.alpha_test = Default::default();
            (shader.fog_curve, shader.output) = (0, Output::Colour);
        }
        shader
    }

    pub fn source(&self) -> String {
        let mut text = String::new();
        pixel::write(self, &mut text);
        line!(text);
        vertex::write(self, &mut text);

        let lit = self.program.channels.as_flattened().iter().any(|control| control.lit);
        let parts = [
            (true, include_str!("../../shaders/gx/tev.wgsl")),
            (text.contains("to_fixed("), include_str!("../../shaders/gx/indirect.wgsl")),
            (lit, include_str!("../../shaders/gx/lighting.wgsl")),
            (true, include_str!("../../shaders/gx/bindings.wgsl")),
            (true, COMMON),
        ];
        for (_, part) in parts.into_iter().filter(|part| part.0) {
            line!(text);
            text.push_str(part);
        }
        text
    }
}
