//! Flat GameCube discs: what has changed, laid over the original image.

use std::rc::Rc;

use super::fst::{Old, Table};
use super::room::{self, DISC_SIZE, STREAM_ALIGNMENT, Tenant};
use crate::archive::Storage;
use crate::gc::boot::{self, APPLOADER, BI2, HEADER};
use crate::gc::{Dol, word_at};
use crate::read::Input;
use crate::write::{Patchwork, Plan, Written, first_and_more, refusal, too_large};
use crate::{Error, Format, Member, Result, SortOnKey, Source, Span};

const SYSTEM: [&str; 5] = ["boot.bin", "bi2.bin", "apploader.img", "main.dol", "fst.bin"];
/// Of the executable and the file table.
const SYSTEM_ALIGNMENT: u64 = 0x100;
/// Games round the length of a read up to this.
const READ_UNIT: u64 = 32;
/// The header's flag for a game that has the drive stream audio.
const STREAMS_AUDIO: usize = 8;
/// Where the header has the executable's offset, and the table's offset, size and largest size.
const LAYOUT: usize = 0x420;

pub(crate) fn build(plan: &Plan<'_>) -> Result<Written> {
    let mut warnings = Vec::new();
    let image = plan.original().map(|old| &old.archive.data);
    if let Some((old, image)) = plan.original().zip(image) {
        refuse_wii(&image.read(HEADER)?)?;
        if plan.unchanged().is_some() && image.size() <= DISC_SIZE {
            return Ok(Written::new(image.clone()));
        }
        // A CISO's last block reaches past the end of the disc.
        if image.size() > DISC_SIZE && old.format != Format::Ciso {
            warnings.push(format!("the image is cut to {DISC_SIZE} bytes, the size of a disc"));
        }
    }
    let Parts { system, dol, files } = Parts::find(plan, &mut warnings)?;
    let mut head = read_head(plan, system)?;
    let streams_audio = head[STREAMS_AUDIO] != 0;

    let members = plan.original().map_or(&[][..], |old| &old.archive.members);
    // The parser lists the file table, then `files` and all that is in it.
    let first = members.iter().rposition(|it| it.parent.is_none()).map_or(0, |files| files + 1);
    let old_span = first.checked_sub(2).and_then(|table| members[table].span());
    let old_table = old_span.zip(image).map(|(span, image)| image.read(span)).transpose()?;
    let old_table = old_table.unwrap_or_default();
    let mut table = Table::new(plan, files, &Old::read(&old_table, first), &[])?;
    let files = std::mem::take(&mut table.files);

    let tenant = |item, contents: &dyn Source, alignment| {
        let old = plan.member(item).and_then(|(_, member)| place_of(member));
        Tenant { len: contents.size(), old, is_kept: plan.is_kept(item), alignment }
    };
    // The executable, the table, and then the files.
    let mut contents = vec![plan.contents(dol)?, Rc::new(Vec::new())];
    Dol::parse(&*contents[0]).map_err(|error| error.in_file("sys/main.dol"))?;
    let alignment = Some(SYSTEM_ALIGNMENT);
    let mut tenants = vec![
        tenant(dol, &*contents[0], alignment),
        Tenant { len: table.size(), old: old_span, is_kept: false, alignment },
    ];
    for &(item, _) in &files {
        let bytes = plan.contents(item)?;
        let alignment = may_be_streamed(plan, item, streams_audio).then_some(STREAM_ALIGNMENT);
        tenants.push(tenant(item, &*bytes, alignment));
        contents.push(bytes);
    }
    let reserved = head.len() as u64;
    let (offsets, is_repacked) =
        room::lay_out(&tenants, reserved).ok_or_else(|| overflow(&tenants, reserved))?;
    if is_repacked && image.is_some() {
        warnings.push("the disc is nearly full, so its files were moved closer together".into());
    }

    for (index, &(_, entry)) in (2..).zip(&files) {
        table.place(entry, offsets[index] as u32, tenants[index].len as u32);
    }
    contents[1] = Rc::new(table.to_bytes());
    let largest = table.size().max(word_at(&head, LAYOUT + 12).unwrap_or(0).into());
    let words = [offsets[0], offsets[1], table.size(), largest].map(|it| (it as u32).to_be_bytes());
    head[LAYOUT..][..16].copy_from_slice(words.as_flattened());

    let mut changes: Vec<(u64, Rc<dyn Source>)> = vec![(0, Rc::new(head))];
    let (mut size, mut end) = (image.map_or(0, |image| image.size().min(DISC_SIZE)), 0);
    for ((tenant, offset), bytes) in tenants.iter().zip(offsets).zip(contents) {
        let stays = tenant.is_kept && tenant.old.is_some_and(|old| old.start == offset);
        if tenant.len > 0 && !stays {
            end = end.max(offset + tenant.len.next_multiple_of(READ_UNIT));
            changes.push((offset, bytes));
        }
    }
    if image.is_none() && streams_audio {
        // Loaders refuse a trimmed image of such a game.
        size = DISC_SIZE;
    } else if end > size {
        size = end.next_multiple_of(STREAM_ALIGNMENT).min(DISC_SIZE);
    }
    Ok(Written { bytes: Rc::new(overlay(image, changes, size)), warnings })
}

fn refuse_wii(head: &[u8]) -> Result<()> {
    match boot::is_wii(head) {
        true => Err(refusal("a Wii disc cannot be written, since it is encrypted and signed")),
        false => Ok(()),
    }
}

/// An empty file has a place too.
fn place_of(member: &Member) -> Option<Span> {
    match member.storage {
        Storage::Plain { offset } => Some(Span::new(offset, member.size)),
        _ => None,
    }
}

/// Nothing on a disc says which files are streamed. Such audio comes in frames of 32 bytes.
fn may_be_streamed(plan: &Plan<'_>, item: usize, streams_audio: bool) -> bool {
    let suffix = plan.items[item].name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
    let old = plan.member(item).and_then(|(_, member)| member.span());
    ["adp", "dtk"].iter().any(|known| suffix.eq_ignore_ascii_case(known))
        || streams_audio && old.is_some_and(|it| it.start % STREAM_ALIGNMENT + it.len % 32 == 0)
}

fn overflow(tenants: &[Tenant], reserved: u64) -> Error {
    let needed = tenants.iter().fold(reserved, |sum, tenant| sum.saturating_add(tenant.len));
    too_large(match needed.saturating_sub(DISC_SIZE) {
        0 => {
            format!("with the padding between them, the files overflow a disc's {DISC_SIZE} bytes")
        }
        over => format!("the files take {needed} bytes, {over} more than a disc's {DISC_SIZE}"),
    })
}

/// The items that a disc is made of.
struct Parts {
    /// The header, `bi2.bin` and the apploader.
    system: [usize; 3],
    dol: usize,
    /// The folder of the game's files.
    files: Option<usize>,
}

impl Parts {
    fn find(plan: &Plan<'_>, warnings: &mut Vec<String>) -> Result<Self> {
        let mut others = Vec::new();
        let mut pick = |folder, names: &[&str], are_folders: bool| -> Result<Vec<Option<usize>>> {
            let mut found = vec![None; names.len()];
            for &item in plan.children(folder)? {
                let is_named = |name: &&str| name.eq_ignore_ascii_case(&plan.items[item].name);
                match names.iter().position(is_named) {
                    Some(at) if plan.is_folder(item) == are_folders => found[at] = Some(item),
                    _ => others.push(plan.path(item)),
                }
            }
            Ok(found)
        };
        let missing = |path: &str| refusal(format!("a disc cannot be made without {path}"));
        let top = pick(None, &["sys", "files"], true)?;
        let system = pick(Some(top[0].ok_or_else(|| missing("sys/"))?), &SYSTEM, false)?;
        let file = |at: usize| system[at].ok_or_else(|| missing(&format!("sys/{}", SYSTEM[at])));
        let (parts, dol) = ([file(0)?, file(1)?, file(2)?], file(3)?);
        let files = Some(top[1].ok_or_else(|| missing("files/"))?);

        let why = "left out, since a disc has only its five system files and what is in files/";
        warnings.extend(first_and_more(&others).map(|names| format!("{names}: {why}")));
        if plan.original().is_some() && system[4].is_some_and(|table| !plan.is_kept(table)) {
            warnings.push("\"sys/fst.bin\": not used, since it is remade from the files".into());
        }
        Ok(Self { system: parts, dol, files })
    }
}

/// The three files that every disc begins with, end to end.
fn read_head(plan: &Plan<'_>, system: [usize; 3]) -> Result<Vec<u8>> {
    // An apploader is loaded whole into the console's 24 MiB.
    let sizes = [HEADER.len..=HEADER.len, BI2.len..=BI2.len, 0..=24 << 20];
    let mut head = Vec::new();
    for (item, allowed) in system.into_iter().zip(sizes) {
        let contents = plan.contents(item)?;
        if !allowed.contains(&contents.size()) {
            let (path, size, most) = (plan.path(item), contents.size(), allowed.end());
            return Err(refusal(format!("{path} has {size} bytes, and its place has {most}")));
        }
        head.extend_from_slice(&contents.read_all()?);
    }
    refuse_wii(&head)?;
    boot::read_header(Input::untraced(&head)).map_err(|error| error.in_file("sys/boot.bin"))?;
    boot::read_apploader(Input::untraced(&&head[APPLOADER as usize..]), 0)
        .map_err(|error| error.in_file("sys/apploader.img"))?;
    Ok(head)
}

/// Between the changes the image stays as it was, junk and dead files too, so a patch is small.
fn overlay(
    image: Option<&Rc<dyn Source>>,
    mut changes: Vec<(u64, Rc<dyn Source>)>,
    size: u64,
) -> Patchwork {
    changes.sort_on_key(|&(offset, _)| offset);
    // Files that shared their bytes still do.
    changes.dedup_by_key(|&mut (offset, _)| offset);
    changes.push((size, Rc::new(Vec::new())));
    let mut disc = Patchwork::default();
    for (offset, bytes) in changes {
        if let Some(image) = image {
            disc.push_span(image, Span::between(disc.size(), offset.min(image.size())));
        }
        disc.pad_to(offset);
        disc.push(bytes);
    }
    disc
}
