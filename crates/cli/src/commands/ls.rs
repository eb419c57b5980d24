use std::io::Write;

use hexcavate_document::{Descend, Walk};
use hexcavate_vfs::Entry;
use serde::Serialize;

use crate::failure::Result;
use crate::source::Faults;
use crate::terminal::{self, printable};

#[derive(Serialize)]
struct Row {
    path: String,
    kind: &'static str,
    size: u64,
    /// The archive that a game folder takes the file from.
    #[serde(skip_serializing_if = "Option::is_none")]
    archive: Option<String>,
}

impl Row {
    async fn new(path: String, entry: &Entry, top: &Entry) -> Result<Self> {
        let kind = if entry.is_folder() { "dir" } else { "file" };
        let archive =
            entry.archive().filter(|&archive| !entry.is_folder() && archive != top.stored_path());
        Ok(Self { path, kind, size: entry.size().await?, archive: archive.map(str::to_owned) })
    }
}

pub async fn run(top: &Entry, recursive: bool, json: bool, out: &mut dyn Write) -> Result<()> {
    let mut rows = Vec::new();
    let faults = Faults::default();
    if top.is_folder() || top.open().await?.format.is_archive() {
        top.list().await?;
        let mut walk = Walk::inside(top, if recursive { Descend::Folders } else { Descend::Never });
        while let Some(found) = walk.next().await {
            let row = async {
                let found = found?;
                Row::new(found.path, &found.entry, top).await
            };
            rows.extend(faults.note(row.await));
        }
        terminal::warn_all(&walk.warnings);
    } else {
        rows.push(Row::new(top.name().to_owned(), top, top).await?);
    }
    if json {
        writeln!(out, "{}", terminal::json(&rows)?)?;
        return faults.verdict();
    }
    for Row { path, kind, size, archive } in rows {
        let origin =
            archive.map_or(String::new(), |archive| format!("  ({})", printable(&archive)));
        match kind {
            "dir" => writeln!(out, "{:>12}  {}/", "", printable(&path))?,
            _ => writeln!(out, "{size:>12}  {}{origin}", printable(&path))?,
        }
    }
    faults.verdict()
}
