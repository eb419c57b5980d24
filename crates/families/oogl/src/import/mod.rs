//! Geomview's OOGL files, as a [`Plot`].

mod appearance;
mod counts;
mod curved;
mod far;
mod figures;
mod flatten;
mod names;
mod polygon;
mod texture;
mod weight;

use std::collections::{BTreeMap, HashMap};

use hexcavate_core::oogl::Document;
pub use hexcavate_media::picture::Picture;

pub use counts::Counts;
use flatten::Flattened;
use names::Names;

use hexcavate_scene::{
    Binding, Model, Result, Scene, Subject,
    plot::{MAX_DIMENSION, Placement, Plot},
};

/// The opened file, and those that it leads to.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a str,
    pub document: &'a Document,
    pub library: &'a Library,
}

/// Files that are named, directly or not. Whatever is absent gets a warning and is left out.
#[derive(Default)]
pub struct Library {
    /// From the path of a file, and a name written in it, to the path that the name means.
    pub paths: BTreeMap<(String, String), String>,
    /// By path. The opened file need not be among them.
    pub documents: BTreeMap<String, Document>,
    /// By path.
    pub pictures: BTreeMap<String, Picture>,
    /// Reads a picture file that stands inside an `image { }` block.
    pub decode: Option<Decode>,
}

pub type Decode = fn(&[u8]) -> Option<Picture>;

pub struct Imported {
    /// One model. Its nodes are the objects in pre-order, and a hidden one hides those below it.
    /// A node's first span selects it.
    pub scene: Scene,
    pub counts: Counts,
    /// What could not be found or drawn. The parser's own warnings are not repeated.
    pub warnings: Vec<String>,
}

/// Counts and measures without building any geometry. It refuses what [`import`] refuses for its
/// cycles, depth or copies, and gives the same warnings but for those about pictures' contents.
pub fn counts(source: Source<'_>) -> Result<(Counts, Vec<String>)> {
    let mut flattened = Flattened::new(&Names::new(source)?)?;
    Ok((far::settle(&mut flattened), flattened.warnings))
}

pub fn import(source: Source<'_>) -> Result<Imported> {
    let names = Names::new(source)?;
    let mut flattened = Flattened::new(&names)?;
    let parts = flattened.leaves.iter().filter(|leaf| leaf.is_drawn).map(|leaf| {
        (leaf.size.vertices + leaf.size.triangles + leaf.size.segments) * leaf.copies.len() as u64
    });
    hexcavate_scene::plot::check_parts(parts.sum())?;
    let counts = far::settle(&mut flattened);
    let Flattened { nodes, leaves, mut styles, textures, wide_matrices, mut warnings, .. } =
        flattened;
    let mut model = Model { nodes, bindings: vec![Binding::Node(0)], ..Model::default() };

    let added = texture::add_all(&mut model, &names, &textures, &mut warnings)?;
    for style in &mut styles {
        style.texture = style.texture.and_then(|mut mapping| {
            mapping.texture = added[mapping.texture as usize]?;
            Some(mapping)
        });
    }

    let mut plot = Plot { styles, wide_matrices, ..Plot::default() };
    let mut built = HashMap::new();
    for leaf in leaves.iter().filter(|leaf| leaf.is_drawn && leaf.size.vertices > 0) {
        let figure = *built.entry((leaf.object.key(), leaf.dice)).or_insert_with(|| {
            plot.figures.push(figures::build(&names, leaf, counts.origin.is_some(), &mut warnings));
            plot.figures.len() as u32 - 1
        });
        plot.placements.extend(leaf.copies.iter().map(|&(world_from_figure, style)| Placement {
            figure,
            style,
            node: leaf.node,
            world_from_figure,
            wide_matrix: leaf.wide_matrix,
            reference: leaf.reference,
        }));
    }
    if plot.figures.iter().any(|figure| figure.dimension > MAX_DIMENSION) {
        warnings.push(format!("only the first {MAX_DIMENSION} coordinates are shown"));
    }
    plot.measure();
    let subject = if plot.placements.is_empty() { Subject::Model } else { Subject::Plot };
    model.plot = plot;
    Ok(Imported { scene: Scene { subject, ..Scene::of(model) }, counts, warnings })
}

/// Adds a warning, unless it is there already or there are too many to read.
fn warn(warnings: &mut Vec<String>, text: String) {
    if warnings.len() < 100 && !warnings.contains(&text) {
        warnings.push(text);
    }
}
