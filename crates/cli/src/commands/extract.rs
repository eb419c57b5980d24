//! Unpacks files. Nothing lands outside the output folder, and no file is left half written.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use hexcavate_explorer::vfs::Entry;
use hexcavate_explorer::{Descend, Walk};
use indicatif::ProgressBar;

use crate::failure::{Failure, Result};
use crate::terminal::{self, printable};

pub async fn run(top: &Entry, output: &Path, force: bool) -> Result<()> {
    let mut failed = false;
    let mut items = Vec::new();
    if top.is_folder() || top.open().await?.format.is_archive() {
        top.list().await?;
        let mut walk = Walk::inside(top, Descend::Folders);
        while let Some(found) = walk.next().await {
            match found {
                Ok(found) => items.push((found.path, found.entry)),
                Err(error) => {
                    terminal::tell("error", &error);
                    failed = true;
                }
            }
        }
        terminal::warn_all(&walk.warnings);
    } else {
        items.push((top.name().to_owned(), top.clone()));
    }

    fs::create_dir_all(output).map_err(|error| Failure::writing(output, &error))?;
    let total = items.iter().filter_map(|(_, entry)| entry.known_size()).sum();
    let progress = terminal::progress(Some(total));
    let mut folders = HashMap::from([("", output.to_owned())]);
    let mut taken = HashSet::new();
    for (path, entry) in &items {
        let parent = path.rsplit_once('/').map_or("", |(parent, _)| parent);
        // Whatever lies in a folder that could not be made has been reported with it.
        let Some(folder) = folders.get(parent) else { continue };
        let target = free_name(folder, &portable(entry.name()), &mut taken);
        progress.set_message(printable(path));
        let outcome = match entry.is_folder() {
            true => make_folder(&target).map(|()| drop(folders.insert(path, target))),
            false => write_file(entry, &target, force, &progress).await,
        };
        if let Err(failure) = outcome {
            progress.suspend(|| failure.report());
            failed = true;
        }
    }
    progress.finish_and_clear();
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

/// Replaces what a file system would refuse or act on. The tree has dealt with slashes and dots.
fn portable(name: &str) -> String {
    let is_refused = |c: char| terminal::is_command(c) || (cfg!(windows) && "<>:\"|?*".contains(c));
    let name = name.replace(is_refused, "_");
    let stem = name.split('.').next().unwrap_or("").trim_end().to_ascii_uppercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    );
    if cfg!(windows) && (is_device || name.ends_with(['.', ' '])) {
        format!("_{name}_")
    } else {
        name
    }
}

/// Two names can be one once made portable, or where case is ignored. The later gains `~2`.
fn free_name(folder: &Path, name: &str, taken: &mut HashSet<String>) -> PathBuf {
    let (stem, suffix) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut path = folder.join(name);
    for copy in 2.. {
        let exact = path.to_string_lossy();
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        if taken.insert(if ignores_case { exact.to_lowercase() } else { exact.into_owned() }) {
            break;
        }
        path = folder.join(format!("{stem}~{copy}{suffix}"));
    }
    path
}

fn make_folder(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => Ok(()),
        // A link could lead out of the output folder.
        Ok(_) => Err(Failure::writing(path, &"a file or link is in the way of this folder")),
        Err(_) => fs::create_dir(path).map_err(|error| Failure::writing(path, &error)),
    }
}

async fn write_file(entry: &Entry, path: &Path, force: bool, progress: &ProgressBar) -> Result<()> {
    if !force && fs::symlink_metadata(path).is_ok() {
        return Err(Failure::writing(path, &"exists already; --force replaces it"));
    }
    let contents = entry.contents().await?;
    super::write_whole(path, |file| {
        contents.blocks().try_for_each(|block| {
            let block = block?;
            progress.inc(block.len() as u64);
            file.write_all(&block).map_err(|error| Failure::writing(path, &error))
        })
    })
}
