//! `hexcavate extract` on a Zstandard RVZ beside `nodtool extract`, both as whole processes.
//! Needs `nodtool` (`cargo install --locked nodtool@2.0.0-alpha.9`), which also writes the image.

use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

use hexcavate_benches::{command, enter, inputs, myself, print_machine, run, verdict};
use hexcavate_samples::gc::{Disc, dol};

const ROUNDS: usize = 5;
const SIZE: usize = 300_000_000;
const MOST_BYTES: f64 = (128 << 20) as f64;

/// The corpus's models, stages and game files, over and over. Each copy has its bytes shifted by
/// another amount, so that no two chunks are the same.
fn write_disc(path: &str, size: usize) {
    let models = inputs::real_files("", &["bmd", "bdl", "arc", "szs", "bti", "3do", "gaf"]);
    let mut real: Vec<_> = models.iter().map(|path| fs::read(path).unwrap()).collect();
    real.extend(inputs::game_files());
    let (mut files, mut total) = (Vec::new(), 0);
    // Joined, so that the files are of a disc's usual sizes.
    for (index, parts) in real.chunks(8).cycle().enumerate() {
        let bytes: Vec<_> = parts.concat().iter().map(|it| it.wrapping_add(index as u8)).collect();
        total += bytes.len();
        files.push((format!("{}/{index}.bin", index / 100), bytes));
        if total >= size {
            break;
        }
    }
    let (game_code, title) = ("GHXE01".into(), "Benchmark".into());
    let dol = dol(&[(0x8000_3100, vec![0x60; 0x100])]);
    fs::write(path, Disc { game_code, title, dol, files }.iso()).unwrap();
}

fn main() -> ExitCode {
    let folder = enter("rvz");
    let [iso, rvz] = ["iso", "rvz"].map(|suffix| format!("{folder}/disc.{suffix}"));
    if let Some(size) = env::args().nth(1) {
        write_disc(&iso, size.parse().unwrap());
        return ExitCode::SUCCESS;
    }
    run(&mut command("cargo build --release --package hexcavate"));
    print_machine();
    let [ours, theirs] = ["ours", "theirs"].map(|name| format!("{folder}/{name}"));
    let programs = [
        ("hexcavate", format!("target/release/hexcavate extract {rvz} -o {ours}"), &ours),
        ("nodtool", format!("nodtool extract --quiet {rvz} {theirs}"), &theirs),
    ];
    let mut misses = Vec::new();
    for size in [SIZE / 10, SIZE] {
        run(&mut myself(&size.to_string()));
        run(&mut command(&format!("nodtool convert --compress zstd:5 {iso} {rvz}")));
        let stored = fs::metadata(&rvz).unwrap().len();
        println!("{} MB of files in an RVZ of {} MB", size / 1_000_000, stored / 1_000_000);
        let mut best = [[f64::MAX, f64::MAX, 0.0]; 2];
        for _ in 0..ROUNDS {
            for ([cpu, elapsed, bytes], (_, line, output)) in best.iter_mut().zip(&programs) {
                let _ = fs::remove_dir_all(output);
                let start = Instant::now();
                let done = run(&mut command(line));
                *elapsed = elapsed.min(start.elapsed().as_secs_f64());
                (*cpu, *bytes) = (cpu.min(done.cpu_seconds), bytes.max(done.peak_bytes));
            }
        }
        run(&mut command(&format!("diff -rq {ours}/files {theirs}/files")));
        for ([cpu, elapsed, bytes], (name, ..)) in best.iter().zip(&programs) {
            println!(
                "  {name:<10} {cpu:.3} s of CPU, {elapsed:.3} s elapsed, {:.0} MB",
                bytes / 1e6
            );
        }
        let [[_, own, bytes], [_, peer, _]] = best;
        misses.extend((size == SIZE && own > peer).then(|| "nodtool is quicker".to_owned()));
        misses.extend((bytes > MOST_BYTES).then(|| format!("{size} bytes need over 128 MiB")));
    }
    fs::remove_dir_all(folder).unwrap();
    verdict(&misses)
}
