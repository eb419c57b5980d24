//! Changes to a file's decoded bytes, which are held in memory and never written back.

mod text;
mod value;

use std::cell::RefCell;
use std::rc::Rc;

use hexcavate_core::Compression;
use hexcavate_core::{Encoding, Error, ErrorKind, Format, Result, Span, TextEncoding, Value};
use hexcavate_vfs::{Entry, File};

use crate::messages::Splice;
pub(super) use value::{encode, spell};

/// A field, or a word of a text that could not be read.
pub(super) struct Slot {
    pub name: &'static str,
    pub encoding: Encoding,
    pub span: Span,
    pub value: Value,
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, cause.into())
}

fn encoded(text: &str, encoding: TextEncoding) -> Result<Vec<u8>> {
    let cause = || format!("this text is in {}, which lacks one of those letters", encoding.name());
    encoding.encode(text).ok_or_else(|| refusal(cause()))
}

/// The files that have edits.
#[derive(Default)]
pub(super) struct Edited(RefCell<Vec<Entry>>);

impl Edited {
    /// Makes `entry` read as `original` does after `splices`. The page supplies the original, so
    /// that edits outlive any change to the file on disk.
    pub(super) async fn edit(
        &self,
        entry: Entry,
        original: Vec<u8>,
        compression: Option<&str>,
        splices: &[Splice],
    ) -> Result<()> {
        let is_other =
            |it: &Entry| (it.source(), it.stored_path()) != (entry.source(), entry.stored_path());
        self.0.borrow_mut().retain(is_other);
        if splices.is_empty() {
            entry.replace(None);
            let is_original = |file: File| file.parse(|bytes| Ok(bytes == original));
            if entry.open().await.and_then(is_original).is_ok_and(|it| it) {
                return Ok(());
            }
        }
        let known = [Compression::Yaz0, Compression::Yay0];
        let compression = known.into_iter().find(|it| Some(it.name()) == compression);
        let (format, contents) = (Format::Unknown, Rc::new(original));
        let mut file = File { entry: entry.clone(), format, compression, contents };
        file.format = Format::detect(file.name(), &*file.contents)?;
        entry.replace(Some(File { contents: Rc::new(spliced(&file, splices)?), ..file }));
        self.0.borrow_mut().extend((!splices.is_empty()).then_some(entry));
        Ok(())
    }

    /// The paths inside `archive` of its members that have edits.
    pub(super) fn inside(&self, archive: &Entry) -> Vec<String> {
        let start = match archive.stored_path() {
            "" => String::new(),
            path => format!("{path}/"),
        };
        let edited = self.0.borrow();
        let own = edited.iter().filter(|it| it.source() == archive.source());
        own.filter_map(|it| Some(it.stored_path().strip_prefix(&start)?.to_owned())).collect()
    }
}

fn spliced(file: &File, splices: &[Splice]) -> Result<Vec<u8>> {
    let mut bytes = file.contents.read_all()?.into_owned();
    for Splice { span, bytes: new } in splices {
        let span = Span::from(*span);
        if span.end() > bytes.len() as u64 {
            return Err(file.entry.blame(refusal("an edit reaches past the end").at(span.start)));
        }
        bytes.splice(span.start as usize..span.end() as usize, new.iter().copied());
    }
    Ok(bytes)
}
