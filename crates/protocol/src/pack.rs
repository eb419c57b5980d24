//! A ZIP's members, which any loader can make in any order, and then the bytes around them.

use std::cell::RefCell;
use std::io::{self, Write};

use flate2::{Compress, Compression, FlushCompress};
use hexcavate_core::{Error, ErrorKind, Result, Span};
use hexcavate_scene::Options;
use hexcavate_vfs::{Entry, Listed, join, parent};
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchiveWriter};

use super::export::{as_it_is, omissions};
use crate::messages::{Checksum, Deflated, Member, Packed, ZipFrame};
use hexcavate_document::{Descend, FileNames, Walk};
use hexcavate_engine::Explorer;
use hexcavate_engine::save::ZIP_DATE;

/// No more of an unconverted file than this is held at once.
const STEP: u64 = 16 << 20;
/// A ZIP counts a path's bytes in 16 bits, and this leaves room for the number of a copy.
const LONGEST_PATH: usize = 65_000;

/// With `conversion`, files are exported under those options.
pub(super) async fn pack(
    explorer: &Explorer,
    top: &str,
    path: &str,
    conversion: Option<&Options>,
    after: Checksum,
) -> Result<Packed> {
    let converts = conversion.is_some();
    let Listed { entry, hides } = stored(explorer.find(top).await?, path).await?;
    let folder = parent(path);
    let is_entered = match entry.is_folder() || !converts {
        true => path.is_empty(),
        false => entry.open().await?.format.is_archive(),
    };
    let mut packed = Packed::default();
    packed.notes.extend(hides.iter().filter(|it| it.is_changed()).map(|copy| {
        format!("Your edits to {} are left out, as another source hides it.", copy.full_path())
    }));
    if is_entered {
        let mut walk = Walk::inside(&entry, Descend::StoredFolders);
        while let Some(found) = walk.next().await {
            match found {
                // A folder converts to something if it is a stage.
                Ok(found) if found.entry.is_folder() && !converts => {
                    if found.entry.list_own().await.is_ok_and(|it| it.entries.is_empty()) {
                        packed.empty_folders.push(join(path, &found.path));
                    }
                }
                Ok(found) => packed.inside.push(join(path, &found.path)),
                Err(error) => packed.skipped.push(error.to_string()),
            }
        }
    } else if let Some(options) = conversion {
        let source = if path.is_empty() { top.to_owned() } else { join(top, path) };
        let (files, notices) = explorer.export_all(&source, options).await?;
        packed.notes.extend(omissions(&source, notices));
        for (name, bytes) in files {
            let file = deflate(join(folder, &name), &bytes, Checksum::default(), true);
            packed.files.push(file.map_err(|error| entry.blame(error))?);
        }
    } else {
        let (contents, notes) = as_it_is(explorer, &entry).await?;
        let bytes = contents.read(Span::new(after.size, STEP))?;
        let is_last = after.size + STEP >= contents.size();
        packed.notes.extend(notes);
        let file = deflate(join(folder, entry.name()), &bytes, after, is_last);
        packed.files.push(file.map_err(|error| entry.blame(error))?);
    }
    Ok(packed)
}

/// What a walk met at `path`, which a game's folder may show another copy of.
async fn stored(entry: Entry, path: &str) -> Result<Listed> {
    let mut listed = Listed { entry, hides: Vec::new() };
    for name in path.split_terminator('/') {
        let found = listed.entry.list_own().await?.find(name).cloned();
        let gone = || Error::new(ErrorKind::NotFound, format!("it has no {name}"));
        listed = found.ok_or_else(|| listed.entry.blame(gone()))?;
    }
    Ok(listed)
}

/// A piece that is not the last ends on a whole byte, so the next can follow it.
fn deflate(path: String, plain: &[u8], after: Checksum, is_last: bool) -> Result<Deflated> {
    if path.len() > LONGEST_PATH {
        return Err(Error::new(ErrorKind::Limit, "its path is too long for a ZIP"));
    }
    // At worst a byte takes 9 bits.
    let mut bytes = Vec::with_capacity(plain.len() + plain.len() / 4 + 1024);
    let flush = if is_last { FlushCompress::Finish } else { FlushCompress::Sync };
    let outcome = Compress::new(Compression::fast(), false).compress_vec(plain, &mut bytes, flush);
    if outcome.is_err() || bytes.len() == bytes.capacity() {
        return Err(Error::new(ErrorKind::Io, "it could not be compressed"));
    }
    bytes.shrink_to_fit();
    let mut hasher = crc32fast::Hasher::new_with_initial(after.crc);
    hasher.update(plain);
    let checksum = Checksum { size: after.size + plain.len() as u64, crc: hasher.finalize() };
    Ok(Deflated { path, checksum, is_last, bytes })
}

struct Shared<'a>(&'a RefCell<Vec<u8>>);

impl Write for Shared<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[inline(never)]
pub(super) fn frame(members: &[Member]) -> Result<ZipFrame> {
    let (written, mut gaps) = (RefCell::default(), Vec::new());
    let mut write = || -> std::result::Result<(), rawzip::Error> {
        let (mut zip, mut names) = (ZipArchiveWriter::new(Shared(&written)), FileNames::default());
        let filler = vec![0; 1 << 16];
        for Member { path, checksum, deflated_size } in members {
            let (name, date) =
                (names.take_path(path.trim_end_matches('/')), UtcDateTime::from_unix(ZIP_DATE));
            if path.ends_with('/') {
                zip.new_dir(&*format!("{name}/")).last_modified(date).create()?;
                gaps.push(written.borrow().len());
                continue;
            }
            let file = zip.new_file(&*name).compression_method(CompressionMethod::DEFLATE);
            let (mut entry, _) = file.last_modified(date).start()?;
            let gap = written.borrow().len();
            gaps.push(gap);
            // The writer learns sizes and offsets only by counting what it is given.
            while let left @ 1.. = deflated_size - entry.compressed_bytes() {
                entry.write_all(&filler[..left.min(filler.len() as u64) as usize])?;
                written.borrow_mut().truncate(gap);
            }
            entry.finish(DataDescriptorOutput::new(checksum.crc, checksum.size))?;
        }
        zip.finish().map(drop)
    };
    write().map_err(|it| Error::new(ErrorKind::Io, format!("the ZIP cannot be written: {it}")))?;
    Ok(ZipFrame { bytes: written.into_inner(), gaps })
}
