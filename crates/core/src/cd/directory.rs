//! A tree of directory records.

use std::collections::{HashSet, VecDeque};

use super::SECTOR;
use crate::read::{Input, Reader};
use crate::text::windows_1252;
use crate::{Error, ErrorKind, Member, Result, Span, limits};

const FOLDER: u8 = 2;
/// A Macintosh resource fork, under the name of its file.
const ASSOCIATED: u8 = 4;
const CONTINUED: u8 = 128;

#[derive(Clone, Copy)]
pub(super) struct Root {
    pub(super) extent: Span,
    /// The record that leads to it.
    pub(super) at: u64,
    pub(super) is_joliet: bool,
}

pub(super) struct Tree {
    pub(super) members: Vec<Member>,
    /// Why folders or files are left out.
    pub(super) faults: Vec<Error>,
}

pub(super) struct Record {
    pub(super) extent: Span,
    at: u64,
    flags: u8,
    is_interleaved: bool,
    /// `None` for a folder's records of itself and of its parent.
    name: Option<String>,
}

/// A number that is stored in both byte orders.
pub(super) fn both_32(r: &mut Reader<'_>, name: &'static str) -> Result<u32> {
    let value = r.u32(name)?;
    r.bytes("big_endian_copy", 4).map(|_| value)
}

pub(super) fn both_16(r: &mut Reader<'_>, name: &'static str) -> Result<u16> {
    let value = r.u16(name)?;
    r.bytes("big_endian_copy", 2).map(|_| value)
}

pub(super) fn decode_name(bytes: &[u8], is_joliet: bool) -> String {
    if !is_joliet {
        return std::str::from_utf8(bytes).map_or_else(|_| windows_1252(bytes), str::to_owned);
    }
    let units: Vec<_> = bytes.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit)).collect();
    String::from_utf16_lossy(&units)
}

/// `README.;1` is `README`.
fn without_version(name: &str) -> &str {
    let versioned = name
        .rsplit_once(';')
        .filter(|(_, version)| version.bytes().all(|byte| byte.is_ascii_digit()));
    let name = versioned.map_or(name, |(name, _)| name);
    name.strip_suffix('.').unwrap_or(name)
}

pub(super) fn read_record(r: &mut Reader<'_>, is_joliet: bool) -> Result<Record> {
    let at = r.offset();
    let len = usize::from(r.u8("length")?);
    let attributes = r.u8("attribute_sectors")?;
    let start = (u64::from(r.u32("sector")?) + u64::from(attributes)) * SECTOR;
    r.leads_to(Some(start));
    r.bytes("big_endian_copy", 4)?;
    let extent = Span::new(start, both_32(r, "size")?.into());
    r.rendered("date", 7, |date| {
        let year = 1900 + u32::from(date[0]);
        format!("{year}-{:02}-{:02} {:02}:{:02}:{:02}", date[1], date[2], date[3], date[4], date[5])
    })?;
    let flags = r.u8("flags")?;
    r.means(|| if flags & FOLDER == 0 { "file" } else { "folder" });
    let is_interleaved = (r.u8("unit_size")? > 0) & (r.u8("gap_size")? > 0);
    both_16(r, "volume_number")?;
    let name_len = usize::from(r.u8("name_length")?);
    let Some(rest) = len.checked_sub(33 + name_len) else {
        bail!(malformed, at, "a record of {len} bytes cannot hold a name of {name_len}");
    };
    let name = r.rendered("name", name_len, |bytes| match bytes {
        [0] => ".".into(),
        [1] => "..".into(),
        _ => decode_name(bytes, is_joliet),
    })?;
    let padding = r.bytes("padding", rest.min(1 - name_len % 2))?.len();
    r.bytes("system_use", rest - padding)?;
    let name = (!matches!(name, [] | [0] | [1]))
        .then(|| without_version(&decode_name(name, is_joliet)).to_owned());
    Ok(Record { extent, at, flags, is_interleaved, name })
}

struct Folder {
    extent: Span,
    at: u64,
    member: Option<usize>,
    depth: usize,
}

/// A damaged folder costs only what it holds, unless it is the root and yields nothing.
pub(super) fn read_tree(input: Input<'_>, root: Root) -> Result<Tree> {
    let mut tree = Tree { members: Vec::new(), faults: Vec::new() };
    let Root { extent, at, is_joliet } = root;
    let mut waiting = VecDeque::from([Folder { extent, at, member: None, depth: 0 }]);
    let mut visited = HashSet::new();
    while let Some(folder) = waiting.pop_front() {
        limits::check_depth(folder.depth, folder.at, "folders")?;
        let (mut records, known) = (Vec::new(), tree.members.len());
        let outcome = input.trace.group("directory", || {
            read_folder(input, &folder, is_joliet, &mut visited, known, &mut records)
        });
        if !records.is_empty() {
            input.trace.title(None, folder.member.map_or("/", |index| &tree.members[index].name));
        }
        match outcome {
            Err(error) if error.kind() != ErrorKind::Malformed => return Err(error),
            Err(error) if known == 0 && records.is_empty() => return Err(error),
            outcome => tree.faults.extend(outcome.err()),
        }
        let mut records = records.into_iter();
        while let Some(Record { mut extent, at, mut flags, is_interleaved, name }) = records.next()
        {
            let Some(name) = name.filter(|_| flags & ASSOCIATED == 0) else { continue };
            if flags & FOLDER != 0 {
                let member = Some(tree.members.len());
                waiting.push_back(Folder { extent, at, member, depth: folder.depth + 1 });
                tree.members.push(Member::folder(name, folder.member));
                continue;
            }
            let mut is_scattered = is_interleaved;
            while flags & CONTINUED != 0
                && let Some(next) = records.next()
            {
                is_scattered |= next.extent.start != extent.end();
                (extent.len, flags) = (extent.len + next.extent.len, next.flags);
            }
            if is_scattered {
                let cause = format!("\"{name}\" is stored in scattered parts");
                tree.faults.push(Error::unsupported(at, cause));
            } else {
                tree.members.push(Member::plain(name, folder.member, extent));
            }
        }
    }
    Ok(tree)
}

/// No sector is read twice, so neither loops nor overlapping folders multiply the work.
fn read_folder(
    input: Input<'_>,
    folder: &Folder,
    is_joliet: bool,
    visited: &mut HashSet<u64>,
    known: usize,
    records: &mut Vec<Record>,
) -> Result<()> {
    for start in (folder.extent.start..folder.extent.end()).step_by(SECTOR as usize) {
        if start >= input.source.size() {
            bail!(malformed, folder.at, "a folder reaches {start:#x}, past the end of the image");
        }
        if !visited.insert(start) {
            bail!(malformed, folder.at, "a folder leads back to the one at {start:#x}");
        }
        let before = records.len();
        input.window(Span::new(start, SECTOR), |r| {
            let more = |r: &Reader<'_>, _| {
                r.offset() < folder.extent.end() && r.rest().first().is_some_and(|&len| len > 0)
            };
            r.run_while(
                "records",
                more,
                move |r| read_record(r, is_joliet),
                |record| records.push(record),
            )?;
            r.unused(r.rest().len())
        })?;
        limits::check_entries((known + records.len()) as u64, start)?;
        // A size that is far too large would otherwise have the whole disc read.
        if records.len() == before {
            break;
        }
    }
    Ok(())
}
