//! Yaz0 decoding beside three other crates, and compression beside the one that gives Nintendo's
//! streams too. Each allocates its output, and the best run counts.

use std::fs;
use std::hint::black_box;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use hexcavate_benches::{best_of, verdict};
use hexcavate_core::gc::Compression;
use hexcavate_core::write;
use hexcavate_samples::{corpus, games, gc, ta};

const ROUNDS: usize = 200;
const LEAD_WANTED: f64 = 1.2;
const COMPRESSION_ROUNDS: usize = 3;
const COMPRESSION_LEAD_WANTED: f64 = 2.0;

type Decoder = fn(&Vec<u8>) -> Vec<u8>;

const DECODERS: [(&str, Decoder); 4] = [
    ("hexcavate", |stream| Compression::Yaz0.decompress(stream).unwrap()),
    ("yaz0", |stream| yaz0::Yaz0Archive::new(Cursor::new(stream)).unwrap().decompress().unwrap()),
    ("crunch64", |stream| crunch64::yaz0::decompress(stream).unwrap().into_vec()),
    ("orthrus", |stream| {
        orthrus_ncompress::yaz0::Yaz0::decompress_from(stream).unwrap().into_vec()
    }),
];

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|it| if it.is_dir() { files_in(&it) } else { vec![it] }).collect()
}

fn streams() -> Vec<(&'static str, Vec<u8>)> {
    let mut streams = Vec::new();
    if let Some(root) = corpus("") {
        let read = |name: &str| fs::read(root.join("containers/community").join(name)).unwrap();
        let mut models = files_in(&root.join("j3d"));
        models.retain(|path| path.extension().is_some_and(|it| it == "bmd" || it == "bdl"));
        let models: Vec<_> = models.iter().flat_map(|path| fs::read(path).unwrap()).collect();
        streams.push(("real stream of pixels", read("tile.png.bin.Yaz0")));
        streams.push(("real models, our packer", gc::yaz0(&models)));
        streams.push(("real U8, our packer", gc::yaz0(&read("W1Paths.arc"))));
    }
    let line = |n: u32| format!("[unit{n}] {{ x={}; y={}; }}\n", n * 7919 % 1000, n % 37);
    streams
        .push(("generated text", gc::yaz0((0..60_000).map(line).collect::<String>().as_bytes())));
    streams.push(("generated, incompressible", gc::yaz0(&ta::sample_archive())));
    streams
}

fn decoding(misses: &mut Vec<String>) {
    print!("{:<26} {:>9}", "MB/s of output", "bytes");
    DECODERS.iter().for_each(|(name, _)| print!(" {name:>9}"));
    println!(" {:>6}", "lead");
    let mut least_lead = f64::MAX;
    for (name, stream) in streams() {
        let expected = DECODERS[1].1(&stream);
        assert!(DECODERS.iter().all(|(_, decode)| decode(&stream) == expected), "{name}");
        let mut best = [Duration::MAX; DECODERS.len()];
        // Taking turns spreads the machine's other load evenly.
        for _ in 0..ROUNDS {
            for (best, (_, decode)) in best.iter_mut().zip(DECODERS) {
                let start = Instant::now();
                black_box(decode(black_box(&stream)));
                *best = start.elapsed().min(*best);
            }
        }
        let speeds = best.map(|time| expected.len() as f64 / time.as_secs_f64() / 1e6);
        let lead = speeds[0] / speeds[1..].iter().copied().fold(0.0, f64::max);
        print!("{name:<26} {:>9}", expected.len());
        speeds.iter().for_each(|speed| print!(" {speed:>9.0}"));
        println!(" {lead:>6.2}");
        least_lead = least_lead.min(lead);
    }
    if least_lead < LEAD_WANTED {
        misses.push(format!("the lead over the fastest decoder should be at least {LEAD_WANTED}"));
    }
}

fn compress(data: &[u8]) -> Vec<u8> {
    write::compress(Compression::Yaz0, data).unwrap()
}

/// What Nintendo's streams in a real game hold. Each must be made again exactly.
fn retail(folder: &Path, misses: &mut Vec<String>) -> Vec<Vec<u8>> {
    let mut decoded = Vec::new();
    for path in files_in(folder) {
        // These come from a fans' translation.
        let is_theirs = |it: &Path| it.ends_with("res/Fontus") || it.ends_with("res/Msgus");
        let stream = fs::read(&path).unwrap();
        if stream.starts_with(b"Yaz0") && !path.ancestors().any(is_theirs) {
            let data = Compression::Yaz0.decompress(&stream).unwrap();
            let padding = stream.strip_prefix(&compress(&data)[..]);
            if padding.is_none_or(|padding| padding.iter().any(|&byte| byte != 0)) {
                misses.push(format!("{} is not made again exactly", path.display()));
            }
            decoded.push(data);
        }
    }
    decoded
}

/// Inputs on which a search that tries every candidate is at its slowest.
fn hard_cases() -> [(&'static str, Vec<u8>); 5] {
    const LEN: usize = 1 << 20;
    let mut state = 1_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut runs = |longest| {
        let mut bytes = Vec::new();
        while bytes.len() < LEN {
            bytes.resize(bytes.len() + below(longest), 0);
            bytes.push(below(256) as u8);
        }
        bytes
    };
    let (short, long) = (runs(16), runs(270));
    let [two, four] = [2, 4].map(|letters| (0..LEN).map(|_| below(letters) as u8).collect());
    [
        ("zeros", vec![0; LEN]),
        ("runs of up to 16 zeros", short),
        ("runs of up to 270 zeros", long),
        ("noise of two letters", two),
        ("noise of four letters", four),
    ]
}

/// Prints a row, and returns our seconds and theirs.
fn race(name: &str, inputs: &[Vec<u8>]) -> [f64; 2] {
    let mut seconds = [0.0; 2];
    for data in inputs {
        let theirs = || crunch64::yaz0::compress(black_box(data)).unwrap();
        assert!(compress(data) == *theirs(), "{name}");
        seconds[0] += best_of(COMPRESSION_ROUNDS, || compress(black_box(data)));
        seconds[1] += best_of(COMPRESSION_ROUNDS, theirs);
    }
    let (files, bytes) = (inputs.len(), inputs.iter().map(Vec::len).sum::<usize>());
    let [ours, theirs] = seconds.map(|seconds| bytes as f64 / seconds / 1e6);
    println!("{name:<26} {files:>5} {bytes:>9} {ours:>9.1} {theirs:>9.1} {:>6.2}", ours / theirs);
    seconds
}

fn compression(misses: &mut Vec<String>) {
    println!("\nMB/s compressed            files     bytes hexcavate  crunch64   lead");
    let (mut leads, mut total) = (Vec::new(), [0.0; 2]);
    for game in
        ["double-dash", "galaxy", "sunshine/files/data/scene", "twilight-princess", "wind-waker"]
    {
        let Some(folder) = games(game) else { break };
        let name = game.split('/').next().unwrap();
        let [ours, theirs] = race(name, &retail(&folder, misses));
        total = [total[0] + ours, total[1] + theirs];
    }
    if total[0] > 0.0 {
        leads.push(total[1] / total[0]);
        println!("{:<62} {:>6.2}", "all five games", leads[0]);
    }
    for (name, stream) in streams() {
        let [ours, theirs] = race(name, &[DECODERS[0].1(&stream)]);
        leads.extend(name.starts_with("real models").then_some(theirs / ours));
    }
    for (name, data) in hard_cases() {
        race(name, &[data]);
    }
    if leads.into_iter().any(|lead| lead < COMPRESSION_LEAD_WANTED) {
        let wanted = COMPRESSION_LEAD_WANTED;
        misses.push(format!(
            "on the games and on the models, the lead over crunch64 should be {wanted}"
        ));
    }
}

fn main() -> ExitCode {
    let mut misses = Vec::new();
    decoding(&mut misses);
    compression(&mut misses);
    verdict(&misses)
}
