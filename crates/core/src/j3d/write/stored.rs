//! A material with all that its commands need, some of which a viewer has no use for.

use super::blocks::{Block, half};
use crate::gx::{self, Channel};
use crate::j3d::{Material, MaterialSet, material_parts};
use crate::read::Reader;
use crate::span::write::bytes_at;

pub(super) struct Stored<'a> {
    pub(super) file: &'a [u8],
    pub(super) mat3: &'a Block,
    pub(super) set: &'a MaterialSet,
    pub(super) material: &'a Material,
}

impl Stored<'_> {
    pub(super) fn state(&self) -> &gx::Material {
        &self.material.state
    }

    /// A byte of its entry, all of which the reader has read.
    pub(super) fn byte(&self, at: usize) -> u8 {
        self.file[self.material.span.start as usize + at]
    }

    /// An element of the table that MAT3's header has at `field`.
    fn element<const N: usize>(&self, field: usize, index: usize) -> Option<[u8; N]> {
        let at = self.mat3.table(self.file, field)? + N * index;
        bytes_at(&self.file[..self.mat3.extent.end], at)
    }

    /// The element that the index at `at` of its entry leads to.
    fn follow<const N: usize>(&self, at: usize, field: usize) -> Option<[u8; N]> {
        let index = half(self.file, self.material.span.start as usize + at)?;
        self.element(field, Some(index).filter(|&index| index != 0xffff)?)
    }

    pub(super) fn dithers(&self) -> bool {
        self.byte(7) != gx::NONE && self.element(0x7c, self.byte(7).into()) == Some([1])
    }

    /// Colour 0, alpha 0, colour 1 and alpha 1, whether they are in use or not.
    pub(super) fn channel(&self, index: usize) -> Channel {
        let stored = self.follow::<8>(0x0c + 2 * index, 0x28);
        let read = |bytes: [u8; 8]| material_parts::channel(&mut Reader::new(&bytes)).ok();
        stored.and_then(read).unwrap_or_default()
    }

    pub(super) fn light(&self, index: usize) -> Option<[u8; 0x34]> {
        self.follow(0x18 + 2 * index, 0x30)
    }

    pub(super) fn fog(&self) -> Option<[u8; 0x2c]> {
        self.follow(0x144, 0x68)
    }

    /// The index and the header of the texture in a map.
    pub(super) fn texture(&self, map: u8) -> Option<(u16, [u8; 0x20])> {
        let index = (*self.state().maps.get(usize::from(map))?)?;
        let header = self.set.textures.get(usize::from(index))?.header;
        Some((index, bytes_at(self.file, header.start as usize)?))
    }
}
