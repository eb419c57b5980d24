use std::io::Write;

use hexcavate_document::outline::counted;
use hexcavate_document::write::listed;
use hexcavate_engine::diff::{Change, Diff, Difference, spelt};

use crate::failure::{Failure, Result};
use crate::source::{Faults, Named};
use crate::terminal::{self, printable};

pub async fn run(named: &[Named], json: bool, out: &mut dyn Write) -> Result<()> {
    let sources = [named[0].open().await?, named[1].open().await?];
    let mut diff = Diff::new(
        sources.each_ref().map(|it| &it.explorer),
        sources.each_ref().map(|it| it.entry.clone()),
        false,
    );
    let (faults, mut count, mut files) = (Faults::default(), 0, 0);
    while let Some(found) = diff.next().await {
        let found = faults.note(found.map_err(Failure::from)).unwrap_or_default();
        (count, files) = (count + found.len(), files + usize::from(!found.is_empty()));
        for difference in &found {
            let line =
                if json { terminal::json(difference)? } else { printable(&line(difference)) };
            writeln!(out, "{line}")?;
        }
    }
    terminal::warn_all(&diff.warnings);
    if !diff.stored_otherwise.is_empty() {
        terminal::tell(
            "note",
            &format!(
                "these differ only in how they are stored, or in what is not drawn: {}",
                listed(&diff.stored_otherwise)
            ),
        );
    }
    if !json && files > 1 {
        terminal::tell("note", &format!("{} in {files} files", counted(count, "difference")));
    }
    faults.verdict()
}

fn line(Difference { path, change, field, before, after, .. }: &Difference) -> String {
    let place = Vec::from_iter(
        [path.as_str(), field.as_deref().unwrap_or("")].into_iter().filter(|it| !it.is_empty()),
    )
    .join(": ");
    let [before, after] = [before, after].map(spelt);
    match change {
        Change::Added if field.is_none() => format!("+ {place}"),
        Change::Removed if field.is_none() => format!("- {place}"),
        Change::Added => format!("+ {place}: {after}"),
        Change::Removed => format!("- {place}: {before}"),
        Change::Changed => format!("~ {place}: {before} → {after}"),
    }
}
