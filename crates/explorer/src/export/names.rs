//! Names for exported files, which must not meet even where case is ignored.

use std::collections::HashMap;

use hexcavate_core::{Format, Result};
use hexcavate_vfs::{Entry, stem};

use super::is_exportable;
use crate::Explorer;

const LONGEST: usize = 60;

/// The names given out in one folder, each with the number of its last copy.
#[derive(Default)]
pub(super) struct Names(HashMap<String, u32>);

impl Names {
    /// Makes a name from inside a file fit to be a file's, less its suffix.
    pub(super) fn take(&mut self, wanted: &str) -> String {
        // No name keeps a tilde of its own, so none can pass for a copy.
        let is_refused = |c: char| c.is_control() || "/\\<>:\"|?*~".contains(c);
        let name: String = wanted.replace(is_refused, "_").chars().take(LONGEST).collect();
        let name = if name.is_empty() || name.starts_with('.') { format!("_{name}") } else { name };
        match self.0.entry(name.to_lowercase()).and_modify(|copy| *copy += 1).or_insert(1) {
            1 => name,
            copy => format!("{name}~{copy}"),
        }
    }
}

impl Explorer {
    /// A file's name without its suffix, unless that may be all that tells it from a neighbour's.
    pub(super) async fn stem_for(&self, path: &str, entry: &Entry) -> Result<String> {
        let Some(folder) = self.surroundings(path).await?.into_iter().next() else {
            let name = entry.mount().trim_end_matches(['/', '\\', '.']).rsplit(['/', '\\']).next();
            return Ok(Names::default().take(name.filter(|it| !it.is_empty()).unwrap_or("stage")));
        };
        let (name, own) = (entry.name(), stem(entry.name()));
        let is_model_or_picture = |name: &str| is_exportable(Format::from_name(name));
        let listing = folder.list().await?;
        let mut others = listing.namesakes(name).iter().map(Entry::name).filter(|&it| it != name);
        let is_shared = others.any(|other| is_model_or_picture(other) || other == stem(other));
        Ok(if is_shared || !is_model_or_picture(name) { name } else { own }.to_owned())
    }
}
