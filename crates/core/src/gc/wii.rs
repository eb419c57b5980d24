//! What differs on the Wii: partitions, and the encryption that only RVZ and WIA undo.

use std::rc::Rc;

use super::disc::read_directory;
use crate::archive::Storage;
use crate::error::warn;
use crate::read::Input;
use crate::source::from_fn;
use crate::{Archive, Error, Member, Result, Source, Span, limits};

pub(crate) const WBFS_MAGIC: &[u8] = b"WBFS";
/// More than any disc has.
pub(super) const MOST_PARTITIONS: u64 = 64;
/// Further apart than any offset and size in a file table can reach.
const PARTITION_STRIDE: u64 = 1 << 36;

pub(crate) fn refusal(is_nkit: bool) -> Error {
    let (what, first) = match is_nkit {
        true => {
            ("this is an NKit image of a Wii disc", "Restore it to ISO with NKit, then convert")
        }
        false => ("this Wii disc image is encrypted", "Convert"),
    };
    let cause = format!(
        "{what}. {first} it to RVZ, which needs no key: in Dolphin, right-click the game and \
        choose Convert File, or run: dolphin-tool convert -i GAME -o game.rvz -f rvz -b 131072 \
        -c zstd -l 5"
    );
    Error::unsupported(0, cause)
}

pub(crate) fn read_wbfs(input: Input<'_>) -> Result<()> {
    let header = input.big_endian_shift_jis().header(Span::new(0, 12), |r| {
        r.magic(WBFS_MAGIC)?;
        r.u32("sector_count")?;
        r.u8("sector_size_log2")?;
        r.u8("block_size_log2")?;
        r.u8("version")?;
        r.unused(1)
    });
    header.and(Err(refusal(false)))
}

/// The offset and kind of each partition, from the unencrypted start of the disc.
pub(super) fn partition_table(disc: &dyn Source) -> Result<Vec<(u64, u32)>> {
    let input = Input::untraced(disc).big_endian_shift_jis();
    let pairs = |start, count| {
        input.window(Span::new(start, 8 * count), |r| {
            r.array("partitions", count, 8, |r| Ok((r.u32("first")?, r.u32("second")?)))
        })
    };
    let mut partitions = Vec::new();
    for (count, offset) in pairs(0x4_0000, 4)?.into_iter().filter(|(count, _)| *count > 0) {
        let table = pairs(u64::from(offset) * 4, MOST_PARTITIONS.min(count.into()))?;
        partitions.extend(table.into_iter().map(|(offset, kind)| (u64::from(offset) * 4, kind)));
    }
    Ok(partitions)
}

/// As Dolphin names the folder that it extracts a partition to.
pub(super) fn partition_name(kind: u32) -> String {
    let letters = kind.to_be_bytes();
    match kind {
        0 => "DATA".to_owned(),
        1 => "UPDATE".to_owned(),
        2 => "CHANNEL".to_owned(),
        _ if letters.iter().all(u8::is_ascii_alphanumeric) => {
            format!("P-{}", letters.escape_ascii())
        }
        _ => format!("P{kind}"),
    }
}

/// Puts a folder for each further partition beside the game's `sys/` and `files/`.
pub(super) fn add_partitions(archive: &mut Archive, partitions: Vec<(String, Rc<dyn Source>)>) {
    let mut sources = vec![archive.data.clone()];
    for (name, source) in partitions {
        let top = archive.members.len();
        let members = read_directory(Input::untraced(&*source), true).and_then(|directory| {
            limits::check_entries((top + directory.members.len()) as u64, 0)?;
            Ok(directory.members)
        });
        match members {
            Ok(members) => {
                let base = sources.len() as u64 * PARTITION_STRIDE;
                archive.members.push(Member::folder(name, None));
                archive.members.extend(members.into_iter().map(|mut member| {
                    member.parent = Some(member.parent.map_or(top, |parent| top + 1 + parent));
                    if let Storage::Plain { offset } = &mut member.storage {
                        *offset += base;
                    }
                    member
                }));
                sources.push(source);
            }
            Err(error) => warn(&mut archive.warnings, error.offset().unwrap_or(0), || {
                format!("partition {name} is left out: {}", error.cause())
            }),
        }
    }
    if sources.len() > 1 {
        archive.data = Rc::new(end_to_end(sources));
    }
}

/// Several partitions in one range of offsets.
fn end_to_end(partitions: Vec<Rc<dyn Source>>) -> impl Source {
    from_fn(partitions.len() as u64 * PARTITION_STRIDE, move |offset, buffer| {
        partitions[(offset / PARTITION_STRIDE) as usize].read_at(offset % PARTITION_STRIDE, buffer)
    })
}
