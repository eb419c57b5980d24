//! BCK: curves through a value for each frame, with no more keys than they need.

use foldhash::{HashMap, HashMapExt};

use super::blocks::{self, NewBlock, floats, half, halves, word, words};
use crate::Result;
use crate::gx::write::ALIGNMENT;
use crate::span::write::refusal;

const REPEAT: u8 = 2;
/// How far a curve may stray: in scale, by a tenth of a degree, and in translation.
const TOLERANCES: [f32; 3] = [5e-4, 18.0, 5e-3];
const NO_SOUNDS: u32 = u32::MAX;

/// Each key's time, value and tangent; or else the one value.
fn keys(values: &[f32], tolerance: f32, stored: fn(f32) -> f32) -> Vec<f32> {
    if values.iter().all(|it| (it - values[0]).abs() <= tolerance / 2.0) {
        return vec![stored(values[0])];
    }
    let last = values.len() - 1;
    let key = |at: usize| {
        let (before, after) = (at.saturating_sub(1), last.min(at + 1));
        let tangent = (values[after] - values[before]) / (after - before) as f32;
        [at as f32, stored(values[at]), stored(tangent)]
    };
    let (mut keys, mut waiting, mut from) = (key(0).to_vec(), vec![last], 0);
    while let Some(&to) = waiting.last() {
        let ([_, start, out], [_, end, into], span) = (key(from), key(to), (to - from) as f32);
        let error = |at: usize| {
            let u = (at - from) as f32 / span;
            let bend = span * u * (1.0 - u) * ((1.0 - u) * out - u * into);
            (start + (end - start) * u * u * (3.0 - 2.0 * u) + bend - values[at]).abs()
        };
        let worst = (from + 1..to).map(|at| (error(at), at)).max_by(|a, b| a.0.total_cmp(&b.0));
        match worst.filter(|it| it.0 > tolerance) {
            // Kept from the ends, the splits take time in step with the frames.
            Some((_, at)) => waiting.push(at.clamp(from + (to - from) / 16, to - (to - from) / 16)),
            None => {
                keys.extend(key(to));
                from = to;
                waiting.pop();
            }
        }
    }
    keys
}

/// A BCK. For each of a model's joints, `joints` has nine lists with a value for every frame:
/// scale, rotation and translation for X, then for Y and Z. In a rotation, 65536 is a whole turn,
/// and it may go round several times. A BCK that it `replaces` gives its loop mode and sound cues.
pub fn new_bck(joints: &[[Vec<f32>; 9]], replaces: Option<&[u8]>) -> Result<Vec<u8>> {
    let frames = joints.first().map_or(0, |tracks| tracks[0].len());
    let is_sound =
        |track: &Vec<f32>| track.len() == frames && track.iter().all(|it| it.abs() < 1e9);
    if !(1..=1 << 15).contains(&frames)
        || joints.len() > 0xffff
        || !joints.iter().flatten().all(is_sound)
    {
        return Err(refusal("an animation needs 1 to 32768 frames, with a number in every track"));
    }
    let angles = joints.iter().flat_map(|tracks| tracks.iter().skip(1).step_by(3)).flatten();
    let widest = angles.fold(0.0, |most, it| it.abs().max(most));
    let shift = (0..16).find(|shift| widest <= 32767.0 * f32::from(1_u16 << shift)).unwrap_or(15);
    let unit = f32::from(1_u16 << shift);
    let (mut pools, mut places, mut tracks): ([Vec<f32>; 3], _, _) =
        (Default::default(), HashMap::new(), Vec::new());
    for (values, kind) in joints.iter().flatten().zip((0..3).cycle()) {
        let own = match kind {
            1 => {
                let values: Vec<_> = values.iter().map(|it| it / unit).collect();
                keys(&values, (TOLERANCES[1] / unit).max(1.0), |it| f32::from(it.round() as i16))
            }
            _ => keys(values, TOLERANCES[kind] + 1e-6 * values[0].abs(), |it| it),
        };
        let first = *places.entry((kind, floats(&own))).or_insert_with(|| {
            pools[kind].extend(&own);
            pools[kind].len() - own.len()
        });
        tracks.extend([own.len().div_ceil(3) as u16, first as u16, 0]);
    }
    if pools.iter().any(|pool| pool.len() > 0xffff) {
        return Err(refusal(
            "it needs over 21845 keys of one kind, which a BCK cannot hold; shorten it",
        ));
    }
    let old = replaces.and_then(|file| Some((file, blocks::find(file, b"ANK1")?)));
    let looping = old.as_ref().and_then(|(file, block)| file.get(block.extent.start + 8).copied());
    let mut block = NewBlock::new(b"ANK1", 0, 0x24);
    block.set(8, &[looping.unwrap_or(REPEAT), shift as u8]);
    let counts = [frames - 1, joints.len(), pools[0].len(), pools[1].len(), pools[2].len()];
    block.set(0x0a, &halves(counts.map(|it| it as u16)));
    block.table(0x14, ALIGNMENT, &halves(tracks));
    block.table(0x18, ALIGNMENT, &floats(&pools[0]));
    block.table(0x1c, ALIGNMENT, &halves(pools[1].iter().map(|&it| it as i16 as u16)));
    block.table(0x20, ALIGNMENT, &floats(&pools[2]));
    let block = block.finish();

    let sounds = old.and_then(|(file, block)| {
        let at = word(file, 0x1c)? as usize;
        file.get(at..).filter(|_| at >= block.extent.end && half(file, at).is_some())
    });
    let end = (0x20 + block.len()) as u32;
    let size = end + sounds.map_or(0, |it| it.len() as u32);
    let header = words([size, 1, !0, !0, !0, sounds.map_or(NO_SOUNDS, |_| end)]);
    Ok([b"J3D1bck1", &header[..], &block, sounds.unwrap_or_default()].concat())
}
