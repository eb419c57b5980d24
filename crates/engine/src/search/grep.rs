//! A search for bytes through the decoded files of an index.

use hexcavate_core::{Result, Span};

use hexcavate_document::{Place, Sort};

use super::{Cursor, Grepped, Haystack, Index, Match, Pattern};

const BYTES_PER_STEP: u64 = 4 << 20;
/// Opening a file takes about as long as searching this much of it.
const COST_OF_OPENING: u64 = 128 << 10;
/// The file's own search goes on from there.
const MOST_PER_FILE: usize = 10;
const CONTEXT: usize = 24;

impl Index {
    /// Goes as far as the files that are known so far.
    pub async fn grep(&self, pattern: &Pattern, fold: bool, from: Cursor) -> Grepped {
        let (mut next, mut found, mut spent, mut failures) = (from, Vec::new(), 0, 0);
        while next.file < self.paths.len() && spent < BYTES_PER_STEP {
            let outcome = self.grep_part(pattern, fold, &mut next, &mut found).await;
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
        pattern: &Pattern,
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
        let starts = Span::new(at.offset, BYTES_PER_STEP);
        let haystack = Haystack::new(&*file.contents, starts, pattern, fold)?;
        for span in haystack.first(MOST_PER_FILE.saturating_sub(at.matches)) {
            let name =
                excerpt(&haystack, (span.start - at.offset) as usize, span.len as usize, pattern);
            let place = Place::of_bytes(&here.path, span);
            found.push(Match { name, sort: Sort::Bytes, place });
            at.matches += 1;
        }
        at.offset += BYTES_PER_STEP;
        let has_more = at.matches < MOST_PER_FILE && at.offset < file.contents.size();
        Ok((haystack.bytes.len() as u64, has_more))
    }
}

/// A match as it was asked for, amid the ASCII around it.
fn excerpt(haystack: &Haystack<'_>, start: usize, len: usize, pattern: &Pattern) -> String {
    let ascii = |bytes: &[u8]| -> String {
        let letter = |&it: &u8| if (32..127).contains(&it) { it.into() } else { '·' };
        haystack.encoding.narrowed(bytes).iter().map(letter).collect()
    };
    let (before, rest) = haystack.bytes.split_at(start);
    let (found, after) = rest.split_at(len);
    let found = match pattern {
        Pattern::Text(text) if !text.is_ascii() => text.chars().take(64).collect(),
        _ => ascii(&found[..len.min(64)]),
    };
    let before = ascii(&before[start.saturating_sub(CONTEXT)..]);
    format!("{before}{found}{}", ascii(&after[..after.len().min(CONTEXT)]))
}
