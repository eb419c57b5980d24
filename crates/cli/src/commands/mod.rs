mod check;
mod dissect;
mod export;
mod extract;
mod import;
mod info;
mod ls;
mod pack;
mod render;
mod set;
mod table;

use std::io::Write;

use clap::CommandFactory;

use crate::args::{Args, Command, FileCommand};
use crate::failure::{Failure, Result};
use crate::serve;
use crate::source::{Named, Source};

pub async fn run(args: Args, out: &mut dyn Write) -> Result<()> {
    match args.command {
        Command::OnFile(command) => {
            let named = Named { path: command.path().clone(), overlays: args.mount };
            run_on(&named.open().await?, command, args.json, out).await
        }
        Command::Import(import) => import::run(&import, args.mount, args.json, out).await,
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
        FileCommand::Info { view, .. } => {
            info::run(&explorer.info(path, &view.options()).await?, json, out)
        }
        FileCommand::Dissect { layer, csv: Some(list), .. } => {
            table::run(entry, &explorer.layer(path, &layer).await?, &list, out)
        }
        FileCommand::Dissect { layer, .. } => {
            dissect::run(entry, &explorer.layer(path, &layer).await?, json, out)
        }
        FileCommand::Check { .. } => check::run(explorer, path, json, out).await,
        FileCommand::Extract { output, force, recursive, .. } => {
            extract::run(source, &output, force, recursive).await
        }
        FileCommand::Pack(args) => pack::run(source, &args, json, out).await,
        FileCommand::Set { values, save, .. } => set::run(source, &values, &save, json, out).await,
        FileCommand::Export(args) => export::run(source, &args).await,
        FileCommand::Render(args) => render::run(explorer, path, *args).await,
    }
}
