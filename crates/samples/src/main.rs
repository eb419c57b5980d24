//! Writes samples and benchmark inputs to disk.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use hexcavate_samples::{many_files, ta, write_site};

const USAGE: &str = "\
usage: hexcavate-samples site [DIR]         the site's samples; DIR is optional under trunk
       hexcavate-samples big-archive FILE   a 200 MB archive of 5,000 files
       hexcavate-samples many-files DIR     a folder of 20,000 small files";

fn main() -> Result<()> {
    let mut args = env::args_os().skip(1);
    let command = args.next().context(USAGE)?;
    // Trunk runs its hooks with no shell, so nothing else can expand the variable.
    let staging = env::var_os("TRUNK_STAGING_DIR")
        .filter(|_| command == "site")
        .map(|folder| Path::new(&folder).join("samples"));
    let path = args.next().map(PathBuf::from).or(staging).context(USAGE)?;
    match command.to_str() {
        Some("site") => write_site(&path),
        Some("big-archive") => fs::write(&path, ta::big_archive()),
        Some("many-files") => many_files(&path, 20_000),
        _ => bail!(USAGE),
    }
    .with_context(|| format!("cannot write {}", path.display()))
}
