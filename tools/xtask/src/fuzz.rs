//! Runs the fuzz targets in `fuzz/`, one for each trial in `tools/trials`.

use std::sync::Mutex;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use crate::shell::{command, output, root, run};
use crate::tools;

/// Safe Rust needs no sanitizer, and without one a stable compiler will do. Debug assertions bring
/// overflow checks with them.
const BUILD: &str = "--sanitizer none --release --debug-assertions --target-dir target/fuzz";
const TRIALS: &str = "cargo run --quiet --package hexcavate-trials --";

/// Runs the targets whose names hold any of `filters`, or all, each on a core of its own.
pub fn fuzz(filters: &[String], seconds: u32) -> Result<()> {
    tools::cargo_fuzz()?;
    let names = output(&mut command(TRIALS)).context("cannot list the trials")?;
    let is_wanted = |name: &&str| filters.is_empty() || filters.iter().any(|it| name.contains(it));
    let names: Vec<_> = names.lines().filter(is_wanted).collect();
    ensure!(!names.is_empty(), "no fuzz target has such a name");
    run(&mut command(&format!("cargo fuzz build {BUILD}")))?;
    for name in &names {
        run(&mut command(&format!("{TRIALS} {name} target/fuzz/corpus/{name}")))?;
    }

    let (waiting, failed) = (Mutex::new(names.into_iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().ok()?.next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(name) = next() {
                    match run_one(name, seconds) {
                        Ok(figures) => println!("{name:<14} {figures}"),
                        Err(error) => {
                            eprintln!("{name}: {error:#}");
                            failed.lock().into_iter().for_each(|mut it| it.push(name));
                        }
                    }
                }
            });
        }
    });
    let failed = failed.into_inner().unwrap_or_default();
    ensure!(failed.is_empty(), "there are findings in: {}", failed.join(", "));
    Ok(())
}

fn run_one(name: &str, seconds: u32) -> Result<String> {
    let log = root().join(format!("target/fuzz/{name}.log"));
    let limits = format!("-max_total_time={seconds} -timeout=20 -rss_limit_mb=2048");
    let line = format!("cargo fuzz run {BUILD} {name} target/fuzz/corpus/{name} -- {limits}");
    let status = command(&line).stderr(fs::File::create(&log)?).status()?;
    ensure!(status.success(), "see {}", log.display());
    let text = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
    let last = text.lines().rfind(|line| line.contains("DONE")).context("it gave no figures")?;
    // As in `#903446 DONE cov: 6459 …`.
    let words: Vec<_> = last.trim_start_matches('#').split_whitespace().collect();
    Ok(format!("{:>10} inputs {:>7} edges", words[0], words.get(3).unwrap_or(&"?")))
}
