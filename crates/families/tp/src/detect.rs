//! Telling the game's discs, folders and stages.

use hexcavate_core::SortOnKey;
use hexcavate_document::{Context, Document, Game, LevelEntry, SourceFacts, Sources, ready};
use hexcavate_j3d::SHARED_ARCHIVE;
use hexcavate_vfs::{Entry, Listing, Pending, join};

use crate::{NAME, outline, stage};

/// On the GameCube, and on the Wii.
const GAME_CODES: [&str; 2] = ["GZ2", "RZD"];
/// Where stages lie below a disc's root, its `files`, or its `res`.
const STAGE_FOLDERS: [&str; 3] = ["files/res/Stage", "res/Stage", "Stage"];

/// The 4 of `R04_00.arc`.
pub fn room_number(name: &str) -> Option<u8> {
    let name = name.to_ascii_lowercase();
    name.strip_prefix('r')?.strip_suffix("_00.arc").filter(|digits| digits.len() == 2)?.parse().ok()
}

pub fn rooms_in(listing: &Listing) -> Vec<(u8, &str)> {
    let names = listing.entries.iter().map(|listed| listed.entry.name());
    let mut rooms: Vec<_> = names.filter_map(|name| Some((room_number(name)?, name))).collect();
    rooms.sort_on_key(|&it| it);
    rooms.dedup_by_key(|room| room.0);
    rooms
}

async fn stage_folder(sources: &Sources, root: &str) -> Option<String> {
    for folder in STAGE_FOLDERS {
        if let Ok(found) = sources.spelling(&join(root, folder)).await {
            return Some(found);
        }
    }
    None
}

pub struct TwilightPrincess;

impl Game for TwilightPrincess {
    fn recognises(&self, file: &SourceFacts<'_>) -> Option<&'static str> {
        // An archive that is unpacked may keep its name with or without the suffix.
        let is_archive = |name: &str| {
            let name = format!("{}.arc", name.split('.').next().unwrap_or(name));
            room_number(&name).is_some() || name.eq_ignore_ascii_case(SHARED_ARCHIVE)
        };
        let has_code = |code: &str| GAME_CODES.iter().any(|own| code.starts_with(own));
        let is_own =
            file.game_code.is_some_and(has_code) || file.path.split(['/', '\\']).any(is_archive);
        is_own.then_some(hexcavate_core::tp::GAME)
    }

    fn describe<'a>(
        &self,
        entry: &'a Entry,
        cx: &'a Context,
        page: &'a mut Document,
    ) -> Pending<'a, ()> {
        Box::pin(async {
            let is_top = cx.path.is_empty() || entry.disc().await.is_some();
            let folder = if is_top { stage_folder(cx, &cx.path).await } else { None };
            let Some(folder) = folder else { return Ok(()) };
            cx.in_family(NAME, outline::show_stages(cx, &folder, page)).await
        })
    }

    fn levels<'a>(&self, cx: &'a Context) -> Pending<'a, Vec<LevelEntry>> {
        Box::pin(async {
            let Some(folder) = stage_folder(cx, &cx.path).await else { return Ok(Vec::new()) };
            cx.in_family(NAME, stage::entries(cx, &folder)).await
        })
    }

    /// A stage's folder, or one room's archive in it.
    fn open_level<'a>(&self, entry: &'a Entry, cx: &'a Context) -> Pending<'a, Option<Document>> {
        if !entry.is_folder() && room_number(entry.name()).is_none() {
            return ready(None);
        }
        Box::pin(async {
            if entry.is_folder() && rooms_in(&*entry.list().await?).is_empty() {
                return Ok(None);
            }
            cx.in_family(NAME, stage::open(cx)).await?.map(Some)
        })
    }
}
