//! Groups an archive's paths into the tree that its directory stores.

pub(super) struct Folder<'a, F> {
    /// In order of first mention. Two files may share a name.
    pub entries: Vec<(&'a str, Entry<'a, F>)>,
}

pub(super) enum Entry<'a, F> {
    Folder(Folder<'a, F>),
    File(&'a F),
}

impl<'a, F> Folder<'a, F> {
    /// Only `/` separates, and names are not checked, so that tests can store hostile ones.
    pub fn of(files: &'a [(String, F)]) -> Self {
        let mut root = Self { entries: Vec::new() };
        for (path, file) in files {
            root.insert(path, file);
        }
        root
    }

    fn insert(&mut self, path: &'a str, file: &'a F) {
        let Some((first, rest)) = path.split_once('/') else {
            // A path that ends in `/` only makes its folders.
            if !path.is_empty() {
                self.entries.push((path, Entry::File(file)));
            }
            return;
        };
        for (name, entry) in &mut self.entries {
            if let Entry::Folder(folder) = entry
                && *name == first
            {
                return folder.insert(rest, file);
            }
        }
        let mut folder = Self { entries: Vec::new() };
        folder.insert(rest, file);
        self.entries.push((first, Entry::Folder(folder)));
    }
}
