//! The elements of MAT3's tables, which materials share.

use crate::Result;
use crate::gx::{
    AlphaTest, Blend, Channel, Combiner, Depth, Fog, Indirect, IndirectMatrix, IndirectStage,
    TexGen, TexMatrix, names,
};
use crate::read::{Reader, name_of};

const LIGHTS: [&str; 8] =
    ["light 0", "light 1", "light 2", "light 3", "light 4", "light 5", "light 6", "light 7"];

fn switch(r: &mut Reader<'_>, name: &'static str) -> Result<bool> {
    Ok(r.choice(name, names::SWITCH)? & 1 != 0)
}

pub(super) fn cull(r: &mut Reader<'_>) -> Result<u8> {
    let mode = r.u32("cull")?;
    r.one_of(names::CULL);
    Ok(mode as u8)
}

pub(super) fn colour(r: &mut Reader<'_>) -> Result<[u8; 4]> {
    r.colour("colour")
}

pub(super) fn register(r: &mut Reader<'_>) -> Result<[i16; 4]> {
    Ok([r.i16("red")?, r.i16("green")?, r.i16("blue")?, r.i16("alpha")?])
}

pub(super) fn count(r: &mut Reader<'_>) -> Result<u8> {
    r.u8("count")
}

pub(super) fn flag(r: &mut Reader<'_>) -> Result<bool> {
    switch(r, "flag")
}

pub(super) fn texture_number(r: &mut Reader<'_>) -> Result<u16> {
    r.u16("texture")
}

pub(super) fn channel(r: &mut Reader<'_>) -> Result<Channel> {
    let channel = Channel {
        lit: switch(r, "lit")?,
        material_from_vertex: r.choice("material_source", names::COLOUR_SOURCE)? & 1 != 0,
        lights: r.u8("light_mask").inspect(|_| r.flags(&LIGHTS))?,
        diffuse: r.choice("diffuse", names::DIFFUSE)?,
        attenuation: r.choice("attenuation", names::ATTENUATION)?,
        // J3D takes 0xff here to mean the register.
        ambient_from_vertex: r.choice("ambient_source", names::COLOUR_SOURCE)? == 1,
    };
    r.unused(2)?;
    Ok(channel)
}

pub(super) fn light(r: &mut Reader<'_>) -> Result<()> {
    r.floats::<3>("position")?;
    r.floats::<3>("direction")?;
    colour(r)?;
    r.floats::<3>("angle_coefficients")?;
    r.floats::<3>("distance_coefficients").map(drop)
}

pub(super) fn tex_gen(r: &mut Reader<'_>) -> Result<TexGen> {
    let kind = r.choice("kind", names::TEX_GEN_KIND)?;
    let source = r.choice("source", names::TEX_GEN_SOURCE)?;
    let matrix = r.u8("matrix")?;
    r.means(|| match matrix {
        ..30 => format!("position matrix {}", matrix / 3),
        30..60 => format!("texture matrix {}", matrix / 3 - 10),
        _ => "none".into(),
    });
    r.unused(1)?;
    Ok(TexGen { kind, source, matrix })
}

pub(super) fn tex_matrix(r: &mut Reader<'_>) -> Result<TexMatrix> {
    let projects = r.choice("shape", &["3×4", "2×4"])? == 0;
    let info = r.u8("mode")?;
    let (mode, maya) = (info & 0x3f, info & 0x80 != 0);
    r.means(|| {
        name_of(names::TEX_MATRIX_MODE, mode.into()).to_owned() + if maya { ", Maya" } else { "" }
    });
    r.unused(2)?;
    let [s, t, _] = r.floats("centre")?;
    let scale = r.floats("scale")?;
    let rotation = r.angle("rotation")?;
    r.unused(2)?;
    let translation = r.floats("translation")?;
    let effect = r.record("effect", |r| {
        Ok([r.floats("row_0")?, r.floats("row_1")?, r.floats("row_2")?, r.floats("row_3")?])
    })?;
    Ok(TexMatrix { projects, mode, maya, centre: [s, t], scale, rotation, translation, effect })
}

/// A stage's coordinate, map and channel.
pub(super) fn order(r: &mut Reader<'_>) -> Result<[u8; 3]> {
    let order = [r.u8("coordinate")?, r.u8("map")?, r.choice("channel", names::RASTER)?];
    r.unused(1)?;
    Ok(order)
}

pub(super) fn combiners(r: &mut Reader<'_>) -> Result<[Combiner; 2]> {
    r.unused(1)?;
    let mut combiner = |name, inputs| {
        r.record(name, |r| {
            let mut input = |name| r.choice(name, inputs);
            Ok(Combiner {
                inputs: [input("a")?, input("b")?, input("c")?, input("d")?],
                op: r.choice("op", names::TEV_OP)?,
                bias: r.choice("bias", names::BIAS)?,
                scale: r.choice("scale", names::SCALE)?,
                clamp: switch(r, "clamp")?,
                destination: r.choice("destination", names::REGISTER)?,
            })
        })
    };
    let both = [combiner("colour", names::COLOUR_INPUT)?, combiner("alpha", names::ALPHA_INPUT)?];
    r.unused(1)?;
    Ok(both)
}

pub(super) fn swap_selection(r: &mut Reader<'_>) -> Result<[u8; 2]> {
    let tables = [r.u8("raster_table")?, r.u8("texture_table")?];
    r.unused(2)?;
    Ok(tables)
}

pub(super) fn swap_table(r: &mut Reader<'_>) -> Result<[u8; 4]> {
    let mut component = |name| r.choice(name, names::COMPONENT);
    Ok([component("red")?, component("green")?, component("blue")?, component("alpha")?])
}

pub(super) fn fog(r: &mut Reader<'_>) -> Result<Fog> {
    let kind = r.choice("kind", names::FOG)?;
    switch(r, "range_adjust")?;
    r.u16("range_centre")?;
    let [start, end, near, far] = [r.f32("start")?, r.f32("end")?, r.f32("near")?, r.f32("far")?];
    let colour = colour(r)?;
    r.list("range_factors", 10, 2, |r| r.u16("factor").map(drop))?;
    Ok(Fog { kind, start, end, near, far, colour })
}

pub(super) fn alpha_test(r: &mut Reader<'_>) -> Result<AlphaTest> {
    let first = (r.choice("function_0", names::COMPARE)?, r.u8("reference_0")?);
    let op = r.choice("op", names::ALPHA_OP)?;
    let second = (r.choice("function_1", names::COMPARE)?, r.u8("reference_1")?);
    r.unused(3)?;
    Ok(AlphaTest { functions: [first.0, second.0], references: [first.1, second.1], op })
}

pub(super) fn blend(r: &mut Reader<'_>) -> Result<Blend> {
    Ok(Blend {
        mode: r.choice("mode", names::BLEND_MODE)?,
        source: r.choice("source", names::SOURCE_FACTOR)?,
        destination: r.choice("destination", names::DESTINATION_FACTOR)?,
        logic_op: r.choice("logic_op", names::LOGIC_OP)?,
        ..Blend::default()
    })
}

pub(super) fn depth(r: &mut Reader<'_>) -> Result<Depth> {
    let (test, function) = (switch(r, "test")?, r.choice("function", names::COMPARE)?);
    let write = switch(r, "write")?;
    r.unused(1)?;
    Ok(Depth { test, function, write, ..Depth::default() })
}

pub(super) fn nbt_scale(r: &mut Reader<'_>) -> Result<()> {
    switch(r, "enabled")?;
    r.unused(3)?;
    r.floats::<3>("scale").map(drop)
}

pub(super) struct IndirectEntry {
    pub(super) lookups: Vec<IndirectStage>,
    pub(super) matrices: [IndirectMatrix; 3],
    /// For each TEV stage.
    pub(super) uses: Vec<Indirect>,
}

/// It counts only if its first byte is 1.
pub(super) fn indirect(r: &mut Reader<'_>) -> Result<IndirectEntry> {
    r.choice("in_use", names::SWITCH)?;
    let count = r.u8("stage_count")?;
    r.unused(2)?;
    let pair = |first, second| {
        move |r: &mut Reader<'_>| {
            let pair = [r.u8(first)?, r.u8(second)?];
            r.unused(2).and(Ok(pair))
        }
    };
    let orders = r.array("orders", 4, 4, pair("coordinate", "map"))?;
    let matrices = r.array("matrices", 3, 0x1c, |r| {
        let (rows, exponent) = ([r.floats("row_s")?, r.floats("row_t")?], r.i8("exponent")?);
        r.unused(3).and(Ok(IndirectMatrix { rows, exponent }))
    })?;
    let scales = r.array("scales", 4, 4, pair("s", "t"))?;
    let uses = r.array("stages", 16, 12, |r| {
        let stage = Indirect {
            stage: r.u8("indirect_stage")?,
            format: r.choice("format", names::INDIRECT_FORMAT)?,
            bias: r.choice("bias", names::INDIRECT_BIAS)?,
            matrix: r.choice("matrix", names::INDIRECT_MATRIX)?,
            wrap: [
                r.choice("wrap_s", names::INDIRECT_WRAP)?,
                r.choice("wrap_t", names::INDIRECT_WRAP)?,
            ],
            add_previous: switch(r, "add_previous")?,
            unmodified_lod: switch(r, "unmodified_lod")?,
            bump_alpha: r.choice("bump_alpha", names::BUMP_ALPHA)?,
        };
        r.unused(3).and(Ok(stage))
    })?;
    let lookups = orders.into_iter().zip(scales).take(count.into());
    let lookups =
        lookups.map(|([coordinate, map], scale)| IndirectStage { coordinate, map, scale });
    let matrices = [matrices[0], matrices[1], matrices[2]];
    Ok(IndirectEntry { lookups: lookups.collect(), matrices, uses })
}
