//! Runs the benchmarks in `tests/bench/` against the release site.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::shell::{command, root, run};
use crate::{site, tools};

pub fn bench(filter: &str) -> Result<()> {
    let mut scripts = Vec::new();
    for entry in fs::read_dir(root().join("tests/bench")).context("cannot list tests/bench")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.strip_suffix(".js").is_some_and(|stem| stem.contains(filter)) {
            scripts.push(format!("tests/bench/{name}"));
        }
    }
    ensure!(!scripts.is_empty(), "no benchmark in tests/bench has \"{filter}\" in its name");
    scripts.sort();

    tools::npm_packages()?;
    tools::chromium()?;
    site::build()?;
    scripts.iter().try_for_each(|script| run(command("node").arg(script)))
}
