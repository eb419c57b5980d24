//! A folder as the game sees it: loose files, with its archives merged in.

use std::cmp::Reverse;
use std::rc::Rc;

use futures_util::future::join_all;
use hexcavate_core::SortOnKey;
use hexcavate_vfs::{Entry, Listing};

use crate::detect::{Title, is_map_pack, rank};

pub(crate) async fn merged(own: &Rc<Listing>, is_maps: bool) -> Listing {
    let packs = if is_maps { map_packs(own).await } else { Vec::new() };
    merge_archives(packs, own).await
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
