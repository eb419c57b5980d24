//! Groups an archive's paths into the tree that its directory stores.

/// In order of first mention. Two files may share a name.
pub type Folder<'a, F> = Vec<(&'a str, Entry<'a, F>)>;

pub enum Entry<'a, F> {
    Folder(Folder<'a, F>),
    File(&'a F),
}

/// Only `/` separates, and a path that ends in one makes an empty folder. Names are not checked,
/// so that tests can store hostile ones.
pub fn into_folders<F>(files: &[(String, F)]) -> Folder<'_, F> {
    let mut top = Vec::new();
    files.iter().for_each(|(path, file)| place(&mut top, path, file));
    top
}

fn place<'a, F>(folder: &mut Folder<'a, F>, path: &'a str, file: &'a F) {
    let Some((name, rest)) = path.split_once('/') else {
        return folder.extend((!path.is_empty()).then_some((path, Entry::File(file))));
    };
    let known = folder.iter_mut().rfind(|it| it.0 == name && matches!(it.1, Entry::Folder(_)));
    if let Some((_, Entry::Folder(inner))) = known {
        return place(inner, rest, file);
    }
    let mut inner = Vec::new();
    place(&mut inner, rest, file);
    folder.push((name, Entry::Folder(inner)));
}
