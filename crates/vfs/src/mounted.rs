//! An archive whose directory has been read.

use std::rc::Rc;

use hexcavate_core::{Archive, Layer, Member, Result, SortOnKey, Source};

use crate::entry::{Entry, Kind, Place};
use crate::file::{Blamed, blame_archive};
use crate::listing::{Listing, safe_names};

pub(crate) struct Mounted {
    archive: Archive,
    full_path: String,
    place: Place,
    is_cd: bool,
    /// Member indices, grouped by parent.
    by_parent: Vec<usize>,
}

impl Mounted {
    pub(crate) fn new(archive: Archive, full_path: String, place: Place, is_cd: bool) -> Rc<Self> {
        let mut by_parent: Vec<_> = (0..archive.members.len()).collect();
        by_parent.sort_on_key(|&index| archive.members[index].parent);
        Rc::new(Self { archive, full_path, place, is_cd, by_parent })
    }

    pub(crate) fn member(&self, index: usize) -> &Member {
        &self.archive.members[index]
    }

    /// The entries of `folder`, which is member `parent`, or the archive itself.
    pub(crate) fn list(self: &Rc<Self>, folder: &Entry, parent: Option<usize>) -> Listing {
        let start = self.by_parent.partition_point(|&index| self.member(index).parent < parent);
        let end = self.by_parent.partition_point(|&index| self.member(index).parent <= parent);
        let indices = &self.by_parent[start..end];
        let names = safe_names(indices.iter().map(|&index| self.member(index).name.as_str()));
        let mut listing = Listing::new(names.into_iter().zip(indices).map(|(name, &index)| {
            folder.child(name, self.place.clone(), Kind::Member(self.clone(), index))
        }));
        listing.is_on_cd = self.is_cd;
        listing
    }

    pub(crate) fn contents(&self, index: usize) -> Result<Rc<dyn Source>> {
        let member = self.member(index);
        match self.archive.contents(member) {
            Ok(source) => Ok(Blamed::on(self.full_path.clone(), Some(member.name.clone()), source)),
            Err(error) => Err(blame_archive(error, &self.full_path, &member.name)),
        }
    }

    pub(crate) fn stored_layer(&self, index: usize) -> Option<Layer> {
        self.archive.stored_layer(self.member(index))
    }
}
