//! A plot, as its lens projects it.

use std::collections::{BTreeMap, HashMap, btree_map::Entry};

use glam::{Vec3, Vec4};
use gltf_json::Index;
use gltf_json::mesh::Primitive;

use super::File;
use super::looks::{Finish, picture};
use super::part::Part;
use super::tint::linear;
use hexcavate_gx::unit;
use hexcavate_scene::plot::{Apply, Figure, Mapping, Projected, Style};
use hexcavate_scene::{Model, Options, Result, Topology};
use hexcavate_viewer::{CAM, Camera, PlotView, Settings};

/// For what has no colour. Geomview's white would be lost on a white page.
const PLAIN: Vec3 = Vec3::splat(0.8);

/// By node. A plot's nodes are all at the origin.
pub(super) fn primitives(
    file: &mut File,
    model: &Model,
    settings: &Settings,
    options: &Options,
) -> Result<BTreeMap<u32, Vec<Primitive>>> {
    let (plot, mut by_node) = (&model.plot, BTreeMap::<_, Vec<_>>::new());
    if plot.placements.is_empty() {
        return Ok(by_node);
    }
    let mut view = PlotView::default();
    view.show(model, options, &settings.hidden_nodes);
    view.set_turn(plot, CAM.text(options).unwrap_or("").split(',').skip(Camera::ITEMS));
    view.refresh(plot);
    plot.check_size(|style| settings.look.edges.unwrap_or(style.edges && !style.faces), |_| false)?;
    let (projected, look, mut materials) = (view.projected(), &settings.look, BTreeMap::new());
    // A primitive costs kilobytes, so the copies of a figure share one.
    let (mut merged, mut edges) = (BTreeMap::<_, Part>::new(), HashMap::new());
    let placements = plot.placements.iter().enumerate().filter(|it| view.shows_node(it.1.node));
    for (index, placement) in placements {
        let (figure, style) = (plot.figure(placement), plot.style(placement));
        let is_smooth = look.is_smooth(style, figure);
        let shown = Shown { figure, style, projected, index, is_smooth };
        let mapping = style.texture.filter(|_| !figure.uvs.is_empty());
        let mut faces = Part::default();
        if style.faces && figure.triangle_count() > 0 {
            let normals = if is_smooth { projected.normals(plot, index) } else { Vec::new() };
            faces = shown.faces(&normals, mapping, Projected::is_mirrored(plot, index));
        }
        let [points, lines] =
            shown.lines(match look.edges.unwrap_or(style.edges && !style.faces) {
                true => edges.entry(placement.figure).or_insert_with(|| figure.edges()),
                false => &[],
            });
        let parts =
            [(points, Topology::Points), (lines, Topology::Lines), (faces, Topology::Triangles)];
        for (part, topology) in parts.into_iter().filter(|it| !it.0.indices.is_empty()) {
            let is_surface = topology == Topology::Triangles;
            let mapping = mapping.filter(|_| is_surface);
            let key = (placement.style, is_surface, mapping.is_some());
            if let Entry::Vacant(entry) = materials.entry(key) {
                let finish = Finish {
                    name: if is_surface { "faces" } else { "lines" },
                    colour: Vec4::ONE,
                    picture: mapping.and_then(|it| picture(model, it.texture as usize)),
                    is_blended: look.transparent.unwrap_or(style.transparent),
                    is_two_sided: !style.culls_backs,
                    is_unlit: !is_surface || !style.lit,
                    ..Finish::default()
                };
                entry.insert(finish.add(file)?);
            }
            let key = (placement.node, topology, materials[&key].value(), part.normals.is_empty());
            merged.entry(key).or_default().append(part);
        }
    }
    for ((node, topology, material, _), part) in merged {
        let primitive = part.add(file, topology, Index::new(material as u32));
        by_node.entry(node).or_default().push(primitive);
        file.check_size()?;
    }
    Ok(by_node)
}

/// One placement of a figure.
struct Shown<'a> {
    figure: &'a Figure,
    style: &'a Style,
    projected: &'a Projected,
    index: usize,
    is_smooth: bool,
}

impl Shown<'_> {
    fn own_color(&self, vertex: u32, face: u32) -> Option<Vec4> {
        self.figure.colour(0, vertex, Some(face), self.is_smooth).map(unit)
    }

    fn face_colour(&self, vertex: u32, face: u32, mapping: Option<Mapping>) -> Vec4 {
        let (style, own) = (self.style, self.own_color(vertex, face));
        let alpha = own.filter(|_| !style.forces_alpha).map_or(style.alpha, |own| own.w);
        let (own, styled) = (own.map(Vec4::truncate), style.colours[0]);
        let colour = if style.forces_color { styled.or(own) } else { own.or(styled) };
        let colour = match mapping.map(|mapping| mapping.apply) {
            None => colour.unwrap_or(PLAIN),
            Some(Apply::Modulate) => colour.unwrap_or(Vec3::ONE),
            Some(_) => Vec3::ONE,
        };
        colour.extend(alpha)
    }

    fn faces(&self, normals: &[Vec3], mapping: Option<Mapping>, is_mirrored: bool) -> Part {
        let mut part = Part::default();
        // A vertex is shared for as long as its colour and normal stay the same.
        let mut places = vec![None; self.projected.positions(self.index).len()];
        for mut triangle in self.figure.all_triangles() {
            if is_mirrored {
                triangle.corners.reverse();
            }
            let Some([a, b, c]) = self.projected.corners(self.index, triangle.corners) else {
                continue;
            };
            let facing = (b - a).cross(c - a);
            for (vertex, position) in triangle.corners.into_iter().zip([a, b, c]) {
                let colour = self.face_colour(vertex, triangle.face, mapping);
                // A surface with only one side has no normals that suit all its faces.
                let normal = normals.get(vertex as usize).map(|&it| it * it.dot(facing).signum());
                let place = &mut places[vertex as usize];
                place.take_if(|it: &mut (u32, _)| it.1 != (colour, normal));
                let (place, _) = *place.get_or_insert_with(|| {
                    part.positions.push(position);
                    part.normals.extend(normal);
                    part.colours.push(linear(colour));
                    part.uvs.extend(mapping.map(|it| it.place(self.figure.uvs[vertex as usize])));
                    (part.positions.len() as u32 - 1, (colour, normal))
                });
                part.indices.push(place);
            }
        }
        part
    }

    /// The points, and the lines.
    fn lines(&self, edges: &[[u32; 2]]) -> [Part; 2] {
        let (style, mut parts) = (self.style, [Part::default(), Part::default()]);
        let segments = self.figure.segments.iter().filter(|_| style.lines);
        let edges = edges.iter().map(|&ends| (ends, None));
        for (ends, face) in segments.map(|it| (it.ends, Some(it.face))).chain(edges) {
            let Some(positions) = self.projected.corners(self.index, ends) else { continue };
            let is_line = usize::from(ends[0] != ends[1]);
            let part = &mut parts[is_line];
            for (vertex, position) in ends.into_iter().zip(positions).take(1 + is_line) {
                let own = face.filter(|_| !style.forces_edge_color);
                let own = own.and_then(|face| self.own_color(vertex, face));
                part.indices.push(part.positions.len() as u32);
                part.positions.push(position);
                part.colours
                    .push(linear(own.unwrap_or(style.edge_color.unwrap_or(PLAIN).extend(1.0))));
            }
        }
        parts
    }
}
