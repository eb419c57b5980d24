//! What a disc or a folder holds, file by file, and how much of each is explained.

use hexcavate_core::{Format, Result};
use hexcavate_document::{Descend, Walk};
use hexcavate_engine::{Explorer, check};

use crate::messages::{Explained, Survey};

/// Archives are not entered.
pub(super) async fn survey(explorer: &Explorer, path: &str) -> Result<Survey> {
    let mut walk = Walk::inside(&explorer.find(path).await?, Descend::Folders);
    let mut survey = Survey::default();
    while let Some(found) = walk.next().await {
        let sized = async {
            let found = found?;
            let size = if found.entry.is_folder() { None } else { Some(found.entry.size().await?) };
            Result::Ok(size.map(|size| (found.path, size)))
        };
        match sized.await {
            Ok(file) => survey.files.extend(file),
            Err(error) => survey.skipped.push(error.to_string()),
        }
    }
    Ok(survey)
}

/// An archive is explained as far as the files in it are.
pub(super) async fn explain(explorer: &Explorer, path: &str) -> Result<Explained> {
    let (mut title, mut size, mut unclaimed, mut is_damaged) = (None, 0, 0, false);
    check(explorer, &explorer.find(path).await?, |checked| {
        let format = Format::all().find(|it| it.id() == checked.format).unwrap_or(Format::Unknown);
        title.get_or_insert(format.title());
        is_damaged |= !checked.ok;
        if !format.is_archive() || !checked.ok {
            (size, unclaimed) = (size + checked.size, unclaimed + checked.unclaimed);
        }
        true
    })
    .await?;
    let share = 1.0 - unclaimed as f64 / size.max(1) as f64;
    Ok(Explained { format: title.unwrap_or_default().into(), share, is_damaged })
}
