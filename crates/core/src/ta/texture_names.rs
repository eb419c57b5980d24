//! The texture names that a 3DO's faces point to.

use std::rc::Rc;

use foldhash::{HashMap, HashMapExt, HashSet};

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
    /// The last name found, and its index. Neighbouring faces often share one.
    last: (&'a [u8], Option<usize>),
    /// For a dissection: the bytes of every copy of every name.
    shown: Option<HashSet<Span>>,
}

impl<'a> TextureNames<'a> {
    /// With room enough for most models.
    pub(super) fn new(is_dissected: bool) -> Self {
        let (names, by_bytes) = (Vec::with_capacity(16), HashMap::with_capacity(28));
        Self { names, by_bytes, last: (&[], None), shown: is_dissected.then(HashSet::default) }
    }

    /// An index into the names, and this copy's bytes. An empty name means no texture.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        file: &Reader<'a>,
        pointer: Pointer,
        budget: &mut Budget,
    ) -> Result<(Option<usize>, Span)> {
        let bytes = file.follow(pointer)?.before_nul("texture")?;
        let span = Span::new(pointer.target, bytes.len() as u64 + 1);
        budget.spend(span.len, pointer.at)?;
        if let Some(shown) = &mut self.shown {
            shown.insert(span);
        }
        if bytes != self.last.0 {
            let index =
                || self.by_bytes.get(bytes).copied().unwrap_or_else(|| self.add(bytes, span));
            self.last = (bytes, (!bytes.is_empty()).then(index));
        }
        Ok((self.last.1, span))
    }

    #[inline(never)]
    fn add(&mut self, bytes: &'a [u8], span: Span) -> usize {
        self.by_bytes.insert(bytes, self.names.len());
        self.names.push(TextureName { name: windows_1252(bytes), span });
        self.names.len() - 1
    }

    /// Pieces share the names, so a dissection shows them apart from any one piece. If the file's
    /// bytes are `kept`, each batch of names waits until somebody looks.
    pub(super) fn finish(self, file: &Reader<'_>, kept: Option<&Rc<[u8]>>) -> Vec<TextureName> {
        let Some(mut shown) = self.shown.map(Vec::from_iter) else { return self.names };
        shown.sort_unstable();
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
                        show(&Reader::at(&bytes, 0, input.trace), &batch);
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
