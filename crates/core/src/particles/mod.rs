//! Particle emitters: Sunshine's JPA files, and the JPC collections of the later games.

mod layouts;

use crate::gx::Texture;
use crate::gx::texture::{read_data, read_header};
use crate::read::{Reader, Values};
use crate::{Error, Result, Span};

/// A JPA or JPC file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Particles {
    /// 0 for a JPA, 1 for `JPAC1-00` and 2 for `JPAC2-10`.
    pub version: usize,
    /// Those before the fault, if there is one.
    pub emitters: Vec<Emitter>,
    /// Each is decoded with the file's bytes.
    pub textures: Vec<Texture>,
    /// What stopped the reading.
    pub fault: Option<Error>,
}

/// One emitter's blocks. A block that it lacks has no values.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Emitter {
    /// What the game's code calls it. It is 0 in a JPA.
    pub id: u16,
    /// All its blocks.
    pub span: Span,
    /// BEM1: where and how often particles are born.
    pub source: Values,
    /// BSP1: their shape, colours and blending.
    pub shape: Values,
    /// ESP1: how they grow, fade and turn.
    pub change: Values,
    /// SSP1: the particles that they give off.
    pub children: Values,
    /// ETX1.
    pub more_textures: Values,
    /// Each FLD1.
    pub forces: Vec<Values>,
    /// Each KFA1.
    pub curves: Vec<Curve>,
    /// The frames and values of the primary colour's keys, and of the secondary's.
    pub fades: [Vec<(i16, [u8; 4])>; 2],
    /// The texture of each frame, if it swaps them.
    pub swaps: Vec<u8>,
    /// For each texture number of its blocks, an index into the file's textures. A JPA has none.
    pub textures: Vec<u16>,
}

/// A value of an emitter's source that changes as it runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Curve {
    /// The name of the value.
    pub target: &'static str,
    /// Whether it starts again after its last key.
    pub loops: bool,
    /// Each is a frame, a value, and the slopes in and out.
    pub keys: Vec<[f32; 4]>,
}

impl Particles {
    /// Reads as far as it can.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut own = Self::default();
        own.fault = own.fill(&mut Reader::new(bytes)).err();
        own
    }

    pub(crate) fn dissect(r: &mut Reader<'_>) -> Result<()> {
        Self::default().fill(r)
    }

    fn fill(&mut self, r: &mut Reader<'_>) -> Result<()> {
        let r = &mut r.big_endian_shift_jis();
        if r.rest().starts_with(b"JEFF") {
            let (count, _) = r.block_header(b"JEFFjpa1", "unused")?;
            return self.read_emitter(r, 0, count);
        }
        self.version = if r.rest().starts_with(b"JPAC1") { 1 } else { 2 };
        if r.rest().starts_with(b"JPAC2-11") {
            bail!(unsupported, 0, "JPAC2-11 is not read");
        }
        let (counts, textures) = r.record("header", |r| {
            r.magic([b"JPAC1-00", b"JPAC2-10"][self.version - 1])?;
            let counts = r.fields("u16 emitter_count texture_count")?;
            let start = if self.version == 1 {
                r.unused(0x14).map(|()| None)
            } else {
                r.pointer("textures").map(Some)
            };
            Ok((counts, start?))
        })?;
        for index in 0..counts.whole("emitter_count") {
            let outcome = r.record("emitter", |r| {
                let own = r.fields(match self.version {
                    1 => "hex magic kind, u32 size block_count, unused 4, u8 curve_count force_count texture_count, unused 1, u16 id, unused 6",
                    _ => "u16 id block_count, u8 force_count curve_count texture_count, unused 1",
                })?;
                self.read_emitter(r, own.whole("id") as u16, own.whole("block_count"))?;
                let textures = self.emitters.last_mut().map(|it| &mut it.textures);
                textures.into_iter().for_each(|it| it.truncate(own.whole("texture_count") as usize));
                Ok(own.whole("id"))
            });
            let id = outcome?;
            r.trace.title(Some(index as usize), &format!("{id:#06x}"));
        }
        let count = counts.whole("texture_count");
        let mut rest = textures.filter(|_| count > 0).map_or(Ok(*r), |start| r.follow(start))?;
        rest.blocks(count, &mut |_, r| self.read_texture(r))?;
        r.claim_padding(r.extent());
        Ok(())
    }

    fn read_texture(&mut self, r: &mut Reader<'_>) -> Result<()> {
        r.unused(4)?;
        let name = r.padded_str("name", 20)?;
        let mut texture =
            Texture { name, is_placeholder: false, ..r.record("header", read_header)? };
        read_data(r, &mut texture, None)?;
        let end = texture.image.end().max(texture.palette.end());
        self.textures.push(texture);
        // Sunshine's converter leaves room for more levels than it writes.
        r.within(Span::between(end, u64::MAX)).remainder("unused")
    }

    fn read_emitter(&mut self, r: &mut Reader<'_>, id: u16, blocks: u32) -> Result<()> {
        let (start, version, mut own) =
            (r.offset(), self.version, Emitter { id, ..Emitter::default() });
        let outcome = r.blocks(blocks, &mut |tag, r| {
            match tag {
                "BEM1" => own.source = r.fields(layouts::SOURCE[version])?,
                "BSP1" => own.read_shape(r, version)?,
                "ESP1" => own.change = r.fields(layouts::CHANGE[version])?,
                "SSP1" => own.children = r.fields(layouts::CHILDREN[version])?,
                "ETX1" => own.more_textures = r.fields(layouts::MORE_TEXTURES[version])?,
                "FLD1" => own.forces.push(r.fields(layouts::FORCE[version])?),
                "KFA1" => own.read_curve(r, version)?,
                "TDB1" => {
                    r.unused(if version == 1 { 4 } else { 0 })?;
                    own.textures =
                        r.array("textures", r.rest().len() as u64 / 2, 2, |r| r.u16("index"))?;
                }
                "TEX1" => self.read_texture(r)?,
                _ => {}
            }
            Ok(())
        });
        if outcome.is_ok() || version == 0 {
            self.emitters.push(Emitter { span: r.since(start), ..own });
        }
        outcome
    }
}

impl Emitter {
    fn read_shape(&mut self, r: &mut Reader<'_>, version: usize) -> Result<()> {
        let (base, mut own) = (r.extent().start, r.fields(layouts::SHAPE[version])?);
        if version == 2 && own.is_set("scrolls") {
            own.append(r.fields(layouts::SCROLLING)?);
        }
        let after = r.offset() - base;
        let at = |offset: u64| r.within(Span::between(base + offset, u64::MAX));
        if own.is_set("swaps") {
            let start = if version == 0 { own.whole("swap_offset").into() } else { after };
            self.swaps =
                at(start).array("swaps", own.whole("swap_count").into(), 1, |r| r.u8("texture"))?;
        }
        let tables = [
            ["primary_keys", "fades_primary", "primary_offset", "primary_count"],
            ["secondary_keys", "fades_secondary", "secondary_offset", "secondary_count"],
        ];
        for (keys, [name, is_used, offset, count]) in self.fades.iter_mut().zip(tables) {
            // A JPA has its keys even where it does not use them.
            if own.is_set(is_used) || version == 0 && own.is_set(offset) && own.is_set(count) {
                let key = |r: &mut Reader<'_>| Ok((r.i16("frame")?, r.colour("colour")?));
                *keys =
                    at(own.whole(offset).into()).array(name, own.whole(count).into(), 6, key)?;
                keys.retain(|_| own.is_set(is_used));
            }
        }
        self.shape = own;
        Ok(())
    }

    fn read_curve(&mut self, r: &mut Reader<'_>, version: usize) -> Result<()> {
        let own = r.fields(layouts::CURVE[version])?;
        // In a JPA, the curves are for the bits that the source sets, in order.
        let mut keyed = (0..32).filter(|bit| self.source.whole("keyed") >> bit & 1 == 1);
        let target = if version == 0 {
            keyed.nth(self.curves.len())
        } else {
            Some(own.whole("target") as usize)
        };
        let key = |r: &mut Reader<'_>| {
            Ok([r.f32("frame")?, r.f32("value")?, r.f32("slope_in")?, r.f32("slope_out")?])
        };
        self.curves.push(Curve {
            target: target.and_then(|it| layouts::TARGETS.get(it)).unwrap_or(&""),
            loops: own.is_set("loops"),
            keys: r.array("keys", own.whole("count").into(), 16, key)?,
        });
        Ok(())
    }
}
