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
    #[cfg(target_os = "linux")]
    if matches!(args.command, args::Command::OnFile(args::FileCommand::Render(_))) {
        quieten_wayland();
    }
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let outcome = pollster::block_on(commands::run(args, &mut out));
    let flushed = out.flush().map_err(Failure::Output);
    outcome.and(flushed).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Mesa's Vulkan layer looks for Wayland, which prints errors where no desktop has set its folder.
/// Safe code cannot set a variable in its own process, so this starts the program again with it.
#[cfg(target_os = "linux")]
fn quieten_wayland() {
    use std::os::unix::process::CommandExt;
    use std::{env, process};

    const FOLDER: &str = "XDG_RUNTIME_DIR";
    if env::var_os(FOLDER).is_none()
        && let Ok(program) = env::current_exe()
    {
        // It returns only if it fails, and then the lines are the lesser harm.
        _ = process::Command::new(program)
            .args(env::args_os().skip(1))
            .env(FOLDER, "/dev/null")
            .exec();
    }
}
