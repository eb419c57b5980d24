//! The samples that the site offers, and the `index.json` that lists them.

use std::path::Path;
use std::{fs, io};

use serde_json::json;

use crate::{disc, surfaces, ta};

/// A folder of files that the page mounts as a source.
struct Sample {
    /// The source id in links, and the folder's name.
    id: &'static str,
    title: &'static str,
    summary: &'static str,
    files: Vec<(&'static str, Vec<u8>)>,
    /// What to show first.
    start: &'static str,
}

/// Writes `index.json`, and a folder for each sample, into `folder`.
pub fn write_site(folder: &Path) -> io::Result<()> {
    let samples = [
        Sample {
            id: "sample-game",
            title: "Sample game",
            summary: "Four units of our own, in Total Annihilation's formats",
            files: vec![("sample.hpi", ta::sample_archive())],
            start: ta::SAMPLE_START,
        },
        Sample {
            id: "sample-disc",
            title: "Sample disc",
            summary: "A lake to fly over and a koi to inspect, on a GameCube disc",
            files: vec![("sample.gcz", disc::sample_disc().gcz())],
            start: disc::START,
        },
        Sample {
            id: "sample-surfaces",
            title: "Sample surfaces",
            summary: "A torus, a height field and a 4-D Klein bottle, as Geomview MESH",
            files: surfaces::files(),
            start: surfaces::START,
        },
    ];
    let mut index = Vec::new();
    for Sample { id, title, summary, files, start } in samples {
        fs::create_dir_all(folder.join(id))?;
        let mut listing = Vec::new();
        for (path, bytes) in files {
            listing.push(json!({ "path": path, "size": bytes.len() }));
            fs::write(folder.join(id).join(path), bytes)?;
        }
        index.push(json!({
            "id": id,
            "title": title,
            "summary": summary,
            "files": listing,
            "start": start,
        }));
    }
    fs::write(folder.join("index.json"), format!("{:#}\n", json!(index)))
}
