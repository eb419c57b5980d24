use hexcavate_core::Result;
use hexcavate_scene::plot::in_file;
use hexcavate_scene::{Bounds, Options, Scene};
use hexcavate_vfs::File;
use serde::{Serialize, Serializer};

use crate::{Content, Explorer, walk};

/// A summary of a file. Its fields are the keys of `info --json`, which scripts rely on.
#[derive(Debug, Default, Serialize)]
pub struct Info {
    pub format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    /// The archive that supplies the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archive: Option<String>,
    /// What the file is stored under. `format` and `size` are of what that holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compression: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Other copies of the same path, which lose to this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hides: Vec<String>,
    #[serde(flatten)]
    pub model: Option<ModelInfo>,
    #[serde(flatten)]
    pub material_set: Option<MaterialSetInfo>,
    #[serde(flatten)]
    pub map: Option<crate::ta::map::MapInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entries: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequences: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture_format: Option<&'static str>,
    /// In frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scripts: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sections: Option<usize>,
    #[serde(flatten)]
    pub sound: Option<SoundInfo>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct MaterialSetInfo {
    pub materials: usize,
    pub textures: usize,
    pub texture_names: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct SoundInfo {
    pub encoding: &'static str,
    pub channels: u16,
    pub sample_rate: u32,
    pub bits_per_sample: u16,
    pub seconds: f64,
}

#[derive(Debug, Serialize)]
pub struct ModelInfo {
    pub nodes: usize,
    pub vertices: u64,
    pub faces: u64,
    pub triangles: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shapes: Option<usize>,
    pub materials: usize,
    pub textures: usize,
    pub node_names: Vec<String>,
    pub texture_names: Vec<String>,
    pub bounds: Corners,
    #[serde(flatten)]
    pub oogl: Option<OoglInfo>,
}

#[derive(Debug, Serialize)]
pub struct OoglInfo {
    pub dimension: usize,
    pub polylines: u64,
    pub patches: u64,
    pub spheres: u64,
    pub boxes: u64,
}

impl ModelInfo {
    /// The counts are of what the file stores, which only its importer knows.
    pub(crate) fn new(scene: &Scene, vertices: usize, faces: usize, textures: Vec<String>) -> Self {
        let model = &scene.models[0];
        Self {
            nodes: model.nodes.len(),
            vertices: vertices as u64,
            faces: faces as u64,
            triangles: scene.triangle_count(),
            shapes: None,
            materials: model.materials.len(),
            textures: textures.len(),
            node_names: model.nodes.iter().map(|node| node.name.clone()).collect(),
            texture_names: textures,
            bounds: Corners { bounds: scene.bounds(), origin: None },
            oogl: None,
        }
    }
}

/// Written as `[min, max]`, in the file's own space.
#[derive(Debug)]
pub struct Corners {
    pub bounds: Option<Bounds>,
    /// What they count from, where that is not the file's origin.
    pub origin: Option<[f64; 3]>,
}

impl Serialize for Corners {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        // Adding zero turns -0 into 0.
        let corners = self.bounds.map(|it| [it.min, it.max].map(|it| (it + 0.0).to_array()));
        match (corners.unwrap_or_default(), self.origin) {
            (corners, None) => corners.serialize(out),
            (corners, Some(origin)) => corners
                .map(|it| [0, 1, 2].map(|axis| in_file(origin[axis], it[axis])))
                .serialize(out),
        }
    }
}

impl Info {
    pub(crate) fn of(file: &File) -> Self {
        let archive = file.entry.archive().map(str::to_owned);
        Self {
            format: file.format.id(),
            size: Some(file.contents.size()),
            archive,
            compression: file.compression.map(|compression| compression.name()),
            ..Self::default()
        }
    }

    /// The counts, labelled for people.
    pub(crate) fn counts(&self) -> Vec<(&'static str, u64)> {
        let model = self.model.iter().flat_map(|model| {
            let oogl = model.oogl.iter().flat_map(|it| {
                let dimensions = ("Dimensions", it.dimension as u64);
                [
                    dimensions,
                    ("Polylines", it.polylines),
                    ("Patches", it.patches),
                    ("Spheres", it.spheres),
                ]
            });
            let always = [
                ("Vertices", model.vertices),
                ("Faces", model.faces),
                ("Triangles", model.triangles),
            ];
            always.into_iter().chain(oogl.filter(|&(_, count)| count > 0))
        });
        if let (Some(map), Some(model)) = (&self.map, &self.model) {
            let tiles = map.tiles.map(|count| ("Tiles", count as u64));
            let others = [("Features", map.features as u64), ("Triangles", model.triangles)];
            return tiles.into_iter().chain(others).collect();
        }
        let is_still = self.sequences.is_none();
        let others = [
            ("Files", self.entries),
            ("Materials", self.material_set.as_ref().map(|set| set.materials as u64)),
            ("Textures", self.material_set.as_ref().map(|set| set.textures as u64)),
            ("Scripts", self.scripts.map(|count| count as u64)),
            ("Pieces", self.pieces.map(|count| count as u64)),
            ("Sections", self.sections.map(|count| count as u64)),
            ("Width", self.width.filter(|_| is_still).map(u64::from)),
            ("Height", self.height.filter(|_| is_still).map(u64::from)),
            ("Sequences", self.sequences.map(|count| count as u64)),
            ("Frames", self.frames.map(|count| count as u64).or(self.duration.map(u64::from))),
        ];
        model.chain(others.into_iter().filter_map(|(label, count)| Some((label, count?)))).collect()
    }
}

impl Explorer {
    pub async fn info(&self, path: &str, options: &Options) -> Result<Info> {
        let way = self.tree.walk(path).await?;
        let listed = &way[way.len() - 1];
        let (game_code, title) =
            listed.entry.disc().await.map(|it| (it.game_code, it.title)).unzip();
        if listed.entry.is_folder() {
            let entries = Some(walk::count_files(&listed.entry).await?);
            let warnings = listed.entry.list().await?.warnings.clone();
            return Ok(Info {
                format: "folder",
                game_code,
                title,
                entries,
                warnings,
                ..Info::default()
            });
        }
        let file = listed.entry.open().await?;
        let asset = match file.format.is_oogl() {
            true => self.load_oogl(path, &file, false).await.map_err(|it| file.entry.blame(it))?,
            false => self.load(path, options).await?,
        };
        // Loading leaves pictures undecoded, but a summary should not pass over a bad one.
        if matches!(asset.content, Content::Pictures(_))
            && let Some(fault) = file.layers()[0].dissect().fault()
        {
            return Err(listed.entry.blame(fault.clone()));
        }
        Ok(Info {
            game_code,
            title,
            hides: listed.hides.iter().map(|copy| copy.full_path()).collect(),
            warnings: asset.notices.into_iter().map(|notice| notice.text).collect(),
            ..asset.info
        })
    }
}
