//! Unpacks files.

use std::path::Path;

use hexcavate_explorer::Descend;
use hexcavate_explorer::vfs::join;

use crate::failure::Result;
use crate::output::Folder;
use crate::source::{Faults, Source};
use crate::terminal::{self, printable};

pub async fn run(source: &Source<'_>, output: &Path, force: bool) -> Result<()> {
    let faults = Faults::default();
    let contents = source.contents(Descend::Folders, &faults).await?;
    let folder = Folder::create(output, force)?;
    let (mut jobs, mut total) = (Vec::new(), 0);
    if contents.is_none() {
        jobs.push((String::new(), folder.target(source.entry.name())?));
        total = source.entry.known_size().unwrap_or(0);
    }
    // Names are given out in order, so that a second run gives the same.
    for found in contents.into_iter().flatten() {
        if found.entry.is_folder() {
            faults.note(folder.make_folder(&found.path));
        } else if let Some(target) = faults.note(folder.target(&found.path)) {
            total += found.entry.known_size().unwrap_or(0);
            jobs.push((found.path, target));
        }
    }
    let progress = terminal::progress(Some(total));
    source.share(&jobs, (&faults, &progress), async |source, (path, target)| {
        progress.set_message(printable(path));
        let contents = source.explorer.find(&join(&source.path, path)).await?.contents().await?;
        target.write_blocks(contents.blocks().inspect(|block| {
            progress.inc(block.as_ref().map_or(0, |block| block.len() as u64));
        }))
    });
    faults.verdict()
}
