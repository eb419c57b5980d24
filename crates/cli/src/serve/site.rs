//! The explorer's own files.

use std::borrow::Cow;
use std::path::Path;
use std::{fs, io};

use super::root::Root;
use crate::failure::{Failure, Result};

/// Each path and its bytes, from `build.rs`.
static BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));

const LACKING: &str = "this hexcavate was built without the explorer. Use a release archive, or \
    build with `cargo xtask dist` or `cargo install --features site`, or name a built site with --site";

pub enum Site {
    BuiltIn,
    Folder(Root),
}

impl Site {
    pub fn find(folder: Option<&Path>) -> Result<Self> {
        match folder {
            Some(folder) => Root::open(folder).map(Self::Folder),
            None if BUILT_IN.is_empty() => Err(Failure::File(LACKING.into())),
            None => Ok(Self::BuiltIn),
        }
    }

    pub fn read(&self, names: &[String]) -> io::Result<Cow<'static, [u8]>> {
        let Self::Folder(root) = self else {
            let file = BUILT_IN.iter().find(|(path, _)| path.split('/').eq(names));
            return file.map(|&(_, bytes)| bytes.into()).ok_or(io::ErrorKind::NotFound.into());
        };
        Ok(fs::read(root.file(names)?)?.into())
    }
}
