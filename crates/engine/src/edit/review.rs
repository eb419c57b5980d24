//! A file as it is and as an import would leave it, side by side.

use std::rc::Rc;

use hexcavate_core::Result;
use hexcavate_document::{Context, Document, Purpose, Value, View};
use hexcavate_scene::Scene;
use hexcavate_vfs::File;

use crate::Explorer;

pub struct Review {
    /// Each is a label, and what the old and the new have.
    pub rows: Vec<[String; 3]>,
    pub scenes: [Option<Scene>; 2],
}

fn figures(document: &Document, size: u64) -> Vec<(String, String)> {
    let counts = document.facts.iter().filter(|it| it.path.is_none());
    let mut rows: Vec<_> = counts.map(|it| (it.label.clone(), it.value.clone())).collect();
    if let View::Scene(scene) = &document.view {
        let model = &scene.models[0];
        let stored = model.textures.iter().filter(|it| it.span.len > 0).count();
        let counts = [
            ("Nodes", model.nodes.len()),
            ("Materials", model.materials.len()),
            ("Textures", stored),
        ];
        rows.extend(counts.map(|(label, count)| (label.into(), Value::from(count).to_string())));
        let extent = scene.bounds().map(|it| it.max - it.min).unwrap_or_default();
        rows.push((
            "Extent".into(),
            format!("{:.1} × {:.1} × {:.1}", extent.x, extent.y, extent.z),
        ));
    }
    rows.push(("Bytes".into(), Value::from(size).to_string()));
    rows
}

impl Explorer {
    /// It fails if the new bytes cannot be opened, and not if the old cannot.
    pub async fn review(&self, file: &File, bytes: &[u8], cx: &Context) -> Result<Review> {
        let cx = Context { purpose: Purpose::Thumbnail, ..cx.clone() };
        let new = self
            .load_file(&File { contents: Rc::new(bytes.to_vec()), ..file.clone() }, &cx)
            .await?;
        let old = self.load_file(file, &cx).await.unwrap_or_default();
        let before = figures(&old, file.contents.size());
        let row = |(label, after): (String, String)| {
            let was = before.iter().find(|it| it.0 == label).map(|it| it.1.clone());
            [label, was.unwrap_or_default(), after]
        };
        let rows = figures(&new, bytes.len() as u64).into_iter().map(row).collect();
        Ok(Review { rows, scenes: [old, new].map(Document::scene) })
    }
}
