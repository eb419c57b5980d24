//! Sunshine's small files: parameters, goop's height maps, scripts and recorded input.

use crate::read::Reader;
use crate::{Result, Span};

/// A PRM. Only the game's code knows a value's type, so four bytes are taken for a float if they
/// would be a likely one.
pub(crate) fn read_parameters(r: &mut Reader<'_>) -> Result<()> {
    let r = &mut r.big_endian_shift_jis();
    let count = r.u32("count")?;
    let parameter = |r: &mut Reader<'_>| {
        let len = r.fields("u16 hash name_length")?.whole("name_length");
        r.padded_str("name", len as usize)?;
        let size = r.u32("size")?;
        let is_float = r.rest().first().is_some_and(|it| (0x30..0x50).contains(&(it & 0x7f)));
        match size {
            1 => r.u8("value").map(drop),
            2 => r.i16("value").map(drop),
            4 if is_float => r.f32("value").map(drop),
            4 => r.i32("value").map(drop),
            12 => r.floats::<3>("value").map(drop),
            _ => r.bytes("value", size as usize).map(drop),
        }
    };
    r.run_while("parameters", |_, read| read < count.into(), parameter, drop)?;
    r.claim_padding(r.extent());
    Ok(())
}

/// A YMP: for each layer of goop, how high the ground is under each texel.
pub(crate) fn read_height_maps(r: &mut Reader<'_>) -> Result<()> {
    let r = &mut r.big_endian_shift_jis();
    let (count, start) = r.record("header", |r| {
        let count = r.count("layer_count", Reader::u16)?;
        r.unused(2).and_then(|()| Ok((count, r.pointer("layers")?)))
    })?;
    let mut layers = if count.value == 0 { *r } else { r.follow(start)? };
    let maps = layers.array_of("layers", count, 0x2c, |r| {
        let own = r.fields(
            "u16 kind flags plane, unused 2, f32 y texel_size left top right bottom, \
             u16 width_log2 height_log2, unused 4",
        )?;
        Ok((own.whole("width_log2") + own.whole("height_log2"), r.pointer("heights")?))
    })?;
    for (bits, start) in maps {
        r.follow(start)?.bytes("heights", 1 << bits.min(30))?;
    }
    r.claim_padding(r.extent());
    Ok(())
}

/// An `.sb` script. Its code is not taken apart.
pub(crate) fn read_script(r: &mut Reader<'_>) -> Result<()> {
    let r = &mut r.big_endian_shift_jis();
    let (code, texts, text_count, symbols, symbol_count) = r.record("header", |r| {
        r.magic(b"SPCB")?;
        let (code, texts, text_count) =
            (r.pointer("code")?, r.pointer("texts")?, r.count("text_count", Reader::u32)?);
        let (symbols, symbol_count) =
            (r.pointer("symbols")?, r.count("symbol_count", Reader::u32)?);
        r.u32("variable_count").map(|_| (code, texts, text_count, symbols, symbol_count))
    })?;
    let own = &mut r.follow(symbols)?;
    let names = symbols.target + 20 * symbol_count.value;
    symbol_count.items(own, 20, |r| {
        r.list("symbols", symbol_count.value, 20, move |r| {
            r.u32("kind")?;
            r.one_of(&["built in", "function", "variable"]);
            let name = r.u32("name")?;
            r.leads_to(Some(names + u64::from(name)));
            r.fields("u32 value, hex hash, unused 4").map(drop)
        })
    })?;
    own.run_while("names", |_, read| read < symbol_count.value, |r| r.cstr("name"), drop)?;
    r.follow(code)?.bytes("code", texts.target.saturating_sub(code.target) as usize)?;
    let own = &mut r.follow(texts)?;
    own.array_of("text_offsets", text_count, 4, |r| r.u32("offset"))?;
    own.run_while("texts", |_, read| read < text_count.value, |r| r.cstr("text"), drop)?;
    r.claim_padding(r.extent());
    Ok(())
}

/// A `.pad`: for each control, how long each value was held, and the values.
pub(crate) fn read_recording(r: &mut Reader<'_>) -> Result<()> {
    const TABLES: [(&str, &str, usize); 10] = [
        ("stick_strength_frames", "u32 frames", 4),
        ("stick_strengths", "f32 strength", 4),
        ("stick_angle_frames", "u32 frames", 4),
        ("stick_angles", "i16 angle", 2),
        ("button_frames", "u32 frames", 4),
        ("buttons", "u16 buttons", 2),
        ("left_trigger_frames", "u32 frames", 4),
        ("left_triggers", "u8 pressure", 1),
        ("right_trigger_frames", "u32 frames", 4),
        ("right_triggers", "u8 pressure", 1),
    ];
    let r = &mut r.big_endian_shift_jis();
    let starts = r.record("header", |r| {
        r.magic(b"MARIO RECORDv0.2")?;
        r.u32("frames")?;
        let starts = TABLES.iter().map(|it| r.pointer(it.0)).collect::<Result<Vec<_>>>()?;
        r.unused(4).map(|()| starts)
    })?;
    for (place, (name, layout, stride)) in TABLES.into_iter().enumerate() {
        let end = starts.get(place + 1).map_or(r.extent().end(), |next| next.target);
        let own = &mut r.follow(starts[place])?.within(Span::between(starts[place].target, end));
        own.rows(name, own.extent().len / stride as u64, stride, layout)?;
    }
    r.claim_padding(r.extent());
    Ok(())
}
