use std::io::Write;

use hexcavate_engine::query::{Files, Filter};

use crate::failure::{Failure, Result};
use crate::source::{Faults, Named};
use crate::terminal;

pub async fn run(filter: &str, all: &[Named], out: &mut dyn Write) -> Result<()> {
    let filter = Filter::new(filter).map_err(|error| Failure::Usage(error.to_string()))?;
    let faults = Faults::default();
    for named in all {
        let Some(source) = faults.note(named.open().await) else { continue };
        let mut files = Files::of(&source.entry);
        while let Some(found) = files.next().await {
            let Some((mut path, entry)) = faults.note(found.map_err(Failure::from)) else {
                continue;
            };
            // Two of them may hold the same path.
            if all.len() > 1 {
                let is_named = entry.full_path() == source.entry.full_path();
                path = hexcavate_vfs::join(
                    &named.path.to_string_lossy(),
                    if is_named { "" } else { &path },
                );
            }
            let (subject, mut written) =
                (source.explorer.subject(&filter, path, entry).await, Ok(()));
            terminal::warn_all(&subject.error);
            let outcome = filter.run(subject, &mut |json| {
                written = writeln!(out, "{}", terminal::safe_json(json));
                written.is_ok()
            });
            written?;
            faults.note(outcome.map_err(Failure::from));
        }
        terminal::warn_all(files.warnings());
    }
    faults.verdict()
}
