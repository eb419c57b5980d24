//! Changing a string in a table.

use super::Bcsv;
use crate::{Error, ErrorKind, Result, Span, TextEncoding};

impl Bcsv {
    /// `bytes` with `text` in the string cell at `span`, and in no other that shared its old one.
    /// `None` if `span` is not among the rows.
    pub fn with_text(bytes: &[u8], span: Span, text: &str) -> Result<Option<Vec<u8>>> {
        let start = Self::parse(bytes)?.strings_start();
        if span.len != 4 || span.end() > start as u64 {
            return Ok(None);
        }
        let cause = "this text is in Shift-JIS, which lacks one of those letters";
        let new = TextEncoding::SHIFT_JIS.encode(text);
        let mut new = new.ok_or_else(|| Error::new(ErrorKind::Unsupported, cause))?;
        new.push(0);
        let (mut out, strings) = (bytes.to_vec(), &bytes[start..]);
        let offset = memchr::memmem::find(strings, &new).unwrap_or_else(|| {
            let used = memchr::memrchr(0, strings).map_or(0, |last| last + 1);
            out.truncate(start + used);
            out.extend(new);
            out.resize(out.len().next_multiple_of(32), b'@');
            used
        });
        out[span.start as usize..][..4].copy_from_slice(&(offset as u32).to_be_bytes());
        Ok(Some(out))
    }
}
