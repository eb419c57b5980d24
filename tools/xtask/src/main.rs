//! Hexcavate's development tasks, run as `cargo xtask`. Each fetches the tools that it lacks.

mod bench;
mod dist;
mod fuzz;
mod install;
mod licences;
mod order;
mod paths;
mod shell;
mod site;
mod split;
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
    /// Build the static site in dist/
    Site {
        /// It is only for `hexcavate serve`, so it need not be shrunk if Node is missing
        #[arg(long)]
        local: bool,
    },
    /// Take the pictures of the README and the first page, from the samples
    Pictures,
    /// Build the site, the command line with the site inside it, and a release archive
    Dist,
    /// Try the release archive and `cargo install --git`, outside the checkout
    TestInstall,
    /// Run the fuzzers, one on each core
    Fuzz {
        /// Run only those whose names contain one of these
        filters: Vec<String>,
        /// How long each runs
        #[arg(long, default_value_t = 300)]
        seconds: u32,
    },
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
        Task::Site { local } => site::build_or_skip_shrinking(local),
        Task::Pictures => site::take_pictures(),
        Task::Dist => dist::dist(&shell::target_dir(), true).map(|it| println!("{}", it.display())),
        Task::TestInstall => install::test_install(),
        Task::Fuzz { filters, seconds } => fuzz::fuzz(&filters, seconds),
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
