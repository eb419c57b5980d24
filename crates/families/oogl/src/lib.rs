//! Loading Geomview's files, with the files and pictures that they name.

mod search;

use hexcavate_core::oogl::{Document, Expected, Reference};
use hexcavate_core::{Error, ErrorKind, Result, limits};
use hexcavate_scene::oogl::{self, Census, Library, Source};
use hexcavate_vfs::File;

use crate::asset::{Family, ModelContent};
use crate::info::{Corners, ModelInfo, OoglInfo};
use crate::{Asset, Content, Explorer, Level, Notice, picture, scene_error};

/// A file, and all that it leads to.
struct Gathered {
    document: Document,
    library: Library,
    notices: Vec<Notice>,
}

impl Explorer {
    /// Without `is_drawn` there is only the summary, which costs far less.
    pub(crate) async fn load_oogl(&self, path: &str, file: &File, is_drawn: bool) -> Result<Asset> {
        // A file that names itself must be known by the same path.
        let path = &self.spelling(path).await?;
        let Gathered { document, library, mut notices } = self.gather(path, file).await?;
        let source = Source { path, document: &document, library: &library };
        let (content, census, warnings) = if is_drawn {
            let it = oogl::import(source).map_err(|error| scene_error(&error))?;
            if let Some([x, y, z]) = it.census.origin {
                let text = format!(
                    "To keep its shape, it is drawn and exported with ({x}, {y}, {z}) as the origin."
                );
                notices.push(Notice::new(Level::Note, text));
            }
            let model =
                ModelContent { scene: it.scene, controls: it.controls, family: Family::Oogl };
            (Content::Model(model), it.census, it.warnings)
        } else {
            let (census, warnings) = oogl::census(source).map_err(|error| scene_error(&error))?;
            (Content::Bytes, census, warnings)
        };
        notices.extend(warnings.into_iter().map(|text| Notice::new(Level::Warning, text)));
        let mut asset = Asset { notices, ..Asset::new(file, content) };
        asset.info.model = Some(model_info(census));
        Ok(asset)
    }

    /// The paths of the files and pictures that it names, and that those name.
    pub(crate) async fn files_named_by(&self, path: &str, file: &File) -> Result<Vec<String>> {
        Ok(self.gather(path, file).await?.library.paths.into_values().collect())
    }

    async fn gather(&self, path: &str, file: &File) -> Result<Gathered> {
        let document = Document::read(&*file.contents, Expected::by_name(path))?;
        let mut notices: Vec<_> = document.warnings.iter().map(Notice::from).collect();
        let mut library =
            Library { decode: Some(|bytes| picture::decode(bytes).ok()), ..Library::default() };
        let named = |path: &str, document: &Document| {
            document.references().iter().map(|it| (path.to_owned(), it.clone())).collect::<Vec<_>>()
        };
        let (mut pending, mut tried) = (named(path, &document), std::collections::HashSet::new());
        let mut room = limits::FILE_BYTES;
        while let Some((from, Reference { name, expected, .. })) = pending.pop() {
            let key = (from, name);
            if expected == Expected::Other || library.paths.contains_key(&key) {
                continue;
            }
            let Some((found, file)) = self.search(&key.0, &key.1).await else { continue };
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
                Document::read(&*file.contents, expected).map(|document| {
                    pending.extend(named(&found, &document));
                    library.documents.insert(found, document);
                    file.contents.size()
                })
            };
            match outcome {
                Ok(size) => {
                    let cause = "the files that it names are over the limit of 1 GiB";
                    room = room
                        .checked_sub(size)
                        .ok_or_else(|| Error::new(ErrorKind::Limit, cause))?;
                }
                Err(error) => {
                    notices.push(Notice::new(Level::Warning, file.entry.blame(error).to_string()))
                }
            }
        }
        Ok(Gathered { document, library, notices })
    }

    async fn search(&self, from: &str, name: &str) -> Option<(String, File)> {
        for candidate in search::candidates(from, name) {
            if let Ok(file) = self.open(&candidate).await {
                return Some((self.spelling(&candidate).await.ok()?, file));
            }
        }
        None
    }
}

fn model_info(census: Census) -> ModelInfo {
    let Census { dimension, polylines, patches, spheres, boxes, .. } = census;
    ModelInfo {
        nodes: census.node_names.len(),
        vertices: census.vertices,
        faces: census.faces,
        triangles: census.triangles,
        shapes: None,
        materials: census.materials,
        textures: census.texture_names.len(),
        node_names: census.node_names,
        texture_names: census.texture_names,
        bounds: Corners { bounds: census.bounds, origin: census.origin },
        oogl: Some(OoglInfo { dimension, polylines, patches, spheres, boxes }),
    }
}
