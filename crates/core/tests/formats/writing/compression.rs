//! Yaz0 and Yay0, against the rule spelt out, another compressor's streams, and Nintendo's.

use std::fs;

use fastrand::Rng;
use hexcavate_core::Compression::{self, Yay0, Yaz0};
use hexcavate_core::write::compress;
use hexcavate_samples::{corpus, games};

use super::{files_with, is_nintendos, lumpy, word};

/// The length and distance of the farthest of the longest matches, found by trying them all.
fn longest_match(data: &[u8], at: usize) -> (usize, usize) {
    let (mut best, most) = ((0, 0), 273.min(data.len() - at));
    for distance in (1..=at.min(4096)).rev() {
        let mut len = 0;
        while len < most && data[at + len] == data[at + len - distance] {
            len += 1;
        }
        if len > best.0 {
            best = (len, distance);
        }
    }
    best
}

fn by_the_rule(data: &[u8]) -> Vec<u8> {
    let (mut items, mut at) = (Vec::new(), 0);
    while at < data.len() {
        let mut copy = longest_match(data, at);
        let next = if copy.0 < 3 { (0, 0) } else { longest_match(data, at + 1) };
        if copy.0 < 3 || next.0 >= copy.0 + 2 {
            items.push(vec![data[at]]);
            (at, copy) = (at + 1, next);
        }
        let [high, low] = (copy.1.saturating_sub(1) as u16).to_be_bytes();
        match copy.0 {
            0 => {}
            len @ ..18 => items.push(vec![(len as u8 - 2) << 4 | high, low]),
            len => items.push(vec![high, low, (len - 18) as u8]),
        }
        at += copy.0;
    }
    let mut stream = [*b"Yaz0", (data.len() as u32).to_be_bytes(), [0; 4], [0; 4]].concat();
    for group in items.chunks(8) {
        stream.push((0..).zip(group).map(|(bit, it)| u8::from(it.len() == 1) << (7 - bit)).sum());
        stream.extend(group.concat());
    }
    stream
}

#[test]
fn yaz0_follows_the_rule_and_both_streams_decode() {
    let scale = std::env::var("HEXCAVATE_FUZZ").map_or(1, |times| times.parse().unwrap());
    for seed in 0..40 * scale {
        let rng = &mut Rng::with_seed(seed);
        let len = match seed % 40 {
            // Past the window, and past what the matcher indexes at once.
            0 => 66_000,
            1..4 => 6000,
            4..12 => seed as usize % 40 - 4,
            _ => rng.usize(..900),
        };
        let data = lumpy(rng, len, [2, 1, 3, 200][seed as usize % 4]);
        assert!(compress(Yaz0, &data).unwrap() == by_the_rule(&data), "seed {seed}");
        for compression in [Yaz0, Yay0] {
            let stream = compress(compression, &data).unwrap();
            assert!(compression.decompress(&stream).unwrap() == data, "seed {seed}");
        }
    }
}

/// Whether the stream comes out the same but for zeros after it.
fn is_reproduced(compression: Compression, stream: &[u8]) -> bool {
    let ours = compress(compression, &compression.decompress(&stream).unwrap()).unwrap();
    stream.strip_prefix(&ours[..]).is_some_and(|rest| rest.iter().all(|&byte| byte == 0))
}

#[test]
fn crunch64s_streams_are_reproduced() {
    let Some(folder) = corpus("containers/community") else { return };
    for compression in [Yaz0, Yay0] {
        let stream = fs::read(folder.join(format!("small.txt.{}", compression.name()))).unwrap();
        assert!(is_reproduced(compression, &stream), "{compression:?}");
    }
}

/// The larger ones would take minutes without optimisation. The `yaz0` benchmark checks them all.
#[test]
fn nintendos_smaller_streams_are_reproduced() {
    let mut count = 0;
    for game in ["double-dash", "galaxy", "twilight-princess", "wind-waker"] {
        let Some(folder) = games(game) else { return };
        for path in files_with(&folder, &[b"Yaz0"]) {
            let stream = fs::read(&path).unwrap();
            if is_nintendos(&path) && word(&stream, 4) < 150_000 {
                assert!(is_reproduced(Yaz0, &stream), "{}", path.display());
                count += 1;
            }
        }
    }
    assert!(count >= 100, "{count}");
}
