//! One of each of the games' small tables, and of Total Annihilation's lesser files.

use crate::j3d::out::Out;
use crate::put::Put;

type Files = Vec<(&'static str, Vec<u8>)>;

pub fn gamecube() -> Files {
    let [mut prm, mut ymp, mut script, mut pad, mut camera, mut bridge]: [Out; 6] =
        Default::default();
    prm.u32(2)
        .u16(0)
        .u16(6)
        .bytes(b"mSpeed")
        .u32(4)
        .f32s(&[2.5])
        .u16(0)
        .u16(6)
        .bytes(b"mCount")
        .u32(4)
        .u32(7);
    ymp.u16(1)
        .u16(0)
        .u32(8)
        .u32(0)
        .u32(0)
        .f32s(&[0., 32., 0., 0., 256., 128.])
        .u16(3)
        .u16(2)
        .u32(0)
        .u32(0x34);
    ymp.bytes(&Vec::from_iter(0..32));
    script
        .bytes(b"SPCB")
        .u32(0x1c)
        .u32(0x1e)
        .u32(1)
        .u32(0x25)
        .u32(1)
        .u32(0)
        .bytes(&[0x26, 0x27])
        .u32(0)
        .bytes(b"hi\0");
    script.u32(0).u32(0).u32(0).u32(0).u32(0).bytes(b"yield\0");
    let tables = pad.bytes(b"MARIO RECORDv0.2").u32(60).offsets(11);
    (0..10).for_each(|place| {
        _ = pad.table(tables + 4 * place, 4).u32(if place % 2 == 0 { 60 } else { 0 })
    });
    camera.bytes(b"ANDOCKAN").u32(1).u32(0).u32(1).u32(4).u32(60).u32(0x60);
    (0..8).for_each(|track| _ = camera.u32(1).u32(track).u32(0));
    camera.u32(32).f32s(&[0., 300., 900., 0., 0., 0., 0., 45.]);
    bridge.f32s(&[0.5; 9]).bytes(&[0, 1, 1, 1]).f32s(&[2.0; 5]);
    // Two cells of one tile, the second mirrored. The tile's left column is colour 1, which is red.
    let mut amp = Vec::new();
    amp.put_u16s(&[16, 8, 1, 0xffff, 0x3c, 0, 32, 0, 0, 31]);
    amp.put_gap(28);
    amp.put_u16s(&[0x102, 0xffff, 0x5c, 0, 4, 0]);
    amp.extend([1, 0, 0, 0].repeat(8));
    amp.put_u16s(&[0, 0x400]);
    let own = [
        ("koi.prm", prm),
        ("ymap.ymp", ymp),
        ("talk.sb", script),
        ("swim.pad", pad),
        ("fly.canm", camera),
        ("bridge.lbd", bridge),
    ];
    own.into_iter().map(|(name, out)| (name, out.0)).chain([("m0.amp", amp)]).collect()
}

pub fn total_annihilation() -> Files {
    let tone = Vec::from_iter((0..2000).map(|at| (128.0 + 60.0 * (at as f32 / 4.0).sin()) as u8));
    let mut digi = Out(b"DIGI".into());
    digi.u32(2040)
        .bytes(b"HSHD")
        .u32(24)
        .bytes(&[0; 6])
        .bytes(&22050_u16.to_le_bytes())
        .bytes(&[0; 8]);
    digi.bytes(b"SDAT").u32(2008).bytes(&tone);
    // Two by two, the bottom row first: blue and blue, under red and blue.
    let mut bmp = b"BM".to_vec();
    bmp.put_sizes([
        70,
        0,
        62,
        40,
        2,
        2,
        8 << 16 | 1,
        0,
        8,
        0,
        0,
        2,
        0,
        0xff_0000,
        0xff,
        0x101,
        0x100,
    ]);
    let mut psd = Out(b"8BPS\0\x01\0\0\0\0\0\0".into());
    psd.u16(3).u32(1).u32(1).u16(8).u16(3).u32(0).u32(0).u32(0).u16(0).bytes(&[255, 0, 0]);
    let control = |name: &str, children| {
        format!(
            "2 1 \r\n2 10 20 300 40 1 1 1 0 \r\n3 255 255 255 255 \r\n1 0 0 \r\n1 0 \r\n{} {name} 0 2 \r\n1 \r\n1 8 menu.gaf 2 Up 0 9 \r\n{children} \r\n\r\n",
            name.len()
        )
    };
    vec![
        ("honk.wav", tone),
        ("sing.wav", digi.0),
        ("logo.bmp", bmp),
        ("logo.psd", psd.0),
        ("palette.shd", (0..32 * 256).map(|at| (at % 256 * (at / 256) / 31) as u8).collect()),
        (
            "menu.gui",
            [control("Main menu", 2), control("Play", 0), control("Quit", 0)].concat().into(),
        ),
    ]
}
