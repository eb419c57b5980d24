//! A folder as a ZIP, handed to the page a file at a time.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::rc::Rc;

use hexcavate_core::{Error, ErrorKind, Result};
use hexcavate_vfs::{Entry, join};
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::protocol::Packed;
use crate::{Descend, Explorer, Walk};

/// What has been written and not yet handed over.
#[derive(Clone, Default)]
struct Outbox(Rc<RefCell<Vec<u8>>>);

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) struct Packer {
    path: String,
    /// Whether it holds GLB and PNG files, rather than the files themselves.
    converts: bool,
    /// A file that is packed by itself, for its many pictures.
    lone: Option<Entry>,
    walk: Option<Walk>,
    zip: ZipArchiveWriter<Outbox>,
    outbox: Outbox,
    /// In lower case, since a ZIP may be unpacked where case does not count.
    names: HashSet<String>,
}

impl Packer {
    pub(super) async fn new(explorer: &Explorer, path: String, converts: bool) -> Result<Self> {
        let (top, outbox) = (explorer.find(&path).await?, Outbox::default());
        let is_folder = top.is_folder() || top.open().await?.format.is_archive();
        let descend = if converts { Descend::Archives } else { Descend::StoredFolders };
        let walk = is_folder.then(|| Walk::inside(&top, descend));
        let (lone, zip) = ((!is_folder).then_some(top), ZipArchiveWriter::new(outbox.clone()));
        Ok(Self { path, converts, lone, walk, zip, outbox, names: HashSet::new() })
    }

    /// Packs one more file. Gives itself back unless the ZIP is then whole.
    pub(super) async fn step(mut self, explorer: &Explorer) -> Result<(Packed, Option<Self>)> {
        let outcome = self.add_next(explorer).await.transpose();
        let (files, outbox) = (self.names.len(), self.outbox.clone());
        let rest = match outcome {
            Some(_) => Some(self),
            None => self.zip.finish().map(|_| None).map_err(zip_error)?,
        };
        let skipped = outcome.and_then(Result::err).map(|error| error.to_string());
        Ok((Packed { bytes: outbox.0.take(), files, skipped, is_done: rest.is_none() }, rest))
    }

    /// `None` when there is no more.
    async fn add_next(&mut self, explorer: &Explorer) -> Result<Option<()>> {
        if self.lone.take().is_some() {
            return self.convert(explorer, &self.path.clone(), "").await.map(Some);
        }
        let Some(walk) = &mut self.walk else { return Ok(None) };
        let Some(found) = walk.next().await.transpose()? else { return Ok(None) };
        if self.converts {
            let folder = found.path.rsplit_once('/').map_or("", |(folder, _)| folder);
            self.convert(explorer, &join(&self.path, &found.path), folder).await?;
        } else if !found.entry.is_folder() {
            self.add(&found.path, &found.entry.contents().await?.read_all()?)?;
        }
        Ok(Some(()))
    }

    async fn convert(&mut self, explorer: &Explorer, path: &str, folder: &str) -> Result<()> {
        let files = explorer.export_all(path).await?;
        files.iter().try_for_each(|(name, bytes)| self.add(&join(folder, name), bytes))
    }

    fn add(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        let plain = path.replace(|c: char| c.is_control() || r#"<>:"|?*"#.contains(c), "_");
        let (stem, suffix) = plain.split_at(
            plain.rfind('.').filter(|&dot| !plain[dot..].contains('/')).unwrap_or(plain.len()),
        );
        let (mut name, mut copy) = (plain.clone(), 1);
        while !self.names.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{stem}~{copy}{suffix}");
        }
        let mut write = || -> std::result::Result<(), rawzip::Error> {
            let file = self.zip.new_file(&*name).compression_method(CompressionMethod::DEFLATE);
            let (mut entry, config) = file.start()?;
            let level = flate2::Compression::fast();
            let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, level));
            writer.write_all(bytes)?;
            let (encoder, descriptor) = writer.finish()?;
            encoder.finish()?;
            entry.finish(descriptor).map(drop)
        };
        write().map_err(zip_error)
    }
}

fn zip_error(error: rawzip::Error) -> Error {
    Error::new(ErrorKind::Io, format!("the ZIP cannot be written: {error}"))
}
