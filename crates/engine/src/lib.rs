//! Internal to Hexcavate: the verbs that the page and the command line both call.

mod apart;
mod asset;
mod check;
mod export;
mod info;
mod j3d;
mod media;
mod oogl;
pub mod page;
mod picture;
mod ta;
mod tp;
mod walk;

use hexcavate_core::{Error, ErrorKind, Layer, Result};
#[cfg(not(target_arch = "wasm32"))]
pub use hexcavate_render::{Error as RenderError, Snapshot, snapshot};
pub use hexcavate_scene::{ControlKind, Options, Scene, png, viewer::Camera};
pub use hexcavate_vfs as vfs;
use hexcavate_vfs::{Entry, File, Mount, Tree};

use apart::apart;
pub use asset::{Asset, Content, Level, Notice};
pub use check::{Checked, check};
pub use export::{Exported, is_exportable};
pub use info::Info;
pub use ta::problems::Problem;
pub use tp::StageReport;
pub use walk::{Descend, Found, Walk};

/// The sources that are open, and what has been learnt about them.
pub struct Explorer {
    tree: Tree,
    ta: ta::Cache,
    j3d: j3d::Cache,
}

impl Explorer {
    pub async fn mount(mounts: Vec<Mount>) -> Result<Self> {
        Ok(Self::over(Tree::new(mounts).await?))
    }

    pub fn over(tree: Tree) -> Self {
        Self { tree, ta: ta::Cache::default(), j3d: j3d::Cache::default() }
    }

    /// Over the same tree, with nothing yet learnt from its files.
    fn afresh(&self) -> Self {
        Self::over(self.tree.clone())
    }

    pub async fn find(&self, path: &str) -> Result<Entry> {
        self.tree.find(path).await
    }

    pub async fn open(&self, path: &str) -> Result<File> {
        self.find(path).await?.open().await
    }

    /// One layer of a file. A file that is stored as it reads has the same bytes in both.
    pub async fn layer(&self, path: &str, name: &str) -> Result<Layer> {
        let entry = self.find(path).await?;
        let mut layers = match (entry.open().await, entry.packed_layer()) {
            (Ok(file), _) => file.layers(),
            // What cannot be unpacked can still be looked at as it is stored.
            (Err(_), Some(packed)) if name == Layer::STORED => vec![packed],
            (Err(error), _) => return Err(error),
        };
        match layers.iter().position(|layer| layer.name == name) {
            Some(place) => Ok(layers.swap_remove(place)),
            None if name == Layer::STORED => Ok(layers.swap_remove(0)),
            None => {
                let names = layers.iter().map(|layer| layer.name).collect::<Vec<_>>().join(", ");
                let cause = format!("there is no layer \"{name}\", only {names}");
                Err(entry.blame(Error::new(ErrorKind::NotFound, cause)))
            }
        }
    }

    /// `path` as the listings spell it.
    async fn spelling(&self, path: &str) -> Result<String> {
        let way = self.tree.walk(path).await?;
        Ok(way.iter().fold(String::new(), |path, step| vfs::join(&path, step.entry.name())))
    }

    /// The folders and archives that `path` lies in, the nearest first. Whatever a file refers
    /// to is looked for in these.
    async fn surroundings(&self, path: &str) -> Result<Vec<Entry>> {
        Ok(self.tree.walk(path).await?.into_iter().rev().skip(1).map(|step| step.entry).collect())
    }
}

fn scene_error(error: &hexcavate_scene::Error) -> Error {
    Error::new(ErrorKind::Limit, error.to_string())
}
