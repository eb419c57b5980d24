//! The vertex stage: position, colour channels and texture coordinates.

use hexcavate_core::SortOnKey;
use hexcavate_core::gx::{Attenuation, Channel, Program, TexGen};

use super::{Shader, Space};

/// What a vertex may hold besides its position, binding and normal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attribute {
    Binormal,
    Tangent,
    Colour(usize),
    Uv(usize),
}

impl Attribute {
    pub fn location(self) -> u32 {
        match self {
            Self::Binormal => 4,
            Self::Tangent => 5,
            Self::Colour(index) => 6 + index as u32,
            Self::Uv(index) => 8 + index as u32,
        }
    }

    fn declaration(self) -> String {
        match self {
            Self::Binormal => "binormal: vec3f".into(),
            Self::Tangent => "tangent: vec3f".into(),
            Self::Colour(index) => format!("colour{index}: vec4f"),
            Self::Uv(index) => format!("uv{index}: vec2f"),
        }
    }
}

/// The attributes that `program` reads, in order.
pub fn attributes(program: &Program) -> Vec<Attribute> {
    let mut found = Vec::new();
    for (index, controls) in program.channels.iter().take(2).enumerate() {
        if controls.iter().any(|it| it.material_from_vertex || it.ambient_from_vertex) {
            found.push(Attribute::Colour(index));
        }
    }
    for tex_gen in program.tex_gens.iter().take(8) {
        match (tex_gen.kind, tex_gen.source) {
            (2..=9, _) => found.extend([Attribute::Binormal, Attribute::Tangent]),
            (10, _) => {}
            (_, 2) => found.push(Attribute::Binormal),
            (_, 3) => found.push(Attribute::Tangent),
            (_, source @ 4..=11) => found.push(Attribute::Uv(usize::from(source - 4))),
            _ => {}
        }
    }
    found.sort_on_key(|&it| it);
    found.dedup();
    found
}

pub fn write(shader: &Shader, text: &mut String) {
    let program = &shader.program;
    text.push_str(
        "@vertex
fn vertex_main(in: Vertex) -> Varyings {
    let world_from_local = slot_matrix(in.first_slot + in.binding);
    let world_position = vec4f(in.position, 1.0) * world_from_local;
    let position = (view.view_from_world * vec4f(world_position, 1.0)).xyz;
    let normal = turn_to_view(turn_normal(world_from_local, in.normal));
    var out: Varyings;
    out.clip = view.clip_from_view * vec4f(position, 1.0);
    out.distance = -position.z;
",
    );
    for (index, controls) in program.channels.iter().enumerate() {
        line!(text, "\n    // Channel {index}");
        let colour = channel(&controls[0], index, &format!("light{index}"), text);
        if controls[0] == controls[1] {
            line!(text, "    out.raster{index} = {colour};");
        } else {
            let alpha = channel(&controls[1], index, &format!("alpha_light{index}"), text);
            line!(text, "    out.raster{index} = vec4f({colour}.rgb, {alpha}.a);");
        }
    }
    for (index, tex_gen) in program.tex_gens.iter().enumerate() {
        if index == 0 {
            line!(text, "\n    // Texture coordinates");
        }
        line!(text, "    out.coord{index} = {};", coordinate(shader, tex_gen, index));
    }
    text.push_str(
        "    return out;
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) binding: u32,
    @location(2) normal: vec3f,
    @location(3) first_slot: u32,
",
    );
    for attribute in attributes(program) {
        line!(text, "    @location({}) {},", attribute.location(), attribute.declaration());
    }
    text.push_str(
        "}

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) distance: f32,
",
    );
    for index in 0..program.channels.len() {
        line!(text, "    @location({}) raster{index}: vec4f,", 1 + index);
    }
    for index in 0..program.tex_gens.len() {
        line!(text, "    @location({}) coord{index}: vec3f,", 3 + index);
    }
    line!(text, "}}");
}

/// Sums the lights into the variable `sum`, and gives the expression for the result.
fn channel(control: &Channel, index: usize, sum: &str, text: &mut String) -> String {
    let source = |from_vertex, register| match from_vertex {
        true => format!("round(in.colour{index} * 255.0)"),
        false => format!("material.{register}[{index}]"),
    };
    let colour = source(control.material_from_vertex, "colours");
    if !control.lit {
        return colour;
    }
    line!(text, "    var {sum} = {};", source(control.ambient_from_vertex, "ambients"));
    let (attenuation, diffuse) = control.functions();
    let attenuation = match attenuation {
        Attenuation::None => None,
        Attenuation::Spot => Some("spot"),
        Attenuation::Specular => Some("specular"),
    };
    let diffuse = [None, Some("signed_diffuse"), Some("diffuse")][diffuse as usize];
    for light in control.light_indices() {
        let factors = attenuation.iter().chain(&diffuse);
        let factors: String =
            factors.map(|it| format!(" * {it}({light}, position, normal)")).collect();
        line!(text, "    {sum} += lighting.lights[{light}].colour{factors};");
    }
    let exposure = if index == 0 { "material.exposure" } else { "1.0" };
    format!("illuminate({colour}, {sum}, {exposure})")
}

fn coordinate(shader: &Shader, tex_gen: &TexGen, index: usize) -> String {
    let earlier = match usize::from(tex_gen.source).checked_sub(12) {
        Some(source) if source < index => format!("out.coord{source}"),
        _ => "vec3f(0.0, 0.0, 1.0)".into(),
    };
    let from_channel = match usize::from(tex_gen.source == 20) {
        channel if channel < shader.program.channels.len() => {
            format!("vec3f(out.raster{channel}.rg / 255.0, 1.0)")
        }
        _ => "vec3f(0.0, 0.0, 1.0)".into(),
    };
    let stored = match (tex_gen.kind, tex_gen.source) {
        (kind @ 2..=9, _) => {
            let shift = "position, world_from_local, in.binormal, in.tangent";
            return format!("{earlier} + emboss({}, {shift})", kind - 2);
        }
        (10, _) => return from_channel,
        (_, 0) => "in.position".into(),
        (_, 1) => "in.normal".into(),
        (_, 2) => "in.binormal".into(),
        (_, 3) => "in.tangent".into(),
        (_, source @ 4..=11) => format!("vec3f(in.uv{}, 1.0)", source - 4),
        (_, 19 | 20) => from_channel,
        _ => earlier,
    };
    let in_space = |space| match (space, tex_gen.source) {
        (Space::Stored, _) => stored.clone(),
        (Space::Turned, 1..=3) => format!("turn_normal(world_from_local, {stored})"),
        (Space::Turned, _) => format!("vec4f({stored}, 0.0) * world_from_local"),
        (Space::Placed, 0) => "world_position".into(),
        (Space::Placed, _) => format!("vec4f({stored}, 1.0) * world_from_local"),
    };
    let result = match tex_gen.matrix {
        // A position matrix.
        0..30 => format!("(view.view_from_world * vec4f({}, 1.0)).xyz", in_space(Space::Placed)),
        30..54 => {
            let slot = usize::from(tex_gen.matrix - 30) / 3;
            format!("vec4f({}, 1.0) * material.tex_matrices[{slot}]", in_space(shader.spaces[slot]))
        }
        _ => stored,
    };
    if tex_gen.kind == 0 { result } else { format!("flatten({result})") }
}
