//! Runs the benchmarks: the programs in `benches/src/bin/`, and the scripts in `tests/bench/`,
//! which drive the release site. A benchmark's name is its file's.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::shell::{command, root, run};
use crate::{site, tools};

pub fn bench(filter: &str) -> Result<()> {
    let programs = names_in("benches/src/bin", ".rs", filter)?;
    let scripts = names_in("tests/bench", ".js", filter)?;
    ensure!(programs.len() + scripts.len() > 0, "no benchmark has \"{filter}\" in its name");

    let cargo =
        "cargo run --release --manifest-path benches/Cargo.toml --target-dir target/benches";
    for name in &programs {
        let features = if ["stage", "yaz0"].contains(&name.as_str()) { name } else { "" };
        run(command(cargo).args(["--bin", name, "--features", features]))?;
    }
    if !scripts.is_empty() {
        tools::chromium()?;
        site::build()?;
    }
    scripts.iter().try_for_each(|name| run(command("node").arg(format!("tests/bench/{name}.js"))))
}

fn names_in(folder: &str, suffix: &str, filter: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in
        fs::read_dir(root().join(folder)).with_context(|| format!("cannot list {folder}"))?
    {
        let file = entry?.file_name().to_string_lossy().into_owned();
        names.extend(
            file.strip_suffix(suffix).filter(|name| name.contains(filter)).map(String::from),
        );
    }
    names.sort();
    Ok(names)
}
