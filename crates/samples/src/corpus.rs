//! Finds the corpus of real files, which lives outside the repository.

use std::io::Write;
use std::path::{Path, PathBuf};

/// The path of `sub_path` in the corpus: under `HEXCAVATE_CORPUS`, else `../shared/corpus`.
///
/// Without a corpus, says loudly that the calling test is skipped and returns `None`. A corpus that
/// merely lacks `sub_path` still gives a path, so that a misspelt name fails its test.
pub fn corpus(sub_path: &str) -> Option<PathBuf> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2)?;
    let setting = std::env::var_os("HEXCAVATE_CORPUS").filter(|value| !value.is_empty());
    // Cargo runs tests from each crate's folder, so a relative setting counts from the workspace.
    let root = workspace.join(setting.unwrap_or_else(|| "../shared/corpus".into()));
    if root.is_dir() {
        return Some(root.join(sub_path));
    }
    let line = format!(
        "SKIPPED {}: no corpus at {} (set HEXCAVATE_CORPUS)\n",
        std::thread::current().name().unwrap_or("a test"),
        root.display(),
    );
    // The test harness captures `eprintln!`, but not a direct write.
    let _ = std::io::stderr().write_all(line.as_bytes());
    None
}
