//! Telling the game's folders, and seeing them as it does: loose files, with its archives merged in.

use std::cmp::Reverse;
use std::rc::Rc;

use futures_util::future::join_all;
use hexcavate_core::{Format, SortOnKey};
use hexcavate_document::{Context, Document, Game, Sources};
use hexcavate_vfs::{Entry, Listing, MergeRule, Pending, has_suffix};

use crate::kingdoms::Kingdoms;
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
            Box::pin(async move {
                let packs = if is_maps { map_packs(own).await } else { Vec::new() };
                Ok(merge_archives(packs, own).await)
            })
        })
    }

    /// In Kingdoms, whose archives alone record dates, the newer copy in one source wins.
    fn beats(&self, lower: &Entry, upper: &Entry) -> bool {
        lower.source() == upper.source()
            && !upper.archive().is_some_and(is_map_pack)
            && lower.modified().zip(upper.modified()).is_some_and(|(own, other)| own > other)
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

fn rank(name: &str) -> Option<usize> {
    PRECEDENCE.iter().position(|known| has_suffix(name, &[known]))
}

/// Whether a file of this name is one Kingdoms map in an archive of its own.
fn is_map_pack(name: &str) -> bool {
    has_suffix(name, &["kmp"])
}

/// What each `.kmp` has in `kmap/`, which Kingdoms prefers to the rest of a folder of maps.
async fn map_packs(maps: &Listing) -> Vec<Rc<Listing>> {
    let packs = maps.files().filter(|file| is_map_pack(file.name()));
    let inside =
        |pack| async move { Entry::list(pack).await.ok()?.find("kmap")?.entry.list().await.ok() };
    join_all(packs.map(inside)).await.into_iter().flatten().collect()
}

async fn merge_archives(mut layers: Vec<Rc<Listing>>, loose: &Rc<Listing>) -> Listing {
    let mut archives: Vec<_> = loose.files().filter(|file| rank(file.name()).is_some()).collect();
    // The listing is in the game's order of names already.
    // A mod's program opens its own `.gp3` in place of the game's.
    let is_stock = |archive: &Entry| archive.name().eq_ignore_ascii_case("rev31.gp3");
    archives.sort_on_key(|archive| (rank(archive.name()), is_stock(archive)));
    layers.push(loose.clone());
    let mut warnings = Vec::new();
    let mounted = join_all(archives.iter().map(|archive| archive.list())).await;
    let mut mounted: Vec<_> = archives.iter().zip(mounted).collect();
    let mut listings = mounted.iter().flat_map(|(_, listing)| listing);
    if listings.all(|it| Title::of(it) == Some(Title::Kingdoms)) {
        // Kingdoms mounts its own `.hpi` files first, which decides between equal dates.
        mounted.sort_on_key(|(archive, _)| Reverse(rank(archive.name())));
    }
    for (archive, listing) in mounted {
        match listing {
            Ok(listing) => layers.push(listing),
            Err(error) => warnings.push(format!("skipped {error}")),
        }
        if rank(archive.name()) == Some(0) && !is_stock(archive) {
            let path = archive.full_path();
            warnings.push(format!("{path}: the unpatched game opens no .gp3 but rev31.gp3"));
        }
    }
    let mut merged = Listing::merge(&layers);
    merged.warnings.append(&mut warnings);
    merged
}
