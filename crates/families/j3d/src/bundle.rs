//! Archives, held in memory and searched as the game searches them.

use hexcavate_core::{Error, ErrorKind, limits};
use hexcavate_document::{Descend, Sources, Walk};
use hexcavate_vfs::{Entry, file_name, has_suffix, join};

/// The files of one archive that a stage can use: each one's path in the source, and its bytes.
#[derive(Clone, Default)]
pub struct Bundle(pub Vec<(String, Vec<u8>)>);

/// The archive that holds what the rooms of a Twilight Princess stage share.
pub const SHARED_ARCHIVE: &str = "STG_00.arc";

impl Bundle {
    /// The suffixes of the files that are worth reading.
    pub const SUFFIXES: [&str; 15] = [
        "bmd", "bdl", "bmt", "bti", "bck", "btk", "brk", "btp", "bpk", "bva", "dzs", "dzr", "kcl",
        "plc", "dzb",
    ];

    /// Those files of an archive that have one of `suffixes`.
    pub async fn read(
        archive: &Entry,
        path: &str,
        suffixes: &[&str],
        warnings: &mut Vec<String>,
    ) -> Bundle {
        let (mut walk, mut bundle, mut room) =
            (Walk::inside(archive, Descend::Folders), Bundle::default(), limits::FILE_BYTES);
        while let Some(found) = walk.next().await {
            let outcome = async {
                let found = found?;
                if !found.entry.is_folder() && has_suffix(&found.path, suffixes) {
                    let file = found.entry.open().await?;
                    let cause = "its files are over the limit of 1 GiB";
                    let too_much = || archive.blame(Error::new(ErrorKind::Limit, cause));
                    room = room.checked_sub(file.contents.size()).ok_or_else(too_much)?;
                    let bytes = file.parse(|bytes| Ok(bytes.to_vec()))?;
                    bundle.0.push((join(path, &found.path), bytes));
                }
                Ok::<_, Error>(())
            };
            warnings.extend(outcome.await.err().map(|error| error.to_string()));
        }
        bundle
    }

    /// The textures that the stage above a room's model has for it.
    pub(crate) async fn of_shared_textures(sources: &Sources, model: &str) -> Self {
        match sources.find_near(model, SHARED_ARCHIVE).await {
            Ok((path, file)) => Self::read(&file.entry, &path, &["bti"], &mut Vec::new()).await,
            Err(_) => Self::default(),
        }
    }

    /// The first file of this name, in any folder and in any case.
    pub fn find(&self, name: &str) -> Option<(&str, &[u8])> {
        let file = self.0.iter().find(|file| file_name(&file.0).eq_ignore_ascii_case(name))?;
        Some((&file.0, &file.1))
    }

    /// Each model's name without its suffix, and its size.
    pub fn models(&self) -> impl Iterator<Item = (&str, usize)> {
        let models = self.0.iter().filter(|(path, _)| has_suffix(path, &["bmd", "bdl"]));
        models.filter_map(|(path, bytes)| Some((file_name(path).rsplit_once('.')?.0, bytes.len())))
    }

    /// As [`Bundle::find`], but else one whose name differs only in its punctuation.
    pub fn find_like(&self, name: &str) -> Option<(&str, &[u8])> {
        let plain =
            |byte: u8| if byte.is_ascii_alphanumeric() { byte.to_ascii_lowercase() } else { b'_' };
        let is_like = |path: &str| file_name(path).bytes().map(plain).eq(name.bytes().map(plain));
        let like = || self.0.iter().find(|file| is_like(&file.0)).map(|file| (&*file.0, &*file.1));
        self.find(name).or_else(like)
    }
}
