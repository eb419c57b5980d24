//! Finding a pattern in one stretch of a file.

use std::borrow::Cow;

use hexcavate_core::{Result, Source, Span, TextEncoding};
use memchr::memmem;

use super::Pattern;

/// A stretch of a file, and the ways in which the pattern may be written there.
pub struct Haystack<'a> {
    /// With enough after it for a match that starts at its last byte.
    pub bytes: Cow<'a, [u8]>,
    pub encoding: TextEncoding,
    starts: Span,
    folded: Option<Vec<u8>>,
    spellings: Vec<Vec<u8>>,
}

impl<'a> Haystack<'a> {
    /// For the matches that start in `starts`. `fold` ignores case.
    pub fn new(
        source: &'a dyn Source,
        starts: Span,
        pattern: &Pattern,
        fold: bool,
    ) -> Result<Self> {
        let longest = match pattern {
            Pattern::Bytes(bytes) => bytes.len(),
            Pattern::Text(text) => 4 * text.len(),
        };
        let bytes = source.read(Span::new(starts.start, starts.len + longest as u64))?;
        let marked = TextEncoding::marked(&source.read(Span::new(0, 3))?);
        let mut encoding = marked.unwrap_or(TextEncoding::UTF_8);
        let mut spellings = match pattern {
            Pattern::Bytes(bytes) => vec![bytes.clone()],
            Pattern::Text(text) if text.is_ascii() => {
                [text.clone().into()].into_iter().chain(encoding.encode(text)).collect()
            }
            Pattern::Text(text) => {
                encoding = marked.unwrap_or_else(|| TextEncoding::of(&bytes));
                // Names in a binary file, and a unit's in other languages, go their own way.
                let others =
                    [TextEncoding::UTF_8, TextEncoding::WINDOWS_1252, TextEncoding::SHIFT_JIS];
                let is_sure = marked.is_some() || encoding == TextEncoding::UTF_8;
                let others = if is_sure && !bytes.contains(&0) { &[][..] } else { &others };
                let words = cases(text, fold);
                let encodings = [&encoding].into_iter().chain(others);
                encodings.flat_map(|it| words.iter().filter_map(|word| it.encode(word))).collect()
            }
        };
        spellings.iter_mut().filter(|_| fold).for_each(|it| it.make_ascii_lowercase());
        spellings.retain(|it| !it.is_empty());
        spellings.sort();
        spellings.dedup();
        let folded = fold.then(|| bytes.to_ascii_lowercase());
        Ok(Self { bytes, encoding, starts, folded, spellings })
    }

    fn searched(&self, spelling: &[u8]) -> &[u8] {
        let bytes = self.folded.as_deref().unwrap_or(&self.bytes);
        &bytes[..bytes.len().min(self.starts.len as usize + spelling.len() - 1)]
    }

    fn span(&self, place: usize, spelling: &[u8]) -> Span {
        Span::new(self.starts.start + place as u64, spelling.len() as u64)
    }

    /// The first few matches, in order.
    pub fn first(&self, most: usize) -> Vec<Span> {
        let mut found = Vec::new();
        for spelling in &self.spellings {
            let places = memmem::find_iter(self.searched(spelling), spelling);
            found.extend(places.take(most).map(|place| self.span(place, spelling)));
        }
        found.sort();
        found.dedup_by_key(|span| span.start);
        found.truncate(most);
        found
    }

    pub fn last(&self) -> Option<Span> {
        let last = |it: &Vec<u8>| Some(self.span(memmem::rfind(self.searched(it), it)?, it));
        self.spellings.iter().filter_map(last).max()
    }
}

/// Folding bytes serves only for ASCII, so other letters are tried in each usual case.
fn cases(text: &str, fold: bool) -> Vec<String> {
    if !fold {
        return vec![text.to_owned()];
    }
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    let capitalised = first.to_uppercase() + &rest.to_lowercase();
    vec![text.to_owned(), text.to_lowercase(), text.to_uppercase(), capitalised]
}
