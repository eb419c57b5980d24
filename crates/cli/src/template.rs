//! Finds a template's files on disk.

use std::path::{Path, PathBuf};

use hexcavate_core::kaitai::Template;
use hexcavate_core::{Error, ErrorKind, FileSource, Result, Source, Span, decode_text};

/// More than any template may have, so that a wrong file is refused without being read whole.
const MOST_READ: u64 = 9 << 20;

fn read(path: &Path) -> Result<(String, String)> {
    let name = path.display().to_string();
    let text = FileSource::open(path)
        .and_then(|it| Ok(decode_text(&it.read(Span::new(0, MOST_READ))?).into_owned()));
    Ok((name.clone(), text.map_err(|error| error.in_file(&name))?))
}

/// An import that starts with a slash is looked for in each folder above the template, and then in `KSPATH`'s.
pub fn load(path: &Path) -> Result<Template> {
    let (name, text) = read(path)?;
    let own = path.canonicalize().ok();
    Template::parse(&name, &text, &mut |from, wanted| {
        let from = std::path::absolute(from).unwrap_or_default();
        let mut folders = Vec::from_iter(from.ancestors().skip(1).map(PathBuf::from));
        match wanted.starts_with('/') {
            true => {
                folders.extend(std::env::var_os("KSPATH").iter().flat_map(std::env::split_paths))
            }
            false => folders.truncate(1),
        }
        let file = format!("{}.ksy", wanted.trim_start_matches('/'));
        match folders.iter().find_map(|it| it.join(&file).canonicalize().ok()) {
            found if found.is_some() && found == own => Ok((name.clone(), text.clone())),
            Some(found) => read(&found),
            None => Err(Error::new(ErrorKind::NotFound, format!("there is no {file} to import"))),
        }
    })
}
