//! Gathers the licences of the libraries that ship inside a build, as most of them require.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use walkdir::WalkDir;

use crate::shell::{command, output};

const FILE: &str = "third-party-licences.txt";
/// What `cargo tree` is asked about.
pub const SITE: &str = "-p hexcavate-wasm -p hexcavate-webgl --target wasm32-unknown-unknown";
pub const PROGRAM: &str = "-p hexcavate";

const HEADING: &str = "Hexcavate holds Rust's standard library (MIT OR Apache-2.0) and these \
                       libraries.\nThe texts that they come with follow the list.\n\n";
const PAPER_NAMES: [&str; 5] = ["licen", "unlicen", "copying", "copyright", "notice"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    authors: Vec<String>,
    /// None for our own.
    source: Option<String>,
    manifest_path: PathBuf,
}

impl Package {
    /// As `cargo tree` starts its line.
    fn title(&self) -> String {
        format!("{} v{}", self.name, self.version)
    }

    fn papers(&self) -> Result<Vec<String>> {
        let folder = self.manifest_path.parent().context("a manifest has no folder")?;
        let mut papers = Vec::new();
        // The second level has those of bundled C code.
        for entry in WalkDir::new(folder).max_depth(2).sort_by_file_name() {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if entry.path().is_file() && PAPER_NAMES.iter().any(|it| name.starts_with(it)) {
                papers.push(String::from_utf8_lossy(&fs::read(entry.path())?).replace('\r', ""));
            }
        }
        Ok(papers)
    }
}

pub fn write(builds: &[&str], folder: &Path) -> Result<()> {
    Ok(fs::write(folder.join(FILE), text_for(&libraries_in(builds)?)?)?)
}

fn libraries_in(builds: &[&str]) -> Result<Vec<Package>> {
    let ask = |line: &str| output(&mut command(line)).with_context(|| format!("`{line}` failed"));
    let mut linked = BTreeSet::new();
    for build in builds {
        let tree = ask(&format!("cargo tree --edges normal,no-proc-macro --prefix none {build}"))?;
        let titles = tree.lines().map(|line| line.split_once(" (").map_or(line, |it| it.0));
        linked.extend(titles.map(str::to_owned));
    }
    let Metadata { mut packages } =
        serde_json::from_str(&ask("cargo metadata --format-version 1")?)?;
    packages.retain(|package| package.source.is_some() && linked.contains(&package.title()));
    Ok(packages)
}

fn text_for(libraries: &[Package]) -> Result<String> {
    let mut text = HEADING.to_owned();
    let mut users_by_paper = BTreeMap::<String, BTreeSet<String>>::new();
    for library in libraries {
        let (title, papers) = (library.title(), library.papers()?);
        text += &format!("{title}: {}", library.license.as_deref().unwrap_or("see its text"));
        if papers.is_empty() {
            text += " (it comes with no text)";
            text.extend(library.authors.iter().map(|author| format!("; by {author}")));
        }
        text.push('\n');
        for paper in papers {
            users_by_paper.entry(paper.trim_end().to_owned()).or_default().insert(title.clone());
        }
    }
    for (paper, users) in users_by_paper {
        let users = Vec::from_iter(users).join("\n");
        text += &format!("\n{rule}\n{users}\n{rule}\n\n{paper}\n", rule = "=".repeat(80));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_text_is_given_once_and_a_missing_one_is_admitted() {
        let folder = tempfile::tempdir().unwrap();
        let library = |name: &str, files: &[(&str, &str)]| {
            for (file, text) in files.iter().chain(&[("Cargo.toml", "not a licence")]) {
                let path = folder.path().join(name).join(file);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, text).unwrap();
            }
            Package {
                name: name.into(),
                version: "1.0.0".into(),
                license: Some("MIT".into()),
                authors: vec!["its makers".into()],
                source: None,
                manifest_path: folder.path().join(name).join("Cargo.toml"),
            }
        };
        let text = text_for(&[
            library("a", &[("LICENSE-MIT", "Shared\r\nterms\r\n")]),
            library("b", &[("licence.md", "Shared\nterms"), ("c-code/COPYING", "Bundled terms")]),
            library("c", &[]),
        ])
        .unwrap();
        assert_eq!(text.matches("Shared").count(), 1);
        assert!(text.contains("=\na v1.0.0\nb v1.0.0\n=") && text.contains("Bundled terms"));
        assert!(text.contains("c v1.0.0: MIT (it comes with no text); by its makers\n"));
        assert!(!text.contains("not a licence"));
    }

    #[test]
    fn a_build_lists_only_other_peoples_libraries_that_it_links() {
        let has = |build, wanted: [&str; 4]| {
            let libraries = libraries_in(&[build]).unwrap();
            wanted.map(|name| libraries.iter().any(|library| library.name == name))
        };
        let names = ["wasm-bindgen", "zstd-sys", "hexcavate-core", "serde_derive"];
        assert_eq!(has(SITE, names), [true, false, false, false]);
        assert_eq!(has(PROGRAM, names), [false, true, false, false]);
    }
}
