//! Telling a game's discs, folders and levels by their names. This is always downloaded.

use hexcavate_document::{Context, Document, Game, LevelEntry, Located, SourceFacts, Sources};
use hexcavate_vfs::{Entry, Pending, has_suffix, join};

use crate::catalogue::{self, Found};

/// A game whose levels are folders or archives.
pub struct Levels {
    /// The name of its family.
    pub family: &'static str,
    pub id: &'static str,
    /// How its discs' codes begin.
    pub codes: &'static [&'static str],
    /// Whether a file in a folder or archive of this name, less its suffix, is the game's.
    pub is_own_archive: fn(&str) -> bool,
    /// Where its levels lie on a disc. Any folder on the way may be opened.
    pub folder: &'static str,
    /// Whether a file of this name makes a level of the folder or archive that holds it.
    pub is_part: fn(&str) -> bool,
    /// Whether an archive of this name is a level.
    pub is_level: fn(&str) -> bool,
    /// A path that makes a level of whatever has it.
    pub sign: Option<&'static str>,
    /// Given the levels in the folder, what to list them as, in order.
    pub list: for<'a> fn(&'a Sources, Vec<Located>) -> Pending<'a, Vec<Found>>,
    pub open: for<'a> fn(&'a Context, Located) -> Pending<'a, Document>,
}

impl Levels {
    async fn holds(&self, entry: &Entry) -> bool {
        let is_archive = has_suffix(entry.name(), &["arc", "rarc", "szs"]);
        if !entry.is_folder() && (self.is_level)(entry.name()) {
            return true;
        }
        if !entry.is_folder() && !is_archive || entry.game().is_some_and(|it| it != self.id) {
            return false;
        }
        let Ok(listing) = entry.list().await else { return false };
        let here = Located { path: String::new(), entry: entry.clone() };
        listing.entries.iter().any(|it| (self.is_part)(it.entry.name()))
            || match self.sign {
                Some(sign) => here.below(sign).await.is_some(),
                None => false,
            }
    }

    async fn found(&self, cx: &Context) -> hexcavate_core::Result<Vec<Found>> {
        let (mut way, mut levels) = (self.folder, Vec::new());
        while !way.is_empty() && levels.is_empty() {
            if let Ok((folder, _)) = cx.locate(&join(&cx.path, way)).await {
                for child in folder.children().await {
                    if self.holds(&child.entry).await {
                        levels.push(child);
                    }
                }
            }
            way = way.split_once('/').map_or("", |it| it.1);
        }
        if levels.is_empty() {
            return Ok(Vec::new());
        }
        (cx.fetch)(self.family).await?;
        (self.list)(cx, levels).await
    }
}

impl Game for Levels {
    fn recognises(&self, file: &SourceFacts<'_>) -> Option<&'static str> {
        // An archive that is unpacked may keep its name with or without the suffix.
        // Twilight Princess's `room0.dzs` is no `Room0.arc`.
        let is_archive = |name: &str| {
            (self.is_own_archive)(name.split('.').next().unwrap_or(name))
                && !hexcavate_vfs::has_suffix(name, &["dzs"])
        };
        let has_code = |code: &str| self.codes.iter().any(|own| code.starts_with(own));
        let is_own =
            file.game_code.is_some_and(has_code) || file.path.split(['/', '\\']).any(is_archive);
        is_own.then_some(self.id)
    }

    fn describe<'a>(
        &'a self,
        entry: &'a Entry,
        cx: &'a Context,
        page: &'a mut Document,
    ) -> Pending<'a, ()> {
        Box::pin(async {
            let is_top = cx.path.is_empty() || entry.disc().await.is_some();
            let levels = if is_top { self.found(cx).await? } else { Vec::new() };
            if !levels.is_empty() {
                catalogue::show(levels, page);
            }
            Ok(())
        })
    }

    fn levels<'a>(&'a self, cx: &'a Context) -> Pending<'a, Vec<LevelEntry>> {
        Box::pin(async { Ok(catalogue::entries(self.found(cx).await?)) })
    }

    fn open_level<'a>(
        &'a self,
        entry: &'a Entry,
        cx: &'a Context,
    ) -> Pending<'a, Option<Document>> {
        Box::pin(async {
            if !self.holds(entry).await {
                return Ok(None);
            }
            (cx.fetch)(self.family).await?;
            (self.open)(cx, cx.locate(&cx.path).await?.0).await.map(Some)
        })
    }
}
