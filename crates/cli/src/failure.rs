use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::terminal;

pub type Result<T> = std::result::Result<T, Failure>;

/// Why a command ends early, which decides its exit code.
pub enum Failure {
    /// A bad or missing file.
    File(String),
    /// The faults were reported as they were met.
    Reported,
    Usage(String),
    /// Standard output could not be written.
    Output(io::Error),
}

impl Failure {
    pub fn at(path: &Path, error: &dyn std::fmt::Display) -> Self {
        Self::File(format!("{}: {error}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            // The reader has all that it wanted, as `head` does.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => (None, 0),
            Self::Output(error) => (Some(format!("standard output: {error}")), 1),
            Self::File(message) => (Some(message), 1),
            Self::Reported => (None, 1),
            Self::Usage(message) => (Some(message), 2),
        };
        if let Some(message) = message {
            terminal::tell("error", &message);
        }
        ExitCode::from(code)
    }
}

impl From<hexcavate_core::Error> for Failure {
    fn from(error: hexcavate_core::Error) -> Self {
        Self::File(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::Output(error.into())
    }
}
