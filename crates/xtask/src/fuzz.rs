//! Runs the fuzz targets in `fuzz/`, one for each trial in `crates/trials`.

use anyhow::{Context, Result, ensure};

use crate::shell::{command, output, run};
use crate::tools;

/// Safe Rust needs no sanitizer, and without one a stable compiler will do. Debug assertions bring
/// overflow checks with them.
const BUILD: &str = "--sanitizer none --release --debug-assertions --target-dir target/fuzz";

pub fn fuzz(filter: &str, seconds: u32) -> Result<()> {
    tools::cargo_fuzz()?;
    let trials = "cargo run --quiet --package hexcavate-trials --";
    let names = output(&mut command(trials)).context("cannot list the trials")?;
    let names: Vec<_> = names.lines().filter(|name| name.contains(filter)).collect();
    ensure!(!names.is_empty(), "no fuzz target has \"{filter}\" in its name");
    for name in names {
        let corpus = format!("target/fuzz/corpus/{name}");
        run(command(trials).args([name, &corpus]))?;
        let limits = format!("-max_total_time={seconds} -timeout=20 -rss_limit_mb=2048");
        run(&mut command(&format!("cargo fuzz run {BUILD} {name} {corpus} -- {limits}")))?;
    }
    Ok(())
}
