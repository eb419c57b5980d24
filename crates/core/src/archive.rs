use std::rc::Rc;

use crate::error::warn;
use crate::read::Input;
use crate::source::Slice;
#[cfg(feature = "ta")]
use crate::ta::hpi;
use crate::{Error, Layer, Result, Source, Span, Warning};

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
    /// The number that a game asks for it by, in a RARC.
    pub id: Option<u16>,
    /// In a RARC: 0x01 a file, 0x02 a folder, 0x04 compressed, and then 0x80 with Yaz0 rather than
    /// Yay0; 0x10 loaded into main memory, 0x20 into audio memory, 0x40 read from the disc.
    pub flags: Option<u8>,
    pub(crate) storage: Storage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Folder,
    Plain {
        offset: u64,
    },
    #[cfg(feature = "ta")]
    Hpi(hpi::Packed),
}

impl Member {
    pub(crate) fn new(name: String, parent: Option<usize>, size: u64, storage: Storage) -> Self {
        Self { name, parent, size, modified: None, id: None, flags: None, storage }
    }

    pub(crate) fn folder(name: String, parent: Option<usize>) -> Self {
        Self::new(name, parent, 0, Storage::Folder)
    }

    pub(crate) fn plain(name: String, parent: Option<usize>, span: Span) -> Self {
        Self::new(name, parent, span.len, Storage::Plain { offset: span.start })
    }

    /// `None` for a folder, and for an empty file, whose offset means nothing.
    pub(crate) fn span(&self) -> Option<Span> {
        match self.storage {
            Storage::Plain { offset } if self.size > 0 => Some(Span::new(offset, self.size)),
            _ => None,
        }
    }

    /// Whether it holds other members.
    pub fn is_folder(&self) -> bool {
        self.storage == Storage::Folder
    }
}

impl Archive {
    /// Of members that are stored as they are. A cut one still opens, for the files that it has.
    pub(crate) fn plain(data: Rc<dyn Source>, members: Vec<Member>) -> Self {
        let mut warnings = Vec::new();
        if let Err(error) = check_all_present(&members, data.size()) {
            warn(&mut warnings, data.size(), || error.cause().to_owned());
        }
        Self { members, version: 1, warnings, data, scrambled: None }
    }

    /// A member's name after those of its folders, joined by `/`. Like them, it is not safe as a
    /// path on disk.
    pub fn path(&self, member: &Member) -> String {
        let above = |member: &&Member| self.members.get(member.parent?);
        let way = std::iter::successors(Some(member), above).take(self.members.len());
        let mut names: Vec<_> = way.map(|member| member.name.as_str()).collect();
        names.reverse();
        names.join("/")
    }

    /// A member's contents, unpacked as they are read. Errors count offsets in the archive.
    pub fn contents(&self, member: &Member) -> Result<Rc<dyn Source>> {
        match member.storage {
            Storage::Folder => Ok(Rc::new(Vec::new())),
            Storage::Plain { offset } => Slice::shared(&self.data, Span::new(offset, member.size)),
            #[cfg(feature = "ta")]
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
                let claim = move |input: Input<'_>| input.claim("data", Span::new(0, size));
                (Layer::decoded(bytes, claim), span)
            }
            #[cfg(feature = "ta")]
            Storage::Hpi(packed) if size > 0 => packed.stored_layer(&self.data, size)?,
            _ => return None,
        };
        match &self.scrambled {
            Some(scrambled) => Some(layer.scrambled_as(Slice::shared(scrambled, span).ok()?)),
            None => Some(layer),
        }
    }
}

type ReadDirectory = fn(Input<'_>) -> Result<Vec<Member>>;

/// For a format that is nothing but a directory and its files.
pub(crate) fn open(source: Rc<dyn Source>, read_directory: ReadDirectory) -> Result<Archive> {
    let members = read_directory(Input::untraced(&*source))?;
    Ok(Archive::plain(source, members))
}

pub(crate) fn dissect(input: Input<'_>, read_directory: ReadDirectory) -> Result<()> {
    claim_contents(input, &read_directory(input)?)?;
    input.claim_padding()
}

/// Adds a field for each file's bytes, without reading them. Fails if any is cut.
pub(crate) fn claim_contents(input: Input<'_>, members: &[Member]) -> Result<()> {
    let size = input.source.size();
    input.trace.group("contents", || {
        for member in members {
            if let Some(span) = member.span().filter(|span| span.start < size) {
                input.trace.bulk("file", Span::between(span.start, span.end().min(size)));
                input.trace.amend(|field| field.meaning = Some(member.name.clone()));
            }
        }
        input.trace.sort();
    });
    check_all_present(members, size)
}

/// Fails if any of the files reaches past `size`.
fn check_all_present(members: &[Member], size: u64) -> Result<()> {
    let mut cut =
        members.iter().filter(|member| member.span().is_some_and(|span| span.end() > size));
    let Some(first) = cut.next() else { return Ok(()) };
    let others = match cut.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let cause = format!("the file is cut short: it ends before all of \"{}\"{others}", first.name);
    Err(Error::malformed(size, cause))
}
