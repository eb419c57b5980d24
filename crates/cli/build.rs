//! Lists the explorer's files for `serve` to hold: those of the folder `HEXCAVATE_EMBED`, or with
//! the feature `site` those of a site built here, or else none.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use walkdir::WalkDir;

/// What a site is not built from.
const PRODUCTS: [&str; 6] =
    [".git", "target", "dist", "node_modules", "test-results", "local.toml"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=HEXCAVATE_EMBED");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let site = match env::var_os("HEXCAVATE_EMBED") {
        Some(folder) => {
            println!("cargo::rerun-if-changed={}", folder.display());
            Some(fs::canonicalize(folder)?)
        }
        None if cfg!(feature = "site") => Some(build_site(&out)?),
        None => None,
    };
    let mut rows = String::new();
    if let Some(site) = site {
        for path in files_in(&site, &[])? {
            let name =
                path.strip_prefix(&site).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            rows += &format!("({name:?}, include_bytes!({path:?})),\n");
        }
    }
    fs::write(out.join("site.rs"), format!("&[\n{rows}]"))
}

/// In a copy of the workspace: a build script may write only to its own folder, and the build
/// that runs this one has the usual target folder locked.
fn build_site(out: &Path) -> io::Result<PathBuf> {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (root, copy) = (manifest.ancestors().nth(2).expect("this is in crates/"), out.join("copy"));
    for path in files_in(root, &PRODUCTS)? {
        println!("cargo::rerun-if-changed={}", path.display());
        let twin = copy.join(path.strip_prefix(root).unwrap_or(&path));
        fs::create_dir_all(twin.parent().unwrap_or(&copy))?;
        fs::copy(&path, twin)?;
    }
    let mut task = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    task.args(["xtask", "site", "--local"]).current_dir(&copy).stdout(io::stderr());
    task.env("CARGO_TARGET_DIR", copy.join("target"))
        .env("CARGO_BUILD_BUILD_DIR", copy.join("target"));
    // These are meant for the program, not for wasm.
    for name in ["CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_TARGET", "RUSTC_WORKSPACE_WRAPPER"] {
        task.env_remove(name);
    }
    match task.status()? {
        status if status.success() => Ok(copy.join("dist")),
        status => Err(io::Error::other(format!("`cargo xtask site` failed ({status})"))),
    }
}

fn files_in(folder: &Path, left_out: &[&str]) -> io::Result<Vec<PathBuf>> {
    let all = WalkDir::new(folder).follow_links(true).sort_by_file_name().min_depth(1).into_iter();
    let wanted = all.filter_entry(|entry| !left_out.iter().any(|name| entry.file_name() == *name));
    let files = wanted.filter(|entry| !entry.as_ref().is_ok_and(|it| it.file_type().is_dir()));
    files.map(|entry| Ok(entry?.into_path())).collect()
}
