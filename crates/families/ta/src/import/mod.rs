//! 3DO models, as the game draws them.

mod mapping;
mod rules;

use std::collections::BTreeMap;

use glam::Vec3;
use hexcavate_core::{
    Image, Span,
    ta::{self, Palette, Piece},
};

use hexcavate_scene::{
    Binding, ByteRange, Face, Frame, Layer, Material, Mesh, Model, Node, Options, Result, Sampler,
    Scene, Shading, Shape, StoredVertex, Topology, Transform,
};
pub(crate) use mapping::PICTURE;
pub use rules::undrawn_faces;
use rules::{Paint, Rules};

/// The palette index that the game shows for a texture that it cannot find.
pub(crate) const MISSING_COLOUR: usize = 0xd1;
const BARE_COLOUR: [u8; 3] = [150, 150, 150];

/// The sequence that a texture name was found to mean.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Each frame, with its duration in ticks. With none, the texture counts as missing.
    pub frames: Vec<(Image, u32)>,
    /// Whether the frames are one for each player, rather than an animation.
    pub team: bool,
    /// The path of the file that holds the sequence.
    pub origin: String,
    /// Where the sequence lies in that file.
    pub span: Span,
}

/// Builds the scene of one model. `textures` says what each of `source.textures` was found to be.
///
/// Node `n` is piece `n`. The materials are first those of `source.textures`, in order, and then
/// the flat colours. A material whose texture is missing has none.
///
/// With `has_shapes`, piece `n` is shape `n` too, so that a script can hide it.
pub fn import(
    source: &ta::Model,
    palette: &Palette,
    textures: &[Option<Texture>],
    options: &Options,
    has_shapes: bool,
) -> Result<Scene> {
    let primitives = source.pieces.iter().flat_map(|piece| &piece.primitives);
    let vertex_count = primitives.map(|primitive| primitive.corners.len() as u64).sum();
    hexcavate_scene::limits::check_model(vertex_count)?;

    let mut builder = Builder {
        rules: Rules::new(textures, options),
        palette,
        has_shapes,
        model: Model::default(),
        materials: BTreeMap::new(),
        meshes: BTreeMap::new(),
    };
    for (index, copies) in copies_of_names(source).into_iter().enumerate() {
        builder.add_texture(index, &source.textures[index], copies);
    }
    for piece in &source.pieces {
        builder.add_piece(piece);
    }
    let meshes = builder.meshes.into_values().collect();
    let model = Model { meshes, ..builder.model };
    Ok(Scene { metres_per_unit: crate::METRES_PER_UNIT, ..Scene::of(model) })
}

/// For each texture, every place where the file spells out its name, in order.
fn copies_of_names(source: &ta::Model) -> Vec<Vec<Span>> {
    let mut copies = vec![Vec::new(); source.textures.len()];
    for face in source.pieces.iter().flat_map(|piece| &piece.primitives) {
        face.texture.inspect(|&index| copies[index].push(face.texture_span));
    }
    for spans in &mut copies {
        spans.sort_unstable();
        spans.dedup();
    }
    copies
}

/// File space is left-handed, with the front at -Z.
fn to_scene(fixed: [i32; 3]) -> Vec3 {
    let [x, y, z] = fixed.map(|value| value as f32 / 65536.0);
    Vec3::new(x, y, 0.0 - z)
}

struct Builder<'a> {
    rules: Rules<'a>,
    palette: &'a Palette,
    has_shapes: bool,
    model: Model,
    materials: BTreeMap<Paint, u32>,
    meshes: BTreeMap<(Layer, Topology, Option<u32>, Option<u32>), Mesh>,
}

impl Builder<'_> {
    fn add_texture(&mut self, index: usize, name: &ta::TextureName, copies: Vec<Span>) {
        let mut shading =
            Shading::Basic { colour: self.palette.colours[MISSING_COLOUR], texture: None };
        if let Some(found) = self.rules.texture(index) {
            let frames = match found.frames.get(self.rules.team) {
                Some(frame) if found.team => std::slice::from_ref(frame),
                _ => &found.frames,
            };
            let frames = frames.iter().map(|(image, ticks)| to_frame(image, *ticks, self.palette));
            let sampler = Sampler { crisp: true, ..Sampler::default() };
            let index = self.model.add_texture(&name.name, frames.collect(), sampler);
            let texture = &mut self.model.textures[index as usize];
            (texture.origin, texture.span) = (found.origin.clone(), found.span.into());
            shading = Shading::Basic { colour: [255; 3], texture: Some(index) };
        }
        let spans = copies.into_iter().map(Into::into).collect();
        self.model.materials.push(Material { spans, ..Material::new(name.name.clone(), shading) });
    }

    fn material(&mut self, paint: Paint) -> u32 {
        let (name, colour) = match paint {
            Paint::Texture(index) => return index as u32,
            Paint::Flat(n) => (format!("colour {n}"), self.palette.colours[usize::from(n)]),
            Paint::Bare => ("no colour".into(), BARE_COLOUR),
        };
        *self.materials.entry(paint).or_insert_with(|| {
            let shading = Shading::Basic { colour, texture: None };
            self.model.materials.push(Material::new(name, shading));
            self.model.materials.len() as u32 - 1
        })
    }

    fn add_piece(&mut self, piece: &Piece) {
        let node = self.model.nodes.len() as u32;
        let origin = if piece.detached { Vec3::ZERO } else { to_scene(piece.origin) };
        let parent = piece.parent.map(|parent| parent as u32);
        self.model.nodes.push(Node {
            spans: vec![piece.span.into(), piece.name_span.into()],
            ..Node::new(piece.name.clone(), parent, Transform::at(origin))
        });
        self.model.bindings.push(Binding::Node(node));
        let shape = || Shape { name: String::new(), visible: true, spans: Vec::new() };
        self.model.shapes.extend(self.has_shapes.then(shape));

        let first_vertex = self.model.vertices.len() as u32;
        for (index, &vertex) in piece.vertices.iter().enumerate() {
            let (position, span) = (to_scene(vertex), piece.vertex_span(index).into());
            self.model.vertices.push(StoredVertex { position, binding: node, span });
        }

        let selection = self.rules.selection(piece, node == 0);
        for (index, primitive) in piece.primitives.iter().enumerate() {
            let (record, detail) = (primitive.span.into(), primitive.corners_span.into());
            self.model.faces.push(Face { record, detail, node, number: index as u32 });
            if let Some((layer, paint)) =
                self.rules.decide(piece, primitive, selection == Some(index))
            {
                let sources: Vec<_> =
                    primitive.corners.iter().map(|&n| first_vertex + u32::from(n)).collect();
                self.add_shape(node, layer, paint, &sources);
            }
        }

        // A piece with no primitives is there for scripts to attach things to.
        if piece.primitives.is_empty() {
            let (record, detail) = (piece.span.into(), ByteRange::default());
            self.model.faces.push(Face { record, detail, node, number: Face::MARKER });
            let sources: &[u32] = match piece.vertices.len() {
                1 => &[first_vertex],
                2 => &[first_vertex, first_vertex + 1],
                _ => &[Mesh::NO_SOURCE],
            };
            self.add_shape(node, Layer::Anchor, Paint::Bare, sources);
        }
    }

    /// Gives the latest face its geometry.
    fn add_shape(&mut self, node: u32, layer: Layer, paint: Paint, sources: &[u32]) {
        let stored = sources.iter().map(|&source| self.model.vertices.get(source as usize));
        let corners: Vec<_> = stored.map(|it| it.map_or(Vec3::ZERO, |it| it.position)).collect();
        let topology = match corners.len() {
            1 => Topology::Points,
            2 => Topology::Lines,
            _ => Topology::Triangles,
        };
        // What is not drawn adds no material, but still answers to its texture's name.
        let named = matches!(paint, Paint::Texture(_));
        let material = (named || layer == Layer::Surface).then(|| self.material(paint));
        // An anchor is usually hidden, and is marked all the same.
        let shape = Some(node).filter(|_| self.has_shapes && layer != Layer::Anchor);
        let mesh = self
            .meshes
            .entry((layer, topology, material, shape))
            .or_insert_with(|| Mesh { shape, ..Mesh::new(material, layer, topology) });

        let (first, count) = (mesh.positions.len() as u32, corners.len());
        let normal = mapping::normal(&corners);
        if layer == Layer::Surface && named {
            let (uvs, warp) = mapping::implied(&corners, normal);
            mesh.uvs[0].extend(uvs);
            mesh.warps.extend(std::iter::repeat_n(warp, count));
        }
        mesh.positions.extend(corners);
        mesh.normals.extend(std::iter::repeat_n(normal, count));
        mesh.bindings.extend(std::iter::repeat_n(node, count));
        mesh.sources.extend(sources);

        let last = first + count as u32 - 1;
        if topology == Topology::Triangles {
            // Corners are stored clockwise, so each triangle of the fan is turned over.
            for corner in first + 1..last {
                mesh.indices.extend([first, corner + 1, corner]);
                mesh.edges.push(
                    u8::from(corner + 1 == last) | 0b010 | u8::from(corner == first + 1) << 2,
                );
            }
        } else {
            mesh.indices.extend(first..=last);
        }
        mesh.faces
            .resize(mesh.indices.len() / topology as usize, self.model.faces.len() as u32 - 1);
    }
}

fn to_frame(image: &Image, ticks: u32, palette: &Palette) -> Frame {
    let ticks = ticks.max(1);
    if image.width == 0 || image.height == 0 {
        return Frame { ticks, ..Frame::still(1, 1, vec![0; 4]) };
    }
    Frame { ticks, ..Frame::still(image.width, image.height, image.to_rgba(palette)) }
}
