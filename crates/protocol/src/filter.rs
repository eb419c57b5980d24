//! A jq filter over all the sources, a few files at a time.

use hexcavate_core::Result;
use hexcavate_engine::query::{Files, Filter};

use crate::Memory;
use crate::messages::Filtered;

const FILES_A_STEP: usize = 32;
/// A filter can give results for ever.
const MOST_RESULTS: usize = 1000;
const LONGEST_RESULT: usize = 500;

struct Running {
    text: String,
    filter: Filter,
    files: Files,
}

pub(crate) async fn step(memory: &Memory, text: String) -> Result<Filtered> {
    let known = memory
        .filter
        .take()
        .and_then(|it| it.downcast::<Running>().ok())
        .filter(|it| it.text == text);
    let (explorer, mut step) = (&memory.explorer, Filtered::default());
    let mut running = match known {
        Some(running) => running,
        None => Box::new(Running {
            filter: Filter::new(&text)?,
            files: Files::of(explorer.tree.root()),
            text,
        }),
    };
    while step.files < FILES_A_STEP && step.found.len() < MOST_RESULTS {
        let (path, entry) = match running.files.next().await {
            Some(Ok(found)) => found,
            Some(Err(error)) => {
                step.failures.push(error.to_string());
                continue;
            }
            None => return Ok(Filtered { is_done: true, ..step }),
        };
        let (subject, way) = (
            explorer.subject(&running.filter, path, entry.clone()).await,
            explorer.tree.path_to(&entry).await,
        );
        let unread = subject.error.clone();
        let outcome = running.filter.run(subject, &mut |json| {
            step.found.push((way.clone(), json.chars().take(LONGEST_RESULT).collect()));
            step.found.len() < MOST_RESULTS
        });
        step.failures.extend(unread.or(outcome.err()).map(|it| it.to_string()));
        step.files += 1;
    }
    memory.filter.replace(Some(running));
    Ok(step)
}
