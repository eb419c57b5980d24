//! What differs between two files, archives, discs or folders, by meaning and not by how it is stored.

mod bytes;
mod fields;
mod geometry;
mod looks;
mod pairing;
mod sides;

use hexcavate_core::{Error, ErrorKind, Result, Span, limits};
use hexcavate_document::{Compared, Purpose, View};
use hexcavate_scene::Options;
use hexcavate_vfs::{Entry, File, join};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use sides::{AlignedRow, Sides, Sight};
use ts_rs::TS;

use crate::{Explorer, support};

/// Its fields, but the last, are the keys of `diff --json`, which scripts rely on.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub path: String,
    pub change: Change,
    /// `None` for a whole file.
    pub field: Option<String>,
    pub before: Value,
    pub after: Value,
    #[serde(skip)]
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Alteration")]
pub enum Change {
    Added,
    Removed,
    Changed,
}

/// What it takes to show a difference. Each pair is before and after.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Detail {
    /// A path to the file in its own sources.
    pub ways: [Option<String>; 2],
    pub spans: [Option<hexcavate_document::Span>; 2],
    /// The name of the texture or the sequence, and which frame.
    pub picture: Option<(String, usize)>,
}

/// The differences in one file.
#[derive(Default)]
struct Found(Vec<Difference>);

/// A value and its bytes.
type Side = Option<(Value, Option<Span>)>;

impl Found {
    fn add(&mut self, field: &str, sides: [Side; 2]) {
        let change = match sides {
            [None, _] => Change::Added,
            [_, None] => Change::Removed,
            _ => Change::Changed,
        };
        let spans = sides.each_ref().map(|it| it.as_ref()?.1.map(Into::into));
        let [before, after] = sides.map(|it| it.map_or(Value::Null, |it| it.0));
        let (field, detail) =
            ((!field.is_empty()).then(|| field.into()), Detail { spans, ..Detail::default() });
        self.0.push(Difference { path: String::new(), change, field, before, after, detail });
    }

    fn changed<T: Into<Value>>(&mut self, field: &str, values: [T; 2], spans: [Option<Span>; 2]) {
        let [before, after] = values.map(Into::into);
        self.add(field, [Some((before, spans[0])), Some((after, spans[1]))]);
    }
}

/// Gives each file's differences in turn.
pub struct Diff<'a> {
    explorers: [&'a Explorer; 2],
    /// Whether the second is the first with changes, so that only what has one need be read.
    is_of_changes: bool,
    /// The next is last. Each has its path and its depth.
    ahead: Vec<(String, usize, [Option<Entry>; 2])>,
    /// How many more entries may be met. Archives inside each other can hold billions.
    allowance: u64,
    /// The files whose bytes differ although nothing that is compared does.
    pub stored_otherwise: Vec<String>,
    pub warnings: Vec<String>,
}

async fn holds_files(entry: &Entry) -> bool {
    entry.is_folder()
        || entry.open().await.is_ok_and(|it| it.format.is_archive())
            && entry.list_own().await.is_ok()
}

impl<'a> Diff<'a> {
    pub fn new(explorers: [&'a Explorer; 2], tops: [Entry; 2], is_of_changes: bool) -> Self {
        let (ahead, (stored_otherwise, warnings)) =
            (vec![(String::new(), 0, tops.map(Some))], Default::default());
        Self {
            explorers,
            is_of_changes,
            ahead,
            allowance: 4 * limits::ENTRIES as u64,
            stored_otherwise,
            warnings,
        }
    }

    /// It can go on after an error, which costs only the file that it names.
    pub async fn next(&mut self) -> Option<Result<Vec<Difference>>> {
        let (path, depth, pair) = self.ahead.pop()?;
        let mut found = match self.compare(&path, depth, &pair).await {
            Ok(found) => found.0,
            Err(error) => return Some(Err(error.in_file(&path))),
        };
        if !found.is_empty() {
            let mut ways = [None, None];
            for (side, entry) in
                pair.iter().enumerate().filter_map(|it| Some((it.0, it.1.as_ref()?)))
            {
                ways[side] = Some(self.explorers[side].tree.path_to(entry).await);
            }
            found
                .iter_mut()
                .for_each(|it| (it.path, it.detail.ways) = (path.clone(), ways.clone()));
        }
        Some(Ok(found))
    }

    async fn compare(
        &mut self,
        path: &str,
        depth: usize,
        pair: &[Option<Entry>; 2],
    ) -> Result<Found> {
        let mut found = Found::default();
        let [Some(before), Some(after)] = pair else {
            let is_folder = pair.iter().flatten().all(Entry::is_folder);
            if !is_folder || self.enter(path, depth, pair).await? == 0 {
                found.add("", pair.each_ref().map(|it| it.as_ref().map(|it| (outline(it), None))));
            }
            return Ok(found);
        };
        let is_touched = after.is_changed();
        if self.is_of_changes
            && !is_touched
            && after.key() == before.key()
            && after.source() == before.source()
            && !after.is_added()
        {
            return Ok(found);
        }
        if !before.is_folder()
            && !after.is_folder()
            && !is_touched
            && !before.is_changed()
            && bytes::are_equal(&*before.contents().await?, &*after.contents().await?)?
        {
            return Ok(found);
        }
        match [holds_files(before).await, holds_files(after).await] {
            [true, true] => _ = self.enter(path, depth, pair).await?,
            _ if before.is_folder() || after.is_folder() => {
                found.changed("", [before, after].map(outline), [None; 2])
            }
            _ => {
                match (before.open().await, after.open().await) {
                    (Ok(before), Ok(after)) => {
                        self.compare_files([&before, &after], &mut found).await?
                    }
                    _ => bytes::compare(
                        [&*before.contents().await?, &*after.contents().await?],
                        &mut found,
                    )?,
                }
                self.stored_otherwise.extend(
                    found
                        .0
                        .is_empty()
                        .then(|| join(path, if depth == 0 { after.name() } else { "" })),
                );
            }
        }
        Ok(found)
    }

    /// Gives how many entries it adds to those ahead.
    async fn enter(
        &mut self,
        path: &str,
        depth: usize,
        pair: &[Option<Entry>; 2],
    ) -> Result<usize> {
        let (mut sides, mut is_disc) = ([Vec::new(), Vec::new()], false);
        for (side, entry) in pair.iter().enumerate().filter_map(|it| Some((it.0, it.1.as_ref()?))) {
            let listing = entry.list_own().await?;
            self.warnings.extend(listing.warnings.iter().cloned());
            is_disc |=
                entry.name().eq_ignore_ascii_case("sys") && listing.find("boot.bin").is_some();
            sides[side].extend(
                listing.entries.iter().map(|it| (it.entry.name().to_owned(), it.entry.clone())),
            );
        }
        let mut pairs = pairing::by_name(sides, |_| None);
        // It says only where the files lie.
        pairs.retain(|it| !(is_disc && it.0.eq_ignore_ascii_case("fst.bin")));
        pairs.sort_by_cached_key(|it| it.0.to_lowercase());
        let left = self.allowance.checked_sub(pairs.len() as u64).filter(|_| depth < limits::DEPTH);
        let Some(left) = left else {
            self.ahead.clear();
            let cause = format!(
                "there are over {} entries or {} levels, the limit",
                4 * limits::ENTRIES,
                limits::DEPTH
            );
            return Err(Error::new(ErrorKind::Limit, cause));
        };
        self.allowance = left;
        let count = pairs.len();
        self.ahead.extend(
            pairs.into_iter().rev().map(|(name, pair)| (join(path, &name), depth + 1, pair)),
        );
        Ok(count)
    }

    async fn compare_files(&mut self, files: [&File; 2], found: &mut Found) -> Result<()> {
        let contents = files.map(|it| &*it.contents);
        if bytes::are_equal(contents[0], contents[1])? {
            return Ok(());
        }
        let [way, other] = files.map(|it| support(it.format).compared);
        let outcome = match way {
            _ if way != other || files[0].format != files[1].format && way != Compared::View => {
                Ok(false)
            }
            Compared::View => match views(self.explorers, files).await {
                Ok(views) => compare_views(files, views, found),
                Err(error) => Err(error),
            },
            Compared::Lines => bytes::compare_lines(contents, found),
            Compared::Fields => fields::compare(files, found),
        };
        if let Err(error) = &outcome {
            self.warnings
                .push(format!("compared as bytes: {}", files[1].entry.blame(error.clone())));
            found.0.clear();
        }
        if outcome.unwrap_or(false) { Ok(()) } else { bytes::compare(contents, found) }
    }
}

/// Of a whole file, from its listing alone.
fn outline(entry: &Entry) -> Value {
    if entry.is_folder() { "a folder" } else { "a file" }.into()
}

async fn view(explorer: &Explorer, file: &File) -> Result<View> {
    let cx = explorer.context(file.entry.stored_path(), &Options::new(), Purpose::Compare);
    Ok(explorer.load_file(file, &cx).await?.view)
}

async fn views(explorers: [&Explorer; 2], files: [&File; 2]) -> Result<[View; 2]> {
    Ok([view(explorers[0], files[0]).await?, view(explorers[1], files[1]).await?])
}

/// Says whether they are of a kind that it compares.
fn compare_views(files: [&File; 2], views: [View; 2], found: &mut Found) -> Result<bool> {
    match &views {
        [View::Scene(before), View::Scene(after)] => {
            let models = [&before.models[0], &after.models[0]];
            geometry::compare(files, models, found);
            looks::compare(models, found);
        }
        [View::Pictures(before), View::Pictures(after)] => {
            looks::compare_galleries([before, after], found)?
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// For people: a string as it is, and a list in brackets.
pub fn spelt(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number
            .as_f64()
            .filter(|_| number.is_f64())
            .map_or_else(|| number.to_string(), |it| it.to_string()),
        Value::Array(items) => format!("({})", Vec::from_iter(items.iter().map(spelt)).join(", ")),
        other => other.to_string(),
    }
}
