//! Has cargo-about gather the licences of the libraries inside a build, as most of them require.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::shell::{command, run};
use crate::tools;

/// What cargo-about is asked about.
pub const SITE: &[&str] = &[
    "--manifest-path crates/wasm/Cargo.toml --target wasm32-unknown-unknown",
    "--manifest-path crates/webgl/Cargo.toml --target wasm32-unknown-unknown",
];
pub const PROGRAM: &[&str] = &["--manifest-path crates/cli/Cargo.toml"];

pub fn write(builds: &[&[&str]], folder: &Path) -> Result<()> {
    tools::cargo_about()?;
    let path = folder.join("third-party-licences.txt");
    let mut users_by_text = BTreeMap::<String, BTreeSet<String>>::new();
    for build in builds.concat() {
        let about = "cargo-about generate --config about.toml --offline --fail --format json";
        run(command(&format!("{about} {build} --output-file")).arg(&path))?;
        let found: Value = serde_json::from_slice(&fs::read(&path)?)?;
        let text = |value: &Value| value.as_str().unwrap_or_default().trim_end().replace('\r', "");
        for licence in found["licenses"].as_array().into_iter().flatten() {
            let users = licence["used_by"].as_array().into_iter().flatten().map(|user| {
                format!("{} v{}", text(&user["crate"]["name"]), text(&user["crate"]["version"]))
            });
            users_by_text.entry(text(&licence["text"])).or_default().extend(users);
        }
    }
    anyhow::ensure!(!users_by_text.is_empty(), "cargo-about found no licence");
    let mut all =
        "Hexcavate holds Rust's standard library (MIT OR Apache-2.0) and these libraries.\n"
            .to_owned();
    for (text, users) in users_by_text {
        let users = Vec::from_iter(users).join("\n");
        all += &format!("\n{rule}\n{users}\n{rule}\n\n{text}\n", rule = "=".repeat(80));
    }
    Ok(fs::write(path, all)?)
}
