//! The program, run as a script would run it.

mod cases;
mod contract;
mod discs;
mod exporting;
mod inputs;
mod j3d;
mod modding;
mod paths;
mod rendering;
mod scripts;
mod serving;
mod studying;
mod table;
mod writing;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use hexcavate_samples::ta::{Hpi, Method, small_files};
use serde_json::Value;
use tempfile::TempDir;

/// `line` is split at spaces.
fn command(folder: impl AsRef<Path>, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hexcavate"));
    command.current_dir(folder).args(line.split_whitespace());
    command
}

#[track_caller]
fn run(folder: impl AsRef<Path>, line: &str, code: i32) -> Output {
    let output = command(folder, line).output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{line}: {}", text(&output.stderr));
    output
}

#[track_caller]
fn json(folder: impl AsRef<Path>, line: &str) -> Value {
    serde_json::from_slice(&run(folder, &format!("{line} --json"), 0).stdout).unwrap()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

fn small(name: &str) -> Vec<u8> {
    small_files().into_iter().find(|file| file.0 == name).unwrap().1
}

fn write(folder: impl AsRef<Path>, path: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.as_ref().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// Holds `game/`, with a loose model and an archive that has its textures and palette.
fn desk() -> TempDir {
    let desk = TempDir::new().unwrap();
    let archive = Hpi::new()
        .key(0xbf)
        .file("Textures/t.gaf", small("textures.gaf"), Method::Zlib)
        .file("palettes/palette.pal", small("palette.pal"), Method::Lz77)
        .file("inner.ufo", small("v1.ufo"), Method::Stored);
    write(&desk, "game/data.hpi", archive.to_bytes());
    write(&desk, "game/objects3d/m.3do", small("model.3do"));
    desk
}
