//! `hexcavate info` on a large CNMESH beside Geomview's `GeomLoad`, both as whole processes.
//! Needs a C compiler, Debian's `libgeomview-dev` and Node.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::rc::Rc;
use std::time::Instant;
use std::{env, fs};

use hexcavate_benches::Finished;
use hexcavate_core::oogl::{Document, Expected};
use hexcavate_core::{FileSource, Format, Source, Span};
use hexcavate_samples::oogl::benchmark_mesh;

const ROUNDS: usize = 15;
const SIDE: usize = 1000;
const VERTICES: usize = SIDE * SIDE;
/// Each encoding, with the lead wanted over Geomview.
const ENCODINGS: [(&str, f64); 2] = [("text", 6.0), ("binary", 1.5)];
const FOLDER: &str = "target/benches/mesh";
const WASM: &str = "target/benches/wasm32-unknown-unknown/release/mesh_wasm.wasm";

fn path(encoding: &str, rows: usize) -> String {
    format!("{FOLDER}/{encoding}-{rows}.mesh")
}

fn write_meshes() {
    for rows in [SIDE / 10, SIDE] {
        let mesh = benchmark_mesh(SIDE, rows);
        fs::write(path("text", rows), mesh.to_text(Some(6))).unwrap();
        fs::write(path("binary", rows), mesh.to_binary()).unwrap();
    }
}

fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

fn prepare() -> Result<(), String> {
    fs::create_dir_all(FOLDER).unwrap();
    let peer = format!("cc -O2 benches/mesh/geomload.c -lgeomview -o {FOLDER}/geomload");
    let wasm = "cargo build --release --manifest-path benches/Cargo.toml --package mesh-wasm \
                --target wasm32-unknown-unknown --target-dir target/benches";
    // A child's peak memory starts from its parent's, so this process must stay small.
    let mut write = Command::new(env::current_exe().unwrap());
    write.arg("write");
    let steps = [
        (command(&peer), "cannot build the peer: install a C compiler and libgeomview-dev"),
        (command("cargo build --release --package hexcavate"), "cannot build hexcavate"),
        (command(wasm), "cannot build for wasm: rustup target add wasm32-unknown-unknown"),
        (command("node --version"), "cannot start Node"),
        (write, "cannot write the meshes"),
    ];
    steps.into_iter().try_for_each(|(mut step, failure)| {
        let succeeded = step.stdout(Stdio::null()).status().is_ok_and(|status| status.success());
        succeeded.then_some(()).ok_or(failure.to_owned())
    })
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    bytes: f64,
}

impl Cost {
    const UNMEASURED: Self = Self { seconds: f64::MAX, bytes: 0.0 };

    /// Keeps the best time and the worst memory.
    fn join(&mut self, other: Self) {
        (self.seconds, self.bytes) = (self.seconds.min(other.seconds), self.bytes.max(other.bytes));
    }
}

/// Runs a process to its end, and checks that it prints `wanted`.
fn run(line: &str, wanted: &str) -> (Cost, String) {
    let start = Instant::now();
    let Finished { output, peak_bytes, .. } = hexcavate_benches::run(&mut command(line));
    let seconds = start.elapsed().as_secs_f64();
    assert!(output.contains(wanted), "`{line}` printed: {output}");
    (Cost { seconds, bytes: peak_bytes }, output)
}

fn info(encoding: &str, rows: usize) -> Cost {
    let line = format!("target/release/hexcavate info --json {}", path(encoding, rows));
    run(&line, &(SIDE * rows).to_string()).0
}

/// The module times itself, which leaves out Node's start.
fn wasm(encoding: &str) -> Cost {
    let line = format!("node benches/mesh/wasm/run.mjs {WASM} {}", path(encoding, SIDE));
    let (_, output) = run(&line, &format!("{VERTICES} "));
    let numbers: Vec<f64> = output.split_whitespace().map(|it| it.parse().unwrap()).collect();
    Cost { seconds: numbers[1], bytes: numbers[2] }
}

fn best_of(work: impl Fn()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..ROUNDS).map(time).fold(f64::MAX, f64::min)
}

/// The seconds to load, to open the dissection, and then to find the field under a byte.
fn in_process(encoding: &str) -> [f64; 3] {
    let file = Rc::new(FileSource::open(path(encoding, SIDE)).unwrap());
    let dissect = || Format::Mesh.layers(file.clone())[0].dissect();
    let (dissection, middle) = (dissect(), Span::new(file.size() / 2, 1));
    [
        best_of(|| drop(Document::read(&*file, Expected::Object).unwrap())),
        best_of(|| assert!(dissect().fault().is_none())),
        best_of(|| assert!(dissection.locate(middle).len() > 3)),
    ]
}

fn main() -> ExitCode {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()).unwrap();
    if env::args().nth(1).as_deref() == Some("write") {
        write_meshes();
        return ExitCode::SUCCESS;
    }
    if let Err(failure) = prepare() {
        eprintln!("error: {failure}");
        return ExitCode::FAILURE;
    }
    let processes = ENCODINGS.map(|(encoding, _)| {
        let peer = format!("{FOLDER}/geomload {}", path(encoding, SIDE));
        let mut best = [Cost::UNMEASURED; 4];
        // Taking turns spreads the machine's other load evenly.
        for _ in 0..ROUNDS {
            let costs = [
                run(&peer, "mesh").0,
                info(encoding, SIDE),
                wasm(encoding),
                info(encoding, SIDE / 10),
            ];
            best.iter_mut().zip(costs).for_each(|(best, cost)| best.join(cost));
        }
        best
    });

    let mut misses = Vec::new();
    for ((encoding, lead_wanted), costs) in ENCODINGS.into_iter().zip(processes) {
        let size = fs::metadata(path(encoding, SIDE)).unwrap().len() as f64;
        println!("{SIDE}×{SIDE} CNMESH as {encoding}, {:.1} MB", size / 1e6);
        let names = ["GeomLoad", "hexcavate info", "reading, in wasm", "info, on a tenth"];
        for (name, Cost { seconds, bytes }) in names.iter().zip(costs) {
            println!("  {name:<28} {:>7.1} ms {:>6.1} MB", seconds * 1e3, bytes / 1e6);
        }
        let inner = in_process(encoding);
        for (name, seconds) in
            ["reading", "opening the dissection", "finding a byte's field"].iter().zip(inner)
        {
            println!("  {name:<28} {:>7.1} ms", seconds * 1e3);
        }
        let [peer, ours, _, tenth] = costs;
        let targets = [
            ("lead over GeomLoad", peer.seconds / ours.seconds, lead_wanted..f64::INFINITY),
            ("ten times the vertices", ours.seconds / tenth.seconds, 0.0..12.0),
            ("dissection to reading", inner[1] / inner[0], 0.0..1.5),
            ("memory to its allowance", ours.bytes / (size + 100.0 * VERTICES as f64), 0.0..1.0),
        ];
        for (name, ratio, wanted) in targets {
            println!("  {name:<28} {ratio:>7.2} ×");
            if !wanted.contains(&ratio) {
                misses.push(format!("{encoding}: {name} is {ratio:.2}, outside {wanted:?}"));
            }
        }
    }
    fs::remove_dir_all(FOLDER).unwrap();
    misses.iter().for_each(|miss| eprintln!("error: {miss}"));
    if misses.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
