//! What the benchmarks share: clocks, child processes and inputs.

pub mod inputs;

use std::io::Read;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use wait4::{ResUse, Wait4};

/// Moves to the repository's root, and makes a folder for the benchmark's files.
pub fn enter(name: &str) -> String {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()).unwrap();
    let folder = format!("target/benches/{name}");
    fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn print_machine() {
    let about = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = about.lines().find_map(|line| line.strip_prefix("model name\t: "));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let [rust, node] = ["rustc -V", "node -v"].map(|line| run(&mut command(line)).output);
    let model = model.unwrap_or(env::consts::ARCH);
    println!("{cores} cores of {model}; {}; Node {}", rust.trim(), node.trim());
}

/// This thread's CPU time, which other programs on the machine do not add to.
pub fn thread_seconds() -> f64 {
    cpu_time::ThreadTime::now().as_duration().as_secs_f64()
}

/// The least CPU time that `work` takes.
pub fn best_of<T>(rounds: usize, work: impl Fn() -> T) -> f64 {
    let time = |_| {
        let start = thread_seconds();
        std::hint::black_box(work());
        thread_seconds() - start
    };
    (0..rounds).map(time).fold(f64::MAX, f64::min)
}

/// A program and its arguments, split at spaces.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

/// A second run of this program.
pub fn myself(arguments: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(arguments.split_whitespace());
    command
}

pub struct Finished {
    pub output: String,
    /// Of all its threads, in the kernel too.
    pub cpu_seconds: f64,
    /// This starts from the parent's, so a parent that wants it must stay small.
    pub peak_bytes: f64,
}

/// Runs a process, which must succeed.
#[allow(clippy::zombie_processes, reason = "wait4 reaps it, and gives its costs")]
pub fn run(command: &mut Command) -> Finished {
    let child = command.stdout(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let mut output = String::new();
    child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    let ResUse { status, rusage } = child.wait4().unwrap();
    assert!(status.success(), "{command:?} failed, and printed: {output}");
    let cpu_seconds = (rusage.utime + rusage.stime).as_secs_f64();
    Finished { output, cpu_seconds, peak_bytes: rusage.maxrss as f64 }
}

impl Finished {
    pub fn numbers(&self) -> Vec<f64> {
        self.output.split_whitespace().map(|word| word.parse().unwrap()).collect()
    }
}

pub fn verdict(misses: &[String]) -> ExitCode {
    misses.iter().for_each(|miss| eprintln!("error: {miss}"));
    ExitCode::from(u8::from(!misses.is_empty()))
}
