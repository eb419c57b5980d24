//! What the benchmarks time. Each piece of work returns a count, to compare with a peer's.

#[cfg(target_family = "wasm")]
mod exports;

use std::collections::HashSet;
use std::hint::black_box;
use std::rc::Rc;

use hexcavate_core::{Format, j3d, ta};

pub type File = Rc<Vec<u8>>;

#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// Lists an archive and unpacks every file. Counts bytes.
    UnpackHpi,
    /// Counts faces.
    Parse3do,
    /// Makes vertex and index buffers, and RGBA for every level of every image. Counts triangles.
    J3dToBuffers,
    /// The same, and what the explorer adds for picking and highlights.
    #[cfg(feature = "scene")]
    J3dToScene,
}

impl Work {
    pub fn run(self, file: &File) -> usize {
        match self {
            Self::UnpackHpi => unpack_hpi(file),
            Self::Parse3do => parse_3do(file),
            Self::J3dToBuffers => j3d_to_buffers(file),
            #[cfg(feature = "scene")]
            Self::J3dToScene => j3d_to_scene(file),
        }
    }
}

#[inline(never)]
fn unpack_hpi(file: &File) -> usize {
    let archive = Format::Hpi.open_archive(file.clone()).unwrap();
    let unpack = |member| black_box(archive.contents(member).unwrap().read_all().unwrap()).len();
    archive.members.iter().map(unpack).sum()
}

#[inline(never)]
fn parse_3do(file: &[u8]) -> usize {
    let model = black_box(ta::Model::parse(file).unwrap());
    model.pieces.iter().map(|piece| piece.primitives.len()).sum()
}

#[inline(never)]
fn j3d_to_buffers(file: &[u8]) -> usize {
    let model = j3d::Model::parse(file).unwrap();
    let indices: Vec<_> = model.shapes.iter().map(j3d::Shape::triangles).collect();
    let (mut seen, mut images) = (HashSet::new(), Vec::new());
    for texture in &model.textures {
        if seen.insert((texture.image, texture.format, texture.width, texture.palette)) {
            images.extend((0..texture.levels).map(|level| texture.decode(file, level).unwrap()));
        }
    }
    black_box((&model, &images));
    black_box(indices).iter().map(Vec::len).sum()
}

#[cfg(feature = "scene")]
#[inline(never)]
fn j3d_to_scene(file: &[u8]) -> usize {
    use hexcavate_j3d::import::{Source, import};
    let model = j3d::Model::parse(file).unwrap();
    black_box(import(Source::new(&model, file)).unwrap().scene).models[0].faces.len()
}
