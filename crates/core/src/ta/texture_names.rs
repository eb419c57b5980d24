//! The texture names that a 3DO's faces point to.

use std::rc::Rc;

use foldhash::{HashMap, HashMapExt};

use super::TextureName;
use crate::dissect::Field;
use crate::limits::Budget;
use crate::read::{Pointer, Reader};
use crate::text::windows_1252;
use crate::{Result, Span};

const BATCH: usize = 256;

pub(super) struct TextureNames<'a> {
    names: Vec<TextureName>,
    by_bytes: HashMap<&'a [u8], usize>,
    by_offset: HashMap<u32, Option<usize>>,
    /// For a dissection: every name's bytes, in the order met.
    shown: Option<Vec<Span>>,
}

impl<'a> TextureNames<'a> {
    /// With room enough for most models. Many exporters spell a name out again for each face.
    pub(super) fn new(is_dissected: bool) -> Self {
        Self {
            names: Vec::with_capacity(16),
            by_bytes: HashMap::with_capacity(28),
            by_offset: HashMap::with_capacity(224),
            shown: is_dissected.then(Vec::new),
        }
    }

    /// An index into the names. `None` for an empty name, which means no texture.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        file: &Reader<'a>,
        pointer: Pointer,
        budget: &mut Budget,
    ) -> Result<Option<usize>> {
        match self.by_offset.get(&(pointer.target as u32)) {
            Some(&known) => Ok(known),
            None => self.read(file, pointer, budget),
        }
    }

    #[inline(never)]
    fn read(
        &mut self,
        file: &Reader<'a>,
        pointer: Pointer,
        budget: &mut Budget,
    ) -> Result<Option<usize>> {
        let bytes = file.follow(pointer)?.before_nul("texture")?;
        let span = Span::new(pointer.target, bytes.len() as u64 + 1);
        budget.spend(span.len, pointer.at)?;
        if let Some(shown) = &mut self.shown {
            shown.push(span);
        }
        let found = (!bytes.is_empty()).then(|| {
            let index = *self.by_bytes.entry(bytes).or_insert_with(|| {
                self.names
                    .push(TextureName { name: windows_1252(bytes), spans: Vec::with_capacity(8) });
                self.names.len() - 1
            });
            self.names[index].spans.push(span);
            index
        });
        self.by_offset.insert(pointer.target as u32, found);
        Ok(found)
    }

    /// Pieces share the names, so a dissection shows them apart from any one piece. If the file's
    /// bytes are `kept`, each batch of names waits until somebody looks.
    pub(super) fn finish(self, file: &Reader<'_>, kept: Option<&Rc<[u8]>>) -> Vec<TextureName> {
        let shown = self.shown.unwrap_or_default();
        file.trace.group("texture_names", || {
            for batch in shown.chunks(BATCH) {
                let Some(bytes) = kept.cloned() else {
                    show(file, batch);
                    continue;
                };
                let (span, batch) =
                    (batch.iter().copied().fold(batch[0], Span::hull), batch.to_vec());
                file.trace.add(|| {
                    Field::deferred("names", span, move |input| {
                        show(&Reader::new(&bytes, 0, input.trace), &batch);
                        Ok(())
                    })
                });
            }
        });
        self.names
    }
}

/// These have been read once, so they cannot fail.
fn show(file: &Reader<'_>, names: &[Span]) {
    names.iter().for_each(|&span| drop(file.within(span).cstr("texture")));
}
