mod check;
mod diff;
mod dissect;
mod export;
mod extract;
mod import;
mod info;
mod ls;
mod pack;
mod query;
mod render;
mod set;
mod table;
mod trace;

use std::io::Write;

use clap::CommandFactory;

use crate::args::{Args, Command, FileCommand};
use crate::failure::{Failure, Result};
use crate::source::{Named, Source};
use crate::{serve, template};

pub async fn run(args: Args, out: &mut dyn Write) -> Result<()> {
    let named = |paths: Vec<_>| {
        Vec::from_iter(paths.into_iter().map(|path| Named { path, overlays: args.mount.clone() }))
    };
    match args.command {
        Command::OnFile(command) => {
            let named = Named { path: command.path().clone(), overlays: args.mount };
            run_on(&named.open().await?, command, args.json, out).await
        }
        Command::Import(import) => import::run(&import, args.mount, args.json, out).await,
        Command::Info { paths, view } => {
            info::run(&named(paths), &view.options(), args.json, out).await
        }
        Command::Diff { before, after } => {
            diff::run(&named(vec![before, after]), args.json, out).await
        }
        Command::Query { filter, paths } => query::run(&filter, &named(paths), out).await,
        Command::Serve(_) if !args.mount.is_empty() => {
            Err(Failure::Usage("serve takes no --mount; use the page's \"Add source\"".into()))
        }
        Command::Serve(args) => serve::run(&args, out),
        Command::Completions { shell } => {
            // The generator would panic if the reader left early.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "hexcavate", &mut script);
            Ok(out.write_all(&script)?)
        }
    }
}

async fn run_on(
    source: &Source<'_>,
    command: FileCommand,
    json: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let Source { explorer, path, entry, .. } = source;
    match command {
        FileCommand::Ls { recursive, .. } => ls::run(entry, recursive, json, out).await,
        FileCommand::Cat { layer, decompress, .. } => {
            let bytes = match layer {
                Some(layer) => explorer.layer(path, &layer).await?.bytes,
                None if decompress => entry.open().await?.contents,
                None => entry.contents().await?,
            };
            bytes.blocks().try_for_each(|block| Ok(out.write_all(&block?)?))
        }
        FileCommand::Dissect(args) => {
            let mut layer = explorer.layer(path, &args.layer).await?;
            if let Some(file) = &args.template {
                layer = template::load(file)?.layer(layer.bytes);
            }
            match &args.csv {
                Some(list) => table::run(entry, &layer, list, out),
                None => dissect::run(entry, &layer, &args, json, out),
            }
        }
        FileCommand::Trace(args) => trace::run(explorer, path, &args, json, out).await,
        FileCommand::Check { .. } => check::run(explorer, path, json, out).await,
        FileCommand::Extract { output, force, recursive, .. } => {
            extract::run(source, &output, force, recursive).await
        }
        FileCommand::Pack(args) => pack::run(source, &args, json, out).await,
        FileCommand::Set { values, template, save, .. } => {
            let template = template.as_deref().map(template::load).transpose()?;
            set::run(source, &values, template.as_ref(), &save, json, out).await
        }
        FileCommand::Export(args) => export::run(source, &args).await,
        FileCommand::Render(args) => render::run(explorer, path, *args).await,
    }
}
