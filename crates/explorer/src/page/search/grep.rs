//! A search for bytes through the decoded files of an index.

use hexcavate_core::{Result, Span};
use memchr::memmem;

use super::Index;
use crate::page::protocol::{Cursor, Grepped, Match, Place, Sort};

const BYTES_PER_STEP: u64 = 4 << 20;
/// Opening a file takes about as long as searching this much of it.
const COST_OF_OPENING: u64 = 128 << 10;
/// The file's own search goes on from there.
const MOST_PER_FILE: usize = 10;
const CONTEXT: usize = 24;

impl Index {
    /// Goes as far as the files that are known so far.
    pub(in crate::page) async fn grep(&self, pattern: &[u8], fold: bool, from: Cursor) -> Grepped {
        let pattern = if fold { pattern.to_ascii_lowercase() } else { pattern.to_vec() };
        let (mut next, mut found, mut spent, mut failures) = (from, Vec::new(), 0, 0);
        while next.file < self.paths.len() && spent < BYTES_PER_STEP && !pattern.is_empty() {
            let outcome = self.grep_part(&pattern, fold, &mut next, &mut found).await;
            failures += usize::from(outcome.is_err());
            let (read, has_more) = outcome.unwrap_or_default();
            spent += read + COST_OF_OPENING;
            if !has_more {
                next = Cursor { file: next.file + 1, ..Cursor::default() };
            }
        }
        Grepped { found, next, files: self.paths.len(), failures }
    }

    /// How much it read, and whether the file has more to search.
    async fn grep_part(
        &self,
        pattern: &[u8],
        fold: bool,
        at: &mut Cursor,
        found: &mut Vec<Match>,
    ) -> Result<(u64, bool)> {
        let here = &self.paths[at.file];
        if here.entry.is_folder() {
            return Ok((0, false));
        }
        let file = here.entry.open().await?;
        // Its members are searched instead, unpacked.
        if file.format.is_archive() {
            return Ok((0, false));
        }
        let bytes =
            file.contents.read(Span::new(at.offset, BYTES_PER_STEP + pattern.len() as u64 - 1))?;
        let folded = fold.then(|| bytes.to_ascii_lowercase());
        let places = memmem::find_iter(folded.as_deref().unwrap_or(&bytes), pattern);
        for place in places.take(MOST_PER_FILE.saturating_sub(at.matches)) {
            let end = (place + pattern.len().min(64) + CONTEXT).min(bytes.len());
            let around = bytes[place.saturating_sub(CONTEXT)..end].iter();
            let name = around.map(|&it| if (32..127).contains(&it) { it.into() } else { '·' });
            let span = Span::new(at.offset + place as u64, pattern.len() as u64);
            let place = Place::of_bytes(&here.path, span.into());
            found.push(Match { name: name.collect(), sort: Sort::Bytes, place });
            at.matches += 1;
        }
        at.offset += BYTES_PER_STEP;
        Ok((bytes.len() as u64, at.matches < MOST_PER_FILE && at.offset < file.contents.size()))
    }
}
