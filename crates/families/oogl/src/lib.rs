//! Internal to Hexcavate: Geomview's files, with the files and pictures that they name.

mod controls;
pub mod import;
mod search;

use hexcavate_core::Format::{Bez, Gcl, Mesh, Off, Oogl, OtherMesh, Quad, Skel, Vect};
use hexcavate_core::oogl::{self, Expected, Reference};
use hexcavate_core::{Error, ErrorKind, Result, limits};
use hexcavate_document::outline::node_items;
use hexcavate_document::{
    Context, Document, Family, Kind, Notice, Purpose, Section, Support, View,
};
use hexcavate_media::picture;
use hexcavate_scene::keys::{HIDE, TURN};
use hexcavate_scene::plot::in_file;
use hexcavate_vfs::File;

pub use controls::controls;
use import::{Counts, Library, Source};

pub const FAMILY: Family = Family::new(
    "oogl",
    &[
        Support::new(&[Mesh, Off, Quad, Vect, Skel, Bez, Oogl, Gcl], Kind::Model, &open)
            .without_names(),
        Support::new(&[OtherMesh], Kind::Other, &foreign).without_names(),
    ],
);

/// The dissection's fault says whose it is.
async fn foreign(file: &File, cx: &Context) -> Result<Document> {
    file.check()?;
    hexcavate_media::text(file, cx).await
}

async fn open(file: &File, cx: &Context) -> Result<Document> {
    let parsed = oogl::Document::read(&*file.contents, Expected::by_name(file.name()))?;
    let mut document = Document::warning_of(&parsed.warnings);
    if !cx.wants_view() {
        return Ok(document);
    }
    // A file that names itself must be known by the same path.
    let path = &cx.spelling(&cx.path).await?;
    let library = gather(cx, path, &parsed, &mut document.notices).await?;
    let source = Source { path, document: &parsed, library: &library };
    let (counts, warnings) = match cx.purpose {
        Purpose::Share => {
            let named = library.paths.values().filter(|other| *other != path).cloned();
            document.shared.0 = cx.read_whole(named.collect()).await?;
            return Ok(document);
        }
        // This costs far less.
        Purpose::Info => import::counts(source)?,
        _ => {
            let import::Imported { scene, counts, warnings } = import::import(source)?;
            document.notices.extend(counts.origin.map(|[x, y, z]| {
                Notice::note(format!(
                    "To keep its shape, it is drawn and exported with ({x}, {y}, {z}) as the origin."
                ))
            }));
            document.controls = controls(&scene.models[0].plot);
            document.reads(&[TURN]);
            document.sections.push(Section::hiding("Objects", HIDE, node_items(&scene.models[0])));
            document.view = View::Scene(scene.into());
            (counts, warnings)
        }
    };
    document.notices.extend(warnings.iter().map(Notice::warning));
    summarise(&mut document, counts);
    Ok(document)
}

/// All that a file leads to.
async fn gather(
    cx: &Context,
    path: &str,
    document: &oogl::Document,
    notices: &mut Vec<Notice>,
) -> Result<Library> {
    let mut library =
        Library { decode: Some(|bytes| picture::decode(bytes).ok()), ..Library::default() };
    let named = |path: &str, document: &oogl::Document| {
        document.references().iter().map(|it| (path.to_owned(), it.clone())).collect::<Vec<_>>()
    };
    let (mut pending, mut tried) = (named(path, document), std::collections::HashSet::new());
    let mut room = limits::FILE_BYTES;
    while let Some((from, Reference { name, expected, .. })) = pending.pop() {
        let key = (from, name);
        if expected == Expected::Other || library.paths.contains_key(&key) {
            continue;
        }
        let Some((found, file)) = search(cx, &key.0, &key.1).await else { continue };
        library.paths.insert(key, found.clone());
        if found == path || !tried.insert(found.clone()) {
            continue;
        }
        let outcome = if expected == Expected::Picture {
            file.parse(picture::decode).map(|picture| {
                let size = picture.rgba.len() as u64;
                library.pictures.insert(found, picture);
                size
            })
        } else {
            let expected =
                if expected == Expected::Object { Expected::by_name(&found) } else { expected };
            oogl::Document::read(&*file.contents, expected).map(|document| {
                pending.extend(named(&found, &document));
                library.documents.insert(found, document);
                file.contents.size()
            })
        };
        match outcome {
            Ok(size) => {
                let cause = "the files that it names are over the limit of 1 GiB";
                room = room.checked_sub(size).ok_or_else(|| Error::new(ErrorKind::Limit, cause))?;
            }
            Err(error) => notices.push(Notice::warning(file.entry.blame(error))),
        }
    }
    Ok(library)
}

async fn search(cx: &Context, from: &str, name: &str) -> Option<(String, File)> {
    for candidate in search::candidates(from, name) {
        if let Ok(file) = cx.open(&candidate).await {
            return Some((cx.spelling(&candidate).await.ok()?, file));
        }
    }
    None
}

fn summarise(document: &mut Document, counts: Counts) {
    document
        .count_model([counts.vertices, counts.faces, counts.triangles], counts.node_names.len());
    document.name_parts(counts.materials, counts.node_names, counts.texture_names);
    match counts.origin.zip(counts.bounds) {
        Some((origin, bounds)) => {
            let corner =
                |near: [f32; 3]| [0, 1, 2].map(|axis| in_file(origin[axis], near[axis] + 0.0));
            document.info.add("bounds", [corner(bounds.min.into()), corner(bounds.max.into())]);
        }
        None => document.bound(counts.bounds),
    }
    for (key, label, count) in [
        ("dimension", "Dimensions", counts.dimension as u64),
        ("polylines", "Polylines", counts.polylines),
        ("patches", "Patches", counts.patches),
        ("spheres", "Spheres", counts.spheres),
    ] {
        if count > 0 { document.count(key, label, count) } else { document.info.add(key, count) }
    }
    document.info.add("boxes", counts.boxes);
}
