//! A Total Annihilation folder as the game sees it: loose files, with its archives merged in.

use std::cmp::Reverse;
use std::rc::Rc;

use futures_util::future::join_all;
use hexcavate_core::Format;

use crate::{Entry, Listing};

/// The kinds of archive that the game looks for, from the one that wins to the one that loses.
const PRECEDENCE: [&str; 5] = ["gp3", "gpf", "ccx", "ufo", "hpi"];

/// A game that a folder is recognised as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Game {
    Kingdoms,
    TotalAnnihilation,
}

impl Game {
    pub(crate) fn of_archive(format: Format, version: u32) -> Option<Self> {
        match (format, version) {
            (Format::Hpi, 1) => Some(Self::TotalAnnihilation),
            (Format::Hpi, _) => Some(Self::Kingdoms),
            _ => None,
        }
    }

    /// The source id that links carry.
    pub fn id(self) -> &'static str {
        match self {
            Self::TotalAnnihilation => "ta",
            Self::Kingdoms => "tak",
        }
    }
}

fn rank(name: &str) -> Option<usize> {
    let (_, suffix) = name.rsplit_once('.')?;
    PRECEDENCE.iter().position(|known| known.eq_ignore_ascii_case(suffix))
}

/// Whether a file of this name is merged into the folder that holds it.
pub(crate) fn is_game_archive(name: &str) -> bool {
    rank(name).is_some()
}

/// How surely a folder is the game's own, and not a mod's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Mod,
    /// It has the palette, which mods seldom include.
    Unpacked,
    /// It has `.hpi` files. Mods use the other suffixes.
    Installed,
}

pub(crate) async fn standing(listing: &Listing) -> Standing {
    let is_hpi = |name| rank(name) == Some(PRECEDENCE.len() - 1);
    if listing.entries.iter().any(|listed| is_hpi(listed.entry.name())) {
        return Standing::Installed;
    }
    let Some(palettes) = listing.find("palettes") else { return Standing::Mod };
    match palettes.entry.list_own().await.is_ok_and(|it| it.find("palette.pal").is_some()) {
        true => Standing::Unpacked,
        false => Standing::Mod,
    }
}

/// Whether a file of this name is one Kingdoms map in an archive of its own.
pub(crate) fn is_map_pack(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, suffix)| suffix.eq_ignore_ascii_case("kmp"))
}

/// Lays what each `.kmp` has in `kmap/` over a folder of maps, since Kingdoms prefers those.
async fn merge_map_packs(maps: Rc<Listing>) -> Rc<Listing> {
    let entries = maps.entries.iter().map(|listed| &listed.entry);
    let packs = entries.filter(|entry| !entry.is_folder() && is_map_pack(entry.name()));
    let inside =
        |pack| async move { Entry::list(pack).await.ok()?.find("kmap")?.entry.list().await.ok() };
    let mut layers: Vec<_> = join_all(packs.map(inside)).await.into_iter().flatten().collect();
    if layers.is_empty() {
        return maps;
    }
    layers.push(maps);
    Rc::new(Listing::merge(&layers))
}

pub(crate) async fn merge_archives(folder_name: &str, loose: Rc<Listing>) -> Rc<Listing> {
    let is_maps = folder_name.eq_ignore_ascii_case("maps");
    let loose = if is_maps { merge_map_packs(loose).await } else { loose };
    let files = loose.entries.iter().map(|listed| &listed.entry).filter(|entry| !entry.is_folder());
    let mut archives: Vec<_> = files.filter(|entry| is_game_archive(entry.name())).collect();
    if archives.is_empty() {
        return loose;
    }
    // The listing is in the game's order of names already.
    // A mod's program opens its own `.gp3` in place of the game's.
    let is_stock = |archive: &Entry| archive.name().eq_ignore_ascii_case("rev31.gp3");
    archives.sort_by_key(|archive| (rank(archive.name()), is_stock(archive)));
    let mut layers = vec![loose.clone()];
    let mut warnings = Vec::new();
    let mounted = join_all(archives.iter().map(|archive| archive.list())).await;
    let mut mounted: Vec<_> = archives.iter().zip(mounted).collect();
    if mounted.iter().flat_map(|(_, listing)| listing).all(|it| it.game == Some(Game::Kingdoms)) {
        // Kingdoms mounts its own `.hpi` files first, which decides between equal dates.
        mounted.sort_by_key(|(archive, _)| Reverse(rank(archive.name())));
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
    Rc::new(merged)
}
