//! Writes to the BP and XF registers, as a material's display list holds them.

use super::names;
use crate::read::{Reader, name_of};
use crate::{Result, Role, Value};

/// A name, the lowest bit, the number of bits, and what the values stand for.
type Bits = (&'static str, u32, u32, &'static [&'static str]);
type Register = (String, &'static [Bits]);

const RASTER: &[&str] = &["0", "1", "", "", "", "bump alpha", "normalised bump alpha", "zero"];

#[rustfmt::skip]
fn bp_register(register: u8, value: u32) -> Register {
    let named = |name: &str, bits: &'static [Bits]| (name.to_owned(), bits);
    let nth = |name: &str, first: u8, bits: &'static [Bits]| (format!("{name} {}", register - first), bits);
    let pair = |name: &str, first: u8, bits: &'static [Bits]| {
        (format!("{name} {} and {}", (register - first) * 2, (register - first) * 2 + 1), bits)
    };
    let map = |name: &str, bits: &'static [Bits]| (format!("{name} {}", register % 4 + (register >> 3 & 4)), bits);
    match register {
        0x00 => named("general mode", &[
            ("texgens", 0, 4, &[]), ("channels", 4, 3, &[]), ("last stage", 10, 4, &[]),
            ("cull", 14, 2, &["none", "back", "front", "all"]), ("indirect stages", 16, 3, &[]),
        ]),
        0x06..=0x0e => (
            format!("indirect matrix {} column {}", (register - 6) / 3, (register - 6) % 3),
            &[("s", 0, 11, &[]), ("t", 11, 11, &[]), ("exponent bits", 22, 2, &[])],
        ),
        0x0f => named("indirect map mask", &[("maps", 0, 8, &[])]),
        0x10..=0x1f => nth("indirect command", 0x10, &[
            ("stage", 0, 2, &[]), ("format", 2, 2, names::INDIRECT_FORMAT),
            ("bias", 4, 3, names::INDIRECT_BIAS), ("bump alpha", 7, 2, names::BUMP_ALPHA),
            ("matrix", 9, 4, names::INDIRECT_MATRIX), ("wrap s", 13, 3, names::INDIRECT_WRAP),
            ("wrap t", 16, 3, names::INDIRECT_WRAP), ("unmodified LOD", 19, 1, &[]),
            ("add previous", 20, 1, &[]),
        ]),
        0x25 | 0x26 => pair("indirect scale", 0x25, &[
            ("s", 0, 4, &[]), ("t", 4, 4, &[]), ("next s", 8, 4, &[]), ("next t", 12, 4, &[]),
        ]),
        0x27 => named("indirect order", &[
            ("map 0", 0, 3, &[]), ("coordinate 0", 3, 3, &[]), ("map 1", 6, 3, &[]),
            ("coordinate 1", 9, 3, &[]), ("map 2", 12, 3, &[]), ("coordinate 2", 15, 3, &[]),
            ("map 3", 18, 3, &[]), ("coordinate 3", 21, 3, &[]),
        ]),
        0x28..=0x2f => pair("TEV order", 0x28, &[
            ("map", 0, 3, &[]), ("coordinate", 3, 3, &[]), ("texture", 6, 1, names::SWITCH),
            ("channel", 7, 3, RASTER), ("next map", 12, 3, &[]), ("next coordinate", 15, 3, &[]),
            ("next texture", 18, 1, names::SWITCH), ("next channel", 19, 3, RASTER),
        ]),
        0x30..=0x3f => (
            format!("coordinate {} scale {}", (register - 0x30) / 2, ["s", "t"][usize::from(register % 2)]),
            &[("size − 1", 0, 16, &[])],
        ),
        0x40 => named("depth mode", &[
            ("test", 0, 1, names::SWITCH), ("function", 1, 3, names::COMPARE),
            ("write", 4, 1, names::SWITCH),
        ]),
        0x41 => named("blend mode", &[
            ("blend", 0, 1, names::SWITCH), ("logic", 1, 1, names::SWITCH),
            ("dither", 2, 1, names::SWITCH), ("destination", 5, 3, names::DESTINATION_FACTOR),
            ("source", 8, 3, names::SOURCE_FACTOR), ("subtract", 11, 1, names::SWITCH),
            ("logic op", 12, 4, names::LOGIC_OP),
        ]),
        0x43 => named("pixel control", &[("early depth", 6, 1, names::SWITCH)]),
        0x64 => named("palette source", &[("address ÷ 32", 0, 24, &[])]),
        0x65 => named("palette load", &[("place", 0, 10, &[]), ("entries ÷ 16", 10, 11, &[])]),
        0x66 => named("texture flush", &[]),
        0x80..=0x83 | 0xa0..=0xa3 => map("sampler", &[
            ("wrap s", 0, 2, names::WRAP), ("wrap t", 2, 2, names::WRAP),
            ("magnify", 4, 1, names::FILTER), ("mip", 5, 2, &["none", "nearest", "linear"]),
            ("minify", 7, 1, names::FILTER), ("bias × 32", 9, 8, &[]),
            ("anisotropy", 19, 2, names::ANISOTROPY),
        ]),
        0x84..=0x87 | 0xa4..=0xa7 => {
            map("LOD range", &[("least × 16", 0, 8, &[]), ("most × 16", 8, 8, &[])])
        }
        0x88..=0x8b | 0xa8..=0xab => map("image size", &[
            ("width − 1", 0, 10, &[]), ("height − 1", 10, 10, &[]),
            ("format", 20, 4, names::TEXTURE_FORMAT),
        ]),
        0x94..=0x97 | 0xb4..=0xb7 => map("image address", &[("texture", 0, 24, &[])]),
        0x98..=0x9b | 0xb8..=0xbb => {
            map("palette", &[("place", 0, 10, &[]), ("format", 10, 2, names::PALETTE_FORMAT)])
        }
        0xc0..=0xdf if register.is_multiple_of(2) => (format!("colour combiner {}", (register - 0xc0) / 2), &[
            ("a", 12, 4, names::COLOUR_INPUT), ("b", 8, 4, names::COLOUR_INPUT),
            ("c", 4, 4, names::COLOUR_INPUT), ("d", 0, 4, names::COLOUR_INPUT),
            ("bias", 16, 2, names::BIAS), ("subtract", 18, 1, &[]), ("clamp", 19, 1, &[]),
            ("scale", 20, 2, names::SCALE), ("to", 22, 2, names::REGISTER),
        ]),
        0xc0..=0xdf => (format!("alpha combiner {}", (register - 0xc0) / 2), &[
            ("a", 13, 3, names::ALPHA_INPUT), ("b", 10, 3, names::ALPHA_INPUT),
            ("c", 7, 3, names::ALPHA_INPUT), ("d", 4, 3, names::ALPHA_INPUT),
            ("bias", 16, 2, names::BIAS), ("subtract", 18, 1, &[]), ("clamp", 19, 1, &[]),
            ("scale", 20, 2, names::SCALE), ("to", 22, 2, names::REGISTER),
            ("raster swap", 0, 2, &[]), ("texture swap", 2, 2, &[]),
        ]),
        0xe0..=0xe7 => {
            let registers = if value >> 23 == 0 { names::REGISTER } else { &["K0", "K1", "K2", "K3"] };
            let name = format!("colour {}", registers[usize::from(register - 0xe0) / 2]);
            match register % 2 {
                0 => (name, &[("red", 0, 11, &[]), ("alpha", 12, 11, &[])]),
                _ => (name, &[("blue", 0, 11, &[]), ("green", 12, 11, &[])]),
            }
        }
        0xe8 => named("fog range", &[("centre + 342", 0, 10, &[]), ("adjust", 10, 1, names::SWITCH)]),
        0xe9..=0xed => pair("fog range factors", 0xe9, &[("first", 0, 12, &[]), ("second", 12, 12, &[])]),
        0xee => named("fog A", &[]),
        0xef => named("fog B mantissa", &[]),
        0xf0 => named("fog B shift", &[]),
        0xf1 => named("fog C and type", &[("orthographic", 20, 1, &[]), ("type", 21, 3, names::FOG)]),
        0xf2 => named("fog colour", &[("red", 16, 8, &[]), ("green", 8, 8, &[]), ("blue", 0, 8, &[])]),
        0xf3 => named("alpha test", &[
            ("first", 16, 3, names::COMPARE), ("reference", 0, 8, &[]), ("op", 22, 2, names::ALPHA_OP),
            ("second", 19, 3, names::COMPARE), ("reference", 8, 8, &[]),
        ]),
        0xf6..=0xfd => pair("konst selectors", 0xf6, &[
            ("colour", 4, 5, names::KONST), ("alpha", 9, 5, names::KONST),
            ("next colour", 14, 5, names::KONST), ("next alpha", 19, 5, names::KONST),
            ("swap", 0, 2, names::COMPONENT), ("next swap", 2, 2, names::COMPONENT),
        ]),
        0xfe => named("write mask", &[]),
        _ => (format!("register {register:#04x}"), &[]),
    }
}

#[rustfmt::skip]
fn xf_register(address: u32) -> Register {
    const RGBA: &[Bits] =
        &[("red", 24, 8, &[]), ("green", 16, 8, &[]), ("blue", 8, 8, &[]), ("alpha", 0, 8, &[])];
    let nth = |name: &str, first: u32, size: u32| format!("{name} {}", (address - first) / size);
    match address {
        ..0x78 => (nth("position matrix", 0, 12), &[]),
        0x78..0x100 => (nth("texture matrix", 0x78, 12), &[]),
        0x500..0x600 => (nth("post matrix", 0x500, 12), &[]),
        0x600..0x680 => (nth("light", 0x600, 16), if address % 16 == 3 { RGBA } else { &[] }),
        0x1009 => ("channel count".into(), &[]),
        0x100a | 0x100b => (nth("ambient colour", 0x100a, 1), RGBA),
        0x100c | 0x100d => (nth("material colour", 0x100c, 1), RGBA),
        0x100e..=0x1011 => (
            format!("{} control {}", if address < 0x1010 { "colour" } else { "alpha" }, address % 2),
            &[
                ("material", 0, 1, names::COLOUR_SOURCE), ("lit", 1, 1, names::SWITCH),
                ("lights 0–3", 2, 4, &[]), ("lights 4–7", 11, 4, &[]),
                ("ambient", 6, 1, names::COLOUR_SOURCE), ("diffuse", 7, 2, names::DIFFUSE),
                ("attenuation", 9, 2, &["none", "specular", "none", "spot"]),
            ],
        ),
        0x103f => ("texgen count".into(), &[]),
        0x1040..=0x1047 => (nth("texgen", 0x1040, 1), &[
            ("matrix", 1, 1, &["2×4", "3×4"]),
            ("kind", 4, 3, &["matrix", "emboss", "channel 0", "channel 1"]),
            ("source", 7, 5, &[
                "position", "normal", "colour", "binormal", "tangent", "UV 0", "UV 1", "UV 2",
                "UV 3", "UV 4", "UV 5", "UV 6", "UV 7",
            ]),
        ]),
        0x1050..=0x1057 => {
            (nth("post texgen", 0x1050, 1), &[("matrix", 0, 6, &[]), ("normalise", 8, 1, &[])])
        }
        _ => (format!("register {address:#06x}"), &[]),
    }
}

fn describe(bits: &[Bits], value: u32) -> String {
    let parts = bits.iter().map(|&(name, low, count, names)| {
        let part = value >> low & ((1 << count) - 1);
        match names {
            [] => format!("{name} {part}"),
            _ => format!("{name} {}", name_of(names, part as usize)),
        }
    });
    parts.collect::<Vec<_>>().join(", ")
}

/// One command, or a run of no-ops. Says whether it was understood; if not, nothing is read.
pub(crate) fn read_command(r: &mut Reader<'_>) -> Result<bool> {
    let title = match r.rest().first() {
        Some(0x00) => return read_no_ops(r).map(|()| true),
        Some(0x61) => r.record("bp", read_bp)?,
        Some(0x10) => r.record("xf", read_xf)?,
        _ => return Ok(false),
    };
    r.trace.title(None, &title);
    Ok(true)
}

pub(crate) fn read_no_ops(r: &mut Reader<'_>) -> Result<()> {
    r.bytes("no_ops", r.rest().iter().take_while(|&&byte| byte == 0).count()).map(drop)
}

fn read_bp(r: &mut Reader<'_>) -> Result<String> {
    r.u8("opcode")?;
    r.means(|| "write a BP register");
    let register = r.u8("register")?;
    let value = r.rest().iter().take(3).fold(0, |value, &byte| value << 8 | u32::from(byte));
    let (name, bits) = bp_register(register, value);
    r.means(|| name.clone());
    r.bytes("value", 3)?;
    r.trace.amend(|field| {
        (field.type_name, field.role) = ("u24", Role::Number);
        field.value = Value::Unsigned(value.into());
        field.meaning = (!bits.is_empty()).then(|| describe(bits, value));
    });
    Ok(name)
}

fn read_xf(r: &mut Reader<'_>) -> Result<String> {
    r.u8("opcode")?;
    r.means(|| "write XF registers");
    let last = u32::from(r.u16("last_word")?);
    let first = u32::from(r.u16("address")?);
    let title = xf_register(first).0;
    r.means(|| title.clone());
    for address in first..=first + last {
        let (name, bits) = xf_register(address);
        if address < 0x1000 && bits.is_empty() {
            r.f32("word")?;
        } else {
            let value = r.u32("word")?;
            r.means(|| {
                if bits.is_empty() { name } else { format!("{name}: {}", describe(bits, value)) }
            });
        }
        r.trace.amend(|field| field.index = Some((address - first).into()));
    }
    Ok(title)
}
