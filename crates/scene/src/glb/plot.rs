//! A plot, as its lens projects it.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use gltf_json::mesh::Primitive;

use super::File;
use super::geometry::Part;
use super::looks::{Finish, linear, picture, unit};
use crate::plot::{Color, Projected, UNSET};
use crate::viewer::PlotView;
use crate::{Model, Options, Topology};

const PLAIN: Vec3 = Vec3::splat(0.8);

/// By node. A plot's nodes are all at the origin.
pub(super) fn primitives(
    file: &mut File,
    model: &Model,
    options: &Options,
) -> BTreeMap<u32, Vec<Primitive>> {
    let (plot, mut by_node) = (&model.plot, BTreeMap::<_, Vec<_>>::new());
    if plot.placements.is_empty() {
        return by_node;
    }
    let mut view = PlotView::default();
    view.show(model, options, &Default::default());
    view.refresh(plot);
    let (projected, mut materials) = (view.projected(), BTreeMap::new());
    for (index, placement) in plot.placements.iter().enumerate() {
        let (figure, style) = (plot.figure(placement), plot.style(placement));
        let mapping = style.texture.filter(|_| !figure.uvs.is_empty());
        let material =
            *materials.entry((placement.style, mapping.is_some())).or_insert_with(|| {
                let picture = mapping.and_then(|it| picture(model, it.texture as usize));
                let (name, color, is_blended) = ("appearance", Vec4::ONE, style.transparent);
                Finish {
                    name,
                    color,
                    picture,
                    is_blended,
                    cutoff: None,
                    is_two_sided: !style.culls_backs,
                }
                .add(file)
            });
        let is_smooth = style.smooth.unwrap_or(figure.is_curved) && figure.triangle_count() > 0;
        let normals = if is_smooth { projected.normals(plot, index) } else { Vec::new() };
        let plain = style.colors[0].unwrap_or(PLAIN).extend(style.alpha);
        let add = |part: &mut Part, corners: &[u32], face: u32| {
            for vertex in corners.iter().map(|&corner| corner as usize) {
                let is_set = |color: &&Color| **color != UNSET && !style.forces_color;
                let own = figure.colors[0].get(vertex).filter(is_set);
                let own = own.or(figure.face_colors[0].get(face as usize).filter(is_set));
                part.indices.push(part.positions.len() as u32);
                part.positions.push(projected.positions(index)[vertex]);
                part.normals.extend(normals.get(vertex).filter(|_| corners.len() == 3));
                part.colors.push(linear(own.map_or(plain, |&it| unit(it))));
                part.uvs.extend(mapping.map(|it| {
                    let uv = it.picture_from_uv.transform_point3(figure.uvs[vertex].extend(0.0));
                    Vec2::new(uv.x, 1.0 - uv.y)
                }));
            }
        };
        let [mut points, mut lines, mut faces] = [(); 3].map(|()| Part::default());
        for mut triangle in (0..figure.triangle_count()).map(|it| figure.triangle(it)) {
            if Projected::is_mirrored(plot, index) {
                triangle.corners.reverse();
            }
            if projected.corners(index, triangle.corners).is_some() {
                add(&mut faces, &triangle.corners, triangle.face);
            }
        }
        for segment in
            figure.segments.iter().filter(|it| projected.corners(index, it.ends).is_some())
        {
            match segment.ends {
                [from, to] if from == to => add(&mut points, &[from], segment.face),
                ends => add(&mut lines, &ends, segment.face),
            }
        }
        for (part, topology) in
            [(points, Topology::Points), (lines, Topology::Lines), (faces, Topology::Triangles)]
        {
            if !part.indices.is_empty() {
                by_node.entry(placement.node).or_default().push(part.add(file, topology, material));
            }
        }
    }
    by_node
}
