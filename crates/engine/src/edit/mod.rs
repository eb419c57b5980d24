//! Changes to files. Each gives new bytes, which the caller lays over the tree.

mod review;
mod slot;
mod spot;
mod text;
mod value;

use std::rc::Rc;

use hexcavate_core::{Encoding, Error, ErrorKind, Format, Result, SortOnKey, Span, TextEncoding};
use hexcavate_document::{Context, Incoming, Listing, Rewritten};
use hexcavate_vfs::{Contents, File};

use crate::{Explorer, families, support};
pub use review::Review;
pub use slot::Slot;
pub use spot::Spot;
pub use value::spell;

/// The editor is given the whole text, and gives it back whole.
const EDITABLE_TEXT: u64 = 8 << 20;
/// Each edit copies the file, and reads it again.
const EDITABLE: u64 = 256 << 20;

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

/// `file` with these bytes in these places, and whatever repeats them brought up to date. Each place
/// lies after the one before.
pub fn edited(file: &File, edits: &[(Span, Vec<u8>)]) -> Result<Rewritten> {
    if !is_editable(file) {
        let cause = "an archive, or a file of over 256 MiB, cannot be edited; name a file in it";
        return Err(file.entry.blame(refusal(cause)));
    }
    let mut bytes = file.parse(|bytes| Ok(bytes.to_vec()))?;
    edits.iter().rev().try_for_each(|(span, new)| splice(&mut bytes, *span, new))?;
    Ok(support(file.format).writer.mend(file, bytes))
}

/// `file` with the value that `text` spells in `field`.
pub fn with_value(file: &File, field: &Slot, text: &str) -> Result<Rewritten> {
    let is_name = matches!(field.encoding, Encoding::Terminated(_));
    let writer = support(file.format).writer;
    if let Some(renamed) = is_name.then(|| writer.rename(file, field.span, text)).flatten() {
        return Ok(writer.mend(file, renamed?));
    }
    let encode = |(part, text): (&Slot, String)| Ok((part.span, value::encode(file, part, &text)?));
    let mut edits = field.spread(text)?.into_iter().map(encode).collect::<Result<Vec<_>>>()?;
    edits.sort_on_key(|it| it.0.start);
    edited(file, &edits)
}

/// `file` with `by` added to the position in the record at `span`.
pub fn moved(file: &File, span: Span, by: [f32; 3]) -> Result<Rewritten> {
    let dissection = file.layers()[0].dissect();
    let record = dissection.locate(span).pop().map(|it| it.1);
    let fields = record.iter().flat_map(|it| dissection.children(it, 0..1024));
    let mut parts = Vec::from_iter(
        fields.filter(|it| it.name == "position").map(|it| Slot::of(&dissection, it)),
    );
    // A table has a column for each axis, in any order.
    parts.sort_on_key(|it| it.label.clone());
    let position = parts
        .first()
        .cloned()
        .map(|it| if it.parts.is_empty() { Slot { parts, ..it } } else { it });
    let position = position.filter(|it| it.parts.len() == 3);
    let position = position.ok_or_else(|| refusal("this has no position of its own to move"))?;
    let sums = position.numbers().zip(by).map(|(own, by)| (own as f32 + by).to_string());
    let place = sums.collect::<Vec<_>>().join(", ");
    let name = record.map(|it| it.value.to_string()).filter(|it| !it.is_empty());
    let summary = format!("Moved {} to {place}", name.as_deref().unwrap_or("it"));
    Ok(Rewritten { summary, ..with_value(file, &position, &place)? })
}

fn whole_text(file: &File) -> Result<text::Token<'_>> {
    if file.contents.size() > EDITABLE_TEXT {
        return Err(refusal("a text of over 8 MiB can be edited only field by field"));
    }
    // Where a text is plain ASCII, only its format says what other letters would be written in.
    let mut declared = None;
    file.layers()[0].dissect().visit(Span::new(0, 4096), &mut |way| {
        if let Some(Encoding::Token(own)) = way.last().map(|it| it.1.encoding) {
            declared.get_or_insert(own);
        }
    });
    let bytes = file.contents.read_all()?;
    let own = TextEncoding::marked(&bytes).or(declared.filter(|it| it.is_valid(&bytes)));
    text::Token::whole(file, own.unwrap_or_else(|| TextEncoding::of(&bytes)))
}

/// All of a text file, with one kind of line end.
pub fn text(file: &File) -> Result<String> {
    Ok(whole_text(file)?.spell())
}

/// `file` with this text, in its own encoding and line ends.
pub fn with_text(file: &File, text: &str) -> Result<Rewritten> {
    edited(file, &[(Span::new(0, file.contents.size()), whole_text(file)?.with(text)?)])
}

impl Explorer {
    pub async fn import(&self, incoming: &Incoming, cx: &Context) -> Result<Rewritten> {
        let file = self.open(&cx.path).await?;
        let (family, support) = families::find(file.format);
        let import = async { support.writer.import(&file, incoming, cx).await };
        self.in_family(family.name, import).await?.map_err(|error| file.entry.blame(error))
    }

    /// The text that the file at the context's path is compiled from.
    pub async fn listing(&self, cx: &Context) -> Result<Listing> {
        let file = self.open(&cx.path).await?;
        let (family, support) = families::find(file.format);
        let listing = async { support.writer.listing(&file, cx).await };
        self.in_family(family.name, listing).await?.map_err(|error| file.entry.blame(error))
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
        change.contents =
            Some(Contents { bytes: Rc::new(bytes), compression, format: Some(format) });
        self.tree.changes().set_in_place(entry.source(), entry.key(), Some(change));
    }
}
