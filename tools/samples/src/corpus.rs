//! Finds the files that tests read in place, outside the repository.
//!
//! Where a collection is missing, each function says loudly that the calling test is skipped and
//! returns `None`. One that merely lacks `sub_path` still gives a path, so that a misspelt name
//! fails its test.

use std::io::Write;
use std::path::{Path, PathBuf};

/// `sub_path` in the corpus: under `HEXCAVATE_CORPUS`, else `../shared/corpus`.
pub fn corpus(sub_path: &str) -> Option<PathBuf> {
    find("HEXCAVATE_CORPUS", Some("../shared/corpus"), sub_path)
}

/// `sub_path` among the inputs that once went wrong: under `HEXCAVATE_CASES`, else `../shared/cases`.
pub fn case(sub_path: &str) -> Option<PathBuf> {
    find("HEXCAVATE_CASES", Some("../shared/cases"), sub_path)
}

/// `sub_path` in `HEXCAVATE_GAMES`, a folder that holds a folder for each real game.
pub fn games(sub_path: &str) -> Option<PathBuf> {
    find("HEXCAVATE_GAMES", None, sub_path)
}

/// `HEXCAVATE_KAITAI`, a checkout of `kaitai-io/kaitai_struct_tests`.
pub fn kaitai_suite() -> Option<PathBuf> {
    find("HEXCAVATE_KAITAI", None, "")
}

fn find(variable: &str, default: Option<&str>, sub_path: &str) -> Option<PathBuf> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2)?;
    let setting = std::env::var_os(variable).filter(|value| !value.is_empty());
    // Cargo runs tests from each crate's folder, so a relative setting counts from the workspace.
    let root = setting.or(default.map(Into::into)).map(|root| workspace.join(root));
    if let Some(root) = root.filter(|root| root.is_dir()) {
        return Some(root.join(sub_path));
    }
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    let line = format!("SKIPPED {test}: set {variable} to the folder of its files\n");
    // The test harness captures `eprintln!`, but not a direct write.
    let _ = std::io::stderr().write_all(line.as_bytes());
    None
}
