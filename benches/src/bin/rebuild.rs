//! `hexcavate pack` on a full disc with one change, beside a plain copy, both as whole processes.

use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

use hexcavate_benches::{command, enter, myself, print_machine, run, verdict};
use hexcavate_samples::gc::{Disc, dol, rarc, yaz0};

const ROUNDS: usize = 5;
const FILES: usize = 3_500;
const FILE_SIZE: usize = 400_000;
const MOST_BYTES: f64 = (128 << 20) as f64;
const MOST_TIMES: f64 = 1.5;

fn write_disc(path: &str) {
    let file = |index: usize| (0..FILE_SIZE).map(|at| (at * 31 + at / 251 + index) as u8).collect();
    let mut files: Vec<_> =
        (0..FILES).map(|it| (format!("{}/{it}.bin", it / 100), file(it))).collect();
    let members: Vec<_> = (0..4).map(|it| (format!("{it}.bin"), file(it))).collect();
    files.push(("a.arc".into(), yaz0(&rarc("a", &members))));
    let (game_code, title) = ("GHXE01".into(), "Benchmark".into());
    let dol = dol(&[(0x8000_3100, vec![0x60; 0x100])]);
    fs::write(path, Disc { game_code, title, dol, files }.iso()).unwrap();
}

fn main() -> ExitCode {
    let folder = enter("rebuild");
    let [disc, out] = ["disc", "out"].map(|name| format!("{folder}/{name}.iso"));
    if env::args().nth(1).is_some() {
        write_disc(&disc);
        return ExitCode::SUCCESS;
    }
    run(&mut command("cargo build --release --package hexcavate"));
    print_machine();
    run(&mut myself("disc"));
    fs::create_dir_all(format!("{folder}/mod/files/a.arc")).unwrap();
    fs::write(format!("{folder}/mod/files/a.arc/1.bin"), "changed").unwrap();
    let programs = [
        ("cp", format!("cp --reflink=never --sparse=never {disc} {out}")),
        ("hexcavate", format!("target/release/hexcavate pack {disc} --with {folder}/mod -o {out}")),
    ];
    let mut best = [[f64::MAX, f64::MAX, 0.0]; 2];
    for _ in 0..ROUNDS {
        for ([cpu, elapsed, bytes], (_, line)) in best.iter_mut().zip(&programs) {
            let _ = fs::remove_file(&out);
            let start = Instant::now();
            let done = run(&mut command(line));
            *elapsed = elapsed.min(start.elapsed().as_secs_f64());
            (*cpu, *bytes) = (cpu.min(done.cpu_seconds), bytes.max(done.peak_bytes));
        }
    }
    let changed =
        run(&mut command(&format!("target/release/hexcavate cat {out}/files/a.arc/1.bin")));
    assert_eq!(changed.output, "changed");
    println!("A disc of {} MB", fs::metadata(&disc).unwrap().len() / 1_000_000);
    for ([cpu, elapsed, bytes], (name, _)) in best.iter().zip(&programs) {
        println!("  {name:<10} {cpu:.2} s of CPU, {elapsed:.2} s elapsed, {:.0} MB", bytes / 1e6);
    }
    fs::remove_dir_all(folder).unwrap();
    let [[_, copy, _], [_, own, bytes]] = best;
    let slow =
        (own > MOST_TIMES * copy).then(|| format!("it takes {:.2} times a copy", own / copy));
    let large = (bytes > MOST_BYTES).then(|| "it needs over 128 MiB".to_owned());
    verdict(&slow.into_iter().chain(large).collect::<Vec<_>>())
}
