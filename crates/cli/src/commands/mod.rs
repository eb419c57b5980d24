mod check;
mod dissect;
mod export;
mod extract;
mod info;
mod ls;
mod render;

use std::fs::File;
use std::io::Write;
use std::path::Path;

use hexcavate_core::ErrorKind;
use hexcavate_explorer::Explorer;
use hexcavate_explorer::vfs::disk;

use crate::args::{Args, Command};
use crate::failure::{Failure, Result};
use crate::terminal;

pub async fn run(args: Args, out: &mut dyn Write) -> Result<()> {
    let (source, path) = disk::locate(args.command.path())?;
    let mut mounts = vec![source];
    for overlay in &args.mount {
        mounts.push(disk::mount(overlay)?);
    }
    let explorer = Explorer::mount(mounts).await?;
    let found = explorer.find(&path).await;
    if found.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        // The file may be in an archive that was skipped.
        terminal::warn_all(&explorer.find("").await?.list().await?.warnings);
    }
    let entry = found?;
    match args.command {
        Command::Ls { recursive, .. } => ls::run(&entry, recursive, args.json, out).await,
        Command::Cat { layer, decompress, .. } => {
            let bytes = match layer {
                Some(layer) => explorer.layer(&path, &layer).await?.bytes,
                None if decompress => entry.open().await?.contents,
                None => entry.contents().await?,
            };
            bytes.blocks().try_for_each(|block| Ok(out.write_all(&block?)?))
        }
        Command::Info { view, .. } => info::run(
            &explorer.info(&path, &view.options.into_iter().collect()).await?,
            args.json,
            out,
        ),
        Command::Dissect { layer, .. } => {
            dissect::run(&entry, &explorer.layer(&path, &layer).await?, args.json, out)
        }
        Command::Check { .. } => check::run(&explorer, &path, args.json, out).await,
        Command::Extract { output, force, .. } => extract::run(&entry, &output, force).await,
        Command::Export(args) => export::run(&explorer, &path, args).await,
        Command::Render(args) => render::run(&explorer, &path, *args).await,
    }
}

/// Writes beside `path` and then renames, so that a failure leaves nothing behind.
fn write_whole(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut partial = tempfile::Builder::new()
        .make_in(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))
        .map_err(|error| Failure::writing(path, &error))?;
    write(partial.as_file_mut())?;
    partial.persist(path).map(drop).map_err(|error| Failure::writing(path, &error.error))
}

fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_whole(path, |file| file.write_all(bytes).map_err(|error| Failure::writing(path, &error)))
}
