//! Changing a string in a tree.

use super::Tree;
use super::tree::hash;
use crate::{Error, ErrorKind, Result, Span, TextEncoding};

impl Tree {
    /// `bytes` with `text` in place of the string at `span`. Its length, any hash of it, and the
    /// sizes of the nodes that hold it are brought up to date.
    pub fn with_text(bytes: &[u8], span: Span, text: &str) -> Result<Vec<u8>> {
        let refusal = |cause| Error::new(ErrorKind::Unsupported, cause).at(span.start);
        let new = TextEncoding::SHIFT_JIS.encode(text).filter(|it| !it.is_empty());
        let new = new.ok_or_else(|| refusal("this takes one or more letters of Shift-JIS"))?;
        let len = u16::try_from(new.len()).map_err(|_| refusal("this is too long"))?;
        let nodes = Self::parse(bytes)?.nodes;
        let holders = nodes.iter().filter(|it| it.span.start + 8 <= span.start);
        let holders = Vec::from_iter(holders.filter(|it| span.end() <= it.span.end()));
        let own = holders.last().ok_or_else(|| refusal("this is in no node"))?.span.start as usize;
        let (mut out, start) = (bytes.to_vec(), span.start as usize);
        let name = own + 12 + usize::from(u16::from_be_bytes([bytes[own + 6], bytes[own + 7]]));
        if [own + 8, name].contains(&start) {
            out[start - 4..start - 2].copy_from_slice(&hash(&new).to_be_bytes());
        }
        out[start - 2..start].copy_from_slice(&len.to_be_bytes());
        for node in holders {
            let size = (node.span.len - span.len) as u32 + u32::from(len);
            out[node.span.start as usize..][..4].copy_from_slice(&size.to_be_bytes());
        }
        out.splice(start..span.end() as usize, new);
        Ok(out)
    }
}
