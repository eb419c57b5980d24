//! The particle emitters that a level runs. Their code is fetched only if their file is there.

use hexcavate_document::{Purpose, Sources};

use crate::Loaded;

/// An export would have them as loose quads.
pub fn shows_effects(purpose: &Purpose) -> bool {
    !matches!(purpose, Purpose::Export | Purpose::Download)
}

/// Those of the file at `path` that have these ids.
pub async fn read_effects(
    sources: &Sources,
    path: &str,
    ids: &[u16],
    warnings: &mut Vec<String>,
) -> Vec<Loaded> {
    let Ok(entry) = sources.find(path).await else { return Vec::new() };
    let read = async {
        let file = entry.open().await?;
        let run = async { file.parse(|bytes| hexcavate_particles::running(bytes, path, ids)) };
        sources.in_family(hexcavate_particles::NAME, run).await?
    };
    let running = read.await.map_err(|error| warnings.push(error.to_string())).unwrap_or_default();
    running.into_iter().map(|(model, clip)| Loaded { model, clips: vec![clip] }).collect()
}
