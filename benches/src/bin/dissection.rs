//! What dissection costs: when it is off, in instructions, and when a 100 MB file is opened at its
//! last byte. Needs Valgrind.

use std::hint::black_box;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;
use std::{env, fs};

use hexcavate_benches::{command, enter, inputs, myself, print_machine, run, verdict};
use hexcavate_core::{Format, Span, ta};
use hexcavate_samples::oogl::benchmark_mesh;
use hexcavate_samples::ta::Method;

const ROUNDS: usize = 5;
const MOST_WHEN_OFF: f64 = 1.05;
const MOST_WHEN_OPEN: f64 = 1.5;
/// Each file's name, its pieces, and the quads along a piece's side.
const MODELS: [(&str, usize, u16); 3] = [
    ("100 MB, pieces of 10,000 faces", 192, 100),
    ("100 MB, pieces of 25 faces", 65_000, 5),
    ("10 MB, pieces of 25 faces", 6_500, 5),
];

/// Builds the `load` program, and returns its path.
fn build_loader(flags: &str) -> String {
    let folder = "target/benches/loader";
    let build = format!(
        "cargo rustc --release --manifest-path benches/Cargo.toml --package work \
         --no-default-features --bin load --target-dir {folder}"
    );
    run(command(&build).env("RUSTFLAGS", flags));
    let path = format!("{folder}/load-{}", flags.len());
    fs::copy(format!("{folder}/release/load"), &path).unwrap();
    path
}

fn instructions(loader: &str, kind: &str, paths: &[PathBuf]) -> f64 {
    let line = format!(
        "valgrind --tool=callgrind --toggle-collect=*::counted --callgrind-out-file=/dev/null \
         --log-fd=1 {loader} {kind}"
    );
    let output = run(command(&line).args(paths)).output;
    let count = output.lines().find_map(|line| line.split_once("Collected : ")).unwrap().1;
    count.parse().ok().filter(|&count| count > 0.0).expect("nothing was counted")
}

fn switched_off(folder: &str, misses: &mut Vec<String>) {
    let loaders = ["", "--cfg hexcavate_untraced"].map(build_loader);
    let write = |name: &str, bytes: Vec<u8>| {
        let path = PathBuf::from(format!("{folder}/{name}"));
        fs::write(&path, bytes).unwrap();
        vec![path]
    };
    let loads = [
        ("3DO", inputs::real_files("ta/game", &["3do"])),
        ("J3D", inputs::real_files("j3d", &["bmd", "bdl"])),
        ("HPI", write("a.hpi", inputs::hpi(&inputs::game_files(), 1, Method::Lz77))),
        ("MESH", write("a.mesh", benchmark_mesh(100, 100).to_text(Some(6)))),
    ];
    println!("{:<32} {:>12} {:>12}", "Instructions to load", "off", "compiled out");
    for (kind, paths) in loads.iter().filter(|(_, paths)| !paths.is_empty()) {
        let [off, absent] = loaders.each_ref().map(|loader| instructions(loader, kind, paths));
        println!("{kind:<32} {off:>12} {absent:>12} {:>+6.1}%", (off / absent - 1.0) * 100.0);
        misses.extend((off > absent * MOST_WHEN_OFF).then(|| format!("{kind} pays when off")));
    }
}

fn opened(folder: &str, misses: &mut Vec<String>) {
    println!("{:<32} {:>17} {:>17}", "A 3DO: a process's best CPU time", "load", "dissect");
    let path = format!("{folder}/large.3do");
    for (name, pieces, side) in MODELS {
        run(&mut myself(&format!("write {path} {pieces} {side}")));
        let mut best = [[f64::MAX; 2]; 2];
        for _ in 0..ROUNDS {
            for ([ms, mb], verb) in best.iter_mut().zip(["load", "dissect"]) {
                let done = run(&mut myself(&format!("{verb} {path}")));
                (*ms, *mb) = (ms.min(done.cpu_seconds * 1e3), mb.min(done.peak_bytes / 1e6));
            }
        }
        print!("{name:<32}");
        best.iter().for_each(|[ms, mb]| print!(" {ms:>7.0} ms {mb:>3.0} MB"));
        let [time, memory] = [0, 1].map(|kind| best[1][kind] / best[0][kind]);
        println!("  {time:.2} × the time, {memory:.2} × the memory");
        misses.extend((time.max(memory) > MOST_WHEN_OPEN).then(|| format!("{name} costs more")));
    }
}

fn main() -> ExitCode {
    let (folder, mut misses) = (enter("dissection"), Vec::new());
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["write", path, pieces, side] => {
            let model = inputs::threedo(pieces.parse().unwrap(), side.parse().unwrap());
            fs::write(path, model).unwrap();
        }
        ["load", path] => drop(black_box(ta::Model::parse(&fs::read(path).unwrap()).unwrap())),
        ["dissect", path] => {
            let dissection = Format::ThreeDo.layers(Rc::new(fs::read(path).unwrap()))[0].dissect();
            let way = dissection.locate(Span::new(dissection.size() - 1, 1));
            assert!(dissection.fault().is_none() && way.last().unwrap().1.name == "name");
        }
        _ => {
            print_machine();
            opened(&folder, &mut misses);
            switched_off(&folder, &mut misses);
            fs::remove_dir_all(folder).unwrap();
        }
    }
    verdict(&misses)
}
