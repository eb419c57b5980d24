//! Telling the game's folders and archives.

use std::rc::Rc;

use hexcavate_core::Format;
use hexcavate_document::{Context, Document, Game, Sources, out_of_line};
use hexcavate_vfs::{Entry, Listing, MergeRule, Pending, file_name, has_suffix};

use crate::kingdoms::Kingdoms;
use crate::merge::merged;
use crate::{NAME, catalogue};

/// The kinds of archive that the game looks for, from the one that wins to the one that loses.
const PRECEDENCE: [&str; 5] = ["gp3", "gpf", "ccx", "ufo", "hpi"];
/// Folders that mark the top of a game or mod.
const LANDMARKS: [&str; 6] = ["objects3d", "textures", "palettes", "unitpics", "units", "anims"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Title {
    Kingdoms,
    TotalAnnihilation,
}

impl Title {
    /// By the versions of a folder's archives, or of an archive itself.
    pub fn of(listing: &Listing) -> Option<Self> {
        let own = listing.archive_kinds.iter().filter(|(format, _)| *format == Format::Hpi);
        own.map(|kind| if kind.1 == 1 { Self::TotalAnnihilation } else { Self::Kingdoms }).max()
    }
}

fn holds_any(listing: &Listing, names: &[&str]) -> bool {
    names.iter().any(|name| listing.find(name).is_some())
}

pub struct TotalAnnihilation;

impl Game for TotalAnnihilation {
    fn precedence(&self) -> Option<&'static dyn MergeRule> {
        Some(&Self)
    }

    fn marks_top(&self, name: &str, is_folder: bool) -> bool {
        if is_folder { LANDMARKS.contains(&name) } else { rank(name).is_some() }
    }

    fn source_id<'a>(&self, sources: &'a Sources) -> Pending<'a, Option<&'static str>> {
        Box::pin(async {
            let root = std::slice::from_ref(sources.tree.root());
            let listing = root[0].list().await?;
            let has_sides = holds_any(&listing, &["gamedata", "palettes"])
                || [Format::Pal, Format::Pcx].iter().any(|&own| !listing.files_of(own).is_empty());
            let title = Title::of(&listing);
            let is_kingdoms = title == Some(Title::Kingdoms)
                || has_sides && sources.in_family(NAME, Kingdoms::around(root)).await?.is_some();
            let is_game = title.is_some() || holds_any(&listing, &["objects3d"]);
            Ok(if is_kingdoms { Some("tak") } else { is_game.then_some("ta") })
        })
    }

    /// Among its kind, the first by name wins.
    fn mod_archive(&self, source_id: &str) -> Option<&'static str> {
        (source_id == "ta").then_some("0-changes.ufo")
    }

    fn describe<'a>(
        &self,
        entry: &'a Entry,
        cx: &'a Context,
        page: &'a mut Document,
    ) -> Pending<'a, ()> {
        Box::pin(async {
            let listing = entry.list().await?;
            let is_game =
                Title::of(&listing).is_some() || holds_any(&listing, &["units", "objects3d"]);
            // A CD at the top of its source is the game's folder.
            let is_folder = entry.is_folder() || cx.path.is_empty();
            if !is_folder || !is_game && listing.files_of(Format::Tdf).is_empty() {
                return Ok(());
            }
            cx.in_family(NAME, catalogue::describe(cx, is_game, page)).await?
        })
    }
}

impl MergeRule for TotalAnnihilation {
    fn merge<'a>(&self, name: &'a str, own: &'a Rc<Listing>) -> Option<Pending<'a, Listing>> {
        let is_maps = name.eq_ignore_ascii_case("maps");
        let is_merged =
            |file: &Entry| rank(file.name()).is_some() || is_maps && is_map_pack(file.name());
        own.files().any(is_merged).then(|| -> Pending<'a, Listing> {
            Box::pin(async move { Ok(out_of_line(merged(own, is_maps)).await) })
        })
    }

    /// In Kingdoms, whose archives alone record dates, the newer copy in one source wins.
    fn beats(&self, lower: &Entry, upper: &Entry) -> bool {
        lower.source() == upper.source()
            && !upper.archive().is_some_and(is_map_pack)
            && lower.modified().zip(upper.modified()).is_some_and(|(own, other)| own > other)
    }

    fn prefers(&self, copy: &Entry, archive: &str) -> bool {
        let order = |name: &str| (rank(name), file_name(name).to_ascii_uppercase());
        copy.archive().is_none_or(|own| order(own) < order(archive))
    }

    /// Mods use suffixes other than `.hpi`, and seldom include the palette.
    fn depth<'a>(&self, root: &'a Listing) -> Pending<'a, u8> {
        Box::pin(async {
            if root.files().any(|file| rank(file.name()) == Some(PRECEDENCE.len() - 1)) {
                return Ok(2);
            }
            let Some(palettes) = root.find("palettes") else { return Ok(0) };
            let listing = palettes.entry.list_own().await;
            Ok(listing.is_ok_and(|listing| listing.find("palette.pal").is_some()).into())
        })
    }
}

pub(crate) fn rank(name: &str) -> Option<usize> {
    PRECEDENCE.iter().position(|known| has_suffix(name, &[known]))
}

/// Whether a file of this name is one Kingdoms map in an archive of its own.
pub(crate) fn is_map_pack(name: &str) -> bool {
    has_suffix(name, &["kmp"])
}
