//! Has cargo-about gather the licences of the libraries inside a build, as most of them require.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::shell::{command, root, run, target_dir};
use crate::tools;

/// Each crate in `crates/` that is built, and its target.
pub const SITE: &[(&str, &str)] = &[("wasm", WEB), ("webgl", WEB)];
pub const PROGRAM: &[(&str, &str)] = &[("cli", "")];
const WEB: &str = "--target wasm32-unknown-unknown";

/// A report takes half a minute, so it is kept until the dependencies change.
fn report((name, target): (&str, &str)) -> Result<Value> {
    let path = target_dir().join(format!("licences-{name}.json"));
    let modified =
        |path: &Path| fs::metadata(root().join(path)).and_then(|file| file.modified()).ok();
    if ["Cargo.lock", "about.toml"].iter().any(|input| modified(&path) < modified(input.as_ref())) {
        tools::cargo_about()?;
        fs::create_dir_all(target_dir())?;
        let about = "cargo-about generate --config about.toml --offline --fail --format json";
        let line = format!("{about} --manifest-path crates/{name}/Cargo.toml {target} -o");
        run(command(&line).arg(&path))?;
    }
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

/// The name and the licence of each that the page is bundled with, if they are installed.
fn npm_packages() -> Result<Vec<(String, String)>> {
    let lock: Value = serde_json::from_slice(&fs::read(root().join("package-lock.json"))?)?;
    let mut found = Vec::new();
    for (folder, package) in lock["packages"].as_object().into_iter().flatten() {
        if let Some(name) = folder.strip_prefix("node_modules/")
            && package["dev"].is_null()
            && root().join(folder).is_dir()
        {
            let text = fs::read_to_string(root().join(folder).join("LICENSE"))?;
            let version = package["version"].as_str().unwrap_or_default();
            found.push((format!("{name} v{version}"), text.trim_end().replace('\r', "")));
        }
    }
    Ok(found)
}

pub fn write(builds: &[&[(&str, &str)]], folder: &Path) -> Result<()> {
    let mut users_by_text = BTreeMap::<String, BTreeSet<String>>::new();
    for build in builds.concat() {
        let found = report(build)?;
        let text = |value: &Value| value.as_str().unwrap_or_default().trim_end().replace('\r', "");
        for licence in found["licenses"].as_array().into_iter().flatten() {
            let users = licence["used_by"].as_array().into_iter().flatten();
            // Our own crates have no source.
            let users = users.filter(|user| !user["crate"]["source"].is_null()).map(|user| {
                format!("{} v{}", text(&user["crate"]["name"]), text(&user["crate"]["version"]))
            });
            for user in users {
                users_by_text.entry(text(&licence["text"])).or_default().insert(user);
            }
        }
    }
    anyhow::ensure!(!users_by_text.is_empty(), "cargo-about found no licence");
    if builds.contains(&SITE) {
        for (user, text) in npm_packages()? {
            users_by_text.entry(text).or_default().insert(user);
        }
    }
    let mut all =
        "Hexcavate holds Rust's standard library (MIT OR Apache-2.0) and these libraries.\n"
            .to_owned();
    for (text, users) in users_by_text {
        let users = Vec::from_iter(users).join("\n");
        all += &format!("\n{rule}\n{users}\n{rule}\n\n{text}\n", rule = "=".repeat(80));
    }
    Ok(fs::write(folder.join("third-party-licences.txt"), all)?)
}

#[test]
fn the_site_lists_other_peoples_libraries_that_it_links() {
    let folder = tempfile::tempdir().unwrap();
    run(&mut command("cargo fetch")).and_then(|()| write(&[SITE], folder.path())).unwrap();
    let text = fs::read_to_string(folder.path().join("third-party-licences.txt")).unwrap();
    let has = |name| text.contains(&format!("\n{name} v"));
    assert_eq!(
        ["wasm-bindgen", "glow", "zstd-sys", "hexcavate-core"].map(has),
        [true, true, false, false]
    );
    assert!(text.contains("Permission is hereby granted"));
}
