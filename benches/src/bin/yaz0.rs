//! Yaz0 decoding beside three other crates. Each allocates its output, and the best run counts.

use std::fs;
use std::hint::black_box;
use std::io::Cursor;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use hexcavate_core::gc::Compression;
use hexcavate_samples::{corpus, gc, ta};

const ROUNDS: usize = 200;
const LEAD_WANTED: f64 = 1.2;

type Decoder = fn(&Vec<u8>) -> Vec<u8>;

const DECODERS: [(&str, Decoder); 4] = [
    ("hexcavate", |stream| Compression::Yaz0.decompress(stream).unwrap()),
    ("yaz0", |stream| yaz0::Yaz0Archive::new(Cursor::new(stream)).unwrap().decompress().unwrap()),
    ("crunch64", |stream| crunch64::yaz0::decompress(stream).unwrap().into_vec()),
    ("orthrus", |stream| {
        orthrus_ncompress::yaz0::Yaz0::decompress_from(stream).unwrap().into_vec()
    }),
];

fn models_in(folder: &Path, models: &mut Vec<u8>) {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            models_in(&path, models);
        } else if path.extension().is_some_and(|suffix| suffix == "bmd" || suffix == "bdl") {
            models.extend(fs::read(path).unwrap());
        }
    }
}

fn streams() -> Vec<(&'static str, Vec<u8>)> {
    let mut streams = Vec::new();
    if let Some(root) = corpus("") {
        let read = |name: &str| fs::read(root.join("containers/community").join(name)).unwrap();
        let mut models = Vec::new();
        models_in(&root.join("j3d"), &mut models);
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

fn main() -> ExitCode {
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
        eprintln!("error: the lead over the fastest peer should be at least {LEAD_WANTED}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
