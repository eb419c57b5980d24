//! What the user should know about a file.

use hexcavate_core::{Error, Warning};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Notice {
    pub level: Severity,
    pub text: String,
    /// The byte that it is about, in the decoded layer.
    pub offset: Option<u64>,
    /// Whether a file was left out. A view can do without it, but an export is then incomplete.
    #[serde(skip)]
    pub is_omission: bool,
    /// For one that `check` reports: its kind, and the names that it is about.
    #[serde(skip)]
    pub problem: Option<(&'static str, Vec<String>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// Its fields are keys of `check --json`, which scripts rely on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub kind: &'static str,
    pub message: String,
    /// The textures, pieces or models that it is about.
    pub names: Vec<String>,
    pub offset: Option<u64>,
}

impl Notice {
    pub fn warning(text: impl ToString) -> Self {
        let (offset, is_omission, problem) = Default::default();
        Self { level: Severity::Warning, text: text.to_string(), offset, is_omission, problem }
    }

    pub fn note(text: impl ToString) -> Self {
        Self { level: Severity::Note, ..Self::warning(text) }
    }

    pub fn skipped(cause: impl ToString) -> Self {
        Self::warning(format!("skipped {}", cause.to_string()))
    }

    pub fn omission(error: &Error) -> Self {
        Self { is_omission: true, ..Self::warning(error) }
    }

    /// `is_here` says whether the error's offset counts in the bytes that are shown.
    pub fn failure(error: &Error, is_here: bool) -> Self {
        let offset = error.offset().filter(|_| is_here);
        Self { level: Severity::Error, offset, ..Self::warning(error) }
    }

    pub fn into_problem(self) -> Option<Problem> {
        let (kind, names) = self.problem?;
        Some(Problem { kind, message: self.text, names, offset: self.offset })
    }
}

impl From<&Warning> for Notice {
    fn from(warning: &Warning) -> Self {
        let problem = Some(("irregular", Vec::new()));
        Self { offset: Some(warning.offset), problem, ..Self::warning(warning) }
    }
}
