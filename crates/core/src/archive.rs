use std::rc::Rc;

use crate::source::Slice;
use crate::ta::hpi;
use crate::{Layer, Result, Source, Span, Warning};

/// The directory of an archive or a disc. Members' contents are read only when they are asked for.
///
/// [`Format::open_archive`](crate::Format::open_archive) makes one.
#[non_exhaustive]
pub struct Archive {
    /// Every file and folder. A folder comes before what it holds.
    pub members: Vec<Member>,
    /// The version of the archive's format.
    pub version: u32,
    /// What is odd about the archive.
    pub warnings: Vec<Warning>,
    /// The bytes that members' offsets count in.
    pub(crate) data: Rc<dyn Source>,
    /// The same bytes as stored, where `data` unscrambles them.
    pub(crate) scrambled: Option<Rc<dyn Source>>,
}

/// A file or folder in an [`Archive`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The name as stored. It is not safe as a path: it may be `..` or hold separators.
    pub name: String,
    /// The index of the folder that holds it; `None` at the top.
    pub parent: Option<usize>,
    /// The length of its contents; 0 for a folder.
    pub size: u64,
    /// When it was written, in seconds since 1970, if the format records that.
    pub modified: Option<u32>,
    pub(crate) storage: Storage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Folder,
    Plain { offset: u64 },
    Hpi(hpi::Packed),
}

impl Member {
    pub(crate) fn folder(name: String, parent: Option<usize>) -> Self {
        Self { name, parent, size: 0, modified: None, storage: Storage::Folder }
    }

    /// Whether it holds other members.
    pub fn is_folder(&self) -> bool {
        self.storage == Storage::Folder
    }
}

impl Archive {
    /// A member's contents, unpacked as they are read. Errors count offsets in the archive.
    pub fn contents(&self, member: &Member) -> Result<Rc<dyn Source>> {
        match member.storage {
            Storage::Folder => Ok(Rc::new(Vec::new())),
            Storage::Plain { offset } => Slice::shared(&self.data, Span::new(offset, member.size)),
            Storage::Hpi(packed) => packed.open(&self.data, member.size),
        }
    }

    /// The member's bytes as the archive stores them, if they differ from its contents.
    pub fn stored_layer(&self, member: &Member) -> Option<Layer> {
        let size = member.size;
        let (layer, span) = match member.storage {
            Storage::Plain { offset } if self.scrambled.is_some() && size > 0 => {
                let span = Span::new(offset, size);
                let bytes = Slice::shared(&self.data, span).ok()?;
                let claim =
                    move |input: crate::read::Input<'_>| input.claim("data", Span::new(0, size));
                (Layer::decoded(bytes, claim), span)
            }
            Storage::Hpi(packed) if size > 0 => packed.stored_layer(&self.data, size)?,
            _ => return None,
        };
        match &self.scrambled {
            Some(scrambled) => Some(layer.scrambled_as(Slice::shared(scrambled, span).ok()?)),
            None => Some(layer),
        }
    }
}
