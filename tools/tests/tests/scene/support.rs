//! Builds scenes from files. The renderer's tests use it too.

use hexcavate_core::gx;
use hexcavate_core::j3d::{self, Animation};
use hexcavate_core::oogl::Document;
use hexcavate_core::ta::{Gaf, Model, Palette};
use hexcavate_j3d::import::Source;
use hexcavate_oogl::import as oogl;
use hexcavate_samples::j3d::{small_files, small_model};
use hexcavate_samples::ta::{Piece, Sequence, gaf};
use hexcavate_scene::{Options, Scene, Shading};
use hexcavate_ta::import as ta;

/// Clockwise from the top left, so it faces the front.
pub const QUAD: [u16; 4] = [0, 1, 2, 3];

/// The test palette.
pub fn colour(index: u8) -> [u8; 3] {
    [index, 255 - index, 40]
}

/// A piece whose vertices are the corners of an upright square, 8 units a side.
pub fn square(name: &str) -> Piece {
    Piece::new(name).vertices([[-4., 4., 0.], [4., 4., 0.], [4., -4., 0.], [-4., -4., 0.]])
}

/// Reads `a=1&b=2`.
pub fn options(query: &str) -> Options {
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| (key.into(), value.into())).collect()
}

/// A sequence named `logo` is taken for a team texture.
pub fn import(file: &[u8], sequences: &[Sequence], query: &str) -> Scene {
    let model = Model::parse(file).unwrap();
    let bytes = gaf(sequences);
    let sequences = Gaf::parse(&bytes).unwrap();
    let find = |name: &str| {
        let sequence = sequences.sequences.iter().find(|sequence| sequence.name == name)?;
        let frames = sequence
            .slots
            .iter()
            .map(|slot| (sequences.frame(&bytes, slot).unwrap().image, slot.duration.into()));
        Some(ta::Texture {
            frames: frames.collect(),
            team: name == "logo",
            origin: "textures/test.gaf".into(),
            span: sequence.span,
        })
    };
    let textures: Vec<_> = model.textures.iter().map(|texture| find(&texture.name)).collect();
    let palette = Palette::new(std::array::from_fn(|index| colour(index as u8)));
    ta::import(&model, &palette, &textures, &options(query), false).unwrap()
}

pub fn import_j3d(file: &[u8], animations: &[Vec<u8>]) -> Scene {
    let model = j3d::Model::parse(file).unwrap();
    let animations = animations.iter().map(|it| ("clip".into(), Animation::parse(it).unwrap()));
    let source =
        Source { animations: &animations.collect::<Vec<_>>(), ..Source::new(&model, file) };
    let mut scene = hexcavate_j3d::import::import(source).unwrap().scene;
    hexcavate_j3d::import::expose(&mut scene.models[0]);
    scene
}

/// [`small_model`], whose foot `spread.blk` widens.
pub fn spreading_model() -> Scene {
    let small = |name| small_files().into_iter().find(|file| file.0 == name).unwrap().1;
    let (file, clip) = (small_model().to_bytes(), small("spread.blk"));
    let mut scene = import_j3d(&file, std::slice::from_ref(&clip));
    let warnings = hexcavate_j3d::add_blend_shapes(
        &mut scene,
        &j3d::Model::parse(&file).unwrap(),
        &[("clip".into(), Animation::parse(&clip).unwrap())],
        Some(&j3d::BlendShapes::parse(&small("foot.bls")).unwrap()),
    );
    assert_eq!(warnings, [""; 0]);
    scene
}

pub fn gx_state(scene: &Scene, material: usize) -> &gx::Material {
    let Shading::Gx(state) = &scene.models[0].materials[material].shading else { panic!() };
    state
}

/// The first file is the opened one. Each is named by its path.
pub fn import_oogl(files: &[(&str, &str)]) -> hexcavate_scene::Result<oogl::Imported> {
    import_oogl_with(files, oogl::Library::default())
}

pub fn import_oogl_with(
    files: &[(&str, &str)],
    mut library: oogl::Library,
) -> hexcavate_scene::Result<oogl::Imported> {
    for &(path, text) in files {
        let document = Document::parse(text.as_bytes()).unwrap();
        for name in document.references().iter().map(|it| &it.name) {
            library.paths.insert((path.into(), name.clone()), name.clone());
        }
        library.documents.insert(path.into(), document);
    }
    let path = files[0].0;
    let document = library.documents.remove(path).unwrap();
    oogl::import(oogl::Source { path, document: &document, library: &library })
}
