//! Emitters of billboards that rise from a disc, in each of the three versions.

use crate::j3d::Texture;
use crate::j3d::out::Out;
use crate::screen::{file, with_zeros};

#[derive(Clone, Copy)]
pub struct Emitter {
    pub id: usize,
    /// Particles a frame.
    pub rate: f32,
    pub life: i16,
    pub radius: i16,
    /// Upwards.
    pub speed: f32,
    /// The share of half a turn that they stray by.
    pub spread: f32,
    /// What is taken from that speed in each frame.
    pub gravity: f32,
    /// 1 is 50 across.
    pub size: f32,
    /// At birth and at death.
    pub colours: [[u8; 4]; 2],
}

fn texture_block(texture: &Texture) -> Vec<u8> {
    let name = [texture.name.as_bytes(), &[0; 20][texture.name.len()..]].concat();
    with_zeros(Out::block("TEX1").u32(0).bytes(&name).bytes(&texture.to_bti()), 32)
}

impl Emitter {
    /// Version 0 is Sunshine's. They add their light to what is behind them.
    fn blocks(&self, version: usize) -> Vec<Vec<u8>> {
        let Self { rate, life, radius, speed, spread, gravity, size, colours, .. } = *self;
        let [mut source, mut shape, mut force] = ["BEM1", "BSP1", "FLD1"].map(Out::block);
        let (blending, flags, unit) =
            (1 | 6 << 2 | 1 << 6, 2 | 1 << 15, [1.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
        let (states, fix) =
            ([0xe7, 0, 0, 5, 2, 0, 0, 2 | 3 << 4, 2, 0], |it: f32| (it * 32767.0) as i16);
        match version {
            0 => {
                source.u32(0).f32s(&unit).i16s(&[0, 0, 0, 0x500, 0, 0]).f32s(&[rate]).i16s(&[
                    0,
                    0,
                    0,
                    radius,
                    fix(1.0),
                    0,
                ]);
                source
                    .i16s(&[life, 0, fix(1.0), 0, 0, 0, fix(1.0), 0])
                    .f32s(&[0.0, 0.0, 0.0, speed, 0.0]);
                source.i16s(&[0, fix(1.0), 0, fix(spread)]).u32(0).u32(0);
                shape
                    .bytes(&[0; 12])
                    .i16s(&[0xa0, 0])
                    .f32s(&[size; 2])
                    .u32(0)
                    .bytes(&[2])
                    .bytes(&[0; 11]);
                shape
                    .bytes(&[1, 0, 0, 0, 0, 1, 6, 1, 0, 7, 0, 0, 7, 0, 0, 1, 2])
                    .bytes(&[0; 0x1b])
                    .i16s(&[30]);
                shape
                    .bytes(&[3, 0, 3, 0, 2, 0])
                    .pad(8)
                    .bytes(&[0; 0x1c])
                    .i16s(&[3277; 2])
                    .bytes(&[0; 0x14]);
                force
                    .u32(0)
                    .bytes(&[0, 0, 1, 0])
                    .u32(0)
                    .f32s(&[gravity, 0., 0., 0., 0., 0., 0., -1., 0., 0., 0., 0.])
                    .u32(0)
                    .u32(0);
            }
            1 => {
                source
                    .u32(0)
                    .u32(0x500)
                    .f32s(&[1.0, 0.0])
                    .i16s(&[radius, 0])
                    .f32s(&[rate, 0.0])
                    .i16s(&[0, 0, 0, life]);
                source
                    .f32s(&[0., 0., 0., 0., speed, 0., spread, 1., 0., 1., 0., 0., 0.])
                    .f32s(&unit)
                    .f32s(&[0., 1., 0.])
                    .i16s(&[0; 4]);
                shape
                    .u32(0)
                    .u32(flags)
                    .i16s(&[0x60, 0])
                    .f32s(&[size; 2])
                    .i16s(&[0, blending])
                    .bytes(&states)
                    .i16s(&[30]);
                shape.pad(8).f32s(&[1.0; 2]).f32s(&[0.0; 9]);
                force
                    .u32(0)
                    .u32(0x100)
                    .f32s(&[gravity, 0., 0., 0., 0., 0., 0., -1., 0.])
                    .f32s(&[0.0; 8]);
            }
            _ => {
                source.u32(0x500).u32(0).f32s(&unit).f32s(&[
                    0., 1., 0., 0., 0., 0., speed, spread, 0., rate, 0., 0., 1., 0., 1., 0.,
                ]);
                source.i16s(&[0, 0, 0, 0, 0, life, radius, 0, 0]);
                shape
                    .u32(flags)
                    .i16s(&[0x34, 0])
                    .f32s(&[size; 2])
                    .i16s(&[blending])
                    .bytes(&states)
                    .i16s(&[30])
                    .pad(8)
                    .bytes(&[0; 6]);
                force.u32(0x100).f32s(&[0., 0., 0., 0., -1., 0., gravity]).f32s(&[0.0; 7]);
            }
        }
        shape.i16s(&[0]).bytes(&colours[0]).i16s(&[30]).bytes(&colours[1]);
        let textures =
            (version > 0).then(|| Out([&b"TDB1"[..], &[0; 10][4 * version - 4..]].concat()));
        [source, shape, force]
            .into_iter()
            .chain(textures)
            .map(|mut it| with_zeros(&mut it, if version == 2 { 4 } else { 32 }))
            .collect()
    }

    pub fn jpa(&self, texture: &Texture) -> Vec<u8> {
        file("JEFFjpa1", 0, &[self.blocks(0), vec![texture_block(texture)]].concat())
    }
}

/// `version` is 1 or 2.
pub fn jpc(version: usize, emitters: &[Emitter], texture: &Texture) -> Vec<u8> {
    let mut out = Out(["JPAC1-00", "JPAC2-10"][version - 1].into());
    out.u16(emitters.len()).u16(1).bytes(&[0; 20][..[20, 4][version - 1]]);
    for emitter in emitters {
        match version {
            1 => out
                .bytes(b"JEFFjpa1")
                .u32(0)
                .u32(4)
                .u32(0)
                .bytes(&[0, 1, 1, 0])
                .u16(emitter.id)
                .bytes(&[0; 6]),
            _ => out.u16(emitter.id).u16(4).bytes(&[1, 0, 1, 0]),
        };
        out.bytes(&emitter.blocks(version).concat());
    }
    if version == 2 {
        out.table(12, 32);
    }
    out.bytes(&texture_block(texture)).0.clone()
}
