//! Edits fields by their paths.

use std::io::Write;

use hexcavate_core::kaitai::Template;
use hexcavate_core::{Dissection, Field};
use hexcavate_engine::edit::{self, Slot};
use hexcavate_vfs::File;

use crate::args::SaveArgs;
use crate::failure::{Failure, Result};
use crate::field_path::{self, Miss};
use crate::source::Source;
use crate::{save, terminal};

pub async fn run(
    source: &Source<'_>,
    values: &[(String, String)],
    template: Option<&Template>,
    args: &SaveArgs,
    json: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let entry = &source.entry;
    let dissect = |file: &File| {
        template
            .map_or_else(|| file.layers().swap_remove(0), |it| it.layer(file.contents.clone()))
            .dissect()
    };
    let fault = async || Ok::<_, Failure>(dissect(&entry.open().await?).fault().cloned());
    let was_sound = fault().await?.is_none();
    for (path, text) in values {
        let file = entry.open().await?;
        let field = find(&dissect(&file), path)?;
        let edited = edit::with_value(&file, &field, text);
        let edited = edited.map_err(|error| {
            Failure::File(format!("{}: {path}: {}", entry.full_path(), error.cause()))
        })?;
        terminal::warn_all(&edited.warnings);
        source.explorer.lay_over(&file, edited.bytes);
    }
    if let Some(fault) = fault().await?.filter(|_| was_sound) {
        return Err(Failure::File(format!(
            "{}; those values spoil the file, so nothing is saved",
            entry.blame(fault)
        )));
    }
    save::outermost(&source.explorer, entry, args, json, out).await
}

fn find(dissection: &Dissection, path: &str) -> Result<Slot> {
    let any = |_: &Dissection, _: &Field| true;
    let missing = |miss: Miss| {
        Failure::Usage(format!(
            "{path} is no field with a value; the fields {}",
            miss.choices(dissection, any)
        ))
    };
    let parent = field_path::find(dissection, path, any).map_err(missing)?;
    // A setting stands for its value.
    let value = field_path::find(dissection, &format!("{path}/value"), any).ok().flatten();
    let mut slots =
        [parent.clone(), value].into_iter().flatten().map(|it| Slot::of(dissection, it));
    slots.find(Slot::takes_a_value).ok_or_else(|| missing(Miss { parent: parent.map(Box::new) }))
}
