//! Keeps the builder's folders out of the site, whose panic messages name source files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::shell::{command, output, root};

/// `.cargo/config.toml` includes it. A variable could not hold a path with a space, or would reach
/// the native tools that trunk builds.
const SETTINGS: &str = ".cargo/local.toml";

/// Each folder that sources are compiled from, and what to call it. Of two that match the later wins.
fn folders() -> Result<Vec<(PathBuf, &'static str)>> {
    let cargo = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo =
        cargo.or_else(|| Some(env::home_dir()?.join(".cargo"))).context("no home folder")?;
    let toolchain = output(&mut command("rustc --print sysroot")).context("cannot run rustc")?;
    let registries = fs::read_dir(cargo.join("registry/src")).into_iter().flatten().flatten();
    let mut registries: Vec<_> = registries.map(|entry| (entry.path(), "")).collect();
    registries.sort();
    let others = vec![(root().to_owned(), ""), (cargo, "cargo"), (toolchain.into(), "rust")];
    Ok([others, registries].concat())
}

pub fn hide() -> Result<()> {
    let flag =
        |(folder, name): (PathBuf, _)| format!("--remap-path-prefix={}={name}", folder.display());
    // TOML reads JSON's arrays of strings.
    let flags = serde_json::to_string(&folders()?.into_iter().map(flag).collect::<Vec<_>>())?;
    let text = format!("[target.wasm32-unknown-unknown]\nrustflags = {flags}\n");
    fs::write(root().join(SETTINGS), text).with_context(|| format!("cannot write {SETTINGS}"))
}

pub fn check_hidden(module: &Path) -> Result<()> {
    let bytes = fs::read(module)?;
    let text = String::from_utf8_lossy(&bytes);
    for (folder, _) in folders()? {
        // A short one, such as /src, would match by chance.
        let folder = folder.join("").to_string_lossy().into_owned();
        let is_named = folder.len() > 8 && text.contains(&folder);
        ensure!(!is_named, "{} holds the path {folder}; is RUSTFLAGS set?", module.display());
    }
    Ok(())
}
