//! The list of items, checked and set beside the original. Every archive's writer starts from it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Body, Item, refusal, too_large};
use crate::{Archive, Error, Format, Member, Result, Source, Span, TextEncoding, limits};

/// The games copy a name into a buffer of 256 bytes.
const LONGEST_NAME: usize = 255;

pub(crate) struct Original {
    pub(crate) format: Format,
    pub(crate) stored: Rc<dyn Source>,
    pub(crate) archive: Archive,
}

pub(crate) struct Plan<'a> {
    pub(crate) items: &'a [Item],
    pub(crate) root_name: &'a str,
    original: Option<Original>,
    is_same_kind: bool,
    /// What each item holds, and lastly what the root does.
    children: Vec<Vec<usize>>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        format: Format,
        original: Option<(Format, Rc<dyn Source>)>,
        root_name: &'a str,
        items: &'a [Item],
    ) -> Result<Self> {
        // A table may count its root too.
        if items.len() >= limits::ENTRIES {
            let (count, most) = (items.len(), limits::ENTRIES);
            return Err(too_large(format!("{count} files and folders reach the limit of {most}")));
        }
        let is_same_kind = (original.as_ref())
            .is_some_and(|&(old, _)| old == format || old.is_disc() && format.is_disc());
        let open = |(format, stored): (Format, Rc<dyn Source>)| {
            let archive = format.open_archive(stored.clone());
            archive.map(|archive| Original { format, stored, archive })
        };
        let original = original.map(open).transpose()?;
        let members = original.as_ref().map_or(&[][..], |old| &old.archive.members);
        let mut is_taken = vec![false; members.len()];
        let (mut children, mut depths) = (vec![Vec::new(); items.len() + 1], Vec::new());
        for (index, item) in items.iter().enumerate() {
            let fault = |why| Err(refusal(format!("item {index}, \"{}\", {why}", item.name)));
            let depth = match item.parent {
                None => 1,
                Some(at) if at < index && matches!(items[at].body, Body::Folder) => depths[at] + 1,
                Some(_) => return fault("does not come after a folder that holds it"),
            };
            // The readers count the root, and a folder named "." around everything.
            if depth + 2 >= limits::DEPTH {
                return Err(too_large(format!("\"{}\" lies {depth} folders deep", item.name)));
            }
            depths.push(depth);
            children[item.parent.unwrap_or(items.len())].push(index);
            if let Some(old) = item.original {
                match is_taken.get_mut(old) {
                    None => return fault("stands for a member that the original does not have"),
                    Some(true) => return fault("stands for the same member as another item"),
                    Some(is_taken) => *is_taken = true,
                }
            }
            let was_file = item.original.is_some_and(|old| !members[old].is_folder());
            if matches!(item.body, Body::Kept) && !was_file {
                return fault("is to be kept, but is no file of the original");
            }
        }
        Ok(Self { items, root_name, original, is_same_kind, children })
    }

    /// The original, if it is of the kind that is being written.
    pub(crate) fn original(&self) -> Option<&Original> {
        self.original.as_ref().filter(|_| self.is_same_kind)
    }

    /// The member whose place, id and flags the item takes over, and that member's index.
    pub(crate) fn member(&self, item: usize) -> Option<(usize, &Member)> {
        let index = self.items[item].original?;
        let member = &self.original()?.archive.members[index];
        (member.is_folder() == self.is_folder(item)).then_some((index, member))
    }

    pub(crate) fn is_folder(&self, item: usize) -> bool {
        matches!(self.items[item].body, Body::Folder)
    }

    /// Whether the file's stored bytes carry over.
    pub(crate) fn is_kept(&self, item: usize) -> bool {
        self.is_same_kind && matches!(self.items[item].body, Body::Kept)
    }

    /// Where a kept file's bytes were. Others may have shared them.
    pub(crate) fn kept_span(&self, item: usize) -> Option<Span> {
        self.member(item).filter(|_| self.is_kept(item))?.1.span()
    }

    pub(crate) fn keeps_name(&self, item: usize) -> bool {
        self.member(item).is_some_and(|(_, member)| member.name == self.items[item].name)
    }

    pub(crate) fn keeps_folder(&self, item: usize) -> bool {
        self.member(item).is_some_and(|(_, member)| match self.items[item].parent {
            Some(parent) => self.member(parent).is_some_and(|(old, _)| member.parent == Some(old)),
            None => member.parent.is_none(),
        })
    }

    /// The original, if the items are just what it holds.
    pub(crate) fn unchanged(&self) -> Option<&Original> {
        let is_same = |item| {
            let has_same_body = self.is_folder(item) || self.is_kept(item);
            has_same_body && self.keeps_name(item) && self.keeps_folder(item)
        };
        let count = self.items.len();
        self.original().filter(|old| old.archive.members.len() == count && (0..count).all(is_same))
    }

    pub(crate) fn path(&self, item: usize) -> String {
        let Item { name, parent, .. } = &self.items[item];
        parent.map_or(name.clone(), |parent| format!("{}/{name}", self.path(parent)))
    }

    /// What a folder or the root holds. Names that clashed in the original may go on doing so.
    pub(crate) fn children(&self, folder: Option<usize>) -> Result<&[usize]> {
        let children = &self.children[folder.unwrap_or(self.items.len())];
        let is_old = |item| self.keeps_name(item) && self.keeps_folder(item);
        let mut seen = BTreeMap::new();
        for &item in children {
            if let Some(other) = seen.insert(self.items[item].name.to_ascii_lowercase(), item)
                && !(is_old(item) && is_old(other))
            {
                let (path, other) = (self.path(item), self.path(other));
                let why = "have the same name for the game, which ignores case";
                return Err(refusal(format!("\"{path}\" and \"{other}\" {why}")));
            }
        }
        Ok(children)
    }

    /// What [`Archive::contents`] is to give for the item.
    pub(crate) fn contents(&self, item: usize) -> Result<Rc<dyn Source>> {
        match (&self.items[item], &self.original) {
            (Item { body: Body::New(source), .. }, _) => Ok(source.clone()),
            (Item { body: Body::Kept, original: Some(index), .. }, Some(old)) => {
                let contents = old.archive.contents(&old.archive.members[*index]);
                contents.map_err(|error| self.blame(item, &error))
            }
            _ => Ok(Rc::new(Vec::new())),
        }
    }

    /// Restates a fault in the original as one of the item's.
    pub(crate) fn blame(&self, item: usize, error: &Error) -> Error {
        let cause = format!("\"{}\" cannot be carried over: {}", self.path(item), error.cause());
        let restated = Error::new(error.kind(), cause);
        match error.offset() {
            Some(offset) => restated.at(offset),
            None => restated,
        }
    }
}

/// A new name's bytes, which must read back as the same name. `path` is for an error.
pub(crate) fn encode_name(name: &str, encoding: TextEncoding, path: &str) -> Result<Vec<u8>> {
    let fault = |why: &str| Err(refusal(format!("the name of \"{path}\" {why}")));
    if matches!(name, "" | "." | "..") {
        return fault("is empty, or is only one or two dots");
    }
    if name.contains(|letter: char| matches!(letter, '/' | '\\' | '\0'..' ')) {
        return fault("has a slash, a backslash or a control character");
    }
    // A name that came from a Western disc may be in the second.
    let mut ways =
        [encoding, TextEncoding::WINDOWS_1252].into_iter().filter_map(|it| it.encode(name));
    match ways.find(|bytes| encoding.decode_name(bytes) == name) {
        None => fault(&format!("has a letter that {} cannot encode", encoding.name())),
        Some(bytes) if bytes.len() > LONGEST_NAME => {
            fault(&format!("takes {} bytes, and the most is {LONGEST_NAME}", bytes.len()))
        }
        Some(bytes) => Ok(bytes),
    }
}
