//! Runs programs in the workspace root, with the cached tools on their `PATH`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.ancestors().nth(2).expect("xtask is in tools/")
}

pub fn target_dir() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The folder in which `conda` or `cargo` installs.
pub fn cache(installer: &str) -> PathBuf {
    let setting = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let home = || env::home_dir().unwrap_or_else(|| root().join("target")).join(".cache");
    setting.filter(|path| path.is_absolute()).unwrap_or_else(home).join("hexcavate").join(installer)
}

fn search_path() -> OsString {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let conda_bin = cache("conda").join(if cfg!(windows) { "Library/bin" } else { "bin" });
    let cached = [conda_bin, cache("cargo").join("bin")];
    env::join_paths(cached.into_iter().chain(env::split_paths(&inherited))).unwrap_or(inherited)
}

/// A program and its arguments, split at spaces. Add paths with [`Command::arg`].
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = match words.next().unwrap_or_default() {
        "npm" if cfg!(windows) => Command::new("npm.cmd"),
        program => Command::new(program),
    };
    command.args(words).current_dir(root()).env("PATH", search_path());
    command
}

/// Shows the command, runs it, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// What the command prints, or `None` if it is missing or fails.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.stderr(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
