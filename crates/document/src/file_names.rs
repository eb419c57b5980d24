//! Names for exported files, which must not meet even where case is ignored.

use std::collections::HashMap;

const LONGEST: usize = 60;

/// The names given out so far, in lower case, each with the number of its last copy.
#[derive(Default)]
pub struct FileNames(HashMap<String, u32>);

/// By Windows, where the files may end up.
fn is_refused(letter: char) -> bool {
    letter.is_control() || "\\<>:\"|?*".contains(letter)
}

impl FileNames {
    /// Makes a name from inside a file fit to be a file's, less its suffix.
    pub fn take(&mut self, wanted: &str) -> String {
        // No name keeps a tilde of its own, so none can pass for a copy.
        let name = wanted.replace(|it| is_refused(it) || "/~".contains(it), "_");
        let name: String = name.chars().take(LONGEST).collect();
        let name = if name.is_empty() || name.starts_with('.') { format!("_{name}") } else { name };
        self.distinct(&name, "")
    }

    /// Makes a file's path fit for a ZIP.
    pub fn take_path(&mut self, wanted: &str) -> String {
        let path = wanted.replace(is_refused, "_");
        let dot = path.rfind('.').filter(|&dot| !path[dot..].contains('/'));
        let (stem, suffix) = path.split_at(dot.unwrap_or(path.len()));
        self.distinct(stem, suffix)
    }

    fn distinct(&mut self, stem: &str, suffix: &str) -> String {
        let mut name = format!("{stem}{suffix}");
        let wanted = name.to_lowercase();
        while self.0.contains_key(&name.to_lowercase()) {
            let copy = self.0.entry(wanted.clone()).and_modify(|copy| *copy += 1).or_default();
            name = format!("{stem}~{copy}{suffix}");
        }
        self.0.insert(name.to_lowercase(), 1);
        name
    }
}

#[cfg(test)]
mod tests {
    use super::FileNames;

    #[test]
    fn no_path_is_given_twice_even_to_one_that_looks_like_a_copy() {
        let mut names = FileNames::default();
        let wanted = ["a~2.txt", "a.txt", "A.txt", "a~3.txt", "d.e/f", "D.e/f", "g:h", "g?h"];
        let given =
            ["a~2.txt", "a.txt", "A~3.txt", "a~3~2.txt", "d.e/f", "D.e/f~2", "g_h", "g_h~2"];
        assert_eq!(wanted.map(|path| names.take_path(path)), given);
    }
}
