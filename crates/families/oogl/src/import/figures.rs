//! From each kind of object to a figure.

use glam::Vec3;
use hexcavate_core::{
    Span,
    oogl::{Coordinates, FaceColour, Faces, Geometry, Mesh, Skel, Vect, Vertices},
};

use super::{
    counts::{dimension_of, stored_vertices},
    curved, far,
    flatten::Leaf,
    names::Names,
    polygon::{Cutter, MOST_CUT},
    warn,
};
use hexcavate_scene::plot::{Colour, Figure, Grid, Segment, UNSET};

/// That of a face with no colour, among faces that have them.
const GREY: Colour = [170; 4];

/// `is_moved` says whether the scene's origin is not the file's.
pub(super) fn build(
    names: &Names<'_>,
    leaf: &Leaf<'_>,
    is_moved: bool,
    warnings: &mut Vec<String>,
) -> Figure {
    let (object, geometry) = (leaf.object.it, &leaf.object.it.geometry);
    let vertices = stored_vertices(geometry);
    let blank = Figure { dimension: 3, is_curved: true, ..Figure::default() };
    let mut figure = vertices.map_or(blank, of_vertices);
    if let Some(far) = far::of(geometry).filter(|_| is_moved) {
        (figure.coordinates, figure.origin) = (far.offsets.concat(), Some(far.origin));
    }
    let mut cutter = Cutter::default();
    let spans = |faces: &Faces| (0..faces.len()).map(|it| faces.span(it).into()).collect();
    let face_name = match geometry {
        Geometry::Mesh(mesh) => {
            add_mesh(&mut figure, mesh);
            "face"
        }
        Geometry::Off(off) if off.faces.is_empty() => {
            let points =
                (0..off.vertices.len() as u32).map(|it| Segment { ends: [it; 2], face: it });
            (figure.segments, figure.picks_vertices) = (points.collect(), true);
            paint_whole(&mut figure, [off.colour, off.back_colour]);
            "point"
        }
        Geometry::Off(off) => {
            (0..).zip(off.faces.iter()).for_each(|(face, it)| cutter.add(&mut figure, face, it));
            paint_whole(&mut figure, [off.colour, off.back_colour]);
            let map = names.colour_map(leaf.object.file);
            figure.face_colours = [&off.faces.colours, &off.faces.back_colours].map(|colours| {
                colours.iter().map(|&it| face_colour(it, map, warnings).unwrap_or(GREY)).collect()
            });
            figure.face_spans = spans(&off.faces);
            "face"
        }
        Geometry::Quad(quad) => {
            for face in 0..quad.vertices.len() as u32 / 4 {
                cutter.add(&mut figure, face, &[0, 1, 2, 3].map(|n| 4 * face + n));
                let [first, last] = [0, 3].map(|n| quad.vertices.span(4 * face as usize + n));
                figure.face_spans.push(Span::between(first.start, last.end()).into());
            }
            "quad"
        }
        Geometry::Vect(vect) => {
            add_vect(&mut figure, vect);
            "polyline"
        }
        Geometry::Skel(skel) => {
            add_skel(&mut figure, skel, warnings);
            figure.face_spans = spans(&skel.polylines);
            "polyline"
        }
        Geometry::Bezier(bezier) => {
            curved::add_patches(&mut figure, &bezier.patches, leaf.dice);
            figure.face_spans = bezier.patches.iter().map(|patch| patch.span.into()).collect();
            "patch"
        }
        Geometry::Sphere(sphere) => {
            curved::add_sphere(&mut figure, sphere, leaf.dice);
            "sphere"
        }
        Geometry::BBox(bbox) => {
            figure = of_box(&bbox.corners);
            "edge"
        }
        _ => "face",
    };
    if cutter.has_given_up {
        warn(warnings, format!("a face of over {MOST_CUT} corners is drawn as if it were convex"));
    }
    figure.face_name = face_name.into();
    if leaf.object.file == names.source.path {
        figure.span = object.span.into();
        let spans = vertices.map(|it| (0..it.len()).map(|vertex| it.span(vertex).into()).collect());
        figure.vertex_spans = spans.unwrap_or_default();
    } else {
        figure.file = Some(leaf.object.file.into());
        figure.face_spans = Vec::new();
    }
    figure
}

/// Never [`UNSET`].
pub(super) fn colour(rgba: [f32; 4]) -> Colour {
    let colour = rgba.map(|channel| (channel * 255.0 + 0.5) as u8);
    if colour == UNSET { [0, 0, 1, 0] } else { colour }
}

fn of_vertices(vertices: &Vertices) -> Figure {
    let coordinates = match vertices.coordinates {
        Coordinates::DivisorFirst => {
            let stored = vertices.positions.chunks_exact(vertices.dimension);
            stored.flat_map(|it| it[1..].iter().map(|number| number / it[0])).collect()
        }
        _ => vertices.positions.clone(),
    };
    Figure {
        dimension: dimension_of(vertices),
        is_euclidean: vertices.coordinates != Coordinates::Xyzw,
        is_curved: !vertices.normals.is_empty(),
        coordinates,
        normals: vertices.normals.chunks_exact(3).map(Vec3::from_slice).collect(),
        colours: [&vertices.colours, &vertices.back_colours]
            .map(|it| it.as_chunks().0.iter().copied().map(colour).collect()),
        uvs: vertices.texture.as_chunks::<2>().0.iter().map(|&it| it.into()).collect(),
        ..Figure::default()
    }
}

/// Gives one colour to each side whose vertices have none.
fn paint_whole(figure: &mut Figure, colours: [Option<[f32; 4]>; 2]) {
    let count = figure.vertex_count();
    for (colours, whole) in figure.colours.iter_mut().zip(colours) {
        whole.into_iter().for_each(|whole| colours.resize(count, colour(whole)));
    }
}

fn add_mesh(figure: &mut Figure, mesh: &Mesh) {
    let grid = Grid { size: [mesh.nu, mesh.nv], wraps: [mesh.wraps_u, mesh.wraps_v] };
    (figure.grid, figure.picks_vertices, figure.is_curved) = (Some(grid), true, true);
    paint_whole(figure, [mesh.colour, mesh.back_colour]);
    if grid.face_count() == 0 {
        let vertices: Vec<_> = (0..mesh.nu * mesh.nv).collect();
        add_polyline(figure, 0, &vertices, if mesh.nu > 1 { mesh.wraps_u } else { mesh.wraps_v });
        // Each piece is a face, so that a vertex lights only those beside it.
        (0..).zip(&mut figure.segments).for_each(|(face, segment)| segment.face = face);
    }
}

fn add_polyline(figure: &mut Figure, face: u32, vertices: &[u32], is_closed: bool) {
    figure.segments.extend(vertices.windows(2).map(|it| Segment { ends: [it[0], it[1]], face }));
    if let (Some(&first), Some(&last)) = (vertices.first(), vertices.last())
        && (vertices.len() == 1 || is_closed && vertices.len() > 2)
    {
        figure.segments.push(Segment { ends: [last, first], face });
    }
}

fn add_vect(figure: &mut Figure, vect: &Vect) {
    figure.picks_vertices = true;
    let mut current = UNSET;
    for (face, line) in (0..).zip(&vect.polylines) {
        add_polyline(figure, face, &line.vertices.clone().collect::<Vec<_>>(), line.is_closed);
        let mut colours = line.colours.clone().filter_map(|it| vect.colours.get(it as usize));
        for _ in line.vertices.clone() {
            current = colours.next().map_or(current, |&it| colour(it));
            figure.colours[0].push(current);
        }
    }
}

fn add_skel(figure: &mut Figure, skel: &Skel, warnings: &mut Vec<String>) {
    (0..).zip(skel.polylines.iter()).for_each(|(face, it)| add_polyline(figure, face, it, false));
    let mut current = UNSET;
    for &colour in &skel.polylines.colours {
        current = face_colour(colour, &[], warnings).unwrap_or(current);
        figure.face_colours[0].push(current);
    }
}

/// How many of a box's axes are drawn. Each doubles its corners.
pub(super) fn box_dimension(corners: &Vertices) -> usize {
    dimension_of(corners).min(10)
}

fn of_box(corners: &Vertices) -> Figure {
    let (ends, dimension) = (of_vertices(corners), box_dimension(corners));
    let mut figure = Figure { dimension, is_euclidean: true, ..Figure::default() };
    for corner in 0..1 << dimension {
        for axis in 0..dimension {
            let end = corner >> axis & 1;
            figure.coordinates.push(ends.numbers(end as usize)[axis]);
            let face = figure.segments.len() as u32;
            figure
                .segments
                .extend((end == 0).then_some(Segment { ends: [corner, corner | 1 << axis], face }));
        }
    }
    figure
}

fn face_colour(colour: FaceColour, map: &[[f32; 4]], warnings: &mut Vec<String>) -> Option<Colour> {
    let rgba = match colour {
        FaceColour::Rgba(rgba) => rgba,
        FaceColour::Indexed(index) => map.get(usize::from(index)).copied().unwrap_or_else(|| {
            if map.is_empty() {
                warn(warnings, "cmap.fmap is missing, so indexed colours are made up".into());
            }
            // Steps of the golden angle keep neighbouring indices apart in hue.
            let hue = f32::from(index) * 2.4;
            let [r, g, b] = [0.0, 2.094, 4.189].map(|phase| 0.62 + 0.33 * (hue - phase).cos());
            [r, g, b, 1.0]
        }),
        _ => return None,
    };
    Some(self::colour(rgba))
}
