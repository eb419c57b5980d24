//! Walks the tree once, and finds where and how each object that is drawn appears.

use std::collections::HashMap;

use glam::{Mat4, Vec3};
use hexcavate_core::{
    Span,
    oogl::{Geometry, Inst, Link, Location, NTransform, Object, Part, Texture},
};

use super::{
    appearance::{Inherited, mapping},
    counts::Size,
    curved,
    names::{At, Depth, Names},
    warn,
    weight::Weight,
};
use hexcavate_scene::limits::{MAX_VERTICES, check_scene};
use hexcavate_scene::{
    ByteRange, Node, Result, Transform,
    plot::{MAX_DIMENSION, Style},
};

/// Objects after this many are drawn as part of their parents.
const MOST_NODES: usize = 100_000;
/// In bytes. Every copy of an object has its name again.
const LONGEST_NAME: usize = 256;

#[derive(Default)]
pub(super) struct Flattened<'a> {
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf<'a>>,
    /// Their textures are indices into `textures`.
    pub styles: Vec<Style>,
    pub textures: Vec<At<'a, Texture>>,
    pub wide_matrices: Vec<Vec<Vec<f32>>>,
    pub warnings: Vec<String>,
    /// Where the scene's origin is in the file's space, if it has been moved.
    pub origin: Option<[f64; 3]>,
}

/// An object with geometry, at one place in the tree.
pub(super) struct Leaf<'a> {
    pub object: At<'a, Object>,
    pub node: u32,
    /// Each one's matrix and style.
    pub copies: Vec<(Mat4, u32)>,
    pub wide_matrix: Option<u32>,
    /// The vertices along each side, if it is diced.
    pub dice: [u32; 2],
    /// Of one copy.
    pub size: Size,
    pub reference: ByteRange,
    pub is_drawn: bool,
    /// Whether it is part of the file's own count.
    pub is_counted: bool,
}

/// What an object gets from those above it.
#[derive(Clone, Copy)]
struct Context<'c, 'a> {
    matrices: &'c [Mat4],
    /// One for each matrix, or none.
    texture_matrices: &'c [Mat4],
    wide_matrix: Option<u32>,
    looks: &'c Inherited<'a>,
    node: Option<u32>,
    /// Whether `node` is a link's, and so this object's too.
    is_linked: bool,
    /// The last object on the way here that is in the opened file.
    reference: ByteRange,
    is_drawn: bool,
    is_counted: bool,
    depth: Depth,
}

struct Walk<'n, 'a> {
    names: &'n Names<'a>,
    found: Flattened<'a>,
    sphere_dice: [u32; 2],
    /// By their serialised form.
    styles: HashMap<Vec<u8>, u32>,
    textures: HashMap<usize, u32>,
    sizes: HashMap<(usize, [u32; 2]), Size>,
    total: Size,
}

impl<'a> Flattened<'a> {
    pub fn new(names: &Names<'a>) -> Result<Self> {
        let opened = names.opened();
        let mut roots = vec![opened.with(&opened.it.root)];
        if Weight::of(names, &roots)?.vertices == 0 {
            // A script that shows nothing is there for what it defines.
            roots.extend(opened.it.parts.iter().filter_map(|part| match part {
                Part::Object(object) => Some(opened.with(object)),
                _ => None,
            }));
        }
        let mut walk = Walk {
            names,
            found: Self { warnings: names.warnings.clone(), ..Self::default() },
            sphere_dice: curved::sphere_dice(Weight::of(names, &roots)?.spheres),
            styles: HashMap::new(),
            textures: HashMap::new(),
            sizes: HashMap::new(),
            total: Size::default(),
        };
        let context = Context {
            matrices: &[Mat4::IDENTITY],
            texture_matrices: &[],
            wide_matrix: None,
            looks: &Inherited::default(),
            node: None,
            is_linked: false,
            reference: ByteRange::default(),
            is_drawn: true,
            is_counted: true,
            depth: Depth::default(),
        };
        roots.into_iter().try_for_each(|root| walk.object(root, &context))?;
        Ok(walk.found)
    }
}

impl<'a> Walk<'_, 'a> {
    fn object(&mut self, written: At<'a, Object>, above: &Context<'_, 'a>) -> Result<()> {
        let object = self.names.current(written);
        let appearance = object.it.appearance.as_deref();
        let looks = appearance.map(|it| above.looks.under(self.names, object.with(it)));
        let looks = looks.transpose()?;
        let own = [object, written].into_iter().find(|it| it.file == self.names.source.path);
        let reference = own.map_or(above.reference, |it| it.it.span.into());
        let mut here = Context {
            looks: looks.as_deref().unwrap_or(above.looks),
            node: self.node(object, above, reference),
            is_linked: false,
            reference,
            depth: above.depth.inside(object.it)?,
            ..*above
        };
        match &object.it.geometry {
            Geometry::List(children) => {
                children.iter().try_for_each(|child| self.object(object.with(child), &here))
            }
            Geometry::Inst(inst) => self.inst(object.with(inst), here),
            Geometry::DiscGrp(group) => {
                let text = "a DISCGRP is not multiplied out: one copy of its geometry is shown, \
                            if it has any";
                warn(&mut self.found.warnings, text.into());
                here.is_counted = false;
                group.geometry.as_ref().map_or(Ok(()), |it| self.object(object.with(it), &here))
            }
            Geometry::Link(link) => {
                here.is_linked = here.node != above.node || above.is_linked;
                let target = self.names.target(object.with(link));
                if let (None, Link::Handle(name)) = (target, link) {
                    let text = format!("nothing defines the handle \"{name}\"");
                    warn(&mut self.found.warnings, text);
                }
                target.map_or(Ok(()), |target| self.object(target, &here))
            }
            Geometry::Empty | Geometry::TList(_) | Geometry::Comment(_) => Ok(()),
            _ => self.leaf(object, &here),
        }
    }

    fn node(&mut self, at: At<'a, Object>, above: &Context<'_, 'a>, own: ByteRange) -> Option<u32> {
        let nodes = &mut self.found.nodes;
        let spans = (at.file == self.names.source.path).then(|| frame_of(at.it));
        if above.is_linked {
            nodes[above.node? as usize].spans.extend(spans.into_iter().flatten());
            return above.node;
        }
        if nodes.len() >= MOST_NODES {
            return above.node;
        }
        let unnamed = match &at.it.geometry {
            Geometry::Link(Link::Handle(name)) => name,
            Geometry::Link(Link::File(reference)) => &reference.name,
            Geometry::Mesh(mesh) => &mesh.keyword,
            other => other.kind(),
        };
        let name = at.it.label.as_deref().or(at.it.name.as_deref()).unwrap_or(unnamed);
        let name = name[..name.floor_char_boundary(LONGEST_NAME)].into();
        let spans = spans.filter(|spans| !spans.is_empty()).unwrap_or_else(|| vec![own]);
        nodes.push(Node { spans, ..Node::new(name, above.node, Transform::at(Vec3::ZERO)) });
        Some(nodes.len() as u32 - 1)
    }

    fn inst(&mut self, inst: At<'a, Inst>, mut here: Context<'_, 'a>) -> Result<()> {
        let Some(child) = &inst.it.child else { return Ok(()) };
        let places = self.places(inst, here.depth)?;
        let is_overlay = |it| !matches!(it, Location::Local | Location::Global);
        if is_overlay(inst.it.location) || inst.it.origin.is_some_and(|it| is_overlay(it.0)) {
            let text = "objects that are fixed to the camera or the window are not drawn";
            warn(&mut self.found.warnings, text.into());
            here.is_drawn = false;
        }
        if let Some(transform) = &inst.it.ntransform {
            let inner = self.names.last(inst.with(transform))?.it;
            here.wide_matrix = self.widen(inner, here.wide_matrix);
        }
        let matrices =
            products(here.matrices, &places, |&parent, &place| locate(inst.it, parent, place));

        let listed = inst.it.texture_transforms.as_ref();
        let own = listed.map(|it| self.matrices(inst.with(it), here.depth)).transpose()?;
        let own = own.unwrap_or_default();
        let count =
            if own.is_empty() && here.texture_matrices.is_empty() { 0 } else { matrices.len() };
        let nth = |list: &[Mat4], n: usize| list.get(n).copied().unwrap_or(Mat4::IDENTITY);
        let texture_matrices: Vec<_> = (0..count)
            .map(|n| nth(here.texture_matrices, n / places.len()) * nth(&own, n % places.len()))
            .collect();
        if matrices.is_empty() {
            return Ok(());
        }
        let inside = Context { matrices: &matrices, texture_matrices: &texture_matrices, ..here };
        self.object(inst.with(child), &inside)
    }

    fn places(&self, inst: At<'a, Inst>, depth: Depth) -> Result<Vec<Mat4>> {
        match (&inst.it.transforms, &inst.it.transform) {
            (Some(list), _) => self.matrices(inst.with(list), depth),
            (None, Some(single)) => Ok(vec![self.names.matrix(inst.with(single))?]),
            (None, None) => Ok(vec![Mat4::IDENTITY]),
        }
    }

    /// What an object gives when it is used as a list of matrices. What is missing moves nothing.
    fn matrices(&self, written: At<'a, Object>, depth: Depth) -> Result<Vec<Mat4>> {
        let object = self.names.current(written);
        let depth = depth.inside(object.it)?;
        let of = |inner: Option<At<'a, Object>>| match inner {
            Some(inner) => self.matrices(inner, depth),
            None => Ok(vec![Mat4::IDENTITY]),
        };
        let (outer, inner) = match &object.it.geometry {
            Geometry::TList(list) => {
                let own = list.transforms.iter().map(|it| self.names.matrix(object.with(it)));
                (own.collect::<Result<Vec<_>>>()?, list.nested.as_deref())
            }
            Geometry::Inst(inst) => (self.places(object.with(inst), depth)?, inst.child.as_ref()),
            Geometry::List(children) => {
                let lists = children.iter().map(|it| of(Some(object.with(it))));
                return Ok(lists.collect::<Result<Vec<_>>>()?.concat());
            }
            Geometry::Link(link) => return of(self.names.target(object.with(link))),
            _ => return Ok(Vec::new()),
        };
        if outer.is_empty() {
            return Ok(outer);
        }
        Ok(products(&outer, &of(inner.map(|it| object.with(it)))?, |a, b| a * b))
    }

    /// Adds the square matrix that applies `inner` and then `outer`.
    fn widen(&mut self, inner: &NTransform, outer: Option<u32>) -> Option<u32> {
        let all = &mut self.found.wide_matrices;
        if inner.values.is_empty() || all.len() >= MOST_NODES {
            return outer;
        }
        let above = outer.map_or(&[][..], |index| &all[index as usize]);
        let side = inner.rows.max(inner.columns).max(above.len()).min(MAX_DIMENSION + 1);
        let first = |row: usize, column: usize| match (row < inner.rows, column < inner.columns) {
            (true, true) => inner.values[row * inner.columns + column],
            (true, false) => 0.0,
            (false, _) => f32::from(row == column),
        };
        let second = |row: usize, column: usize| {
            above.get(row).and_then(|it| it.get(column)).map_or(f32::from(row == column), |&it| it)
        };
        let entry = |row, column| (0..side).map(|n| first(row, n) * second(n, column)).sum();
        let rows = (0..side).map(|row| (0..side).map(|column| entry(row, column)).collect());
        let rows = rows.collect();
        all.push(rows);
        Some(all.len() as u32 - 1)
    }

    fn leaf(&mut self, object: At<'a, Object>, here: &Context<'_, 'a>) -> Result<()> {
        let dice = match object.it.geometry {
            Geometry::Bezier(_) => here.looks.dice(),
            Geometry::Sphere(_) => self.sphere_dice,
            _ => [0; 2],
        };
        let size = self.sizes.entry((object.key(), dice));
        let size = *size.or_insert_with(|| Size::of(&object.it.geometry, dice));
        self.total.add(size, here.matrices.len() as u64);
        check_scene(self.total.vertices)?;
        // Faces can share a few vertices between very many.
        let parts = self.total.triangles.saturating_add(self.total.segments);
        if parts > 2 * MAX_VERTICES {
            hexcavate_scene::plot::check_parts(parts)?;
        }

        let texture = here.looks.texture().map(|texture| {
            let index = *self.textures.entry(texture.key()).or_insert_with(|| {
                self.found.textures.push(texture);
                self.found.textures.len() as u32 - 1
            });
            mapping(self.names, texture, index)
        });
        let texture = texture.transpose()?;
        let mut copies = Vec::with_capacity(here.matrices.len());
        if let Some(mapping) = texture.filter(|_| !here.texture_matrices.is_empty()) {
            for (&matrix, moved) in here.matrices.iter().zip(here.texture_matrices) {
                let mut own = mapping;
                own.picture_from_uv *= *moved;
                copies.push((matrix, self.style(here.looks.style(Some(own)))));
            }
        } else {
            let style = self.style(here.looks.style(texture));
            copies.extend(here.matrices.iter().map(|&matrix| (matrix, style)));
        }
        let is_own = object.file == self.names.source.path;
        self.found.leaves.push(Leaf {
            object,
            node: here.node.unwrap_or(0),
            copies,
            wide_matrix: here.wide_matrix,
            dice,
            size,
            reference: if is_own { ByteRange::default() } else { here.reference },
            is_drawn: here.is_drawn,
            is_counted: here.is_counted,
        });
        Ok(())
    }

    fn style(&mut self, style: Style) -> u32 {
        let key = postcard::to_allocvec(&style).unwrap_or_default();
        *self.styles.entry(key).or_insert_with(|| {
            self.found.styles.push(style);
            self.found.styles.len() as u32 - 1
        })
    }
}

/// Every pair, with `inner` varying fastest.
fn products(outer: &[Mat4], inner: &[Mat4], join: impl Fn(&Mat4, &Mat4) -> Mat4) -> Vec<Mat4> {
    let mut products = Vec::with_capacity(outer.len() * inner.len());
    outer.iter().for_each(|a| products.extend(inner.iter().map(|b| join(a, b))));
    products
}

fn locate(inst: &Inst, world_from_parent: Mat4, parent_from_child: Mat4) -> Mat4 {
    let frame = |it| if it == Location::Global { Mat4::IDENTITY } else { world_from_parent };
    let mut world_from_frame = frame(inst.location);
    if let Some((location, origin)) = inst.origin {
        let shift = frame(location).project_point3(origin.into())
            - world_from_frame.project_point3(Vec3::ZERO);
        world_from_frame = Mat4::from_translation(shift) * world_from_frame;
    }
    world_from_frame * parent_from_child
}

/// An object's bytes before and after its vertices, faces or children.
fn frame_of(object: &Object) -> Vec<ByteRange> {
    let inside = |first: Option<Span>, last: Option<Span>| Some((first?.start, last?.end()));
    let alone = |span: Option<Span>| inside(span, span);
    let listed = |vertices: Span, faces: &hexcavate_core::oogl::Faces| {
        let last = faces.len().checked_sub(1).map_or(vertices, |it| faces.span(it));
        inside(Some(vertices), Some(last))
    };
    let contents = match &object.geometry {
        Geometry::Mesh(it) => alone(Some(it.vertices.whole_span())),
        Geometry::Quad(it) => alone(Some(it.vertices.whole_span())),
        Geometry::Vect(it) => alone(Some(it.vertices.whole_span())),
        Geometry::Off(it) => listed(it.vertices.whole_span(), &it.faces),
        Geometry::Skel(it) => listed(it.vertices.whole_span(), &it.polylines),
        Geometry::Bezier(it) => {
            inside(it.patches.first().map(|it| it.span), it.patches.last().map(|it| it.span))
        }
        Geometry::List(it) => inside(it.first().map(|it| it.span), it.last().map(|it| it.span)),
        Geometry::Inst(it) => alone(it.child.as_ref().map(|it| it.span)),
        Geometry::DiscGrp(it) => alone(it.geometry.as_ref().map(|it| it.span)),
        _ => None,
    };
    let (start, end) = (object.span.start, object.span.end());
    let (from, to) = contents.unwrap_or((end, end));
    let spans = [Span::between(start, from.min(end)), Span::between(to.max(start), end)];
    spans.into_iter().filter(|span| span.len > 0).map(ByteRange::from).collect()
}
