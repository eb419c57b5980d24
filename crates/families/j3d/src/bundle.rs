//! Archives, held in memory and searched as the game searches them.

use std::collections::BTreeMap;

/// The files of one archive that a stage can use: each one's path in the source, and its bytes.
#[derive(Clone, Default)]
pub struct Bundle(pub Vec<(String, Vec<u8>)>);

/// The archives of `res/Object` that were found, by the names that were asked for.
pub type Objects = BTreeMap<String, Bundle>;

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Bundle {
    /// The suffixes of the files that are worth reading.
    pub const SUFFIXES: [&str; 10] =
        ["bmd", "bdl", "bti", "bck", "btk", "brk", "btp", "dzs", "dzr", "dat"];

    /// The first file of this name, in any folder and in any case.
    pub fn find(&self, name: &str) -> Option<(&str, &[u8])> {
        let file = self.0.iter().find(|file| name_of(&file.0).eq_ignore_ascii_case(name))?;
        Some((&file.0, &file.1))
    }

    /// Each model's name without its suffix, and its size.
    pub(super) fn models(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.iter().filter_map(|(path, bytes)| {
            let (stem, suffix) = name_of(path).rsplit_once('.')?;
            ["bmd", "bdl"]
                .iter()
                .any(|it| suffix.eq_ignore_ascii_case(it))
                .then_some((stem, bytes.len()))
        })
    }

    /// In `wanted`, an underscore stands for any punctuation.
    pub(super) fn model_like(&self, wanted: &str) -> Option<&str> {
        let plain =
            |byte: u8| if byte.is_ascii_alphanumeric() { byte.to_ascii_lowercase() } else { b'_' };
        self.models()
            .map(|model| model.0)
            .find(|stem| stem.bytes().map(plain).eq(wanted.bytes().map(plain)))
    }
}
