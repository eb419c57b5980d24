//! Telling Kingdoms from Total Annihilation, and finding its palettes, of which each side has one.

use hexcavate_core::Format;
use hexcavate_core::ta::Palette;
use hexcavate_vfs::Entry;

use crate::around::{Around, listing_of};
use crate::definitions::read_tdf;
use crate::detect::Title;
use crate::palette;
use hexcavate_document::Notice;

/// The prefix of each retail side's files, and the world that its features are named after.
const RETAIL: [(&str, &str); 5] =
    [("ara", "aramon"), ("tar", "taros"), ("ver", "veruna"), ("zon", "zhon"), ("cre", "creon")];
const TEXTURES: &str = "_textures";

pub struct Kingdoms {
    sides: Vec<Side>,
}

/// All in lower case.
struct Side {
    name: String,
    prefix: String,
    /// Without its suffix, since a `.pcx` stands in for a missing `.pal`.
    palette: String,
}

fn stem(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    hexcavate_vfs::stem(name).to_lowercase()
}

/// The sides that name a palette. `None` if the folder has no `sidedata.tdf`.
async fn declared_sides(folder: &Entry) -> Option<Vec<Side>> {
    let listing = listing_of(folder, Some("gamedata")).await;
    let file = &listing.find("sidedata.tdf")?.entry;
    let sections = read_tdf(file).await.ok()?.root.sections;
    let sides = sections.iter().filter_map(|side| {
        let [name, prefix] =
            ["name", "nameprefix"].map(|key| side.get(key).unwrap_or("").to_lowercase());
        Some(Side { name, prefix, palette: stem(side.get("palette")?) })
    });
    Some(sides.collect())
}

/// The sides that palettes such as `ara_textures.pcx` imply.
async fn implied_sides(folder: &Entry) -> Vec<Side> {
    let mut sides = Vec::new();
    for format in [Format::Pal, Format::Pcx] {
        for sub_folder in [Some("palettes"), None] {
            let listing = listing_of(folder, sub_folder).await;
            sides.extend(listing.files_of(format).iter().filter_map(|file| {
                let palette = stem(file.name());
                let prefix = palette.strip_suffix(TEXTURES)?.to_owned();
                let world = RETAIL.iter().find(|it| it.0 == prefix).map_or("", |it| it.1);
                Some(Side { name: world.to_owned(), prefix, palette })
            }));
        }
    }
    sides
}

impl Kingdoms {
    /// `None` unless the folders around a file, the nearest first, are of Kingdoms. A model or a
    /// GAF carries no sign of its own.
    pub async fn around(around: &[Entry]) -> Option<Self> {
        let (mut sides, mut is_kingdoms) = (Vec::new(), false);
        for folder in around {
            let title = folder.list().await.ok().and_then(|listing| Title::of(&listing));
            let declared = declared_sides(folder).await;
            // A mod's archive of version 1 may yet lie in a Kingdoms folder.
            let is_the_older_game = declared.is_some()
                || (title == Some(Title::TotalAnnihilation) && folder.is_folder());
            sides.extend(declared.into_iter().flatten());
            sides.extend(implied_sides(folder).await);
            is_kingdoms |= title == Some(Title::Kingdoms) || !sides.is_empty();
            if is_the_older_game && !is_kingdoms {
                return None;
            }
        }
        is_kingdoms.then_some(Self { sides })
    }

    fn side_named(&self, name: &str) -> Option<&Side> {
        let name = name.to_lowercase();
        self.sides.iter().find(|it| !name.is_empty() && (it.name == name || it.prefix == name))
    }

    fn side_of_file(&self, path: &str) -> Option<&Side> {
        let stem = stem(path);
        self.sides.iter().find(|it| !it.prefix.is_empty() && stem.starts_with(&it.prefix))
    }

    /// The palette of `side`, or else of the first of `files` whose name starts as a side's do.
    pub async fn texture_palette(
        &self,
        side: Option<&str>,
        files: &[&str],
        game: &Around,
        notices: &mut Vec<Notice>,
    ) -> Palette {
        let named = side.and_then(|side| self.side_named(side));
        let known = named.or_else(|| files.iter().find_map(|file| self.side_of_file(file)));
        if let Some(side) = known.or(self.sides.first()) {
            let name = &side.palette;
            if let Some(palette) = palette::named(name, &game.entries(), notices).await {
                if known.is_none() {
                    let text = format!("Its side is not known, so it is shown in {name}.");
                    notices.push(Notice::note(text));
                }
                return palette;
            }
            let text = format!("The side's palette, palettes/{name}, was not found.");
            notices.push(Notice::warning(text));
        }
        palette::find(game, notices).await
    }

    /// An interface GAF's palette is the picture beside it, and a feature's is its world's.
    pub async fn gaf_palette(&self, game: &Around, notices: &mut Vec<Notice>) -> Palette {
        let (around, name) = (game.entries(), game.here.entry.name());
        if !holds_textures(game) {
            let own = stem(name);
            let mut wanted = vec![own.clone()];
            let worlds =
                RETAIL.into_iter().chain(self.sides.iter().map(|it| (&*it.prefix, &*it.name)));
            let starts = |start: &str| !start.is_empty() && own.starts_with(start);
            let worlds = worlds.filter(|&(prefix, world)| starts(prefix) || starts(world));
            wanted.extend(worlds.map(|(_, world)| format!("{world}_features")));
            let beside = listing_of(&around[0], None).await;
            if let Some(picture) = beside.find(&format!("{own}.pcx"))
                && let Ok(Some(palette)) = palette::read(&picture.entry).await
            {
                return palette;
            }
            for name in wanted {
                if let Some(palette) = palette::named(&name, &around, notices).await {
                    return palette;
                }
            }
        }
        self.texture_palette(None, &[name], game, notices).await
    }
}

pub fn holds_textures(game: &Around) -> bool {
    game.above.first().is_some_and(|it| it.entry.name().eq_ignore_ascii_case("textures"))
}
