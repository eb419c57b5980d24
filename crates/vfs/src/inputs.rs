//! The files on disk that this process has opened, so that none of them is written over.
//!
//! They are known by the system's own identity, which is the same through links and in any case.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use file_id::{FileId, get_file_id};

/// One for all threads, since each mounts a tree of its own.
static OPENED: LazyLock<Mutex<HashSet<FileId>>> = LazyLock::new(Mutex::default);

fn opened() -> MutexGuard<'static, HashSet<FileId>> {
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn add(path: &Path) {
    let id = get_file_id(path);
    opened().extend(id);
}

pub fn contains(path: &Path) -> bool {
    get_file_id(path).is_ok_and(|id| opened().contains(&id))
}

/// Starts again. The trees that were mounted so far must not be used any more.
pub fn clear() {
    opened().clear();
}
