//! Tries both ways of installing, outside the checkout and with a real browser.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use anyhow::{Context, Result};

use crate::dist::{copy, dist, release_name};
use crate::shell::{command, output, root, run, target_dir};
use crate::tools;

/// Optimising would take most of the time, and proves nothing about installing.
const QUICK_SITE: [(&str, &str); 3] = [
    ("CARGO_PROFILE_WEB_OPT_LEVEL", "1"),
    ("CARGO_PROFILE_WEB_LTO", "false"),
    ("CARGO_PROFILE_WEB_CODEGEN_UNITS", "16"),
];

pub fn test_install() -> Result<()> {
    tools::chromium()?;
    let (away, target) = (tempfile::tempdir()?, target_dir().join("install"));
    let (away, program) = (away.path(), format!("hexcavate{EXE_SUFFIX}"));
    let repository = away.join("repository");
    commit_checkout_to(&repository)?;

    let archive = dist(&target, false)?;
    run(command("tar -x -f").arg(archive).current_dir(away))?;
    shows_a_model(&away.join(release_name()?).join(&program))?;

    let address = format!("file:///{}", repository.to_string_lossy().trim_start_matches('/'));
    let mut install = command("cargo install hexcavate --features site --locked --debug --git");
    install.arg(address).arg("--root").arg(away).arg("--target-dir").arg(target);
    run(install.envs(QUICK_SITE).current_dir(away))?;
    shows_a_model(&away.join("bin").join(&program))
}

/// A repository of the files as they are now, committed or not.
fn commit_checkout_to(repository: &Path) -> Result<()> {
    let files = output(&mut command("git ls-files -z --cached --others --exclude-standard"));
    for file in files.context("this needs a git checkout")?.split('\0') {
        if root().join(file).is_file() {
            copy(&root().join(file), &repository.join(file))?;
        }
    }
    let commit =
        "git -c user.name=xtask -c user.email= -c commit.gpgsign=false commit -qm Checkout";
    ["git init -q", "git add --all", commit]
        .iter()
        .try_for_each(|line| run(command(line).current_dir(repository)))
}

fn shows_a_model(program: &Path) -> Result<()> {
    let mut test = command("npm exec --no -- playwright test serve.spec --output");
    test.arg(target_dir().join("install/results"));
    run(test.env("HEXCAVATE_CLI", program).env("HEXCAVATE_INSTALLED", "1"))
}
