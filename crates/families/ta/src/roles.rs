//! Telling a game's folders by what they hold, since the big mods rename them.

use std::rc::Rc;

use hexcavate_core::ta::Section;
use hexcavate_core::{Format, Span};
use hexcavate_document::Located;
use hexcavate_vfs::{Entry, has_suffix};

use crate::around::Around;
use crate::definitions::read_tdf;
use crate::unit::is_unit;

/// How many of a folder's definitions are read to tell what kind they are.
const POLLED: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Units,
    Weapons,
    Features,
    Portraits,
}

impl Role {
    /// The name that the unpatched game looks for.
    fn stock_name(self) -> &'static str {
        match self {
            Self::Units => "units",
            Self::Weapons => "weapons",
            Self::Features => "features",
            Self::Portraits => "unitpics",
        }
    }

    fn is_stock(self, folder: &Located) -> bool {
        folder.entry.name().eq_ignore_ascii_case(self.stock_name())
    }

    pub async fn suits(self, folder: &Located) -> bool {
        let Ok(listing) = folder.entry.list().await else { return false };
        let definitions = listing.files_of(Format::Tdf);
        // Not a folder in which one lies among other things.
        let are_most = |count: usize| count > 0 && 2 * count >= listing.entries.len();
        match self {
            _ if self.is_stock(folder) => true,
            Self::Units => are_most(definitions.iter().filter(|it| is_unit(it)).count()),
            Self::Weapons | Self::Features => self.are_defined_in(definitions).await,
            Self::Portraits => {
                let pictures = listing.files_of(Format::Pcx);
                are_most(pictures.len()) && has_portraits(pictures).await
            }
        }
    }

    async fn are_defined_in(self, files: &[Entry]) -> bool {
        let is_plain = |it: &&Entry| has_suffix(it.name(), &["tdf"]) && it.known_size() != Some(0);
        for file in files.iter().filter(is_plain).take(POLLED) {
            let tdf = read_tdf(file).await;
            if tdf.is_ok_and(|it| it.root.sections.iter().any(|it| self.defines(it))) {
                return true;
            }
        }
        false
    }

    fn defines(self, section: &Section) -> bool {
        let has = |keys: &[&str]| keys.iter().any(|key| section.setting(key).is_some());
        match self {
            Self::Weapons => {
                has(&["range", "reloadtime", "weaponvelocity"])
                    || section.section("DAMAGE").is_some()
            }
            _ => has(&["object", "seqname"]) && has(&["footprintx", "category", "world"]),
        }
    }
}

/// The game shows them at 96×96, and a screen's background is far larger.
async fn has_portraits(pictures: &[Entry]) -> bool {
    for picture in pictures.iter().take(POLLED) {
        let Ok(contents) = picture.contents().await else { continue };
        let last_pixel = contents.read(Span::new(8, 4));
        if last_pixel.is_ok_and(|it| matches!(*it, [..=127, 0, ..=127, 0])) {
            return true;
        }
    }
    false
}

impl Around {
    /// Those directly in `top`, in the order of their archives.
    async fn within(&self, top: &Located, role: Role) -> Rc<Vec<Located>> {
        let find = async {
            let mut folders = Vec::new();
            for folder in top.children().await.into_iter().filter(|it| it.entry.is_folder()) {
                if role.suits(&folder).await {
                    folders.push(folder);
                }
            }
            folders
        };
        self.sources.memo(&format!("{} {}", role.stock_name(), top.path), find).await
    }

    /// A mod comes in an archive or a source of its own, or renames several folders. A lone copy
    /// beside the game's folder is only a copy.
    async fn is_mods(&self, folder: &Located, stock: &Located, top: &Located, role: Role) -> bool {
        let other = if role == Role::Units { Role::Weapons } else { Role::Units };
        folder.entry.archive().is_some()
            || folder.entry.mount() != stock.entry.mount()
            || self.within(top, other).await.iter().any(|it| !other.is_stock(it))
    }

    /// The folders of this role, the nearest first. A mod's come before the game's own, which its
    /// program no longer reads, unless what is asked about is one of the game's own units.
    pub async fn folders(&self, role: Role) -> Vec<Located> {
        let is_in_stock = self.above.iter().chain([&self.here]).any(|it| Role::Units.is_stock(it));
        let mut all = Vec::new();
        for top in &self.above {
            let folders = self.within(top, role).await;
            let stock = folders.iter().find(|it| role.is_stock(it));
            let mut others = Vec::new();
            for folder in folders.iter().filter(|it| !role.is_stock(it)).cloned() {
                match stock.filter(|_| !is_in_stock) {
                    Some(stock) if self.is_mods(&folder, stock, top, role).await => {
                        all.push(folder)
                    }
                    _ => others.push(folder),
                }
            }
            all.extend(stock.cloned().into_iter().chain(others));
        }
        all
    }

    /// As [`find`](Self::find), in the folders of a role.
    pub async fn find_in(&self, role: Role, name: &str) -> Option<Located> {
        for folder in self.folders(role).await {
            if let Some(found) = folder.child(name).await.filter(|it| !it.entry.is_folder()) {
                return Some(found);
            }
        }
        self.find(role.stock_name(), name).await
    }
}
