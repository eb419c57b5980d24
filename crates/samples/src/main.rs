//! Writes samples and benchmark inputs to disk.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use hexcavate_samples::{many_files, ta};

const USAGE: &str = "\
usage: hexcavate-samples big-archive FILE   a 200 MB archive of 5,000 files
       hexcavate-samples many-files DIR     a folder of 20,000 small files";

fn main() -> Result<()> {
    let mut args = std::env::args_os().skip(1);
    let command = args.next().context(USAGE)?;
    let path = PathBuf::from(args.next().context(USAGE)?);
    match command.to_str() {
        Some("big-archive") => fs::write(&path, ta::big_archive()),
        Some("many-files") => many_files(&path, 20_000),
        _ => bail!(USAGE),
    }
    .with_context(|| format!("cannot write {}", path.display()))
}
