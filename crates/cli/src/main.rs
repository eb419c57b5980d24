//! The `hexcavate` program: the explorer's engine, for scripts.

mod args;
mod commands;
mod failure;
mod field_path;
mod options;
mod output;
mod save;
mod serve;
mod source;
mod template;
mod terminal;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use failure::Failure;

fn main() -> ExitCode {
    let args = args::Args::parse();
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let outcome = pollster::block_on(commands::run(args, &mut out));
    let flushed = out.flush().map_err(Failure::Output);
    outcome.and(flushed).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
