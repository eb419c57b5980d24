//! Brings a file into another, or makes a new one of it.

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use hexcavate_core::FileSource;
use hexcavate_document::keys::TEXTURE;
use hexcavate_document::{Incoming, Purpose, Rewritten};
use hexcavate_engine::save::Saved;
use hexcavate_vfs::{inputs, join, parent};

use crate::args::ImportArgs;
use crate::failure::{Failure, Result};
use crate::source::Named;
use crate::{options, save, terminal};

pub async fn run(
    args: &ImportArgs,
    overlays: Vec<PathBuf>,
    json: bool,
    out: &mut dyn Write,
) -> Result<()> {
    inputs::add(&args.file);
    let contents = Rc::new(FileSource::open(&args.file)?);
    let incoming = Incoming { name: args.file.to_string_lossy().into_owned(), contents };
    let mut options = options::collect(&args.pairs);
    options.extend(args.name.clone().map(|name| (TEXTURE.name.to_owned(), name)));
    // A new file takes its palette from the game that the picture lies in.
    let named = Named { path: args.into.clone().unwrap_or(args.file.clone()), overlays };
    let source = named.open().await?;
    let explorer = &source.explorer;
    if args.into.is_none() {
        if args.save.only_changes {
            return Err(Failure::Usage("--only-changes needs --into".into()));
        }
        let path = join(parent(&source.path), &save::name(&args.save));
        let made =
            explorer.create(&incoming, &explorer.context(&path, &options, Purpose::Export)).await?;
        let saved = Saved { bytes: Rc::new(made.bytes), before: None, warnings: made.warnings };
        return save::write(&saved, &args.save, json, out);
    }
    let cx = explorer.context(&source.path, &options, Purpose::Export);
    let Rewritten { bytes, elsewhere, summary, warnings, .. } =
        explorer.import(&incoming, &cx).await?;
    terminal::warn_all(&warnings);
    let file = match elsewhere {
        Some(file) => file,
        None => source.entry.open().await?,
    };
    explorer.lay_over(&file, bytes);
    save::outermost(explorer, &file.entry, &args.save, json, out).await?;
    if !json {
        writeln!(out, "{}", terminal::printable(&summary))?;
    }
    Ok(())
}
