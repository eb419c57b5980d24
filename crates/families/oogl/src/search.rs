//! Where a name in an OOGL file may lead. It never leads out of the source.

use hexcavate_vfs::join;

/// The paths to try for `name`, written in the file at `from`.
///
/// Geomview looks beside the file, and then along a load path, for which the folders above stand
/// in here. A name that is absolute, or that starts with a variable, keeps only its last part.
pub(super) fn candidates(from: &str, name: &str) -> Vec<String> {
    let above: Vec<_> = from.split('/').collect();
    let folders = (0..above.len()).rev().map(|count| &above[..count]);
    let mut paths = Vec::new();
    if !name.starts_with(['/', '$']) {
        for folder in folders {
            paths.extend(follow(folder, name));
            paths.extend(follow(&[folder, &["geom"]].concat(), name));
        }
    }
    let last = name.rsplit('/').next().filter(|last| !matches!(*last, "" | "." | ".."));
    paths.extend(last.map(|last| join(&above[..above.len() - 1].join("/"), last)));
    paths
}

fn follow<'a>(folder: &[&'a str], name: &'a str) -> Option<String> {
    let mut parts = folder.to_vec();
    for part in name.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
