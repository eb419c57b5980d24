//! Brings a file into another, or makes a new one of it.

use std::io::Write;
use std::path::{Path, PathBuf};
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
    let own = args.file.clone();
    let beside = Box::new(move |name: &str| file_beside(&own, name));
    let incoming = Incoming { beside, ..Incoming::new(&args.file.to_string_lossy(), contents) };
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
        save::write(&saved, &args.save, json, out)?;
        return report(&made.summary, &[], json, out);
    }
    let cx = explorer.context(&source.path, &options, Purpose::Export);
    let Rewritten { bytes, elsewhere, beside, needs_review, summary, warnings, .. } =
        explorer.import(&incoming, &cx).await?;
    terminal::warn_all(&warnings);
    let file = match elsewhere {
        Some(file) => file,
        None => source.entry.open().await?,
    };
    let is_reviewed = needs_review && beside.is_empty();
    let rows =
        if is_reviewed { explorer.review(&file, &bytes, &cx).await?.rows } else { Vec::new() };
    if !beside.is_empty() && file.entry.archive().is_none() {
        let cause =
            "--into: this is in no archive, which could hold the further file; make that by itself";
        return Err(Failure::Usage(cause.into()));
    }
    explorer.lay_over(&file, bytes);
    for (path, bytes) in beside {
        let spot = explorer.spot(explorer.tree.root().clone(), &path, true).await?;
        explorer.tree.changes().set(
            spot.source,
            &spot.key,
            Some(spot.holding(Some(Rc::new(bytes)))),
        );
    }
    save::outermost(explorer, &file.entry, &args.save, json, out).await?;
    report(&summary, &rows, json, out)
}

/// What a script includes, in any case. It can reach no further than the folder above its own.
fn file_beside(file: &Path, name: &str) -> Option<Rc<dyn hexcavate_core::Source>> {
    let own = std::path::absolute(file).ok()?.parent()?.to_owned();
    let (mut path, name) = match name.strip_prefix("../") {
        Some(rest) => (own.parent()?.to_owned(), rest),
        None => (own, name),
    };
    for step in name.split('/').filter(|step| !matches!(*step, "" | ".")) {
        let names = std::fs::read_dir(&path).ok()?.flatten().map(|it| it.file_name());
        path.push(names.filter(|it| it.eq_ignore_ascii_case(step)).min_by_key(|it| it != step)?);
    }
    inputs::add(&path);
    Some(Rc::new(path.is_file().then(|| FileSource::open(&path).ok())??))
}

fn report(summary: &str, rows: &[[String; 3]], json: bool, out: &mut dyn Write) -> Result<()> {
    if json {
        return Ok(());
    }
    writeln!(out, "{}", terminal::printable(summary))?;
    let heading = ["", "Before", "After"].map(String::from);
    let width = rows
        .iter()
        .flat_map(|row| &row[1..])
        .map(|it| it.chars().count())
        .max()
        .unwrap_or(0)
        .max(6);
    for [label, before, after] in rows.first().map(|_| &heading).into_iter().chain(rows) {
        writeln!(out, "  {label:10} {before:>width$}  {after:>width$}")?;
    }
    Ok(())
}
