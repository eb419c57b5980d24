//! Builds the program with the site inside it, and packs a release archive.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{command, output, root, run};
use crate::{licences, site};

const PAPERS: [&str; 5] = ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", "docs"];
/// Each shell, and the name that it looks for.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "hexcavate.bash"),
    ("elvish", "hexcavate.elv"),
    ("fish", "hexcavate.fish"),
    ("powershell", "_hexcavate.ps1"),
    ("zsh", "_hexcavate"),
];

/// The name of the archive, less its suffix, and of the one folder in it.
pub fn release_name() -> Result<String> {
    let host = output(&mut command("rustc --print host-tuple")).context("cannot run rustc")?;
    Ok(format!("hexcavate-{}-{host}", env!("CARGO_PKG_VERSION")))
}

/// Gives the archive, which lies beside the program.
pub fn dist(target: &Path, is_optimised: bool) -> Result<PathBuf> {
    site::build()?;
    let mut cargo = command("cargo build --package hexcavate --target-dir");
    cargo.arg(target).args(is_optimised.then_some("--release"));
    run(cargo.env("HEXCAVATE_EMBED", root().join("dist")))?;
    pack(&target.join(if is_optimised { "release" } else { "debug" }))
}

fn pack(built: &Path) -> Result<PathBuf> {
    let (name, program) = (release_name()?, format!("hexcavate{EXE_SUFFIX}"));
    let folder = built.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    copy(&built.join(&program), &folder.join(&program))?;
    PAPERS.iter().try_for_each(|paper| copy(&root().join(paper), &folder.join(paper)))?;
    licences::write(&[licences::PROGRAM, licences::SITE], &folder)?;
    fs::create_dir(folder.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        let script = fs::File::create(folder.join("completions").join(file))?;
        run(Command::new(built.join(&program)).args(["completions", shell]).stdout(script))?;
    }
    let archive = format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" });
    // The suffix chooses the format.
    run(command("tar -a -c -f").args([&archive, &name]).current_dir(built))?;
    fs::remove_dir_all(folder)?;
    Ok(built.join(archive))
}

/// A file, or a folder with all that it holds.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))
        });
    }
    to.parent().map(fs::create_dir_all).transpose()?;
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {}", from.display()))
}
