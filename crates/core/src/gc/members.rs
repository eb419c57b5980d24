//! What discs and archives do alike once their directories are read.

use std::rc::Rc;

use crate::archive::Storage;
use crate::error::warn;
use crate::read::Input;
use crate::{Archive, Error, Member, Result, Source, Span};

impl Member {
    pub(crate) fn plain(name: String, parent: Option<usize>, span: Span) -> Self {
        let storage = Storage::Plain { offset: span.start };
        Self { name, parent, size: span.len, modified: None, storage }
    }

    /// `None` for a folder, and for an empty file, whose offset means nothing.
    pub(super) fn span(&self) -> Option<Span> {
        match self.storage {
            Storage::Plain { offset } if self.size > 0 => Some(Span::new(offset, self.size)),
            _ => None,
        }
    }
}

/// Fails if any of the files reaches past `size`.
fn check_all_present(members: &[Member], size: u64) -> Result<()> {
    let mut cut = members.iter().filter(|it| it.span().is_some_and(|span| span.end() > size));
    let Some(first) = cut.next() else { return Ok(()) };
    let others = match cut.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let cause = format!("the file is cut short: it ends before all of \"{}\"{others}", first.name);
    Err(Error::malformed(size, cause))
}

/// A cut archive still opens, for the sake of the files that it has.
pub(crate) fn archive(data: Rc<dyn Source>, members: Vec<Member>) -> Archive {
    let mut warnings = Vec::new();
    if let Err(error) = check_all_present(&members, data.size()) {
        warn(&mut warnings, data.size(), || error.cause().to_owned());
    }
    Archive { members, version: 1, warnings, data, scrambled: None }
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
