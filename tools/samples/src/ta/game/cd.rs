//! The sample game on a CD.

use std::f32::consts::TAU;

use crate::{cd, wav};

const SAMPLE_RATE: u32 = 11_025;

/// A second of a small bell.
fn chime() -> Vec<u8> {
    let samples = (0..SAMPLE_RATE).map(|sample| {
        let time = sample as f32 / SAMPLE_RATE as f32;
        let partial = |pitch: f32, decay: f32| (TAU * pitch * time).sin() * (-decay * time).exp();
        (8000. * partial(660., 5.) + 4000. * partial(1822., 9.)) as i16
    });
    wav(SAMPLE_RATE, &samples.collect::<Vec<_>>())
}

/// An ISO image with the game's archive at its top, and a sound under a name that needs Joliet.
pub fn sample_cd() -> Vec<u8> {
    let files = [("sample.hpi", super::sample_archive()), ("sounds/Unit ready.wav", chime())];
    cd::iso("HEXCAVATE", &files.map(|(path, bytes)| (path.to_owned(), bytes)))
}
