//! Streams, films, banks and sequences.

use crate::j3d::out::Out;

const BLOCK: usize = 0x2760;

/// Each frame's steps correct a guess that the last sample comes again, or that the slope holds.
/// `pack` makes a frame's first byte from its shift and that choice.
fn adpcm(samples: &[i16], frame: usize, last: &mut [i32; 2], pack: fn(u8, bool) -> u8) -> Vec<u8> {
    let mut out = Vec::new();
    for (number, wanted) in samples.chunks(frame).enumerate() {
        let (follows_slope, start) = (number % 2 == 1, *last);
        let code = |shift: u8| {
            let (mut state, mut steps, mut error) = (start, vec![0_u8; frame], 0_i64);
            for (step, &sample) in steps.iter_mut().zip(wanted) {
                let guess = if follows_slope { 2 * state[0] - state[1] } else { state[0] };
                let own = ((i32::from(sample) - guess + (1 << shift) / 2) >> shift).clamp(-8, 7);
                (*step, state) =
                    (own as u8 & 15, [(guess + (own << shift)).clamp(-32768, 32767), state[0]]);
                error += i64::from(state[0] - i32::from(sample)).pow(2);
            }
            (error, shift, steps, state)
        };
        let (_, shift, steps, state) = (0..13).map(code).min().expect("there are shifts");
        out.push(pack(shift, follows_slope));
        out.extend(steps.chunks(2).map(|pair| pair[0] << 4 | pair[1]));
        *last = state;
    }
    out
}

fn afc_frames(samples: &[i16]) -> Vec<u8> {
    adpcm(samples, 16, &mut [0; 2], |shift, follows_slope| {
        shift << 4 | if follows_slope { 4 } else { 1 }
    })
}

/// As AFC if `is_packed`, and else as they are.
pub fn ast(channels: &[&[i16]], rate: u32, looped: Option<[usize; 2]>, is_packed: bool) -> Vec<u8> {
    let code =
        |it: &&[i16]| if is_packed { afc_frames(it) } else { Out::default().i16s(it).0.clone() };
    let (planes, samples, mut body) =
        (Vec::from_iter(channels.iter().map(code)), channels[0].len(), Out::default());
    for start in (0..planes[0].len()).step_by(BLOCK) {
        let size =
            (planes[0].len() - start).min(BLOCK).next_multiple_of(if is_packed { 288 } else { 32 });
        body.bytes(b"BLCK").u32(size).bytes(&[0; 24]);
        for plane in &planes {
            body.0.extend(plane[start..].iter().chain(std::iter::repeat(&0)).take(size));
        }
    }
    let (mut out, [start, end]) = (Out(b"STRM".into()), looped.unwrap_or([0, samples]));
    out.u32(body.0.len())
        .u16((!is_packed).into())
        .u16(16)
        .u16(channels.len())
        .u16(looped.map_or(0, |_| 0xffff));
    out.u32(rate as usize)
        .u32(samples)
        .u32(start)
        .u32(end)
        .u32(BLOCK)
        .u32(0)
        .u32(0x7f00_0000)
        .bytes(&[0; 20]);
    [out.0, body.0].concat()
}

pub fn afc([left, right]: [&[i16]; 2], rate: usize) -> Vec<u8> {
    let ([first, second], mut out) = ([left, right].map(afc_frames), Out::default());
    out.u32(2 * first.len()).u32(left.len()).u16(rate).u16(4).u16(16).u16(30).bytes(&[0; 16]);
    first
        .chunks(9)
        .zip(second.chunks(9))
        .for_each(|(left, right)| _ = out.bytes(left).bytes(right));
    out.0
}

/// A JPEG with no zero after each 0xFF of its scan.
fn unstuffed(size: [u32; 2], rgb: &[u8]) -> Vec<u8> {
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 85);
    encoder
        .encode(rgb, size[0], size[1], image::ExtendedColorType::Rgb8)
        .expect("the pixels fill the picture");
    let scan = jpeg.windows(4).position(|it| it == b"\xff\xda\0\x0c").expect("it has a scan") + 14;
    let kept = (0..jpeg.len()).filter(|&at| at <= scan || jpeg[at - 1..=at] != [0xff, 0]);
    let mut own = Vec::from_iter(kept.map(|at| jpeg[at]));
    own.resize(own.len().next_multiple_of(4), 0);
    own
}

/// At 25 frames a second, with 1,120 samples of stereo in each. The pictures, in RGB, come round
/// again until there are `count` frames.
pub fn thp(
    size: [u32; 2],
    pictures: &[Vec<u8>],
    count: usize,
    sound: Option<[&[i16]; 2]>,
) -> Vec<u8> {
    const SAMPLES: usize = 1120;
    let (pictures, mut states) =
        (Vec::from_iter(pictures.iter().map(|it| unstuffed(size, it))), [[0; 2]; 2]);
    let frame = |number: usize| {
        let (picture, mut audio, mut out) =
            (&pictures[number % pictures.len()], Out::default(), Out(vec![0; 8]));
        out.u32(picture.len());
        if let Some(channels) = sound {
            let weights = [[2048, 0, 4096, -2048], [0; 4], [0; 4], [0; 4]].concat();
            audio.u32(SAMPLES / 14 * 8).u32(SAMPLES).i16s(&weights).i16s(&weights);
            audio.i16s(&Vec::from_iter(states.as_flattened().iter().map(|&it| it as i16)));
            for (channel, state) in channels.iter().zip(&mut states) {
                let pack = |shift, follows_slope| u8::from(follows_slope) << 4 | shift;
                audio.bytes(&adpcm(&channel[number * SAMPLES..][..SAMPLES], 14, state, pack));
            }
            out.u32(audio.0.len());
        }
        out.bytes(picture).bytes(&audio.0);
        out.0.resize(out.0.len().next_multiple_of(32), 0);
        out
    };
    let mut frames = Vec::from_iter((0..count).map(frame));
    let sizes = Vec::from_iter(frames.iter().map(|it| it.0.len()));
    for (number, frame) in frames.iter_mut().enumerate() {
        frame.set(0, sizes[(number + 1) % count]);
        frame.set(4, sizes[(number + count - 1) % count]);
    }
    let (total, parts, mut out) =
        (sizes.iter().sum::<usize>(), 1 + usize::from(sound.is_some()), Out(b"THP\0".into()));
    out.u32(0x11000)
        .u32(sizes.iter().copied().max().unwrap_or(0))
        .u32(SAMPLES)
        .f32s(&[25.0])
        .u32(count)
        .u32(sizes[0]);
    out.u32(total).u32(0x30).u32(0).u32(0x60).u32(0x60 + total - sizes[count - 1]);
    out.u32(parts)
        .bytes(&[0, 1][..parts])
        .pad(16 - parts)
        .u32(size[0] as usize)
        .u32(size[1] as usize)
        .u32(0);
    out.u32(2).u32(25 * SAMPLES).u32(count * SAMPLES).u32(1);
    frames.iter().for_each(|frame| _ = out.bytes(&frame.0));
    out.0
}

/// A WSYS that lists these waves in an AW of this name, and that AW. Their ids count from 10.
pub fn wave_system(name: &str, rate: f32, waves: &[&[i16]]) -> (Vec<u8>, Vec<u8>) {
    let (mut out, mut aw) = (Out(b"WSYS".into()), Vec::new());
    let tables = out.u32(0).u32(0).u32(waves.len()).offsets(2);
    let file = out.table(tables, 4).bytes(b"WINF").u32(1).offsets(1);
    let records = out
        .table(file, 4)
        .bytes(name.as_bytes())
        .bytes(&vec![0; 0x70 - name.len()])
        .u32(waves.len())
        .offsets(waves.len());
    for (place, wave) in waves.iter().enumerate() {
        let frames = afc_frames(wave);
        out.table(records + 4 * place, 4)
            .bytes(&[0xff, 0, 60, 0])
            .f32s(&[rate])
            .u32(aw.len())
            .u32(frames.len());
        out.u32(0).u32(0).u32(0).u32(wave.len()).bytes(&[0; 12]);
        aw.extend(frames);
        aw.resize(aw.len().next_multiple_of(32), 0);
    }
    let scene = out.table(tables + 4, 4).bytes(b"WBCT").pad(4).u32(1).offsets(1);
    let lists = out.table(scene, 4).bytes(b"SCNE").bytes(&[0; 8]).offsets(3);
    let ids = out.table(lists, 4).bytes(b"C-DF").u32(waves.len()).offsets(waves.len());
    (0..waves.len()).for_each(|place| _ = out.table(ids + 4 * place, 4).u32(10 + place));
    (out.finish(), aw)
}

pub fn baa(wave_system: &[u8]) -> Vec<u8> {
    Out(b"AA_<ws  ".into()).u32(0).u32(24).u32(0).bytes(b">_AA").bytes(wave_system).0.clone()
}

pub fn aaf(wave_system: &[u8]) -> Vec<u8> {
    Out::default()
        .u32(3)
        .u32(24)
        .u32(wave_system.len())
        .u32(0)
        .u32(0)
        .u32(0)
        .bytes(wave_system)
        .0
        .clone()
}

/// A root that opens one track, which plays these notes for ever.
pub fn bms(notes: &[u8]) -> Vec<u8> {
    let notes = notes.iter().flat_map(|&note| [note, 1, 100, 0xf0, 0x81, 0x70, 0x81]);
    b"\xc1\0\0\0\x09\xe0\0\x78\xff".iter().copied().chain(notes).chain(*b"\xc7\0\0\x09").collect()
}

/// Each is a sound's id, and its frame.
pub fn bas(sounds: &[(usize, f32)]) -> Vec<u8> {
    let mut out = Out::default();
    out.u16(sounds.len()).bytes(&[0; 6]);
    for &(id, frame) in sounds {
        out.u32(id).f32s(&[frame, 0.0, 1.0]).u32(0).bytes(&[127, 0, 0, 64]).bytes(&[0; 8]);
    }
    out.0
}
