//! Writes samples and benchmark inputs to disk.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result, bail};
use hexcavate_samples::{cd, disc, levels, many_files, ta, write_site};

const USAGE: &str = "\
usage: hexcavate-samples site DIR           the site's samples
       hexcavate-samples rvz FILE           the sample disc as RVZ
       hexcavate-samples cd FILE            the sample game on a CD: ISO, or BIN/CUE for a .cue
       hexcavate-samples kingdoms DIR       the sample game in Kingdoms' form
       hexcavate-samples levels DIR         a small level of each of four games
       hexcavate-samples big-archive FILE   a 200 MB archive of 5,000 files
       hexcavate-samples many-files DIR     a folder of 20,000 small files";

fn write_cd(path: &Path) -> io::Result<()> {
    let iso = ta::sample_cd();
    let suffix = path.extension().unwrap_or_default().to_ascii_lowercase();
    if suffix != "cue" && suffix != "bin" {
        return fs::write(path, iso);
    }
    let image = path.with_extension("bin");
    fs::write(&image, cd::bin(&iso))?;
    let sheet = cd::cue(&image.file_name().unwrap_or_default().to_string_lossy());
    fs::write(path.with_extension("cue"), sheet)
}

fn write_folder(path: &Path, files: Vec<(String, Vec<u8>)>) -> io::Result<()> {
    files.into_iter().try_for_each(|(name, bytes)| {
        let file = path.join(name);
        fs::create_dir_all(file.parent().unwrap_or(path))?;
        fs::write(file, bytes)
    })
}

fn main() -> Result<()> {
    let mut args = env::args_os().skip(1);
    let command = args.next().context(USAGE)?;
    let path = args.next().map(PathBuf::from).context(USAGE)?;
    match command.to_str() {
        Some("site") => write_site(&path),
        Some("rvz") => fs::write(&path, disc::sample_disc().rvz()),
        Some("cd") => write_cd(&path),
        Some("kingdoms") => write_folder(&path, ta::sample_kingdoms()),
        Some("levels") => write_folder(&path, levels::packed(levels::all())),
        Some("big-archive") => fs::write(&path, ta::big_archive()),
        Some("many-files") => many_files(&path, 20_000),
        _ => bail!(USAGE),
    }
    .with_context(|| format!("cannot write {}", path.display()))
}
