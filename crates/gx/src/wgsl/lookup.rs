//! Texture lookups, plain and indirect.
//!
//! A displaced coordinate is worked out as the hardware does it, in integer 128ths of a texel.

use glam::{IVec2, IVec3, UVec2};
use hexcavate_core::gx::TexGen;

use crate::Tev;
use crate::program::{Bump, Displacement, Lookup, Offset, Stage};

/// Writes what all stages share: the coordinates, and the indirect samples.
pub fn begin(tev: &Tev, tex_gens: &[TexGen], text: &mut String) {
    for (index, tex_gen) in tex_gens.iter().enumerate() {
        match tex_gen.kind {
            0 => line!(text, "    let uv{index} = project(in.coord{index});"),
            _ => line!(text, "    let uv{index} = in.coord{index}.xy;"),
        }
    }
    for (index, &Lookup { coordinate, map, shifts: UVec2 { x, y } }) in
        tev.lookups.iter().enumerate()
    {
        let (uv, size) = (uv(coordinate), size(map));
        let at = format!("to_unit(to_fixed({uv}, {size}) >> vec2u({x}, {y}), {size})");
        line!(text, "    let indirect{index} = {}.abg;", sample(map, &at));
    }
    if tev.stages.iter().any(|stage| stage.displacement.is_some()) {
        line!(text, "    var st = vec2i(0);");
    }
}

/// Writes a stage's coordinate if it needs working out, and gives the expression for its texel.
pub fn texel(stage: &Stage, refracts: bool, text: &mut String) -> String {
    let uv = uv(stage.coordinate);
    stage.displacement.inspect(|own| displace(own, &uv, text));
    let Some(map) = stage.map else { return "vec4i(255)".into() };
    let moved = format!("to_unit(st, {})", size(map));
    match stage.displacement.filter(|own| own.is_used) {
        _ if stage.coordinate.is_none() => "vec4i(0)".into(),
        own if refracts => {
            let at = if own.is_some() { moved } else { uv };
            format!("texel_behind(map{map}, sampler{map}, {at}, in.clip.xy)")
        }
        None => sample(map, &uv),
        Some(own) if own.keeps_level => {
            format!("texel_near(map{map}, sampler{map}, {moved}, {uv}, lod_bias({map}))")
        }
        Some(_) => sample(map, &moved),
    }
}

pub fn bump_alpha(stage: &Stage) -> String {
    stage.bump.map_or("0".into(), |Bump { lookup, component, shift }| {
        format!("(indirect{lookup}[{component}] << {shift}u) & 248")
    })
}

fn displace(own: &Displacement, uv: &str, text: &mut String) {
    line!(text, "        let plain = to_fixed({uv}, {});", size(own.map));
    let mut sum = match own.masks {
        IVec2::NEG_ONE => "plain".into(),
        IVec2 { x, y } => format!("(plain & vec2i({x}, {y}))"),
    };
    if let Some(Offset { lookup, shift, bias: IVec3 { x, y, z }, matrix, dynamic }) = own.offset {
        line!(
            text,
            "        let stu = (indirect{lookup} >> vec3u({shift})) + vec3i({x}, {y}, {z});"
        );
        sum += &match dynamic {
            Some(part) => format!(" + dynamic_offset({matrix}, plain, stu[{part}])"),
            None => format!(" + matrix_offset({matrix}, stu)"),
        };
    }
    let previous = if own.adds_previous { " + st" } else { "" };
    line!(text, "        st = keep_24_bits({sum}{previous});");
}

fn uv(coordinate: Option<usize>) -> String {
    coordinate.map_or("vec2f(0.0)".into(), |index| format!("uv{index}"))
}

fn size(map: usize) -> String {
    format!("size(map{map}, {map})")
}

fn sample(map: usize, at: &str) -> String {
    format!("texel(map{map}, sampler{map}, {at}, lod_bias({map}))")
}
