//! Everything that a change must pass.

use anyhow::Result;
use clap::ValueEnum;

use crate::shell::{command, root, run};
use crate::{site, tools};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Step {
    /// rustfmt, Biome, Clippy (native and wasm32), actionlint and rustdoc
    Lint,
    /// The Rust tests, doctests included
    Rust,
    /// The library's tests as wasm, where `usize` has 32 bits
    Wasm,
    /// tsc, against the built site's bindings
    Types,
    /// Playwright, against the release site
    Browser,
}

/// Runs the given steps, or all of them, and stops at the first failure.
pub fn test(steps: &[Step]) -> Result<()> {
    let wanted = |step| steps.is_empty() || steps.contains(&step);
    if wanted(Step::Lint) {
        lint()?;
    }
    if wanted(Step::Rust) {
        tools::vulkan_driver();
        run(&mut command("cargo test --workspace --no-fail-fast"))?;
    }
    if wanted(Step::Wasm) {
        tools::target("wasm32-wasip1")?;
        tools::npm_packages()?;
        run(&mut command("cargo test --package hexcavate-core --target wasm32-wasip1 --tests"))?;
    }
    if wanted(Step::Types) || wanted(Step::Browser) {
        tools::npm_packages()?;
        site::build()?;
    }
    if wanted(Step::Types) {
        run(&mut command("npm exec --no -- tsc"))?;
    }
    if wanted(Step::Browser) {
        tools::chromium()?;
        run(&mut command("npm exec --no -- playwright test"))?;
    }
    if wanted(Step::Rust) || wanted(Step::Browser) {
        warn_without_corpus();
    }
    Ok(())
}

fn lint() -> Result<()> {
    tools::rust_component("rustfmt", "fmt")?;
    tools::rust_component("clippy", "clippy")?;
    tools::wasm_target()?;
    tools::npm_packages()?;
    for line in [
        "cargo fmt --all --check",
        "cargo fmt --all --check --manifest-path benches/Cargo.toml",
        "cargo fmt --all --check --manifest-path fuzz/Cargo.toml",
        "npm exec --no -- biome ci --error-on-warnings",
        "cargo clippy --workspace --all-targets -- -D warnings",
        // Clippy also lints the workspace crates that this one uses.
        "cargo clippy --manifest-path crates/wasm/Cargo.toml --target wasm32-unknown-unknown -- -D warnings",
        "cargo clippy --manifest-path benches/Cargo.toml --workspace --features stage --target-dir target -- -D warnings",
        "cargo clippy --manifest-path fuzz/Cargo.toml --no-default-features --target-dir target -- -D warnings",
    ] {
        run(&mut command(line))?;
    }
    for feature in "cd code collision cutscene galaxy gc j3d kaitai media mkdd oogl particles screen sms sound ta tp".split(' ')
    {
        let alone = "cargo clippy --package hexcavate-core --no-default-features --features";
        run(&mut command(&format!("{alone} {feature} -- -D warnings")))?;
    }
    tools::actionlint()?;
    run(command("cargo doc --package hexcavate-core --no-deps").env("RUSTDOCFLAGS", "-D warnings"))
}

fn warn_without_corpus() {
    let setting = std::env::var_os("HEXCAVATE_CORPUS").filter(|value| !value.is_empty());
    let corpus = root().join(setting.unwrap_or_else(|| "../shared/corpus".into()));
    if !corpus.is_dir() {
        let rule = "!".repeat(80);
        eprintln!("{rule}\nSKIPPED every test of real files: no corpus at {}", corpus.display());
        eprintln!("Set HEXCAVATE_CORPUS to its folder to run them.\n{rule}");
    }
}
