//! Fetches what a fresh machine lacks. Each function does nothing when its tool is already there.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::shell::{cache, command, output, root, run};

const TRUNK_VERSION: &str = "0.21.14";
const OLDEST_NODE: u32 = 20;

pub fn rust_component(name: &str, subcommand: &str) -> Result<()> {
    if version(&format!("cargo {subcommand}")).is_none() {
        run(command("rustup component add").arg(name))?;
    }
    Ok(())
}

pub fn target(name: &str) -> Result<()> {
    let libraries = output(command("rustc --print target-libdir --target").arg(name));
    if !libraries.is_some_and(|path| Path::new(&path).is_dir()) {
        run(command("rustup target add").arg(name))
            .with_context(|| format!("this task needs Rust's {name} target"))?;
    }
    Ok(())
}

pub fn wasm_target() -> Result<()> {
    target("wasm32-unknown-unknown")
}

pub fn trunk() -> Result<()> {
    let present = || version("trunk").as_deref() == Some(TRUNK_VERSION);
    if !present() && !conda_install(&format!("trunk={TRUNK_VERSION}")) {
        cargo_install(&format!("trunk --version {TRUNK_VERSION}"))?;
    }
    ensure!(present(), "trunk {TRUNK_VERSION} was installed, but another version hides it");
    Ok(())
}

/// The tool must have exactly the version of the crate.
pub fn wasm_bindgen() -> Result<()> {
    let lock = fs::read_to_string(root().join("Cargo.lock")).context("cannot read Cargo.lock")?;
    let wanted = locked_version(&lock, "wasm-bindgen").context("Cargo.lock lacks wasm-bindgen")?;
    if version("wasm-bindgen").as_deref() != Some(wanted) {
        cargo_install(&format!("wasm-bindgen-cli --version {wanted} --bin wasm-bindgen"))?;
    }
    Ok(())
}

/// Checks the workflows in `.github/`, unless actionlint is missing and cannot be fetched.
pub fn actionlint() -> Result<()> {
    if version("actionlint").is_none() && !conda_install("actionlint") {
        eprintln!("SKIPPED the check of .github/workflows: install actionlint, or micromamba");
        return Ok(());
    }
    // Left to itself, it finds them only in a git checkout.
    let workflows = fs::read_dir(root().join(".github/workflows"))?.flatten();
    run(command("actionlint").args(workflows.map(|entry| entry.path())))
}

pub fn cargo_fuzz() -> Result<()> {
    version("cargo fuzz").map_or_else(|| cargo_install("cargo-fuzz"), |_| Ok(()))
}

pub fn cargo_about() -> Result<()> {
    if version("cargo-about").is_none() && !conda_install("cargo-about") {
        // Unoptimised, its matching of licence texts takes minutes.
        let quick = "--config profile.dev.package.spdx.opt-level=3 --config profile.dev.debug-assertions=false";
        cargo_install(&format!("cargo-about --version ^0.9 --features cli {quick}"))?;
    }
    Ok(())
}

pub fn has_node() -> bool {
    let major = || version("node")?.split('.').next()?.parse().ok();
    major() >= Some(OLDEST_NODE)
}

pub fn npm_packages() -> Result<()> {
    ensure!(
        has_node() || conda_install(&format!("nodejs>={OLDEST_NODE}")) && has_node(),
        "this task needs Node.js {OLDEST_NODE} or later, with npm"
    );
    let modified = |path| fs::metadata(root().join(path)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        run(&mut command("npm ci --no-audit --no-fund"))?;
    }
    Ok(())
}

pub fn chromium() -> Result<()> {
    npm_packages()?;
    let script = "import { findChromium } from './tests/browser/support/chromium.js';\
                  process.exit(findChromium() ? 0 : 1);";
    if output(command("node --input-type=module --eval").arg(script)).is_none() {
        apt_install("chromium").context(
            "no Chromium or Chrome was found: put one on PATH, or set HEXCAVATE_CHROMIUM",
        )?;
    }
    Ok(())
}

/// Lets wgpu draw on a Linux machine that has no GPU. Other systems always have an adapter.
pub fn vulkan_driver() {
    let has_software_driver = fs::read_dir("/usr/share/vulkan/icd.d").is_ok_and(|drivers| {
        drivers.flatten().any(|driver| driver.file_name().to_string_lossy().starts_with("lvp_"))
    });
    if cfg!(target_os = "linux")
        && !has_software_driver
        && let Err(error) = apt_install("mesa-vulkan-drivers libvulkan1")
    {
        eprintln!("warning: with no GPU, the tests that draw need a software driver: {error:#}");
    }
}

/// Whether micromamba is there and could install the package.
fn conda_install(package: &str) -> bool {
    let prefix = cache("conda");
    let verb = if prefix.join("conda-meta").is_dir() { "install" } else { "create" };
    let line = format!("micromamba {verb} --yes --quiet --override-channels -c conda-forge");
    version("micromamba").is_some()
        && run(command(&line).arg("--prefix").arg(prefix).arg(package))
            .inspect_err(|error| eprintln!("warning: {error:#}"))
            .is_ok()
}

fn cargo_install(arguments: &str) -> Result<()> {
    // An unoptimised tool builds minutes sooner, and is quick enough.
    let line = format!("cargo install {arguments} --debug --force --root");
    let install = |flags: &[&str]| run(command(&line).arg(cache("cargo")).args(flags));
    // The newest dependencies may need a newer Rust, but some mirrors lack the locked ones.
    install(&["--locked"]).or_else(|_| install(&[]))
}

fn apt_install(packages: &str) -> Result<()> {
    let is_root = output(&mut command("id -u")).as_deref() == Some("0");
    ensure!(
        is_root && version("apt-get").is_some(),
        "on Debian, run `sudo apt-get install {packages}`"
    );
    run(&mut command("apt-get update -qq"))?;
    let line = format!("apt-get install -qq --yes --no-install-recommends {packages}");
    run(command(&line).env("DEBIAN_FRONTEND", "noninteractive"))
}

fn version(program: &str) -> Option<String> {
    let text = output(command(program).arg("--version"))?;
    version_in(&text).map(str::to_owned)
}

fn version_in(text: &str) -> Option<&str> {
    let mut words = text.split_whitespace().map(|word| word.trim_start_matches('v'));
    words.find(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let name = format!("name = \"{package}\"");
    let line = lock.lines().skip_while(|line| *line != name).nth(1)?;
    line.strip_prefix("version = \"")?.strip_suffix('"')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_version_in_each_tools_wording() {
        assert_eq!(version_in("trunk 0.21.14"), Some("0.21.14"));
        assert_eq!(version_in("wasm-opt version 121 (version_121)"), Some("121"));
        assert_eq!(version_in("v20.20.2"), Some("20.20.2"));
    }

    #[test]
    fn a_locked_version_is_not_that_of_a_longer_name() {
        let lock =
            "name = \"a-macro\"\r\nversion = \"2.0.0\"\r\nname = \"a\"\r\nversion = \"1.0.0\"";
        assert_eq!(locked_version(lock, "a"), Some("1.0.0"));
    }
}
