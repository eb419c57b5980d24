//! Hexcavate's development tasks, run as `cargo xtask`. Each fetches the tools that it lacks.

mod bench;
mod shell;
mod site;
mod test;
mod tools;

use std::process::ExitCode;

use clap::Parser;

/// Hexcavate's development tasks. Each fetches the tools that it lacks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the explorer, serve it on loopback, and rebuild it when a file changes
    Serve {
        /// The port to listen on; 0 takes any free one
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Run the lints, type checks, Rust tests and browser tests
    Test {
        /// Run only these steps
        steps: Vec<test::Step>,
    },
    /// Build the static site in dist/ and the command line in target/release/
    Dist,
    /// Run the benchmarks
    Bench {
        /// Run only those whose name contains this
        filter: Option<String>,
    },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Serve { port } => site::serve(port),
        Task::Test { steps } => test::test(&steps),
        Task::Dist => site::build().and_then(|()| {
            shell::run(&mut shell::command("cargo build --release --package hexcavate"))
        }),
        Task::Bench { filter } => bench::bench(filter.as_deref().unwrap_or_default()),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
