//! Changes to files. Each gives new bytes, which the caller lays over the tree.

mod spot;
mod text;
mod value;

use std::rc::Rc;

use hexcavate_core::{Encoding, Error, ErrorKind, Field, Format, Result, Span, TextEncoding, Value};
use hexcavate_document::{Context, Incoming, Rewritten};
use hexcavate_vfs::{Contents, File};

use crate::{Explorer, families, support};
pub use spot::Spot;
pub use value::{encode, spell};

/// Each edit copies the file, and reads it again.
const EDITABLE: u64 = 256 << 20;

/// A field, or a word of a text that could not be read.
pub struct Slot {
    pub name: &'static str,
    pub encoding: Encoding,
    pub span: Span,
    pub value: Value,
}

impl From<Field> for Slot {
    fn from(Field { name, encoding, span, value, .. }: Field) -> Self {
        Self { name, encoding, span, value }
    }
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, cause.into())
}

fn encoded(text: &str, encoding: TextEncoding) -> Result<Vec<u8>> {
    let cause = || format!("this text is in {}, which lacks one of those letters", encoding.name());
    encoding.encode(text).ok_or_else(|| refusal(cause()))
}

/// An archive is changed through its members, or its directory and checksums would go stale.
pub fn is_editable(file: &File) -> bool {
    !file.format.is_archive() && file.contents.size() <= EDITABLE
}

/// Puts `new` in the place of `span`.
pub fn splice(bytes: &mut Vec<u8>, span: Span, new: &[u8]) -> Result<()> {
    if span.end() > bytes.len() as u64 {
        return Err(refusal("an edit reaches past the end").at(span.start));
    }
    bytes.splice(span.start as usize..span.end() as usize, new.iter().copied());
    Ok(())
}

/// `file` after an edit, with whatever repeats those bytes brought up to date.
pub fn edited(file: &File, span: Span, new: &[u8]) -> Result<Rewritten> {
    if !is_editable(file) {
        let cause = "an archive, or a file of over 256 MiB, cannot be edited; name a file in it";
        return Err(file.entry.blame(refusal(cause)));
    }
    let mut bytes = file.parse(|bytes| Ok(bytes.to_vec()))?;
    splice(&mut bytes, span, new)?;
    Ok(support(file.format).writer.mend(file, bytes))
}

/// `file` with the value that `text` spells in `field`.
pub fn with_value(file: &File, field: &Slot, text: &str) -> Result<Rewritten> {
    let is_name = matches!(field.encoding, Encoding::Terminated(_));
    let writer = support(file.format).writer;
    match is_name.then(|| writer.rename(file, field.span, text)).flatten() {
        Some(renamed) => Ok(writer.mend(file, renamed?)),
        None => edited(file, field.span, &encode(file, field, text)?),
    }
}

impl Explorer {
    pub async fn import(&self, incoming: &Incoming, cx: &Context) -> Result<Rewritten> {
        let file = self.open(&cx.path).await?;
        let (family, support) = families::find(file.format);
        let import = async { support.writer.import(&file, incoming, cx).await };
        self.in_family(family.name, import).await?.map_err(|error| file.entry.blame(error))
    }

    /// A new file, of the kind that the context's path names.
    pub async fn create(&self, incoming: &Incoming, cx: &Context) -> Result<Rewritten> {
        let format = Format::from_name(&cx.path);
        let (family, support) = families::find(format);
        let create = async { support.writer.create(format, incoming, cx).await };
        self.in_family(family.name, create).await?.map_err(|error| error.in_file(&cx.path))
    }

    /// Makes `file` read as `bytes`. What was learnt from the sources may then be stale.
    pub fn lay_over(&self, file: &File, bytes: Vec<u8>) {
        let File { entry, format, compression, .. } = file.clone();
        let mut change = entry.change().unwrap_or_default();
        change.contents = Some(Contents { bytes: Rc::new(bytes), compression, format: Some(format) });
        self.tree.changes().set_in_place(entry.source(), entry.key(), Some(change));
    }
}
