//! HPI, 3DO and J3D, natively and as WebAssembly that is built as the site's is. Needs Node.
//! The generated inputs are left in `target/benches/readers`, for other readers to be timed on.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use hexcavate_benches::{best_of, command, enter, inputs, print_machine, run, verdict};
use hexcavate_samples::ta::Method;
use work::{File, Work};

const ROUNDS: usize = 100;
const PROCESSES: usize = 5;
const BUILD: &str = "cargo rustc --profile web --manifest-path benches/Cargo.toml --package work \
                     --lib --crate-type cdylib --target wasm32-unknown-unknown --target-dir target/benches";
const NODE: &str = "node --no-warnings benches/work/run.mjs \
                    target/benches/wasm32-unknown-unknown/web/work.wasm";
/// Larger inputs also fall out of the processor's caches, so this is well over ten.
const MOST_GROWTH: f64 = 20.0;

fn print_row(name: &str, work: Work, paths: &[PathBuf]) {
    let files: Vec<File> = paths.iter().map(|path| Rc::new(fs::read(path).unwrap())).collect();
    let all = || files.iter().map(|file| work.run(file)).sum::<usize>();
    let (count, native) = (all(), best_of(ROUNDS, all));
    let [mut cold, mut warm] = [f64::MAX; 2];
    for _ in 0..PROCESSES {
        let line = format!("{NODE} {} {ROUNDS}", work as usize);
        let numbers = run(command(&line).args(paths)).numbers();
        assert_eq!(numbers[0], count as f64, "{name} differs in wasm");
        (cold, warm) = (cold.min(numbers[1]), warm.min(numbers[2]));
    }
    let [native, cold, warm] = [native, cold, warm].map(|seconds| seconds * 1e3);
    println!("{name:<36} {count:>9} {native:>9.3} {cold:>9.3} {warm:>9.3}");
}

fn main() -> ExitCode {
    let folder = enter("readers");
    run(command(BUILD).env("RUSTFLAGS", "-Ctarget-feature=+simd128"));
    print_machine();
    println!(
        "The thread's CPU time in ms: the best of {ROUNDS} rounds, and as wasm of {PROCESSES} runs."
    );
    println!("{:<36} {:>9} {:>9} {:>9} {:>9}", "", "count", "native", "wasm cold", "wasm warm");

    let game = inputs::game_files();
    let methods = [("LZ77", Method::Lz77), ("zlib", Method::Zlib)];
    for (name, method) in methods {
        let path = PathBuf::from(format!("{folder}/{name}.hpi"));
        fs::write(&path, inputs::hpi(&game, 1, method)).unwrap();
        print_row(&format!("HPI of {} files, {name}", game.len()), Work::UnpackHpi, &[path]);
    }
    let models = inputs::real_files("ta/game", &["3do"]);
    if !models.is_empty() {
        print_row(&format!("{} 3DO files", models.len()), Work::Parse3do, &models);
    }
    let mut models = inputs::real_files("j3d", &["bmd", "bdl"]);
    models.sort_by_key(|path| fs::metadata(path).unwrap().len());
    for path in models.into_iter().rev().take(4) {
        for (work, product) in [(Work::J3dToBuffers, "buffers"), (Work::J3dToScene, "a scene")] {
            let name = format!("{} to {product}", path.file_name().unwrap().display());
            print_row(&name, work, std::slice::from_ref(&path));
        }
    }

    println!("\nTen times the input, natively");
    let mut misses = Vec::new();
    let mut grow = |name: &str, work: Work, input: &dyn Fn(usize) -> Vec<u8>| {
        let files = [1, 10].map(|scale| Rc::new(input(scale)));
        let [small, large] = files.each_ref().map(|file| best_of(20, || work.run(file)));
        let (size, growth) = (files[1].len() as f64 / 1e6, large / small);
        println!("{name:<36} {growth:>5.1} × the time, at {size:.1} MB");
        misses.extend((growth > MOST_GROWTH).then(|| format!("{name} grows {growth:.1} times")));
    };
    for (name, method) in methods {
        grow(&format!("HPI, {name}"), Work::UnpackHpi, &|n| inputs::hpi(&game, n, method));
    }
    let tiny = vec![b"[unit] {}".to_vec(); 100];
    grow("HPI, tiny files", Work::UnpackHpi, &|n| inputs::hpi(&tiny, 20 * n, Method::Lz77));
    grow("3DO, more pieces", Work::Parse3do, &|n| inputs::threedo(200 * n, 4));
    grow("3DO, larger pieces", Work::Parse3do, &|n| inputs::threedo(4, (400 * n as u16).isqrt()));
    grow("BMD to buffers", Work::J3dToBuffers, &|n| inputs::bmd(25 * n));
    grow("BMD to a scene", Work::J3dToScene, &|n| inputs::bmd(25 * n));
    verdict(&misses)
}
